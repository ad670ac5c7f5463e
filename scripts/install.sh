#!/bin/sh
# Make .venv and install the project into it, unless that is done; compile what has changed.
# `scripts/install.sh dev` adds that extra.
set -eu
cd "$(dirname "$0")/.."
python=${PYTHON:-python3}
installed=.venv/installed${1:+-$1}.toml

if [ ! -x .venv/bin/pip ]; then
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "denoise needs Python 3.11 or later: install it, or name it in PYTHON" >&2
        exit 2
    fi
    "$python" -m venv .venv
fi
if ! cmp -s pyproject.toml "$installed"; then
    echo "Installing into .venv; the first time takes a few minutes."
    .venv/bin/python -m pip install --quiet --disable-pip-version-check --editable ".${1:+[$1]}" 'setuptools>=77'
    cp pyproject.toml "$installed"
fi
# denoise refuses to start if a compiled module is older than its source.
.venv/bin/python -c 'import denoise' 2>/dev/null || scripts/compile.sh
