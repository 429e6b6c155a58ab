"""Takes turns between pieces of work, so that a noisy minute falls on all of them alike."""

import contextlib
import io
import os
import statistics
import time
from collections.abc import Callable, Iterator, Mapping

from simlab.report.text import Section

ROUNDS = 5


def rates(work: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    """For each piece, the median of what it counts in a second. The first round warms up and is dropped."""
    measured: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(1 + rounds):
        for name, play in work.items():
            with contextlib.redirect_stderr(io.StringIO()):
                began = time.perf_counter()
                count = play()
                measured[name].append(count / (time.perf_counter() - began))
    return {name: statistics.median(values[1:]) for name, values in measured.items()}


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
