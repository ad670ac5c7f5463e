"""Compiles each module of denoise that imports `cython`. Without a C compiler, the same sources run uncompiled."""

import ast
import hashlib
import json
import os
import runpy
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import lxml
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

PACKAGE, GENERATED = Path("denoise"), Path("build/cython")
# The code that Cython needs for memory views is compiled once, into this module.
SHARED = "denoise._cython"
# A build's backend does not put the project on the import path.
declarations = runpy.run_path("scripts/declarations.py")
SOURCES = {
    ".".join(path.with_suffix("").parts): path
    for path in sorted(PACKAGE.rglob("*.py"))
    if "\nimport cython\n" in path.read_text("utf-8")
}


def declare_modules() -> None:
    """Write the .pxd files that the project does not have. A module's C goes if any that it depends on has changed."""
    modules = {name: ast.parse(path.read_text("utf-8")) for name, path in SOURCES.items()}
    changed = set()
    for name, path in SOURCES.items():
        by_hand, generated = path.with_suffix(".pxd"), GENERATED / path.with_suffix(".pxd")
        text = by_hand.read_text("utf-8") if by_hand.exists() else declarations["Declarations"](name, modules).text()
        if not generated.exists() or generated.read_text("utf-8") != text:
            generated.parent.mkdir(parents=True, exist_ok=True)
            generated.write_text(text, "utf-8")
            changed.add(name)
    while changed:
        name = changed.pop()
        (GENERATED / SOURCES[name].with_suffix(".c")).unlink(missing_ok=True)
        del modules[name]
        changed |= {other for other, module in modules.items() if name in dict(declarations["imports_of"](module))}


class CompileIfPossible(build_ext):
    """Compiled modules need each other, so it is all of them or none."""

    def run(self) -> None:
        folder = PACKAGE if self.inplace or self.editable_mode else self.build_lib / PACKAGE
        built_from = folder / f"compiled{EXTENSION_SUFFIXES[0]}.json"
        digests = {
            path.relative_to(PACKAGE).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in [*SOURCES.values(), *PACKAGE.rglob("*.pxd")]
        }
        for path in [built_from, *folder.rglob(f"*{EXTENSION_SUFFIXES[0]}")]:
            path.unlink(missing_ok=True)
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError) as error:
            if self.inplace and not self.editable_mode:  # Compiling is all that was asked for.
                raise
            print(f"denoise will run uncompiled, which is slow: {error}", file=sys.stderr)
            for path in folder.rglob(f"*{EXTENSION_SUFFIXES[0]}"):
                path.unlink()
            self.extensions = []
        else:
            built_from.write_text(json.dumps(digests, indent=1), "utf-8")


def extensions() -> list[Extension]:
    declare_modules()
    # Exact arithmetic in both modes: a fused multiply-add would round otherwise than Python does.
    flags = ["-O3", "-g0", "-ffp-contract=off", "-Wno-unused-function"]
    modules = [
        Extension(name, [str(path)], include_dirs=lxml.get_include(), extra_compile_args=flags)
        for name, path in SOURCES.items()
    ]
    return cythonize(
        [*modules, Extension(SHARED, ["denoise/_cython.c"], extra_compile_args=flags)],
        build_dir=str(GENERATED),
        include_path=[str(GENERATED)],
        shared_utility_qualified_name=SHARED,
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "nonecheck": True,
            "show_performance_hints": False,
        },
        annotate=bool(os.environ.get("ANNOTATE")),
        quiet=True,
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": CompileIfPossible})
