"""The compile cache: one checksummed file for each kernel, named by everything that went into it."""

import contextlib
import hashlib
import os
import pickle
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs

from simlab.engine.compiler.link import ObjectFile
from simlab.errors import notice

MOST_KERNELS = 1000


def folder() -> Path:
    return Path(os.environ.get("SIMLAB_CACHE") or platformdirs.user_cache_dir("simlab", appauthor=False))


def fetch(key: str, build: Callable[[], ObjectFile]) -> ObjectFile:
    """The kernel stored under `key`, built and stored first if it is missing or damaged."""
    path = folder() / f"{key}.kernel"
    if found := _read(path):
        return found
    with contextlib.ExitStack() as stack:
        # The lock only saves a second process the same work: files appear whole, by renaming.
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(path.with_suffix(".lock")))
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
    draft = path.with_suffix(f".{os.getpid()}.draft")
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
