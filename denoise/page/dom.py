"""Reads an lxml tree. Compiled, it goes through lxml's C API, and makes no Python object for an element.

No other module knows about pointers. They stay valid because each handle keeps the tree alive, and nobody changes
a tree once it has been walked.
"""

from __future__ import annotations

import sys
from typing import Any

import cython
from lxml import etree

if cython.compiled:
    from cython.cimports.cpython.unicode import PyUnicode_AsUTF8
    from cython.cimports.libc.string import strcmp
    from cython.cimports.lxml.includes import etreepublic, tree

    etreepublic.import_lxml__etree()

_NAME_SLOTS = cython.declare(cython.uint, 1024)
_recent_names = cython.declare(list, [""] * _NAME_SLOTS)


@cython.no_gc
@cython.cclass
class Handle:
    """One element of the tree."""

    # Compiled, `_node` is the element and `_element` the root.
    _element: Any
    _node: Any

    @property
    def element(self) -> etree._Element:
        """For reading only."""
        if cython.compiled:
            root: etreepublic._Element = self._element
            return etreepublic.elementFactory(root._doc, self._node)  # type: ignore[no-any-return]
        else:
            return self._element  # type: ignore[no-any-return]

    @cython.cfunc
    def _get(self, name: str) -> str:
        if cython.compiled:
            attribute = self._find(name)
            return _text_from(attribute.children) if attribute else ""
        else:
            return str(self._element.get(name, ""))

    @cython.cfunc
    def _has(self, name: str) -> cython.bint:
        if cython.compiled:
            return self._find(name) is not cython.NULL
        else:
            return name in self._element.attrib

    @cython.cfunc
    def _find(self, name: str) -> cython.pointer[tree.xmlAttr]:
        wanted: cython.p_const_char = PyUnicode_AsUTF8(name)
        attribute = self._node.properties
        while attribute and strcmp(cython.cast(cython.p_const_char, attribute.name), wanted):
            attribute = attribute.next
        return attribute


@cython.final
@cython.no_gc
@cython.cclass
class Cursor(Handle):
    """A handle that moves from element to element, and over the attributes of each."""

    _attribute: Any
    _attributes: Any
    _value: str

    def __init__(self, root: etree._Element) -> None:
        self._element = root
        if cython.compiled:
            checked: etreepublic._Element = root
            self._node = checked._c_node

    @cython.cfunc
    def fix(self, handle: Handle) -> cython.void:
        """Make the handle stand for the present element."""
        handle._element = self._element
        if cython.compiled:
            handle._node = self._node

    @cython.cfunc
    def to_first_child(self) -> cython.bint:
        if cython.compiled:
            return self._to_element(self._node.children)
        else:
            return self._to_element(next(iter(self._element), None))

    @cython.cfunc
    def to_next_sibling(self) -> cython.bint:
        if cython.compiled:
            return self._to_element(self._node.next)
        else:
            return self._to_element(self._element.getnext())

    @cython.cfunc
    def _to_element(self, node: cython.pointer[tree.xmlNode]) -> cython.bint:
        """Move to the first element from this node on, if there is one."""
        if cython.compiled:
            while node and node.type != tree.XML_ELEMENT_NODE:
                node = node.next
            if node:
                self._node = node
            return node is not cython.NULL
        else:
            if node is not None:
                self._element = node
            return node is not None

    @cython.cfunc
    def to_parent(self) -> cython.void:
        if cython.compiled:
            self._node = self._node.parent
        else:
            self._element = self._element.getparent()

    @cython.cfunc
    def tag(self) -> str:
        if cython.compiled:
            return _name_from(cython.cast(cython.p_const_char, self._node.name))
        else:
            return str(self._element.tag)

    @cython.cfunc
    def text(self) -> str:
        """What stands before the first child."""
        if cython.compiled:
            return _text_from(self._node.children)
        else:
            return self._element.text or ""

    @cython.cfunc
    def tail(self) -> str:
        """What stands between the element and the next tag."""
        if cython.compiled:
            return _text_from(self._node.next)
        else:
            return self._element.tail or ""

    @cython.cfunc
    def first_attribute(self) -> str:
        """Its name; empty if there is none."""
        if cython.compiled:
            self._attribute = self._node.properties
            return _name_from(cython.cast(cython.p_const_char, self._attribute.name)) if self._attribute else ""
        else:
            self._attributes = iter(self._element.items())
            return self.next_attribute()

    @cython.cfunc
    def next_attribute(self) -> str:
        if cython.compiled:
            self._attribute = self._attribute.next
            return _name_from(cython.cast(cython.p_const_char, self._attribute.name)) if self._attribute else ""
        else:
            name, self._value = next(self._attributes, ("", ""))
            return str(name)

    @cython.cfunc
    def value(self) -> str:
        """Of the attribute that was named last."""
        if cython.compiled:
            return _text_from(self._attribute.children)
        else:
            return self._value


@cython.cfunc
def _text_from(node: cython.pointer[tree.xmlNode]) -> str:
    """Where elements were removed, several text nodes follow each other."""
    if not node or node.type == tree.XML_ELEMENT_NODE:
        return ""
    text: str = cython.cast(cython.p_const_char, node.content).decode("utf-8") if node.content else ""
    if not node.next or node.next.type == tree.XML_ELEMENT_NODE:
        return text
    parts = [text]
    while node.next and node.next.type != tree.XML_ELEMENT_NODE:
        node = node.next
        if node.content:
            parts.append(cython.cast(cython.p_const_char, node.content).decode("utf-8"))
    return "".join(parts)


@cython.cfunc
def _name_from(name: cython.p_const_char) -> str:
    """Pages use few names, so each is decoded once. Interned, it compares with a literal at a glance."""
    slot: cython.uint = 0
    at: cython.int = 0
    while name[at]:
        slot = slot * 31 + name[at]
        at += 1
    slot &= _NAME_SLOTS - 1
    recent: str = _recent_names[slot]
    if strcmp(PyUnicode_AsUTF8(recent), name):
        recent = _recent_names[slot] = sys.intern(name[:at].decode("utf-8"))
    return recent
