"""The journal: what a run has finished so far, as one checksummed line of JSON for each piece of work."""

import json
import zlib
from pathlib import Path
from typing import Any

from simlab.errors import SimlabError
from simlab.storage.files import write_atomically

JOURNAL = "journal.txt"


class Journal:
    """Values by key. Without a path it lives in memory alone. A damaged line is as good as never written."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._lines: dict[str, bytes] = {}
        self._used: set[str] = set()
        self.damaged = 0
        if path and path.exists() and not path.is_file():
            raise SimlabError(f"{path} is not an ordinary file, so simlab did not make it. Remove it.")
        if path and path.exists():
            *lines, _cut_short = path.read_bytes().replace(b"\r\n", b"\n").split(b"\n")
            for line in filter(None, lines):
                body = line[9:]
                if line[:9] == _checksum(body) and (key := _key_in(body)) is not None:
                    self._lines[key] = body
                else:
                    self.damaged += 1
        self._on_new_line = not (path and path.exists())  # a killed run may have left half a line

    def keys(self) -> list[str]:
        return list(self._lines)

    def get(self, key: str) -> Any:
        """The value last put under `key`, or None."""
        if key not in self._lines:
            return None
        self._used.add(key)
        return json.loads(self._lines[key])[1]

    def put(self, key: str, value: Any) -> None:
        body = json.dumps([key, value], separators=(",", ":")).encode()
        if self._path:
            with self._path.open("ab") as file:
                start, self._on_new_line = b"" if self._on_new_line else b"\n", False
                file.write(start + _checksum(body) + body + b"\n")
            self._on_new_line = True
        self._lines[key] = body
        self._used.add(key)

    def clear(self) -> None:
        self._lines.clear()
        self._used.clear()
        self.compact()

    def compact(self) -> None:
        """Rewrite the file with the values that were used, in order, so that it is the same however the run went."""
        if self._path:
            bodies = (self._lines[key] for key in sorted(self._used))
            write_atomically(self._path, b"".join(_checksum(body) + body + b"\n" for body in bodies), durable=True)


def _key_in(body: bytes) -> str | None:
    try:
        key, _ = json.loads(body)
    except (ValueError, TypeError, RecursionError):
        return None
    return key if isinstance(key, str) else None


def _checksum(body: bytes) -> bytes:
    return b"%08x " % zlib.crc32(body)
