#!/bin/sh
# Install the project, clean the sample crawl into build/, and search it.
set -eu
cd "$(dirname "$0")/.."
scripts/install.sh
.venv/bin/denoise sample build/sample >/dev/null
.venv/bin/denoise run build/sample/crawl --output build/clean --overwrite
.venv/bin/denoise show build/clean
.venv/bin/denoise sync build/clean build/search.db --switch-chain
for query in "electric ferry" 茉莉花茶; do
    printf '\n$ denoise search build/search.db %s\n' "$query"
    .venv/bin/denoise search build/search.db "$query" --limit 2
done
