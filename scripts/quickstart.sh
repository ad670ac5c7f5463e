#!/bin/sh
# Install the project, and clean the sample crawl into build/.
set -eu
cd "$(dirname "$0")/.."
scripts/install.sh
.venv/bin/denoise sample build/sample >/dev/null
.venv/bin/denoise run build/sample/crawl --output build/clean --overwrite
.venv/bin/denoise show build/clean
