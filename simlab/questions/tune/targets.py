"""Targets, and how far a candidate is from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simlab.engine.settings import read_number
from simlab.errors import SimlabError
from simlab.execution.tally import Tally
from simlab.questions.common.metrics import MEAN_LENGTH, Metric, find_metric
from simlab.stats.estimate import Estimate

DEFAULT_TOLERANCE = 0.01
_LARGEST_MEAN = 2**31 - 1


@dataclass(frozen=True)
class Target:
    metric: Metric
    value: float
    tolerance: float

    @property
    def scale(self) -> float:
        """What makes misses comparable: a point of a rate counts as much as 1% of a mean."""
        return 1.0 if self.metric.is_rate else abs(self.value) or 1.0

    def gaps(self, tallies: Sequence[Tally]) -> Estimate:
        """How far above the target each tally is, on the common scale."""
        return Estimate(*((part - self.value) / self.scale for part in self.metric.estimates(tallies)))

    def is_met(self, value: float) -> bool:
        return abs(value - self.value) <= self.tolerance * self.scale + 1e-12

    @property
    def figure(self) -> str:
        return f"{100 * self.value:g}%" if self.metric.is_rate else f"{self.value:g}"

    def __str__(self) -> str:
        return f"a {self.metric.words} of {self.figure}"


def miss(gaps: Sequence[np.ndarray]) -> np.ndarray:
    """One distance from all the targets."""
    return np.asarray(np.sqrt(sum(gap**2 for gap in gaps)))


def read_targets(given: Any, tolerance: float, metrics: Sequence[Metric]) -> list[Target]:
    if not isinstance(given, Mapping) or not given:
        raise SimlabError("Tuning needs a target, as in --target win_rate=60%, or target={'win_rate': 0.6} in Python.")
    targets = [_target(find_metric(str(name), metrics), value, tolerance) for name, value in given.items()]
    if len({target.metric for target in targets}) < len(targets):
        raise SimlabError(f"One metric has two targets among {', '.join(given)}. Give it one.")
    return targets


def _target(metric: Metric, given: Any, tolerance: float) -> Target:
    value = float(read_number(given, f"The target for {metric.name}"))
    impossible = f"The target {metric.name}={given} is impossible:"
    if metric.is_rate and not 0 <= value <= 1:
        fix = f" For {value:g} in a hundred, write {value:g}% or {value / 100:g}." if 1 < value <= 100 else ""
        raise SimlabError(f"{impossible} a rate is from 0 to 1, or from 0% to 100%.{fix}")
    if metric == MEAN_LENGTH and str(given).strip().endswith("%"):
        raise SimlabError(f"{impossible} a length is no percentage. Give a plain number.")
    counts = metric == MEAN_LENGTH or metric.name.startswith(("mean_used_", "mean_decisions"))
    if not (low := 0 if counts else -_LARGEST_MEAN) <= value <= _LARGEST_MEAN:
        raise SimlabError(f"{impossible} it must be from {low:,} to {_LARGEST_MEAN:,}.")
    return Target(metric, value, tolerance)


def read_tolerance(given: Any) -> float:
    tolerance = DEFAULT_TOLERANCE if given is None else float(read_number(given, "The tolerance"))
    if not 0 < tolerance < 1:
        raise SimlabError(
            f"The tolerance is above 0 and under 1, not {given}. "
            "For two points of a rate, or 2% of a mean, write 0.02 or 2%."
        )
    return tolerance
