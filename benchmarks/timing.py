"""Timing. A shared machine's speed can change by half within seconds, so what is compared runs back to back."""

import contextlib
import io
import os
import statistics
import time
from collections.abc import Callable, Iterator, Mapping

from simlab.report.tables import Section

ROUNDS = 5


class Stopwatch:
    """Times named pieces of work, each of which returns a count."""

    def __init__(self, work: Mapping[str, Callable[[], float]]) -> None:
        self._work = work
        self.rates: dict[str, list[float]] = {name: [] for name in work}
        """Each piece's count a second, every time that it ran."""
        for name in work:
            self.rate(name)  # the first time compiles and warms up
            self.rates[name].clear()

    def rate(self, name: str) -> float:
        with contextlib.redirect_stderr(io.StringIO()):
            began = time.perf_counter()
            count = self._work[name]()
            self.rates[name].append(count / (time.perf_counter() - began))
        return self.rates[name][-1]

    def ratio(self, a: str, b: str, rounds: int = ROUNDS) -> float:
        """The median of a's speed over b's, each time measured back to back."""
        return statistics.median(self.rate(a) / self.rate(b) for _ in range(rounds))

    def median(self, name: str) -> float:
        while len(self.rates[name]) < ROUNDS:
            self.rate(name)
        return statistics.median(self.rates[name])


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Threads started within this stay on one core, JAX's included. Only Linux can promise that."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def target(what: str, value: float, least: float | None = None, most: float | None = None) -> list[str]:
    met = (least is None or value >= least) and (most is None or value <= most)
    goal = f"at least {least:,}" if least is not None else f"at most {most:,}"
    return [what, f"{value:,.0f}" if value >= 100 else f"{value:.2f}", goal, "met" if met else "MISSED"]


def targets(title: str, rows: list[list[str]]) -> Section:
    return Section(title, ["", "measured", "target", ""], rows, left=(0, 2, 3))
