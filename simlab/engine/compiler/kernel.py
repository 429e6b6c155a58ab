"""From a function to the address of its machine code: through the cache and our linker, or else through numba's."""

import functools
import hashlib
import os
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from simlab.engine import dependencies
from simlab.engine.compiler.messages import compile_errors
from simlab.engine.records import Record, dtype_of
from simlab.errors import SimlabError, notice

T = TypeVar("T")

_MAKE_NO_CODE = ("__init__", "cache", "kernel", "messages")
_loaded: dict[tuple[str, bool], int] = {}
_loading = threading.RLock()


class _LinkerError(Exception):
    """simlab's linker can't work here. It leans on parts of numba and LLVM that are not public."""


@functools.cache
def _toolchain() -> str:
    import numba

    from simlab.engine.compiler import link

    sources = sorted(path for path in Path(__file__).parent.glob("*.py") if path.stem not in _MAKE_NO_CODE)
    compiler = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    return repr((compiler, sys.version_info[:2], numba.__version__, numba.config.OPT, link.machine()))


def compile_kernel(
    function: Callable[[Any, Any], int], records: tuple[type[Record], type[Record]], label: str, checked: bool = False
) -> int:
    """The address of `function` as machine code, from the cache if it is there. `label` names it in the notice."""
    import numba

    source = dependencies.source_function(function)
    assert source is not None
    kernel = _Kernel(source, records, label, checked or bool(numba.config.BOUNDSCHECK))
    use_numba = os.environ.get("SIMLAB_LINKER") == "numba"
    with _loading:
        if (kernel.key, use_numba) not in _loaded:
            try:
                address = kernel.through_numba() if use_numba else kernel.through_our_linker()
            except _LinkerError as error:
                notice(
                    f"simlab's linker failed ({error}), so numba's is used. The results are the same, but compiling "
                    "is slower, and is done again on every start."
                )
                address = kernel.through_numba()
            _loaded[kernel.key, use_numba] = address
        return _loaded[kernel.key, use_numba]


class _Kernel:
    """A function that is to be compiled."""

    def __init__(
        self, source: types.FunctionType, records: tuple[type[Record], ...], label: str, checked: bool
    ) -> None:
        self._source, self._records, self._label, self._checked = source, records, label, checked
        self._fingerprints = dependencies.Fingerprints()
        layouts = [dependencies.layout_text(dtype_of(record)) for record in records]
        identity = (self._fingerprints.of(source), layouts, checked, _toolchain())
        self.key = hashlib.sha256(repr(identity).encode()).hexdigest()[:40]

    def through_our_linker(self) -> int:
        from simlab.engine.compiler import cache, link

        def build() -> link.ObjectFile:
            from simlab.engine.compiler import jit

            notice(f"Compiling {self._label}. This happens once, and again after an edit.")
            try:
                with compile_errors(self._label, self._fingerprints.functions, self._records):
                    result = jit.translate(self._source, self._records, self._checked, linked=False)
            except Exception:
                # If a trivial function fails too, the fault is not in this one.
                _linker_step(lambda: jit.translate(_trivial, (Record, Record), checked=False, linked=False))
                raise
            try:
                return _linker_step(lambda: link.link(result, f"simlab_{self.key}"))
            except SimlabError:
                with compile_errors(self._label, self._fingerprints.functions, self._records):
                    raise

        file = cache.fetch(self.key, build)
        return _linker_step(lambda: link.load(file))

    def through_numba(self) -> int:
        from simlab.engine.compiler import jit, link, recursion

        notice(f"Compiling {self._label} with numba's linker.")
        recursion.install_key()
        with compile_errors(self._label, self._fingerprints.functions, self._records):
            return link.address_in_numba(jit.translate(self._source, self._records, self._checked, linked=True))


def _trivial(first: Record, second: Record) -> int:
    return 0


def _linker_step(step: Callable[[], T]) -> T:
    try:
        return step()
    except SimlabError:
        raise
    except Exception as error:
        raise _LinkerError(f"{type(error).__name__}: {error}".splitlines()[0]) from error
