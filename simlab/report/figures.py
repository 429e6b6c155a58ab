"""Figures."""

import io
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

if TYPE_CHECKING:
    from simlab.runs.result import Result


def main_figure(result: "Result") -> Figure:
    figure = Figure()
    summary = result.summary
    if "win_rate" in summary:
        errors = [summary["win_rate"] - summary["win_lo"], summary["win_hi"] - summary["win_rate"]]
        figure.subplots().errorbar(range(len(summary)), summary["win_rate"], errors, fmt="o")
    return figure


def figure_png(result: "Result") -> bytes:
    buffer = io.BytesIO()
    main_figure(result).savefig(buffer, format="png")
    return buffer.getvalue()
