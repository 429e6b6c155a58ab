"""The compile cache: one checksummed file for each kernel, named by everything that went into it."""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from simlab.errors import notice

if TYPE_CHECKING:
    from simlab.engine.compiler.loader import ObjectFile

MOST_KERNELS = 1000


def folder() -> Path:
    return Path(os.environ.get("SIMLAB_CACHE") or platformdirs.user_cache_dir("simlab", appauthor=False))


def has(key: str) -> bool:
    return os.path.exists(folder() / f"{key}.kernel")


def is_writable() -> bool:
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
    return os.access(folder(), os.W_OK)


@contextlib.contextmanager
def _lock_if_possible(path: Path) -> Iterator[None]:
    """It only saves a second process the same work, as files appear whole. A network drive may have no locks."""
    with contextlib.ExitStack() as stack:
        if is_writable() and sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.flock(stack.enter_context(open(path, "ab")), fcntl.LOCK_EX)
        yield


def fetch(key: str, build: Callable[[], ObjectFile]) -> ObjectFile:
    """The kernel stored under `key`, built and stored first if it is missing or damaged."""
    path = folder() / f"{key}.kernel"
    if found := _read(path):
        return found
    with _lock_if_possible(path.with_suffix(".lock")):
        if found := _read(path):
            return found
        made = build()
        if made.portable:
            _write(path, made)
        return made


def _read(path: Path) -> ObjectFile | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, body = content[:32], content[32:]
    if hashlib.sha256(body).digest() != checksum:
        return None
    with contextlib.suppress(OSError):
        path.touch()
    found: ObjectFile = pickle.loads(body)
    return found


def _write(path: Path, made: ObjectFile) -> None:
    try:
        body = pickle.dumps(made)
    except (pickle.PicklingError, AttributeError, TypeError):
        return  # it prints an object that can't be stored, so it is compiled on each start
    draft = path.with_suffix(f".{os.urandom(8).hex()}.draft")  # machines that share the folder may share a process id
    try:
        draft.write_bytes(hashlib.sha256(body).digest() + body)
        draft.replace(path)
    except OSError as error:
        notice(f"Can't keep compiled code in {path.parent} ({error.strerror}). Set SIMLAB_CACHE to a writable folder.")
        return
    with contextlib.suppress(OSError):
        for stale in sorted(path.parent.glob("*.kernel"), key=os.path.getmtime)[:-MOST_KERNELS]:
            stale.unlink()
            stale.with_suffix(".lock").unlink(missing_ok=True)
