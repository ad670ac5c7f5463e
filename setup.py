"""Compiles each module of denoise that imports `cython`. Without a C compiler, the same sources run uncompiled."""

import ast
import hashlib
import json
import multiprocessing
import os
import re
import runpy
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import cython
import lxml
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

PACKAGE, GENERATED = Path("denoise"), Path("build/cython")
SOURCES = {
    ".".join(path.with_suffix("").parts): path
    for path in sorted(PACKAGE.rglob("*.py"))
    if "\nimport cython\n" in path.read_text("utf-8")
}
# The code that Cython needs for memory views is compiled once, into this module.
SHARED = "denoise._cython"
# With these checks, a fault raises an exception, as it does uncompiled, and does not end the process.
DIRECTIVES = {"language_level": 3, "nonecheck": True, "auto_pickle": False, "show_performance_hints": False}
# A fused multiply-add would round otherwise than Python does.
FLAGS = ["-g0", "-ffp-contract=off", "-Wno-unused-function"]
# CFLAGS=-Og builds faster. With -O0, unused functions of lxml's headers would stay, and the modules would not load.
OPTIMISATION = [] if re.search("-O[123gs]", os.environ.get("CFLAGS", "")) else ["-O3"]

# A build's backend does not put the project on the import path.
declarations = runpy.run_path("scripts/declarations.py")


def digest_of(*paths: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def declare_modules() -> None:
    """Write each module's .pxd file, and remove its C if that was made from other sources."""
    modules = {name: ast.parse(path.read_text("utf-8")) for name, path in SOURCES.items()}
    pxd_files = {name: GENERATED / path.with_suffix(".pxd") for name, path in SOURCES.items()}
    for name, pxd in pxd_files.items():
        by_hand = SOURCES[name].with_suffix(".pxd")
        text = by_hand.read_text("utf-8") if by_hand.exists() else declarations["Declarations"](name, modules).text()
        pxd.parent.mkdir(parents=True, exist_ok=True)
        if not pxd.exists() or pxd.read_text("utf-8") != text:
            pxd.write_text(text, "utf-8")
    for name, pxd in pxd_files.items():
        needed = [pxd_files[other] for other in declarations["needed_by"](name, modules)]
        digest = f"{digest_of(PACKAGE / 'views.pxd', SOURCES[name], *needed)} {DIRECTIVES} {cython.__version__}"
        stamp = pxd.with_suffix(".sha")
        if not stamp.exists() or stamp.read_text() != digest:
            pxd.with_suffix(".c").unlink(missing_ok=True)
            stamp.write_text(digest)


class CompileIfPossible(build_ext):
    """Compiled modules need each other, so it is all of them or none."""

    def run(self) -> None:
        folder = PACKAGE if self.inplace else self.build_lib / PACKAGE
        # denoise/compiled.py reads this.
        built_from = folder / f"compiled{EXTENSION_SUFFIXES[0]}.json"
        sources = [*SOURCES.values(), *PACKAGE.rglob("*.pxd")]
        digests = {path.relative_to(PACKAGE).as_posix(): digest_of(path) for path in sources}
        built_from.unlink(missing_ok=True)
        remove_modules(folder)
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            if self.inplace and not self.editable_mode:  # Compiling is all that was asked for.
                raise
            print(f"denoise will run uncompiled, which is slow: {error}", file=sys.stderr)
            remove_modules(folder)
            self.extensions = []
        else:
            built_from.write_text(json.dumps(digests, indent=1), "utf-8")

    def build_extensions(self) -> None:
        self._try_compiler()
        declare_modules()
        translated = cythonize(
            self.extensions,
            build_dir=str(GENERATED),
            include_path=[".", str(GENERATED)],
            shared_utility_qualified_name=SHARED,
            compiler_directives=DIRECTIVES,
            annotate=bool(os.environ.get("ANNOTATE")),
            quiet=True,
            # Workers that are not forked would run this file again.
            nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        )
        c_files = {each.name: each.sources for each in translated}
        for extension in self.extensions:
            extension.sources = c_files[extension.name]
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()

    def _try_compiler(self) -> None:
        """Translating takes a minute, which is wasted if there is no compiler, or Python has no headers."""
        probe = GENERATED / "probe.c"
        probe.parent.mkdir(parents=True, exist_ok=True)
        probe.write_text("#include <Python.h>\n")
        self.compiler.compile([str(probe)], output_dir=self.build_temp)


def remove_modules(folder: Path) -> None:
    for path in folder.rglob(f"*{EXTENSION_SUFFIXES[0]}"):
        path.unlink()


setup(
    ext_modules=[
        Extension(name, [str(path)], include_dirs=lxml.get_include(), extra_compile_args=OPTIMISATION + FLAGS)
        for name, path in {**SOURCES, SHARED: PACKAGE / "_cython.c"}.items()
    ],
    cmdclass={"build_ext": CompileIfPossible},
)
