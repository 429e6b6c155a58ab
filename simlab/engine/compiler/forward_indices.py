"""Cheaper indexing for simlab's own packages that never count an index from the end of an array.

numba tests each signed index for that, which takes an eighth of the time of code that follows index after index.
"""

import sys
from typing import Any

from numba.core import lowering, types


def promises_forward_indices(function: Any) -> bool:
    """Whether a package that the function lies in says `FORWARD_INDICES = True`."""
    parts = function.__module__.split(".")
    packages = (sys.modules.get(".".join(parts[:depth])) for depth in range(1, len(parts)))
    return any(vars(package).get("FORWARD_INDICES") is True for package in packages if package)


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.BaseTuple.from_types([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


def _with_unsigned_index(signature: Any) -> Any:
    container, index, *rest = signature.args
    return (
        signature.replace(args=(container, _unsigned(index), *rest))
        if isinstance(container, types.Array)
        else signature
    )


class ForwardLower(lowering.Lower):
    """Takes every index into an array as unsigned."""

    def lower_getitem(self, result: Any, expression: Any, container: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expression, container, index, _with_unsigned_index(signature))

    def lower_setitem(self, container: Any, index: Any, item: Any, signature: Any) -> Any:
        return super().lower_setitem(container, index, item, _with_unsigned_index(signature))
