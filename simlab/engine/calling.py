"""Calls a kernel from Python. A kernel is a compiled function that takes two records and returns an integer."""

import ctypes
import pickle

from simlab.engine.records import Record, data_of


class KernelError(Exception):
    """Compiled code raised an exception. The message is that exception's."""


class _Raised(ctypes.Structure):
    """The start of what numba leaves behind for an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)
_RETURNED = (0, -2)
"""The statuses of a function that raised nothing."""


def run_kernel(address: int, first: Record, second: Record) -> int:
    """Call the kernel at `address`, without Python's lock."""
    pointers = data_of(first).ctypes.data, data_of(second).ctypes.data
    result, raised = ctypes.c_int64(), ctypes.POINTER(_Raised)()
    status = _Entry(address)(ctypes.byref(result), ctypes.byref(raised), *pointers)
    if status in _RETURNED:
        return result.value
    if not raised:
        raise KernelError("an error with no message")
    try:
        kind, args, _ = pickle.loads(ctypes.string_at(raised.contents.pickled, raised.contents.size))
    except (ImportError, AttributeError):
        raise KernelError("an exception of its own") from None
    words = " ".join(str(arg) for arg in args or () if isinstance(arg, str | int))
    raise KernelError(f"{kind.__name__}: {words}" if words else kind.__name__)
