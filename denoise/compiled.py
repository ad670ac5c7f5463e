"""Whether the hot modules are compiled. A module that imports `cython` is, if the installation had a C compiler."""

import hashlib
import json
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

_PACKAGE = Path(__file__).parent
# The build leaves the SHA-256 of each file that it compiled here.
_BUILT_FROM = _PACKAGE / f"compiled{EXTENSION_SUFFIXES[0]}.json"


def why_slow() -> str | None:
    """None if denoise is compiled; else what to tell the user."""
    if _BUILT_FROM.is_file():
        return None
    return (
        "denoise was installed without compiling, so it is several times slower. "
        "Install a C compiler and Python's headers (on Debian, gcc and python3-dev), then install denoise again."
    )


def refuse_stale_modules() -> None:
    """Python prefers a compiled module to its source, so an edit would otherwise have no effect."""
    if why_slow():
        return
    for name, digest in json.loads(_BUILT_FROM.read_text("utf-8")).items():
        source = _PACKAGE / name
        if not source.is_file() or hashlib.sha256(source.read_bytes()).hexdigest() != digest:
            raise ImportError(f"{source} has changed since it was compiled: run scripts/compile.sh, or install again")
