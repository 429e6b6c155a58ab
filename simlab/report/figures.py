"""The figures of any result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from simlab.questions.sweep import charts as sweep_charts
from simlab.report import question_charts
from simlab.report.canvas import Chart, png

if TYPE_CHECKING:
    from simlab.questions.common.result import Result

_CHARTS: dict[str, Callable[[Any], Iterator[Chart]]] = {
    "run": sweep_charts.charts,
    "sweep": sweep_charts.charts,
    "compare": question_charts.comparison,
    "tune": question_charts.tuning,
    "audit": question_charts.audit,
}


def charts(result: Result) -> Iterator[Chart]:
    """The main one comes first."""
    return _CHARTS[result.manifest["kind"]](result)


def main_figure(result: Result) -> Figure:
    return next(charts(result)).figure(result.manifest)


def figure_png(result: Result) -> bytes:
    """The same result gives the same bytes."""
    return png(main_figure(result))
