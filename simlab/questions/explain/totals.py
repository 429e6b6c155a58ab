"""Sums over the examined games, and estimates from them for all the games of the run."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from simlab.stats.estimate import Estimate
from simlab.stats.intervals import Z95, mean_interval, rate_interval

Key = tuple[str, ...]
UNKNOWN = Estimate(math.nan, math.nan, math.nan)


class Instance(NamedTuple):
    """A step of a game that shows something. The higher its merit, the better."""

    merit: float
    game: int
    step: int


@dataclass
class Figures:
    """What one game comes to. Each figure is an amount out of a base, and one that is left out is 0 out of 0."""

    amounts: dict[Key, tuple[float, float]] = field(default_factory=dict)
    instances: dict[Key, Instance] = field(default_factory=dict)

    def add(self, key: Key, amount: float, base: float = 1) -> None:
        old = self.amounts.get(key, (0.0, 0.0))
        self.amounts[key] = (old[0] + float(amount), old[1] + float(base))

    def offer(self, key: Key, instance: Instance) -> None:
        if key not in self.instances or instance.merit > self.instances[key].merit:
            self.instances[key] = instance


@dataclass
class Totals:
    """For one stratum. Games are added in the order of their indices, so the sums are the same to the last bit."""

    games: int = 0
    sums: dict[Key, list[float]] = field(default_factory=dict)
    """Of amount, base, amount squared, base squared, and their product."""
    best: Figures = field(default_factory=Figures)

    def add(self, figures: Figures) -> None:
        self.games += 1
        for key, (amount, base) in figures.amounts.items():
            terms = (amount, base, amount * amount, base * base, amount * base)
            self.sums[key] = [old + new for old, new in zip(self.sums.get(key, [0.0] * 5), terms, strict=True)]
        for key, instance in figures.instances.items():
            self.best.offer(key, instance)

    def to_json(self) -> list[Any]:
        return [self.games, sorted(self.sums.items()), sorted(self.best.instances.items())]

    @classmethod
    def from_json(cls, data: list[Any]) -> Totals:
        games, sums, instances = data
        best = Figures(instances={tuple(key): Instance(*instance) for key, instance in instances})
        return cls(games, {tuple(key): terms for key, terms in sums}, best)


@dataclass(frozen=True)
class Sample:
    """A stratified sample, with the usual estimators for two-phase sampling (Cochran, Sampling Techniques, ch. 12)."""

    played: Sequence[int]
    """The games of the run in each stratum."""
    totals: Sequence[Totals]

    @property
    def examined(self) -> int:
        return sum(totals.games for totals in self.totals)

    def within(self, *strata: int) -> Sample:
        return Sample([self.played[each] for each in strata], [self.totals[each] for each in strata])

    def keys(self, first: str) -> list[Key]:
        """What follows `first` in each key that starts with it."""
        return sorted({key[1:] for totals in self.totals for key in totals.sums if key[0] == first})

    def instance(self, key: Key) -> Instance | None:
        return max((t.best.instances[key] for t in self.totals if key in t.best.instances), default=None)

    def seen(self, key: Key) -> float:
        """The plain sum of the amounts in the examined games."""
        return sum(totals.sums[key][0] for totals in self.totals if key in totals.sums)

    def _mean(self, key: Key, of_amount: float, of_base: float) -> tuple[float, float]:
        """The mean over all games of a blend of amount and base, and the variance of that estimate."""
        strata = [(played, totals) for played, totals in zip(self.played, self.totals, strict=True) if totals.games]
        weights, games = np.array([played for played, _ in strata], float), np.array([t.games for _, t in strata])
        sums = np.array([totals.sums.get(key, [0.0] * 5) for _, totals in strata]).T
        means = (of_amount * sums[0] + of_base * sums[1]) / games
        squares = (of_amount**2 * sums[2] + of_base**2 * sums[3] + 2 * of_amount * of_base * sums[4]) / games
        run, weights = weights.sum(), weights / weights.sum()
        mean = float((weights * means).sum())
        within = weights**2 * np.maximum(0, squares - means**2) / np.maximum(1, games - 1)
        return mean, float(within.sum() + (weights * (means - mean) ** 2).sum() / run)

    def _interval(self, value: float, variance: float, z: float) -> Estimate:
        return Estimate(value, *map(float, mean_interval(value, variance * self.examined, self.examined, z)))

    def mean(self, key: Key, z: float = Z95) -> Estimate:
        """The amount in an average game."""
        return self._interval(*self._mean(key, 1, 0), z) if self.examined else UNKNOWN

    def mean_base(self, key: Key) -> float:
        return self._mean(key, 0, 1)[0] if self.examined else math.nan

    def ratio(self, key: Key, z: float = Z95) -> Estimate:
        """All the amounts over all the bases."""
        if not self.examined or (base := self.mean_base(key)) <= 0:
            return UNKNOWN
        value = self._mean(key, 1, 0)[0] / base
        return self._interval(value, self._mean(key, 1, -value)[1] / base**2, z)

    def share(self, key: Key) -> Estimate:
        """A ratio from 0 to 1. If every game gave 0, or 1, the interval allows for a game that was not seen."""
        figure = clipped(self.ratio(key))
        return _as_rate(figure, self.examined) if figure.value in (0, 1) and not figure.half_width else figure

    def rate(self, key: Key) -> Estimate:
        """The share of all games whose amount is 1 and not 0."""
        return _as_rate(self.mean(key), self.examined)

    def rate_when(self, key: Key) -> Estimate:
        """The same among the games whose base is 1."""
        return _as_rate(self.ratio(key), sum(totals.sums[key][1] for totals in self.totals if key in totals.sums))


def _as_rate(figure: Estimate, games: float) -> Estimate:
    """Wilson's interval, for as many independent games as would give the same variance."""
    if math.isnan(figure.value):
        return figure
    rate = min(1.0, max(0.0, figure.value))
    if figure.half_width > 1e-7:
        games = max(1.0, rate * (1 - rate) * (Z95 / figure.half_width) ** 2)
    return Estimate(rate, *map(float, rate_interval(rate * games, games)))


def clipped(figure: Iterable[float]) -> Estimate:
    """A share, kept from 0 to 1."""
    return Estimate(*np.clip(list(figure), 0, 1).tolist())
