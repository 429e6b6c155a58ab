"""The journal: what a run has finished so far, as one checksummed line of JSON for each piece of work."""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simlab.errors import SimlabError
from simlab.storage.files import write_atomically

JOURNAL = "journal.txt"
MOST_IN_MEMORY = 5000


class Journal:
    """Values by key. Without a path it lives in memory alone. A damaged line is as good as never written."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._lines: dict[str, bytes | int] = {}
        """Each line's JSON or, past the first few thousand, where the line starts in the file."""
        self._used: set[str] = set()
        self.damaged = 0
        if path and path.exists() and not path.is_file():
            raise SimlabError(f"{path} is not an ordinary file, so simlab did not make it. Remove it.")
        if path and path.exists():
            self._read(path)
        self._on_new_line = not (path and path.exists())  # a killed run may have left half a line

    def _read(self, path: Path) -> None:
        start = 0
        with path.open("rb") as file:
            for line in file:
                if line.endswith(b"\n") and line.rstrip(b"\r\n"):
                    body = _body_of(line)
                    if line[:9] == _checksum(body) and (key := _key_in(body)) is not None:
                        self._keep(key, body, start)
                    else:
                        self.damaged += 1
                start += len(line)

    def _keep(self, key: str, body: bytes, start: int) -> None:
        self._lines[key] = start if self._path and len(self._lines) >= MOST_IN_MEMORY else body

    def _body(self, key: str) -> bytes:
        if isinstance(kept := self._lines[key], bytes):
            return kept
        assert self._path is not None
        with self._path.open("rb") as file:
            file.seek(kept)
            line = file.readline()
        if line[:9] != _checksum(body := _body_of(line)) or not body.startswith(json.dumps([key])[:-1].encode()):
            raise SimlabError(f"{self._path} was changed while simlab was reading it. Run the command again.")
        return body

    def keys(self) -> list[str]:
        return list(self._lines)

    def get(self, key: str) -> Any:
        """The value last put under `key`, or None."""
        if key not in self._lines:
            return None
        self._used.add(key)
        return json.loads(self._body(key))[1]

    def put(self, key: str, value: Any) -> None:
        body = json.dumps([key, value], separators=(",", ":")).encode()
        line, start = _checksum(body) + body + b"\n", 0
        if self._path:
            with self._path.open("ab") as file:
                lead, self._on_new_line = b"" if self._on_new_line else b"\n", False
                start = file.tell() + len(lead)
                file.write(lead + line)
            self._on_new_line = True
        self._keep(key, body, start)
        self._used.add(key)

    def clear(self) -> None:
        self._lines.clear()
        self._used.clear()
        self.compact()

    def compact(self) -> None:
        """Rewrite the file with the values that were used, in order, so that it is the same however the run went."""
        if not self._path:
            return
        moved: dict[str, bytes | int] = {}

        def lines() -> Iterator[bytes]:
            start = 0
            for key in sorted(self._used):
                body = self._body(key)
                moved[key] = body if isinstance(self._lines[key], bytes) else start
                yield (line := _checksum(body) + body + b"\n")
                start += len(line)

        write_atomically(self._path, lines(), durable=True)
        self._lines = moved


def _body_of(line: bytes) -> bytes:
    return line[9:].rstrip(b"\r\n")


def _key_in(body: bytes) -> str | None:
    try:
        key, _ = json.loads(body)
    except (ValueError, TypeError, RecursionError):
        return None
    return key if isinstance(key, str) else None


def _checksum(body: bytes) -> bytes:
    return b"%08x " % zlib.crc32(body)
