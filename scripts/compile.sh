#!/bin/sh
# Compile the modules that have changed, beside their sources. `scripts/compile.sh --undo` runs them uncompiled again.
set -eu
cd "$(dirname "$0")/.."
if [ "${1:-}" = --undo ]; then
    find denoise \( -name '*.so' -o -name 'compiled.*.json' \) -delete
else
    [ ! -d .venv ] || PATH="$PWD/.venv/bin:$PATH"
    python setup.py --quiet build_ext --inplace "$@"
fi
