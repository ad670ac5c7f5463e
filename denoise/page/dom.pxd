cimport cython
from lxml.includes cimport tree

@cython.no_gc
cdef class Handle:
    cdef object _element
    cdef tree.xmlNode* _node
    cdef str _get(self, str name)
    cdef bint _has(self, str name) except *
    cdef tree.xmlAttr* _find(self, str name) except *

@cython.final
@cython.no_gc
cdef class Cursor(Handle):
    cdef tree.xmlAttr* _attribute
    cdef object _attributes
    cdef str _value
    cdef void fix(self, Handle handle) except *
    cdef bint to_first_child(self) except *
    cdef bint to_next_sibling(self) except *
    cdef bint _to_element(self, tree.xmlNode* node) except *
    cdef void to_parent(self) except *
    cdef str tag(self)
    cdef str text(self)
    cdef str tail(self)
    cdef str first_attribute(self)
    cdef str next_attribute(self)
    cdef str value(self)
