"""Kernels: compiled entry points. Each takes two records and returns an integer, and runs without Python's lock."""

import ctypes
import functools
import hashlib
import pickle
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simlab.engine import reach
from simlab.engine.records import Record, address_of
from simlab.errors import notice


class KernelError(Exception):
    """Compiled code raised an exception. The message is that exception's."""


class _Raised(ctypes.Structure):
    """The start of what numba leaves behind for an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 4)
_COMPILER = ("intrinsics", "jit", "link", "pitfalls", "recursion", "stores")
_RETURNED = (0, -2)
_loaded: dict[str, int] = {}
_loading = threading.RLock()


def run_at(address: int, first: Record, second: Record) -> int:
    result, raised = ctypes.c_int64(), ctypes.POINTER(_Raised)()
    status = _Entry(address)(ctypes.byref(result), ctypes.byref(raised), address_of(first), address_of(second))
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


@functools.cache
def _toolchain() -> str:
    import numba

    from simlab.engine.compiler import link

    sources = (Path(__file__).with_name(f"{name}.py") for name in _COMPILER)
    compiler = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    return repr((compiler, sys.version_info[:2], numba.__version__, numba.config.OPT, link.machine()))


def compile_kernel(
    function: Callable[[Any, Any], int], records: tuple[type[Record], type[Record]], label: str, checked: bool = False
) -> int:
    """The address of `function` as machine code, from the cache if it is there. `label` names it in the notice."""
    import numba

    from simlab.engine.compiler import cache, link

    source = reach.source_function(function)
    assert source is not None
    checked = checked or bool(numba.config.BOUNDSCHECK)
    fingerprints = reach.Fingerprints()
    identity = (fingerprints.of(source), [reach.layout_text(r._dtype) for r in records], checked, _toolchain())
    key = hashlib.sha256(repr(identity).encode()).hexdigest()[:40]

    def build() -> link.ObjectFile:
        from simlab.engine import diagnose
        from simlab.engine.compiler import jit

        notice(f"Compiling {label}. This happens once, and again after an edit.")
        with diagnose.compile_errors(label, fingerprints.functions, records):
            return link.link(jit.translate(source, records, checked), f"simlab_{key}")

    with _loading:
        if key not in _loaded:
            _loaded[key] = link.load(cache.fetch(key, build))
        return _loaded[key]
