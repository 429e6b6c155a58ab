"""The figures of any result."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from simlab.report import sweep_charts
from simlab.report.canvas import Chart, png

if TYPE_CHECKING:
    from simlab.runs.result import Result


def charts(result: Result) -> Iterator[Chart]:
    """The main one comes first."""
    if result.manifest["kind"] in ("run", "sweep"):
        return sweep_charts.charts(result)
    return iter(
        [Chart(result.manifest["kind"], lambda canvas: print(end="", file=None) if canvas.panels(1, 2) else None)]
    )


def main_figure(result: Result) -> Figure:
    return next(charts(result)).figure(result.manifest)


def figure_png(result: Result) -> bytes:
    """The same result gives the same bytes."""
    return png(main_figure(result))
