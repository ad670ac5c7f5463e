"""Writes a compiled module's .pxd file from its source, so that fields and signatures are declared only once.

With it, Cython gives a module C-level access to the classes and `ccall` functions that it imports from another.
"""

import ast
from collections.abc import Iterator, Mapping

_C_NAMES = {
    "uchar": "unsigned char",
    "schar": "signed char",
    "uint": "unsigned int",
    "longlong": "long long",
    "ulonglong": "unsigned long long",
}
_NUMBERS = {"int": "cython.py_int", "float": "double", "bool": "bint"}
_BUILTINS = {"str", "bytes", "bytearray", "list", "dict", "set", "frozenset", "tuple"}
_KEYWORDS = {"cython.ccall": "cpdef", "cython.cfunc": "cdef"}

Definition = ast.ClassDef | ast.FunctionDef


def imports_of(module: ast.Module) -> Iterator[tuple[str, str]]:
    """The module and the name of each `from module import name`."""
    for statement in module.body:
        if isinstance(statement, ast.ImportFrom) and statement.module:
            yield from ((statement.module, alias.name) for alias in statement.names if not alias.asname)


def needed_by(name: str, modules: Mapping[str, ast.Module]) -> list[str]:
    """The module itself, and the compiled modules that it imports, directly or not."""
    needed = [name]
    for each in needed:
        needed += sorted({source for source, _ in imports_of(modules[each]) if source in modules} - set(needed))
    return needed


def shared_by(module: ast.Module) -> dict[str, Definition]:
    """Every `cclass`, and the public functions that are `ccall` or `cfunc`."""
    shared: dict[str, Definition] = {}
    for each in module.body:
        is_class = isinstance(each, ast.ClassDef) and "cython.cclass" in _decorators(each)
        is_function = isinstance(each, ast.FunctionDef) and _keyword(each) and not each.name.startswith("_")
        if isinstance(each, Definition) and (is_class or is_function):
            shared[each.name] = each
    return shared


class Declarations:
    def __init__(self, name: str, modules: Mapping[str, ast.Module]) -> None:
        self._own = shared_by(modules[name])
        self._classes = {own for own, definition in self._own.items() if isinstance(definition, ast.ClassDef)}
        self._lines = ["cimport cython"]
        for source, imported in imports_of(modules[name]):
            definition = shared_by(modules[source]).get(imported) if source in modules else None
            if definition or (source, imported) == ("denoise", "views"):
                self._lines.append(f"from {source} cimport {imported}")
            if isinstance(definition, ast.ClassDef):
                self._classes.add(imported)

    def text(self) -> str:
        lines = list(self._lines)
        for definition in self._own.values():
            lines += self._class(definition) if isinstance(definition, ast.ClassDef) else [self._function(definition)]
        return "\n".join(lines) + "\n"

    def _class(self, definition: ast.ClassDef) -> Iterator[str]:
        yield from (f"@{each}" for each in _decorators(definition) if each in ("cython.final", "cython.no_gc"))
        bases = f"({ast.unparse(definition.bases[0])})" if definition.bases else ""
        yield f"cdef class {definition.name}{bases}:"
        yield "    pass"
        for member in definition.body:
            if isinstance(member, ast.AnnAssign) and "ClassVar" not in ast.unparse(member.annotation):
                yield f"    cdef public {self._type(member.annotation)} {ast.unparse(member.target)}"
            elif isinstance(member, ast.FunctionDef) and _keyword(member):
                yield f"    {self._function(member)}"

    def _function(self, definition: ast.FunctionDef) -> str:
        arguments = definition.args.args
        first_optional = len(arguments) - len(definition.args.defaults)
        declared = [
            each.arg
            if each.arg == "self"
            else f"{self._type(each.annotation)} {each.arg}{'=*' * (i >= first_optional)}"
            for i, each in enumerate(arguments)
        ]
        result = self._type(definition.returns)
        written = ast.unparse(definition.returns) if definition.returns else ""
        is_number = written in ("float", "bool") or (written.startswith("cython.") and "[" not in written)
        is_method = declared[:1] == ["self"]
        on_error = "" if not is_number else " except *" if is_method or result == "void" else " except? -1"
        return f"{_keyword(definition)} {result} {definition.name}({', '.join(declared)}){on_error}"

    def _type(self, annotation: ast.expr | None) -> str:
        """As Cython reads the annotation. What it has no type for is an `object`."""
        match annotation:
            case ast.BinOp(left=ast.Name(id="float" | "bool" as name), right=ast.Constant(value=None)):
                return f"cython.py_{name}"
            case ast.BinOp(left=kind, right=ast.Constant(value=None)):
                return self._type(kind)
            case ast.Attribute(value=ast.Name(id="cython"), attr=name):
                return _C_NAMES.get(name, name)
            case ast.Attribute(value=ast.Name(id="views")):
                return ast.unparse(annotation)
            case ast.Name(id=name) if name in _NUMBERS:
                return _NUMBERS[name]
            case ast.Name(id=name) if name in _BUILTINS or name in self._classes:
                return name
            case ast.Subscript(value=ast.Attribute(value=ast.Name(id="cython")) as item, slice=shape):
                return f"{self._type(item)}[{ast.unparse(shape).strip('()')}]"
            case ast.Subscript(value=ast.Name(id=name), slice=inner) if name in _BUILTINS:
                items = [self._item_type(each) for each in (inner.elts if isinstance(inner, ast.Tuple) else [inner])]
                return name if None in items else f"{name}[{', '.join(filter(None, items))}]"
        return "object"

    def _item_type(self, annotation: ast.expr) -> str | None:
        """Cython ignores all of a container's item types if it does not know one."""
        written = ast.unparse(annotation)
        kind = written if written == "..." else self._type(annotation)
        return kind if kind != "object" or written == "object" else None


def _decorators(definition: Definition) -> list[str]:
    return [ast.unparse(each) for each in definition.decorator_list]


def _keyword(definition: ast.FunctionDef) -> str | None:
    return next((_KEYWORDS[each] for each in _decorators(definition) if each in _KEYWORDS), None)
