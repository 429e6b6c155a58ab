"""The figures of an audit, the main one first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from simlab.questions.audit.wording import (
    ACROSS_SETS,
    Row,
    baseline,
    card_rows,
    has_blank,
    is_vital,
    own_effect,
    subject,
    telling_effects,
)
from simlab.report import game_charts, grid_charts, marks
from simlab.report.canvas import INK, Canvas, Chart
from simlab.report.estimate_charts import MOST_ROWS, cells_of, change_name, draw_changes
from simlab.report.game_charts import games_note, main_scale
from simlab.report.grid import Axis, Grid
from simlab.report.wording import Answer, labels_of, metric_of, sentence, variant_facts
from simlab.stats.estimate import Estimate
from simlab.text import words
from simlab.text.words import estimate_in


def charts(result: Answer) -> Iterator[Chart]:
    metric, played = metric_of(result.manifest), result.summary.query("games > 0").to_dict("records")
    settings = [row for row in played if row["group"] != "card" and not is_vital(result, row)]
    if settings:
        yield _effects(result, settings, "diff", f"The rules that move the {metric.words} most")
    cards = [*telling_effects(result), *card_rows(result)]
    cards = [row for row in cards if not is_vital(result, row)] or cards
    if cards:
        yield _cards(result, cards)
    if longer := [row for row in settings if row["length_clear"] and metric.name != "mean_length"]:
        yield _effects(result, longer, "length_diff", "The rules that move the length of a game most")
    if "skill" in result.manifest["options"].get("only", ["skill"]):
        yield _skill(result)
        yield from _actions(result)
    if checked := [row for row in played if row["clear"] and row["sets"] and not is_vital(result, row)]:
        yield _across_sets(result, checked[:MOST_ROWS])
    yield game_charts.overview(result)


def _unit(result: Answer) -> str:
    metric = metric_of(result.manifest)
    return change_name(result, True) if metric.is_rate else f"change in the {metric.words}"


def _changes(
    result: Answer, title: str, rows: dict[str, Estimate], total: int, note: str, length: bool = False
) -> Chart:
    metric = metric_of(result.manifest)

    def draw(canvas: Canvas) -> None:
        level = words.level(baseline(result), metric.is_rate)
        canvas.note(f"{note} As the game stands, the {metric.words} is {level}.")
        canvas.note("Lines are 95% intervals, widened so that all hold at once.")
        if len(rows) < total:
            canvas.note(f"These are the {len(rows)} largest of {total:,}.")
        (axes,) = canvas.panels(1, marks.rows_height(canvas, list(rows)))
        draw_changes(canvas, axes, list(rows), np.array(list(rows.values())).T, metric.is_rate and not length)
        marks.name_axis(canvas, axes, change_name(result, False) if length else _unit(result))

    return Chart(title, draw, variant_facts(result.manifest, 0))


def _effects(result: Answer, rows: Sequence[Row], column: str, title: str) -> Chart:
    shown = sorted(rows, key=lambda row: -abs(row[column]))[:MOST_ROWS]
    names = [sentence(subject(result.manifest, row)) for row in shown]
    names = [name if names.count(name) == 1 else row["change"] for name, row in zip(names, shown, strict=True)]
    effects = {name: estimate_in(row, column) for name, row in zip(names, shown, strict=True)}
    note = "Each change alone."
    if any(is_vital(result, row) for row in result.summary.query("games > 0").to_dict("records")):
        note = "Each change alone, but for those that leave next to no wins."
    return _changes(result, title, effects, len(rows), note, column != "diff")


def _cards(result: Answer, rows: Sequence[Row]) -> Chart:
    shown = sorted(rows, key=lambda row: (not own_effect(row).sign, -abs(own_effect(row).value)))[:MOST_ROWS]
    blanks = any(map(has_blank, shown))
    marked = [("" if has_blank(row) or not blanks else ", taken out", row) for row in shown]
    effects = {sentence(subject(result.manifest, row)) + mark: own_effect(row) for mark, row in marked}
    how = "is made blank" if blanks else "is taken out"
    return _changes(
        result,
        "The cards that do most",
        effects,
        len(rows),
        f"What happens if the card {how}. Any that a win needs are left out.",
    )


def _skill(result: Answer) -> Chart:
    skill = result.tables["skill"]
    policies = skill["policy"].tolist()
    grid = Grid([Axis("policy", policies)], cells_of(skill, metric_of(result.manifest).columns))
    note = f"The weakest comes first. {games_note(skill['games'])}"
    if not result.manifest["game"]["cooperative"]:
        note += f" Each plays against {result.manifest['variants'][0]['policy']}."
    chart = grid_charts.lines(grid, main_scale(result), note)
    about = variant_facts(result.manifest, 0) | {"policy": "; ".join(policies)}
    return Chart("How much skill matters", chart.draw, about)


def _actions(result: Answer) -> Iterator[Chart]:
    if len(actions := result.tables["actions"]):
        actions = actions[actions["audited"]].sort_values("used_rate", ascending=False, kind="stable")
        names = list(map(labels_of(result.manifest).action, actions["action"]))
        uses = Grid([Axis("action", names)], cells_of(actions, ["used_rate", "used_lo", "used_hi"]))
        chart = grid_charts.lines(uses, game_charts.SHARE, games_note(actions["games"].head(1)))
        yield Chart("In how many games each action is used", chart.draw, variant_facts(result.manifest, 0))


def _across_sets(result: Answer, checked: Sequence[Row]) -> Chart:
    """The verdict is the table's own. The average's interval is not drawn, as a finding may hold set by set."""
    changes, sets = [row["change"] for row in checked], result.tables["sets"].query("games > 0")
    names = [sentence(("no " if row["group"] == "card" else "") + subject(result.manifest, row)) for row in checked]
    sets, count = sets[sets["change"].isin(changes)], int(sets["cards"].nunique())
    unit, verdicts = 100 if metric_of(result.manifest).is_rate else 1, [row["across_sets"] for row in checked]

    def draw(canvas: Canvas) -> None:
        canvas.note("A dot is the change with one card set, on its 95% interval.")
        canvas.note(" ".join(f"{sentence(verdict)}: {ACROSS_SETS[verdict]}." for verdict in dict.fromkeys(verdicts)))
        (axes,) = canvas.panels(1, marks.rows_height(canvas, names))
        within_row = sets.groupby("change").cumcount() / sets.groupby("change")["diff"].transform("size")
        places = (sets["change"].map(changes.index) + 0.6 * (within_row - 0.45)).to_numpy()
        value, low, high = unit * cells_of(sets, "diff")
        axes.axvline(0, color=INK, linewidth=1)
        axes.hlines(places, low, high, color=marks.COLOURS[0], linewidth=0.6, alpha=0.35)
        axes.plot(value, places, "o", color=marks.COLOURS[0], markersize=2.5)
        marks.name_rows(canvas, axes, names)
        marks.write_beside(axes, range(len(names)), verdicts)
        marks.name_axis(canvas, axes, _unit(result))

    about = variant_facts(result.manifest, 0) | {"cards": words.counted(count, "generated set"), "standin": True}
    return Chart("The clear effects, tried with other cards", draw, about)
