"""Keeps the tables of solved games: the latest in memory, and those that took a while beside the compiled code."""

import contextlib
import hashlib
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from simlab.engine.compiler import cache_folder

_MOST_BYTES_IN_MEMORY = 256 << 20
_MOST_BYTES_ON_DISK = 512 << 20
_WORTH_KEEPING = 0.25
"""The seconds that a table must have taken, to be written to disk."""
_recent: OrderedDict[str, np.ndarray] = OrderedDict()
_solving = threading.Lock()


def fetch_table(key: str, solve: Callable[[], np.ndarray]) -> np.ndarray:
    """The table stored under `key`, which is solved first if it is missing or damaged."""
    with _solving:
        path = cache_folder() / f"{key}.solved"
        table = _recent.pop(key) if key in _recent else _read(path)
        if table is None:
            began = time.perf_counter()
            table = solve()
            if time.perf_counter() - began > _WORTH_KEEPING:
                _write(path, table)
        while _recent and sum(kept.nbytes + 4096 for kept in _recent.values()) > _MOST_BYTES_IN_MEMORY:
            _recent.popitem(last=False)
        _recent[key] = table
        return table


def _read(path: Path) -> np.ndarray | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    if hashlib.sha256(memoryview(content)[32:]).digest() != content[:32]:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    return np.frombuffer(content, np.int64, offset=32)


def _write(path: Path, table: np.ndarray) -> None:
    """A table that can't be kept is solved again next time."""
    draft, body = path.with_suffix(f".{os.getpid()}.draft"), table.tobytes()
    with contextlib.suppress(OSError):
        try:
            draft.write_bytes(hashlib.sha256(body).digest() + body)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        total = 0
        for kept in sorted(path.parent.glob("*.solved"), key=os.path.getmtime, reverse=True):
            total += kept.stat().st_size
            if total > _MOST_BYTES_ON_DISK:
                kept.unlink()
