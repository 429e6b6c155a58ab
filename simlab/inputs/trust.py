"""Which code this user has run before, as Jupyter does for notebooks: a file's bytes count, and not its name or place.

A .py file that the user names is run, and remembered. One that a data file names is loaded within `guarded`.
"""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path

import platformdirs

Guard = Callable[[str], None]
"""Is given the path of each file that is new to the user, before it runs. It raises a `SimlabError` to stop that."""

_guard: ContextVar[Guard | None] = ContextVar("guard", default=None)
_unsaved: set[Path] = set()
"""What could not be written down is at least known to this process."""


def folder() -> Path:
    """It holds an empty file for each checksum, so that no two processes need a lock."""
    return Path(os.environ.get("SIMLAB_TRUSTED") or platformdirs.user_data_path("simlab", appauthor=False) / "trusted")


@contextlib.contextmanager
def guarded(guard: Guard | None) -> Iterator[None]:
    """A guard that is already in force stays so."""
    token = _guard.set(_guard.get() or guard)
    try:
        yield
    finally:
        _guard.reset(token)


def admit(path: str, content: bytes) -> None:
    """Call this before running `content`, which was read from `path`."""
    mark = folder() / hashlib.sha256(content).hexdigest()
    if mark in _unsaved or os.path.isfile(mark):
        return
    if guard := _guard.get():
        guard(path)
    try:
        mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        mark.touch()
    except OSError:
        _unsaved.add(mark)
