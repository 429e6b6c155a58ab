"""numba's types for records."""

import functools
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.core.datamodel import models
from numba.extending import register_model


class _FlagArray(types.NestedArray):
    """An array field of flags. numba's own class asks its items for their width, and a boolean has none."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        types.Array.__init__(self, types.boolean, len(shape), "C", name=f"nestedarray(flag, {shape})")

    @property
    def size(self) -> int:
        return 1


register_model(_FlagArray)(models.NestedArrayModel)


@functools.cache
def numba_type(layout: np.dtype[Any]) -> Any:
    """What `numba.from_dtype` gives, for arrays of flags too."""
    if layout.fields:
        fields = [(name, {"type": numba_type(part[0]), "offset": part[1]}) for name, part in layout.fields.items()]
        return types.Record(fields, layout.itemsize, layout.isalignedstruct)
    if layout.shape and layout.base == np.bool_:
        return _FlagArray(layout.shape)
    if layout.shape:
        return types.NestedArray(numba_type(layout.base), layout.shape)
    return numba.from_dtype(layout)
