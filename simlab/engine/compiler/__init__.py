"""Python functions to machine code. This is the only package that imports numba or llvmlite.

Other packages use `compile_kernel` and nothing else of it.
"""

from simlab.engine.compiler.kernel import compile_kernel

__all__ = ["compile_kernel"]
