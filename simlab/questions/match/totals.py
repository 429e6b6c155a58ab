"""A match's exact totals. The seatings share their deals, so a deal, and not a game, is the independent trial."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field

import numpy as np

from simlab.stats.estimate import Estimate
from simlab.stats.intervals import clustered_rate_interval, joint_z, mean_interval, paired_mean_interval


@dataclass
class Totals:
    """What some rivals, policies or seats, made of each deal: their wins or their points, over all its seatings."""

    rivals: int
    games_in_a_deal: int
    """For each rival."""
    is_rate: bool
    deals: int = 0
    sums: list[list[int]] = field(default_factory=list)
    """For each rival and then for each pair's gap: the sum, the sum of the squares, and how many were not 0."""

    def _pairs(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(range(self.rivals), 2))

    def add(self, results: np.ndarray) -> None:
        """`results` has a row for each rival and a column for each deal."""
        series = [*results, *(results[first] - results[second] for first, second in self._pairs())]
        found = np.array([_sums(numbers) for numbers in series], object)
        self.sums = (found + np.array(self.sums, object) if self.sums else found).tolist()
        self.deals += results.shape[1]

    def _variance(self, rival: int) -> float:
        """Of a deal's total."""
        total, squares, _ = self.sums[rival]
        return (self.deals * squares - total**2) / (self.deals * (self.deals - 1)) if self.deals > 1 else np.nan

    def estimate(self, rival: int) -> Estimate:
        """Its win rate or its mean score, in a game."""
        total, size = self.sums[rival][0], self.games_in_a_deal
        mean, variance = total / (self.deals * size), self._variance(rival) / size**2
        if self.is_rate:
            return Estimate(mean, *clustered_rate_interval(mean, variance, self.deals, size))
        return Estimate(mean, *map(float, mean_interval(mean, variance, self.deals)))

    def gap(self, rival: int, other: int) -> Estimate:
        """One less the other. The intervals of all the pairs hold together."""
        pairs = self._pairs()
        total, squares, changed = self.sums[self.rivals + pairs.index((min(rival, other), max(rival, other)))]
        total = total if rival < other else -total
        usual = max(1.0, self._variance(rival) + self._variance(other))
        ends = paired_mean_interval(total, squares, changed, self.deals, usual, joint_z(len(pairs)))
        return Estimate(*(part / self.games_in_a_deal for part in (total / self.deals, *ends)))


def _sums(numbers: np.ndarray) -> list[int]:
    """In Python's whole numbers, which can't overflow."""
    values, counts = (part.tolist() for part in np.unique(numbers, return_counts=True))
    powers = (sum(value**power * count for value, count in zip(values, counts, strict=True)) for power in (1, 2))
    return [*powers, int(np.count_nonzero(numbers))]
