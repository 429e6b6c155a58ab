"""The figures of a tuning, the main one first."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

from simlab.report import game_charts, grid_charts, marks
from simlab.report.canvas import Canvas, Chart
from simlab.report.estimate_charts import LENGTH, MOST_ROWS, WIN, cells_of, draw_levels
from simlab.report.game_charts import games_note, length_scale, win_scale
from simlab.report.grid import Layout
from simlab.report.marks import Scale
from simlab.report.wording import Answer, variant_name
from simlab.text import words

_MOST_TARGETS = 4


def charts(result: Answer) -> Iterator[Chart]:
    manifest, candidates = result.manifest, result.tables["candidates"]
    scales = {metric: _target_scale(result, metric) for metric in manifest["options"]["targets"]}
    yield _finalists(result, dict(list(scales.items())[:_MOST_TARGETS]))
    layout = Layout(candidates, manifest)
    note = f"The search's rough figures: it dropped hopeless candidates early. {games_note(candidates['games'])}"
    searched = {"win_rate": WIN, "mean_length": LENGTH}
    for metric in [metric for metric in searched if metric in scales and layout.axes]:
        grid = layout.grid(*cells_of(candidates, searched[metric])).over(*layout.by_rank())
        yield grid_charts.best_chart(grid, scales[metric], note)
    yield game_charts.overview(result, int(result.summary["variant"].iloc[0]))


def _target_scale(result: Answer, metric: str) -> Scale:
    known = {"win_rate": win_scale(result), "mean_length": length_scale(result)}
    scale = known.get(metric, Scale(metric, rate=not metric.startswith("mean_")))
    return dataclasses.replace(scale, target=result.manifest["options"]["targets"][metric])


def _finalists(result: Answer, scales: dict[str, Scale]) -> Chart:
    summary = result.summary
    shown = (summary if len(summary) <= MOST_ROWS else summary[summary["target_rank"] == 1]).head(MOST_ROWS)
    names = [variant_name(result.manifest, variant) for variant in shown["variant"]]
    scores = result.tables["targets"].set_index(["metric", "variant"])

    def draw(canvas: Canvas) -> None:
        canvas.note(f"On fresh deals, {games_note(shown['games'])} Lines are 95% intervals.")
        if len(shown) < len(summary):
            canvas.note(f"These are {len(shown)} of the {len(summary):,} finalists.")
        panels = canvas.panels(len(scales), marks.rows_height(canvas, names))
        for axes, (metric, scale) in zip(panels, scales.items(), strict=True):
            rows = scores.loc[[(metric, variant) for variant in shown["variant"]]]
            draw_levels(canvas, axes, names, cells_of(rows, ["value", "lo", "hi"]), scale, rows["met"].to_numpy(bool))
            marks.name_axis(canvas, axes, scale.name)
            if not rows["met"].all():
                canvas.note("A hollow dot is off target.")

    aims = [f"{scale.name} = {scale.tick(scale.target or 0)}" for scale in scales.values()]
    return Chart(f"The settings nearest to {words.listed(aims)}", draw)
