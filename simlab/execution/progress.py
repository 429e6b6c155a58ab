"""Progress on standard error: a bar on a terminal or in a notebook, and a line now and then in a log."""

import sys
import time

_QUIET_SECONDS = 1.0
_BAR = 24


class Progress:
    """Counts games. Work that ends within a second shows nothing."""

    def __init__(self) -> None:
        self.played = 0
        self.expected = 0
        """The games that the work will play in all, or 0 if that is not known."""
        self.stage = ""
        self._live = bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
        self._started: float | None = None
        self._due = _QUIET_SECONDS
        self._shown = 0

    def start(self) -> None:
        """Start the clock, if it is not running: time spent compiling before that would spoil the rate."""
        self._started = self._started or time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started if self._started else 0.0

    def add(self, games: int) -> None:
        self.played += games
        if (seconds := self.seconds) < self._due:
            return
        self._due = seconds + (0.2 if self._live else min(60.0, max(1.0, seconds / 3)))
        line = self._line(seconds)
        print(
            f"\r{line:<{self._shown}}" if self._live else line,
            end="" if self._live else "\n",
            file=sys.stderr,
            flush=True,
        )
        self._shown = len(line) if self._live else 0

    def _line(self, seconds: float) -> str:
        rate = self.played / seconds
        stage = f"{self.stage}: " if self.stage else ""
        if not 0 < self.played <= self.expected:
            return f"{stage}{self.played:,} games, {rate:,.0f} a second"
        share = self.played / self.expected
        bar = f"[{'#' * int(share * _BAR):<{_BAR}}] " if self._live else ""
        return (
            f"{stage}{bar}{share:.0%} of {self.expected:,} games, {duration((self.expected - self.played) / rate)} left"
        )

    def clear(self) -> None:
        if self._shown:
            print(f"\r{'':<{self._shown}}\r", end="", file=sys.stderr, flush=True)
            self._shown = 0


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
