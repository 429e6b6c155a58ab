"""The figures of a match, the main one first."""

from __future__ import annotations

from collections.abc import Iterator

from simlab.report import grid_charts
from simlab.report.canvas import Chart
from simlab.report.estimate_charts import WIN, cells_of
from simlab.report.grid import Axis, Grid
from simlab.report.marks import Scale
from simlab.report.wording import Answer, metric_of
from simlab.text.words import counted


def charts(result: Answer) -> Iterator[Chart]:
    is_rate, seats = metric_of(result.manifest).is_rate, result.tables["seat_advantage"]
    scale = Scale("win rate" if is_rate else "average score", is_rate)
    columns = WIN if is_rate else ["mean_score", "score_lo", "score_hi"]
    note = f"{counted(int(seats['deals'].iloc[0]), 'deal')}, each in {len(result.tables['seatings'])} seatings."
    policies = Grid([Axis("policy", result.summary["policy"].tolist())], cells_of(result.summary, columns))
    yield grid_charts.lines(policies, scale, note, "How each policy does, over all seats")
    by_seat = Grid([Axis("seat", [f"seat {seat}" for seat in seats["seat"]])], cells_of(seats, columns))
    yield grid_charts.lines(by_seat, scale, note, "How each seat does, over all policies")
