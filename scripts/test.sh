#!/bin/sh
# Run the tests. Arguments go to pytest: `scripts/test.sh -m "not spark"` starts no JVM.
set -eu
cd "$(dirname "$0")/.."
scripts/install.sh dev
PATH="$PWD/.venv/bin:$PATH" exec .venv/bin/python -m pytest "$@"
