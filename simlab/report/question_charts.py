"""The figures of a comparison, a tuning and an audit, the main one first."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from simlab.report import game_charts, grid_charts, marks
from simlab.report.canvas import INK, Canvas, Chart
from simlab.report.game_charts import games_note, length_scale, win_scale
from simlab.report.grid import Axis, Grid, Layout
from simlab.report.marks import Scale
from simlab.report.wording import rate_name, sentence, variant_facts, variant_name
from simlab.stats.estimate import Estimate
from simlab.text import words

if TYPE_CHECKING:
    from simlab.questions.common.result import Result
    from simlab.questions.compare.ask import Comparison

_MOST_ROWS, _MOST_TARGETS = 20, 4
_WIN, _LENGTH = ["win_rate", "win_lo", "win_hi"], ["mean_length", "length_lo", "length_hi"]


def _cells(table: pd.DataFrame, columns: str | Sequence[str]) -> np.ndarray:
    """A figure and its bounds: three columns, or the stem that they share."""
    names = [columns, f"{columns}_lo", f"{columns}_hi"] if isinstance(columns, str) else list(columns)
    return table[names].to_numpy(float, na_value=np.nan).T


def _change_name(result: Result, rate: bool) -> str:
    return "change in points" if rate else f"change in {result.manifest['game']['length_unit']}"


def _changes(canvas: Canvas, axes: Axes, names: Sequence[str], cells: np.ndarray, rate: bool) -> None:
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


def _levels(canvas: Canvas, axes: Axes, names: Sequence[str], cells: np.ndarray, scale: Scale, solid: Any) -> None:
    rows = np.arange(len(names))
    for chosen, hollow in ((solid, False), (~solid, True)):
        marks.dots(axes, rows[chosen], cells[:, chosen], hollow=hollow)
    marks.name_rows(canvas, axes, names)
    marks.write_beside(axes, rows, [words.level(Estimate(*cell), scale.rate) for cell in cells.T.tolist()])
    axes.set_xlim(scale.limits(cells))
    scale.rule(axes.xaxis, 3 if canvas.room(axes) < 5 else 6)
    scale.mark_target(canvas, axes, upright=True)


def comparison(result: Comparison) -> Iterator[Chart]:
    summary, (a, b) = result.summary, result.labels

    def draw(canvas: Canvas) -> None:
        deals = words.counted(int(summary["games"].iloc[0]), "deal")
        canvas.note(f"Both played the same {deals}, which sharpens the difference. Lines are 95% intervals.")
        panels = iter(canvas.panels(4, 1.35 if canvas.narrow else 1.6, 2))
        for number, scale in enumerate((win_scale(result), length_scale(result))):
            row, left, right = summary.iloc[[number]], next(panels), next(panels)
            _levels(canvas, left, ["a", "b"], np.hstack([_cells(row, s) for s in "ab"]), scale, np.ones(2, bool))
            marks.name_axis(canvas, left, title=sentence(scale.name))
            _changes(canvas, right, ["b - a"], _cells(row, "diff"), scale.rate)
            marks.name_axis(canvas, right, title=sentence(_change_name(result, scale.rate)))

    yield Chart(f"From a ({a}) to b ({b})", draw)
    sides = {0: f"a: {a}", 1: f"b: {b}"}
    yield game_charts.endings(result, sides)
    yield game_charts.lengths(result, sides)


def tuning(result: Result) -> Iterator[Chart]:
    manifest, candidates = result.manifest, result.tables["candidates"]
    scales = {metric: _target_scale(result, metric) for metric in manifest["options"]["targets"]}
    yield _finalists(result, dict(list(scales.items())[:_MOST_TARGETS]))
    layout = Layout(candidates, manifest["varied"])
    note = f"The search's rough figures: it dropped hopeless candidates early. {games_note(candidates['games'])}"
    searched = {"win_rate": _WIN, "mean_length": _LENGTH}
    for metric in [metric for metric in searched if metric in scales and layout.axes]:
        grid = layout.grid(*_cells(candidates, searched[metric])).over(*layout.by_rank())
        yield grid_charts.best_chart(grid, scales[metric], note)
    yield game_charts.overview(result, int(result.summary["variant"].iloc[0]))


def _target_scale(result: Result, metric: str) -> Scale:
    known = {"win_rate": win_scale(result), "mean_length": length_scale(result)}
    scale = known.get(metric, Scale(metric, rate=not metric.startswith("mean_")))
    return dataclasses.replace(scale, target=result.manifest["options"]["targets"][metric])


def _finalists(result: Result, scales: dict[str, Scale]) -> Chart:
    summary = result.summary
    shown = (summary if len(summary) <= _MOST_ROWS else summary[summary["target_rank"] == 1]).head(_MOST_ROWS)
    names = [variant_name(result.manifest, variant) for variant in shown["variant"]]
    scores = result.tables["targets"].set_index(["metric", "variant"])

    def draw(canvas: Canvas) -> None:
        canvas.note(f"On fresh deals, {games_note(shown['games'])} Lines are 95% intervals.")
        if len(shown) < len(summary):
            canvas.note(f"These are {len(shown)} of the {len(summary):,} finalists.")
        panels = canvas.panels(len(scales), marks.rows_height(canvas, names))
        for axes, (metric, scale) in zip(panels, scales.items(), strict=True):
            rows = scores.loc[[(metric, variant) for variant in shown["variant"]]]
            _levels(canvas, axes, names, _cells(rows, ["value", "lo", "hi"]), scale, rows["met"].to_numpy(bool))
            marks.name_axis(canvas, axes, scale.name)
            if not rows["met"].all():
                canvas.note("A hollow dot is off target.")

    aims = [f"{scale.name} = {scale.tick(scale.target or 0)}" for scale in scales.values()]
    return Chart(f"The settings nearest to {words.listed(aims)}", draw)


def audit(result: Result) -> Iterator[Chart]:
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
        uses = Grid([Axis("action", actions["action"].tolist())], _cells(actions, ["used_rate", "used_lo", "used_hi"]))
        chart = grid_charts.lines(uses, game_charts.SHARE, games_note(actions["games"].head(1)))
        yield Chart("In how many games each action is used", chart.draw, baseline)
    if len(checked := played.dropna(subset="sets_diff")):
        yield _across_sets(result, checked)
    yield game_charts.overview(result)


def _effects(result: Result, changes: pd.DataFrame, column: str, title: str) -> Chart:
    shown = changes.sort_values(column, key=abs, ascending=False, kind="stable").head(_MOST_ROWS)
    mark = " (ruling)" if changes["group"].nunique() > 1 else ""
    names = [change + mark * (group == "ruling") for change, group in shown[["change", "group"]].to_numpy()]

    def draw(canvas: Canvas) -> None:
        base = words.estimate_in(result.tables["baseline"].to_dict("records")[0], "win_rate", "win")
        canvas.note(f"Each change alone, against a baseline that wins {words.level_with_range(base, True)}.")
        canvas.note(f"{games_note(shown['games'])} Lines are 95% intervals, widened for the number of comparisons.")
        if len(shown) < len(changes):
            canvas.note(f"These are the {len(shown)} largest of {len(changes):,}.")
        (axes,) = canvas.panels(1, marks.rows_height(canvas, names))
        _changes(canvas, axes, names, _cells(shown, column), column == "diff")
        marks.name_axis(canvas, axes, _change_name(result, column == "diff"))

    return Chart(title, draw, variant_facts(result.manifest, 0))


def _skill(result: Result) -> Chart:
    skill = result.tables["skill"]
    policies = skill["policy"].tolist()
    grid = Grid([Axis("policy", policies)], _cells(skill, _WIN))
    note = f"The weakest comes first. {games_note(skill['games'])}"
    if not result.manifest["game"]["cooperative"]:
        note += f" Each plays against {result.manifest['variants'][0]['policy']}."
    chart = grid_charts.lines(grid, win_scale(result), note)
    return Chart(
        "How much skill matters", chart.draw, variant_facts(result.manifest, 0) | {"policy": "; ".join(policies)}
    )


def _across_sets(result: Result, checked: pd.DataFrame) -> Chart:
    means = checked.head(_MOST_ROWS)
    names, sets = means["change"].tolist(), result.tables["sets"].query("games > 0")
    sets, count = sets[sets["change"].isin(names)], int(sets["cards"].nunique())

    def draw(canvas: Canvas) -> None:
        canvas.note("A tick is the change with one card set. The dot is their mean, on its 95% interval.")
        (axes,) = canvas.panels(1, marks.rows_height(canvas, names))
        _changes(canvas, axes, names, _cells(means, "sets_diff"), True)
        points = 100 * sets["diff"].to_numpy(float)
        axes.plot(points, sets["change"].map(names.index), "|", color=marks.COLOURS[1], markersize=11, zorder=1)
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, 1.05 * points.min()), max(high, 1.05 * points.max()))
        marks.name_axis(canvas, axes, _change_name(result, True))

    about = variant_facts(result.manifest, 0) | {"cards": words.counted(count, "generated set"), "standin": True}
    return Chart("The largest changes, tried with other cards", draw, about)
