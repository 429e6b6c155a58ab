"""The search: a race in which the games double each round and the field thins, then a final on fresh deals."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from simlab.execution.chunks import Span
from simlab.execution.tally import Tally, tally_rows
from simlab.questions.common.blocks import reduced_blocks
from simlab.questions.common.metrics import WIN_RATE
from simlab.questions.common.precision import FIRST_LOOK, next_look
from simlab.questions.common.study import Study
from simlab.questions.tune.targets import Target, miss
from simlab.stats.estimate import Estimate
from simlab.stats.intervals import Z95

FINALISTS = 3
"""In each group, besides the nearest on each side of each target."""
_FIRST_ROUND = 32
_THRIFT = 0.18
"""The share of a full sweep's games that the search and the final aim to stay within."""
_SMALL_GRID = 200
"""A smaller grid may use about as many games as one of this size."""
_CAUTION = 1.5
"""A candidate is hopeless only by intervals this much wider than the 95% ones."""
_FRESH = 1_000_003


def fresh_seed(seed: int) -> int:
    return (seed + _FRESH) % 2**63


def games_needed(win_rate: float, cap: int, precision: float | None) -> int:
    """About how many games a sweep would play of a candidate with this win rate."""
    if not precision:
        return cap
    return min(cap, max(FIRST_LOOK, math.ceil(win_rate * (1 - win_rate) * (Z95 / max(precision, 1e-9)) ** 2)))


class Search:
    """Candidates are numbers of the question's variants. Each group has an answer of its own."""

    def __init__(self, study: Study, targets: Sequence[Target], groups: Sequence[Sequence[int]]) -> None:
        self._study, self._targets, self._groups = study, targets, groups
        self._cap, self._precision = study.question.games or 0, study.question.precision
        self.rough: dict[int, Tally] = defaultdict(Tally)
        """What the race saw of every candidate."""
        self.final: dict[int, Tally] = defaultdict(Tally)
        """The finalists' fresh games."""

    def run(self) -> list[list[int]]:
        """Each group's finalists, best first."""
        self._study.scheduler.progress.stage = "Searching"
        fields = [self._race(group) for group in self._groups]
        self._study.scheduler.progress.stage = "Measuring the finalists"
        return [self._final(group, field) for group, field in zip(self._groups, fields, strict=True)]

    def _race(self, group: Sequence[int]) -> list[int]:
        """The leaders, once no other has a hope or the games have run out."""
        field, games = list(group), max(1, min(_FIRST_ROUND, self._cap // _FIRST_ROUND))
        while True:
            self._play(self.rough, self._study.question.seed, dict.fromkeys(field, games))
            field = self.ranked(field, self.rough)
            leaders = self._leaders(field)
            hopeful = [number for number in self._hopeful(field) if number not in leaders]
            room = self._room(group, leaders, games) - len(leaders)
            if not hopeful or room <= 0:
                return leaders
            field, games = leaders + hopeful[:room], 2 * games

    def _room(self, group: Sequence[int], leaders: Sequence[int], games: int) -> int:
        """How many candidates can play `games` more. What is left is spread over the rounds still to come."""
        # A win and a loss are added, so that a few early games don't pass for certainty.
        full = max(self._needed((self.rough[n].wins + 1) / (self.rough[n].games + 2)) for n in leaders)
        if 2 * games > full:
            return 0
        sweep = sum(self._needed(self.rough[number].wins / self.rough[number].games) for number in group)
        sweep *= max(1, _SMALL_GRID // len(self._study.question.variants))
        allowed = max(full, _THRIFT * sweep - len(leaders) * full)
        affordable = (allowed - sum(self.rough[number].games for number in group)) / games
        return int(max(affordable / int(math.log2(full / games)), min(affordable, 2 * len(leaders))))

    def _needed(self, win_rate: float) -> int:
        return games_needed(win_rate, self._cap, self._precision)

    def ranked(self, numbers: Sequence[int], tallies: Mapping[int, Tally]) -> list[int]:
        """Nearest first. Of candidates that are as near, the one that changes fewest defaults."""
        misses = dict(zip(numbers, miss([gap.value for gap in self._gaps(numbers, tallies)]), strict=True))
        return sorted(numbers, key=lambda number: (misses[number], self._novelty(number), number))

    def _novelty(self, number: int) -> int:
        variant = self._study.question.variants[number]
        return sum(value != variant.game.declared[name].default for name, value in variant.given.items())

    def _gaps(self, numbers: Sequence[int], tallies: Mapping[int, Tally]) -> list[Estimate]:
        return [target.gaps([tallies[number] for number in numbers]) for target in self._targets]

    def _sides(self, numbers: Sequence[int], tallies: Mapping[int, Tally], surely: bool = False) -> list[list[int]]:
        """For each target, the candidates under it and those over it, in the order given."""
        sides = []
        for gap in self._gaps(numbers, tallies):
            sides += [gap.high < 0, gap.low > 0] if surely else [gap.value <= 0, gap.value >= 0]
        return [np.asarray(numbers)[side].tolist() for side in sides]

    def _leaders(self, ranked: Sequence[int]) -> list[int]:
        nearest = [side[0] for side in self._sides(ranked, self.rough) if side]
        return list(dict.fromkeys([*ranked[:FINALISTS], *nearest]))

    def _hopeful(self, field: Sequence[int]) -> list[int]:
        """Those that may yet prove the nearest on one side of a target."""
        lows, highs = [], []
        for gap in self._gaps(field, self.rough):
            lows.append(np.nan_to_num(gap.value - _CAUTION * (gap.value - gap.low), nan=-1e9))
            highs.append(np.nan_to_num(gap.value + _CAUTION * (gap.high - gap.value), nan=1e9))
        at_best = miss([np.maximum(0, np.maximum(low, -high)) for low, high in zip(lows, highs, strict=True)])
        at_worst = miss([np.maximum(-low, high) for low, high in zip(lows, highs, strict=True)])
        hopeful = np.zeros(len(field), bool)
        for low, high in zip(lows, highs, strict=True):
            for maybe, surely in ((low <= 0, high < 0), (high >= 0, low > 0)):
                hopeful |= maybe & (at_best <= at_worst[surely].min(initial=np.inf))
        return [number for number, hope in zip(field, hopeful, strict=True) if hope]

    def _final(self, group: Sequence[int], finalists: list[int]) -> list[int]:
        """Fresh games may leave the target unmet, and one side of it empty. Then the next from that side joins."""
        self._measure(finalists)
        for surely in (False, True):
            if any(map(self.on_target, finalists)):
                break
            rest = self.ranked([number for number in group if number not in finalists], self.rough)
            sides = zip(self._sides(finalists, self.final), self._sides(rest, self.rough, surely), strict=True)
            joining = list(dict.fromkeys(waiting[0] for present, waiting in sides if waiting and not present))
            self._measure(joining)
            finalists = finalists + joining
        return sorted(self.ranked(finalists, self.final), key=self.on_target, reverse=True)

    def on_target(self, finalist: int) -> bool:
        return all(target.is_met(target.metric.estimate(self.final[finalist]).value) for target in self._targets)

    def _measure(self, numbers: Sequence[int]) -> None:
        """Just as a run with the fresh seed would."""
        seed, cap, precision = fresh_seed(self._study.question.seed), self._cap, self._precision
        games = next_look(0, cap) if precision else cap
        while numbers:
            self._play(self.final, seed, dict.fromkeys(numbers, games))
            if not precision or games == cap:
                return
            numbers = [number for number in numbers if WIN_RATE.estimate(self.final[number]).half_width > precision]
            games = next_look(games + 1, cap)

    def _play(self, tallies: dict[int, Tally], seed: int, games: Mapping[int, int]) -> None:
        variants = self._study.question.variants
        spans = [Span(variants[number], seed, tallies[number].games, stop, number) for number, stop in games.items()]
        for number, block in reduced_blocks(self._study, "tally", spans, _tally):
            tallies[number] += Tally.from_json(block)


def _tally(span: Span, rows: np.ndarray) -> object:
    return tally_rows(rows, span.start, span.variant).to_json()
