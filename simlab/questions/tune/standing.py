"""How some candidates stand against the targets, by the games that they have played."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simlab.execution.tally import Tally
from simlab.questions.tune.goals import Candidate
from simlab.questions.tune.targets import Target
from simlab.stats.estimate import Estimate

_CAUTION = 1.5
"""A candidate is hopeless only by intervals this much wider than the 95% ones."""
_LIKELY = 0.5
"""It is likely enough to be on target, to be measured, if intervals this much as wide reach the target."""
_FAR = 1e9


class Standing:
    """Each array has an entry for each of `candidates`. The *objective* is the target that is a `max` or a `min`."""

    def __init__(self, targets: Sequence[Target], candidates: Sequence[Candidate], tallies: Mapping[int, Tally]):
        self.targets, self.candidates = targets, list(candidates)
        self.figures = {t: t.metric.estimates([tallies[c.variants[t.table]] for c in candidates]) for t in targets}
        self._objective = next((target for target in targets if target.direction), None)
        self._valued = [target for target in targets if not target.direction]
        self._changes = np.array([candidate.change for candidate in candidates])
        self.miss = self._distance([self._gaps(target, 0).value for target in self._valued])
        self._within = self._reach(0)[0]
        self._merit = self._merits(0).value

    def _widened(self, target: Target, width: float) -> Estimate:
        value, low, high = self.figures[target]
        if not width:
            return Estimate(value, value, value)
        low, high = value - width * (value - low), value + width * (high - value)
        return Estimate(value, np.nan_to_num(low, nan=-_FAR), np.nan_to_num(high, nan=_FAR))

    def _gaps(self, target: Target, width: float) -> Estimate:
        return target.gaps(self._widened(target, width))

    def _merits(self, width: float) -> Estimate:
        """The objective, turned so that more is better."""
        if self._objective is None:
            return Estimate(*np.zeros((3, len(self.candidates))))
        value, low, high = self._widened(self._objective, width)
        return Estimate(value, low, high) if self._objective.direction > 0 else Estimate(-value, -high, -low)

    def _distance(self, gaps: Sequence[np.ndarray]) -> np.ndarray:
        return np.asarray(np.sqrt(sum((gap**2 for gap in gaps), np.zeros(len(self.candidates)))))

    def _reach(self, width: float) -> tuple[np.ndarray, np.ndarray]:
        """Whether each may meet every target that has a value, and whether it surely does."""
        maybe, surely = np.ones((2, len(self.candidates)), bool)
        for target in self._valued:
            _, low, high = self._gaps(target, width)
            maybe &= (low <= target.slack) & (high >= -target.slack)
            surely &= (low >= -target.slack) & (high <= target.slack)
        return maybe, surely

    def met(self, target: Target) -> np.ndarray:
        """The objective is met within the tolerance of the best of those that meet the rest."""
        if not target.direction:
            return np.asarray(np.abs(self._gaps(target, 0).value) <= target.slack)
        best = self._merit[self._within if self._within.any() else slice(None)].max()
        return np.asarray(self._merit >= best - target.tolerance * (1 if target.metric.is_rate else abs(best)))

    def _chosen(self, mask: Any, order: Sequence[int] | None = None) -> list[Candidate]:
        return [self.candidates[i] for i in (self._order if order is None else order) if mask[i]]

    @property
    def _order(self) -> list[int]:
        def rank(i: int) -> tuple[Any, ...]:
            candidate, merit = self.candidates[i], self._merit[i] if self._within[i] else 0
            return not self._within[i], -merit, self.miss[i], candidate.novelty, candidate.change, candidate.variants

        return sorted(range(len(self.candidates)), key=rank)

    def ranked(self) -> list[Candidate]:
        """Those on target first, by the objective; then the nearest; and of equals, the one with fewest changes."""
        return [self.candidates[i] for i in self._order]

    def on_target(self) -> list[Candidate]:
        return self._chosen(np.all([self.met(target) for target in self.targets], axis=0))

    def choice(self) -> Candidate:
        """Of those on target, the one that changes the rules least; or else the nearest."""
        return min(self.on_target() or self.ranked()[:1], key=lambda candidate: candidate.change)

    def may_reach(self) -> bool:
        """Whether the 95% intervals leave room for any of them to be on target."""
        return bool(self._reach(1)[0].any())

    def sides(self, surely: bool = False) -> list[list[Candidate]]:
        """For each target that is one value, the candidates under it and those over it, the nearest first."""
        order, sides = self._order, []
        for gap in (self._gaps(target, 1) for target in self._valued if target.relation == "="):
            sides += [gap.high < 0, gap.low > 0] if surely else [gap.value <= 0, gap.value >= 0]
        return [self._chosen(side, order) for side in sides]

    def favourites(self) -> list[Candidate]:
        """Those that are likely enough to be on target, in the order in which a designer would take them."""
        order = sorted(self._order, key=lambda i: (-self._merit[i], self._changes[i]))
        return self._chosen(self._reach(_LIKELY)[0], order)

    def hopeful(self) -> list[Candidate]:
        """Those that may yet prove the nearest on one side of a target, or the best of those on target."""
        gaps = {target: self._gaps(target, _CAUTION) for target in self._valued}
        at_best = self._distance([np.maximum(0, np.maximum(gap.low, -gap.high)) for gap in gaps.values()])
        at_worst = self._distance([np.maximum(-gap.low, gap.high) for gap in gaps.values()])
        maybe, surely = self._reach(_CAUTION)
        hopeful = at_best < at_worst.min()
        for _, low, high in (gap for target, gap in gaps.items() if target.relation == "="):
            for may_be_there, is_there in ((low <= 0, high < 0), (high >= 0, low > 0)):
                hopeful |= may_be_there & (at_best <= at_worst[is_there].min(initial=np.inf))
        if self._objective:
            merits = self._merits(_CAUTION)
            return self._chosen(hopeful | (maybe & (merits.high >= merits.low[surely].max(initial=-np.inf))))
        return self._chosen(hopeful | (maybe & (self._changes < self._changes[surely].min(initial=np.inf))))

    def figure(self, target: Target, candidate: Candidate) -> Estimate:
        place = self.candidates.index(candidate)
        return Estimate(*(float(part[place]) for part in self.figures[target]))

    def missed(self, candidate: Candidate) -> list[Target]:
        place = self.candidates.index(candidate)
        return [target for target in self._valued if not self.met(target)[place]]

    def side_of(self, target: Target, candidate: Candidate) -> int:
        """1 if its figure is higher than is wanted, and -1 if it is lower."""
        return int(np.sign(target.gaps(self.figure(target, candidate)).value))
