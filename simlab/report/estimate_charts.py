"""A row for each estimate: a dot on the line of its interval."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlab.report import marks
from simlab.report.canvas import INK, Canvas
from simlab.report.marks import Scale
from simlab.report.wording import Answer
from simlab.stats.estimate import Estimate
from simlab.text import words

MOST_ROWS = 20
WIN, LENGTH = ["win_rate", "win_lo", "win_hi"], ["mean_length", "length_lo", "length_hi"]


def cells_of(table: pd.DataFrame, columns: str | Sequence[str]) -> np.ndarray:
    """A figure and its bounds: three columns, or the stem that they share."""
    names = [columns, f"{columns}_lo", f"{columns}_hi"] if isinstance(columns, str) else list(columns)
    return table[names].to_numpy(float, na_value=np.nan).T


def change_name(result: Answer, rate: bool) -> str:
    return "change in points" if rate else f"change in {result.manifest['game']['length_unit']}"


def draw_changes(canvas: Canvas, axes: Axes, names: Sequence[str], cells: np.ndarray, rate: bool) -> None:
    """Differences about a line at nought. One whose interval holds nought is hollow."""
    clear, rows = (cells[1] > 0) | (cells[2] < 0), np.arange(len(names))
    shown = cells * (100 if rate else 1)
    axes.axvline(0, color=INK, linewidth=1)
    for chosen, hollow in ((clear, False), (~clear, True)):
        marks.dots(axes, rows[chosen], shown[:, chosen], hollow=hollow)
    marks.name_rows(canvas, axes, names)
    marks.write_beside(axes, rows, [words.change(Estimate(*cell), rate) for cell in cells.T.tolist()])
    low, high = min(0, np.nanmin(shown)), max(0, np.nanmax(shown))
    pad = 0.08 * (high - low) or 1
    axes.set_xlim(low - pad, high + pad)
    Scale("", rate=False).rule(axes.xaxis, 3 if canvas.room(axes) < 5 else 7)
    axes.xaxis.set_major_formatter(lambda value, _: f"{value:+g}" if abs(value) > 1e-12 else "0")
    if not clear.all():
        canvas.note("A hollow dot is a change that luck could explain.")


def draw_levels(canvas: Canvas, axes: Axes, names: Sequence[str], cells: np.ndarray, scale: Scale, solid: Any) -> None:
    rows = np.arange(len(names))
    for chosen, hollow in ((solid, False), (~solid, True)):
        marks.dots(axes, rows[chosen], cells[:, chosen], hollow=hollow)
    marks.name_rows(canvas, axes, names)
    marks.write_beside(axes, rows, [words.level(Estimate(*cell), scale.rate) for cell in cells.T.tolist()])
    axes.set_xlim(scale.limits(cells))
    scale.rule(axes.xaxis, 3 if canvas.room(axes) < 5 else 6)
    scale.mark_target(canvas, axes, upright=True)
