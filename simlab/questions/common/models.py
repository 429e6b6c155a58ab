"""What any answer says when a fitted group plays: the range over the group's models, and where they disagree."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simlab.execution.tally import BY_MODEL, Tally
from simlab.questions.common.metrics import WIN_RATE, Metric
from simlab.questions.common.pairs import Pair
from simlab.stats.estimate import Estimate
from simlab.stats.spread import model_range
from simlab.text import words

NO_RANGE = Estimate(math.nan, math.nan, math.nan)
_WORTH_SAYING = 0.01
"""Of a change in a rate."""


def _by_model(tally: Tally, name: str) -> np.ndarray:
    return np.array(tally.by_model[BY_MODEL.index(name) :: len(BY_MODEL)], float)


def level_range(tally: Tally, metric: Metric = WIN_RATE) -> Estimate:
    """A figure with its range over the models. It is NaN where no group played, and for a metric not in `BY_MODEL`."""
    if not tally.group or metric.name not in BY_MODEL:
        return NO_RANGE
    overall = metric.estimate(tally)
    variance = overall.value * (1 - overall.value) if metric.is_rate else tally.variance(metric.column)
    found = model_range(_by_model(tally, metric.name), _by_model(tally, "games"), variance, overall)
    return _within(found, 0, 1) if metric.is_rate else found


def change_range(pair: Pair, metric: Metric = WIN_RATE) -> Estimate:
    """The same for b less a. Each model plays the same deals on both sides, so each has a change of its own."""
    a, b = pair.a, pair.b
    if not (a.group or b.group) or metric.name not in BY_MODEL:
        return NO_RANGE
    overall = pair.difference(metric)
    if a.group == b.group and len(a.by_model) == len(b.by_model):
        gains = _by_model(b, metric.name) - _by_model(a, metric.name)
        variance = pair.squares[metric.name] / a.games - overall.value**2
        found = model_range(gains, _by_model(a, "games"), variance, overall)
    else:  # other tables play the two sides, so each may be off by itself
        old, new = (level_range(side, metric) if side.group else metric.estimate(side) for side in (a, b))
        below = math.hypot(new.value - new.low, old.high - old.value)
        above = math.hypot(new.high - new.value, old.value - old.low)
        found = Estimate(overall.value, overall.value - below, overall.value + above)
    return _within(found, -1, 1) if metric.is_rate else found


def _within(figure: Estimate, least: float, most: float) -> Estimate:
    return Estimate(figure.value, max(least, figure.low), min(most, figure.high))


def range_columns(ranges: Sequence[Estimate], stem: str = "model") -> dict[str, list[float]]:
    """The columns STEM_lo and STEM_hi, or none if no group played."""
    if all(math.isnan(each.low) for each in ranges):
        return {}
    return {f"{stem}_lo": [each.low for each in ranges], f"{stem}_hi": [each.high for each in ranges]}


def range_in(row: Any, value: str = "win_rate", stem: str = "model") -> Estimate | None:
    """The range over the models in a table's row, if it has one."""
    low = row.get(f"{stem}_lo")
    return None if low is None or math.isnan(low) else Estimate(row[value], low, row[f"{stem}_hi"])


def range_text(row: Mapping[Any, Any]) -> str:
    """The win rate's range, for a table's cell."""
    found = range_in(row)
    return words.percent_range(found.low, found.high, 0) if found else "-"


def from_to(figure: Estimate, is_rate: bool = True) -> str:
    """A range for a sentence: `from 12% to 48%`."""
    if not is_rate:
        return f"from {figure.low:,.1f} to {figure.high:,.1f}"
    return "from " + words.percent_range(figure.low, figure.high, 0).replace("-", "% to ")


def pull_both_ways(change: Estimate) -> bool:
    """Whether some models gain by a change and others lose."""
    return bool(change.low < -_WORTH_SAYING and change.high > _WORTH_SAYING)
