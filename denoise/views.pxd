ctypedef unsigned char[::1] Bytes
ctypedef int[::1] Ints
ctypedef unsigned long long[::1] Hashes
ctypedef float[::1] Floats
ctypedef double[::1] Doubles
