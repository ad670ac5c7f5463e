"""What Cython's names mean to a type checker: its own module has no types."""

import builtins
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

_T = TypeVar("_T")

compiled: bool
NULL: Any

bint: TypeAlias = bool
uchar: TypeAlias = builtins.int
schar: TypeAlias = builtins.int
short: TypeAlias = builtins.int
int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
float: TypeAlias = builtins.float
double: TypeAlias = builtins.float
Py_UCS4: TypeAlias = str
void: TypeAlias = None
p_const_char: TypeAlias = Any
pointer: Any

def cclass(cls: _T) -> _T: ...
def cfunc(function: _T) -> _T: ...
def ccall(function: _T) -> _T: ...
def final(definition: _T) -> _T: ...
def inline(function: _T) -> _T: ...
def no_gc(cls: _T) -> _T: ...
def boundscheck(enabled: bool) -> Callable[[_T], _T]: ...
def wraparound(enabled: bool) -> Callable[[_T], _T]: ...
def cdivision(enabled: bool) -> Callable[[_T], _T]: ...
def declare(kind: type[_T], value: _T) -> _T: ...
def cast(kind: type[_T], value: object) -> _T: ...
