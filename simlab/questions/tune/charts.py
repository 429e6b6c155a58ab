"""The figures of a tuning, the main one first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from simlab.questions.tune.finalists import Finalist, choice_among, finalists_of
from simlab.questions.tune.wording import Aim
from simlab.report import game_charts, grid_charts, marks
from simlab.report.canvas import INK, Canvas, Chart
from simlab.report.estimate_charts import LENGTH, MOST_ROWS, WIN, cells_of, draw_levels
from simlab.report.game_charts import games_note
from simlab.report.grid import Layout
from simlab.report.marks import Scale
from simlab.report.wording import Answer, labels_of, metric_of, sentence
from simlab.text import words

_MOST_TARGETS = 4


def charts(result: Answer) -> Iterator[Chart]:
    answers, manifest = finalists_of(result), result.manifest
    everyone, first = [each for answer in answers for each in answer], answers[0][0]
    shown = list(map(choice_among, answers)) if first.level or len(everyone) > MOST_ROWS else everyone
    yield _finalists(result, shown[:MOST_ROWS], len(answers) if first.level else len(everyone))
    grid = result.tables["candidates"].dropna(subset="target_miss")
    layout = Layout(grid, manifest)
    note = f"The search's rough figures: it dropped hopeless candidates early. {games_note(grid['games'])}"
    searched = {"win_rate": WIN, "mean_length": LENGTH, metric_of(manifest).name: metric_of(manifest).columns}
    for name, columns in searched.items() if layout.axes else ():
        if aims := [score.aim for score in first.scores if score.aim.metric.name == name]:
            scale = _scale(aims[0]._replace(policy=""), len(aims) == 1 and not first.level)
            yield grid_charts.best_chart(layout.grid(*cells_of(grid, columns)).over(*layout.by_rank()), scale, note)
    yield game_charts.overview(result, int(choice_among(answers[0]).row["variant"]))


def _scale(aim: Aim, marked: bool) -> Scale:
    target = aim.value if marked and not np.isnan(aim.value) else None
    return Scale(aim.metric.words + aim.whose, aim.metric.is_rate, target)


def _name(result: Answer, finalist: Finalist) -> str:
    settings = labels_of(result.manifest).choices(finalist.row, [*finalist.knobs, *finalist.other_knobs])
    place = ", ".join(filter(None, [finalist.where, finalist.level]))
    if place:
        return f"{place}: {settings}"
    return sentence(settings) + (" (least change)" if finalist.row.get("least_change") else "")


def _finalists(result: Answer, shown: Sequence[Finalist], total: int) -> Chart:
    names, aims = [_name(result, each) for each in shown], [score.aim for score in shown[0].scores]
    has_levels = bool(shown[0].level)

    def draw(canvas: Canvas) -> None:
        games = sorted(each.row["games"] for each in shown)
        counted = " to ".join(dict.fromkeys([f"{games[0]:,}", f"{games[-1]:,}"]))
        canvas.note(f"On fresh deals, {counted} games each. Lines are 95% intervals.")
        if len(shown) < total:
            canvas.note(f"These are {len(shown)} of {total:,}.")
        panels = canvas.panels(len(aims[:_MOST_TARGETS]), marks.rows_height(canvas, names))
        for place, axes in enumerate(panels):
            scores, by_level = [each.scores[place] for each in shown], has_levels and place == 0
            scale = _scale(aims[place]._replace(policy="") if by_level else aims[place], not by_level)
            met = np.array([score.met for score in scores])
            draw_levels(canvas, axes, names, np.array([score.figure for score in scores]).T, scale, met)
            marks.name_axis(canvas, axes, scale.name)
            if by_level:
                targets = [score.aim.value for score in scores]
                axes.plot(targets, range(len(scores)), "|", color=INK, markersize=14, zorder=1)
                axes.set_xlim(scale.limits(np.array([*targets, *(end for score in scores for end in score.figure)])))
                canvas.note("A tick is the level's target.")
            if not met.all():
                canvas.note("A hollow dot is off target.")

    title = (
        "how near each level comes to its target"
        if has_levels
        else f"the best choices for {words.listed(list(map(str, aims)))}"
    )
    return Chart(sentence(title), draw)
