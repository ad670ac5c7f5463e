ctypedef unsigned char[::1] Bytes
ctypedef int[::1] Ints
ctypedef unsigned long long[::1] Hashes
ctypedef float[::1] Floats
ctypedef double[::1] Doubles

cpdef Bytes zero_bytes(Py_ssize_t count)
cpdef Ints zero_ints(Py_ssize_t count)
cpdef Hashes zero_hashes(Py_ssize_t count)
cpdef Doubles zero_doubles(Py_ssize_t count)
