"""Writing files so that a reader, or a run that was killed, never meets half of one."""

import contextlib
import errno
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from simlab.errors import SimlabError

DRAFT = ".draft"


def checksum(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def write_atomically(path: Path, content: bytes | memoryview | Iterable[bytes], durable: bool = False) -> None:
    """Replace the file in one move. `durable` waits for the disk, for a file that has no checksum to vouch for it."""
    draft = path.with_name(f".{path.name}{DRAFT}")
    try:
        draft.unlink(missing_ok=True)  # in a folder from elsewhere it could be a link to any file
        with draft.open("xb") as file:
            file.writelines([content] if isinstance(content, bytes | memoryview) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink(missing_ok=True)


@contextlib.contextmanager
def writing(place: Path, afterwards: str = "") -> Iterator[None]:
    """Turn a failure to write into a message. `afterwards` is said once the disk has been found full."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        fix = f"Free some space. {afterwards}" if full else "Choose a place that you can write to."
        if isinstance(error, PermissionError) and error.filename2:  # as Windows refuses to replace an open file
            place, fix = Path(error.filename2), "If another program has it open, close it and run the command again."
        raise SimlabError(f"Can't write to {place}: {error.strerror or error}. {fix}".strip()) from None
