"""The figures of an audit, the main one first."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from simlab.report import game_charts, grid_charts, marks
from simlab.report.canvas import Canvas, Chart
from simlab.report.estimate_charts import MOST_ROWS, WIN, cells_of, change_name, draw_changes
from simlab.report.game_charts import games_note, win_scale
from simlab.report.grid import Axis, Grid
from simlab.report.wording import Answer, rate_name, variant_facts
from simlab.text import words


def charts(result: Answer) -> Iterator[Chart]:
    baseline, played = variant_facts(result.manifest, 0), result.summary.query("games > 0")
    if len(played):
        yield _effects(result, played, "diff", f"What moves the {rate_name(result.manifest)} most")
    if 0 < len(rulings := played.query("group == 'ruling'")) < len(played):
        yield _effects(result, rulings, "diff", "Which readings of the rulebook matter")
    yield _skill(result)
    if len(longer := played[played["length_clear"].astype(bool)]):
        yield _effects(result, longer, "length_diff", "What moves the length of a game most")
    if len(actions := result.tables["actions"]):
        actions = actions[actions["audited"]].sort_values("used_rate", ascending=False, kind="stable")
        uses = Grid(
            [Axis("action", actions["action"].tolist())], cells_of(actions, ["used_rate", "used_lo", "used_hi"])
        )
        chart = grid_charts.lines(uses, game_charts.SHARE, games_note(actions["games"].head(1)))
        yield Chart("In how many games each action is used", chart.draw, baseline)
    if len(checked := played.dropna(subset="sets_diff")):
        yield _across_sets(result, checked)
    yield game_charts.overview(result)


def _effects(result: Answer, changes: pd.DataFrame, column: str, title: str) -> Chart:
    shown = changes.sort_values(column, key=abs, ascending=False, kind="stable").head(MOST_ROWS)
    mark = " (ruling)" if changes["group"].nunique() > 1 else ""
    names = [change + mark if group == "ruling" else change for change, group in shown[["change", "group"]].to_numpy()]

    def draw(canvas: Canvas) -> None:
        base = words.estimate_in(result.tables["baseline"].to_dict("records")[0], "win_rate", "win")
        canvas.note(f"Each change alone, against a baseline that wins {words.level_with_range(base, True)}.")
        canvas.note(f"{games_note(shown['games'])} Lines are 95% intervals, widened for the number of comparisons.")
        if len(shown) < len(changes):
            canvas.note(f"These are the {len(shown)} largest of {len(changes):,}.")
        (axes,) = canvas.panels(1, marks.rows_height(canvas, names))
        draw_changes(canvas, axes, names, cells_of(shown, column), column == "diff")
        marks.name_axis(canvas, axes, change_name(result, column == "diff"))

    return Chart(title, draw, variant_facts(result.manifest, 0))


def _skill(result: Answer) -> Chart:
    skill = result.tables["skill"]
    policies = skill["policy"].tolist()
    grid = Grid([Axis("policy", policies)], cells_of(skill, WIN))
    note = f"The weakest comes first. {games_note(skill['games'])}"
    if not result.manifest["game"]["cooperative"]:
        note += f" Each plays against {result.manifest['variants'][0]['policy']}."
    chart = grid_charts.lines(grid, win_scale(result), note)
    return Chart(
        "How much skill matters", chart.draw, variant_facts(result.manifest, 0) | {"policy": "; ".join(policies)}
    )


def _across_sets(result: Answer, checked: pd.DataFrame) -> Chart:
    means = checked.head(MOST_ROWS)
    names, sets = means["change"].tolist(), result.tables["sets"].query("games > 0")
    sets, count = sets[sets["change"].isin(names)], int(sets["cards"].nunique())

    def draw(canvas: Canvas) -> None:
        canvas.note("A tick is the change with one card set. The dot is their mean, on its 95% interval.")
        (axes,) = canvas.panels(1, marks.rows_height(canvas, names))
        draw_changes(canvas, axes, names, cells_of(means, "sets_diff"), True)
        points = 100 * sets["diff"].to_numpy(float)
        axes.plot(points, sets["change"].map(names.index), "|", color=marks.COLOURS[1], markersize=11, zorder=1)
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, 1.05 * points.min()), max(high, 1.05 * points.max()))
        marks.name_axis(canvas, axes, change_name(result, True))

    about = variant_facts(result.manifest, 0) | {"cards": words.counted(count, "generated set"), "standin": True}
    return Chart("The largest changes, tried with other cards", draw, about)
