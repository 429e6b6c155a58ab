"""Python functions to machine code. This is the only package that imports numba or llvmlite."""
