"""What numba kernels are built from: compiling, SIMD vectors, arrays and sparse matrices."""
