"""The figures of an explanation, the main one first."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from simlab.questions.explain.sections import distinct_roles, extremes, full_name, role_name
from simlab.questions.explain.wording import Wording, settled_sentence, whole_percent
from simlab.report import game_charts, marks
from simlab.report.canvas import INK, Canvas, Chart
from simlab.report.estimate_charts import cells_of, draw_changes
from simlab.report.marks import COLOURS, Scale
from simlab.report.wording import Answer, sentence

_SERIES = {"won": 0, "lost": 1, "impossible": 7}
_MOST_ROLES = 20


def charts(result: Answer, say: Wording) -> Iterator[Chart]:
    if not result.summary["examined"].iloc[0]:
        yield game_charts.overview(result)
        return
    yield _course(result, say)
    if len(draws := extremes(result.tables["turning_points"], choices=False)):
        yield _turning_points(result, draws, say, "The cards and rolls that gain and lose the most", "the average draw")
    if result.tables["luck"]["share"].any():
        yield _luck(result)
    if len(choices := extremes(result.tables["turning_points"], choices=True)):
        yield _turning_points(result, choices, say, "The choices that matter most", "the best other move found")
    if len(roles := distinct_roles(result.tables["roles"]).dropna(subset="share").head(_MOST_ROLES)) > 1:
        yield _roles(roles)
    if result.manifest["options"]["seats_compete"]:
        yield from game_charts.seats(result)


def _course(result: Answer, say: Wording) -> Chart:
    course, shares = result.tables["course"], Scale("")
    outcomes = list(dict.fromkeys(course["outcome"]))

    def draw(canvas: Canvas) -> None:
        canvas.note(f"A game is settled once the {say.chance} has gone for good below 2% or above 98%.")
        canvas.note("Bands are 95% intervals.")
        panels = [
            ("value", f"Average {say.value}", Scale("", say.is_rate)),
            ("settled", "Games already settled", shares),
        ]
        for axes, (column, title, scale) in zip(canvas.panels(2, 2.9, 2), panels, strict=True):
            for outcome in outcomes:
                rows = course[course["outcome"] == outcome]
                marks.curve(canvas, axes, rows["progress"], cells_of(rows, column), _SERIES[outcome])
            shares.rule(axes.xaxis, 4)
            scale.rule(axes.yaxis, 5)
            if scale.rate:
                axes.set_ylim(-0.02, 1.02)
            marks.name_axis(canvas, axes, x="how far through the game", title=title)
        canvas.legend(
            [marks.key(_SERIES[each]) for each in outcomes], [sentence(say.outcome(each)) for each in outcomes]
        )

    return Chart(settled_sentence(result.summary["settled_share"].iloc[0], say), draw)


def _turning_points(result: Answer, rows: pd.DataFrame, say: Wording, title: str, against: str) -> Chart:
    names = [full_name(row) for row in rows.to_dict("records")]

    def draw(canvas: Canvas) -> None:
        canvas.note(f"Each is measured against {against}, and summed over an average game. Lines are 95% intervals.")
        if say.is_own:
            canvas.note("Gains and losses are those of the seat in turn.")
        (axes,) = canvas.panels(1, marks.rows_height(canvas, names))
        draw_changes(canvas, axes, names, cells_of(rows, "points") / (100 if say.is_rate else 1), say.is_rate)
        marks.name_axis(canvas, axes, x="points in an average game" if say.is_rate else "change in an average game")

    return Chart(title, draw)


def _shares(canvas: Canvas, names: list[str], cells: np.ndarray, what: str, even: float | None = None) -> None:
    (axes,) = canvas.panels(1, marks.rows_height(canvas, names))
    marks.bars(axes, np.where(np.isnan(cells), cells[0], cells), [COLOURS[0]] * len(names))
    marks.name_rows(canvas, axes, names)
    marks.write_beside(axes, range(len(names)), [whole_percent(share) for share in cells[0]])
    Scale("").rule(axes.xaxis, 3 if canvas.narrow else 6)
    marks.name_axis(canvas, axes, x=what)
    if even:
        axes.axvline(even, color=INK, linestyle=(0, (5, 3)), linewidth=1)
    canvas.note("Lines are 95% intervals.")


def _luck(result: Answer) -> Chart:
    """What is seen at the deal has a bar of its own, whichever streams it came from."""
    luck, summary = result.tables["luck"], result.summary
    has_deal = summary["deal_share"].iloc[0] > 0
    later = luck[luck["later"] >= 0.0005].sort_values("later", ascending=False, kind="stable")
    both = has_deal & (later["share"] > later["later"])
    names = [sentence(label) + (", later" if too else "") for label, too in zip(later["label"], both, strict=True)]
    cells = cells_of(later, "later")
    if has_deal:
        names = ["What is seen at the deal", *names]
        cells = np.hstack([cells_of(summary, ["deal_share", "deal_lo", "deal_hi"]), cells])
    return Chart("Where the outcome comes from", lambda canvas: _shares(canvas, names, cells, "share of the outcome"))


def _roles(roles: pd.DataFrame) -> Chart:
    names, even = [sentence(role_name(row)) for row in roles.to_dict("records")], 1 / (roles["kind"] == "seat").sum()

    def draw(canvas: Canvas) -> None:
        _shares(canvas, names, cells_of(roles, "share"), "share of the actions", even)
        canvas.note("The dashed line is an even share.")

    return Chart("Who does how much", draw)
