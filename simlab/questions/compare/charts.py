"""The figures of a comparison, the main one first."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from simlab.report import game_charts, marks
from simlab.report.canvas import Canvas, Chart
from simlab.report.estimate_charts import cells_of, change_name, draw_changes, draw_levels
from simlab.report.game_charts import length_scale, win_scale
from simlab.report.wording import Answer, sentence
from simlab.text import words


def charts(result: Answer, a: str, b: str) -> Iterator[Chart]:
    """`a` and `b` say what the two sides are."""
    summary = result.summary

    def draw(canvas: Canvas) -> None:
        deals = words.counted(int(summary["games"].iloc[0]), "deal")
        canvas.note(f"Both played the same {deals}, which sharpens the difference. Lines are 95% intervals.")
        panels = iter(canvas.panels(4, 1.35 if canvas.narrow else 1.6, 2))
        for number, scale in enumerate((win_scale(result), length_scale(result))):
            row, left, right = summary.iloc[[number]], next(panels), next(panels)
            draw_levels(canvas, left, ["a", "b"], np.hstack([cells_of(row, s) for s in "ab"]), scale, np.ones(2, bool))
            marks.name_axis(canvas, left, title=sentence(scale.name))
            draw_changes(canvas, right, ["b - a"], cells_of(row, "diff"), scale.rate)
            marks.name_axis(canvas, right, title=sentence(change_name(result, scale.rate)))

    yield Chart(f"From a ({a}) to b ({b})", draw)
    sides = {0: f"a: {a}", 1: f"b: {b}"}
    yield game_charts.endings(result, sides)
    yield game_charts.lengths(result, sides)
