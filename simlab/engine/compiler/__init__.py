"""Python functions to machine code. This is the only package that imports numba or llvmlite.

Other packages use these names and nothing else of it.
"""

from simlab.engine.compiler.cache import folder as cache_folder
from simlab.engine.compiler.kernel import compile_kernel

__all__ = ["cache_folder", "compile_kernel"]
