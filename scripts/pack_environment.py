"""Pack denoise, compiled, and the installed versions of its libraries for `spark-submit --archives`.

    .venv/bin/python scripts/pack_environment.py build/environment.tar.gz

The archive holds no interpreter. Its `python` starts the node's own, of the same minor version, on the packed
libraries. So pack on the operating system and processor that the nodes have.
"""

import argparse
import io
import re
import sys
import tarfile
import tomllib
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

import denoise
from denoise.compiled import why_slow

PROJECT = Path(__file__).resolve().parent.parent
# The driver and the executors must use the PySpark and Py4J of the cluster's Spark.
PROVIDED = {"pyspark"}
LAUNCHER = f"""#!/bin/sh
libraries="$(cd "$(dirname "$0")" && pwd)/libraries"
export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}$libraries"
exec "${{DENOISE_PYTHON:-python3.{sys.version_info.minor}}}" -s "$@"
"""


def installed(requirements: Iterable[str], found: dict[str, Distribution]) -> dict[str, Distribution]:
    """Add to `found` the libraries that the requirements name, and all that those need."""
    for requirement in requirements:
        name, marker = re.split(r"[^\w.-]", requirement)[0], requirement.partition(";")[2]
        if name in PROVIDED or "extra" in marker:
            continue
        try:
            library = distribution(name)
        except PackageNotFoundError:
            if marker:  # It is for another platform or Python version.
                continue
            sys.exit(f"{name} is not installed for {sys.executable}; use the Python that denoise is installed for")
        if library.name not in found:
            found[library.name] = library
            installed(library.requires or [], found)
    return found


def packed_files() -> Iterator[tuple[Path, Path]]:
    """Each file, with its place under libraries/."""
    package = Path(denoise.__file__).parent  # The installed one, which has the compiled modules.
    for path in sorted(package.rglob("*")):
        yield path, path.relative_to(package.parent)
    requirements = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    for library in installed(requirements, {}).values():
        for file in library.files or []:
            if not {"..", "tests"} & set(file.parts):  # Commands and test suites are not imported.
                yield Path(file.locate()), Path(file)


def pack(target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    files = [(path, place) for path, place in packed_files() if path.is_file()]
    with tarfile.open(target, "w:gz", compresslevel=1, dereference=True) as archive:
        launcher = tarfile.TarInfo("python")
        launcher.size, launcher.mode = len(LAUNCHER), 0o755
        archive.addfile(launcher, io.BytesIO(LAUNCHER.encode()))
        for path, place in files:
            archive.add(path, f"libraries/{place.as_posix()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", type=Path, nargs="?", default=Path("build/environment.tar.gz"))
    target: Path = parser.parse_args().target
    if not target.name.endswith((".tar.gz", ".tgz")):
        parser.error("the name must end in .tar.gz, by which Spark knows how to unpack it")
    if warning := why_slow():
        print(warning, file=sys.stderr)
    pack(target)
    print(f"Packed {target} ({target.stat().st_size >> 20} MB) for Python 3.{sys.version_info.minor} on {sys.platform}")
