"""Tallies: all that a summary needs of some games, in whole numbers, so that chunks add up exactly in any order."""

from __future__ import annotations

import functools
from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import numpy as np

from simlab.engine.calling import run_kernel
from simlab.engine.compiler import compile_kernel
from simlab.engine.primitives import clear, drop_lowest, lowest, record_at
from simlab.engine.records import Record, int32, int64
from simlab.engine.state import BASE_COLUMNS, MOST_COLUMNS, MOST_SEATS, Outcome

OUTCOME, CAUSE, WINNERS, LENGTH = (BASE_COLUMNS.index(name) for name in ("outcome", "cause", "winners", "length"))
_CAUSES = 128
_LENGTHS = 512


@dataclass(frozen=True)
class Tally:
    games: int = 0
    endings: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games by (outcome, cause)."""
    first: dict[tuple[int, int], int] = field(default_factory=dict)
    """The index of the first game with each ending."""
    lengths: Counter[int] = field(default_factory=Counter)
    seat_wins: tuple[int, ...] = ()
    sums: tuple[int, ...] = ()
    """For each of the game's columns."""
    squares: tuple[int, ...] = ()

    def __add__(self, other: Tally) -> Tally:
        if not self.games:
            return other
        first = self.first | {end: min(index, self.first.get(end, index)) for end, index in other.first.items()}
        return Tally(
            self.games + other.games,
            self.endings + other.endings,
            first,
            self.lengths + other.lengths,
            _added(self.seat_wins, other.seat_wins),
            _added(self.sums, other.sums),
            _added(self.squares, other.squares),
        )

    def count(self, outcome: int) -> int:
        return sum(games for (ended, _), games in self.endings.items() if ended == outcome)

    @property
    def wins(self) -> int:
        return self.count(Outcome.WIN)

    def mean(self, column: int) -> float:
        return self.sums[column] / self.games

    def variance(self, column: int) -> float:
        """The sample variance, or NaN for a single game."""
        spread = self.games * self.squares[column] - self.sums[column] ** 2
        return spread / (self.games * (self.games - 1)) if self.games > 1 else float("nan")

    def length_percentile(self, percent: int) -> int:
        """The least length that at least this share of the games don't exceed."""
        seen = 0
        for length in sorted(self.lengths):
            seen += self.lengths[length]
            if 100 * seen >= percent * self.games:
                break
        return length

    def to_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "endings": [[*end, self.endings[end], self.first[end]] for end in sorted(self.endings)],
            "lengths": sorted(map(list, self.lengths.items())),
            "seat_wins": list(self.seat_wins),
            "sums": list(self.sums),
            "squares": list(self.squares),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Tally:
        return cls(
            data["games"],
            Counter({(outcome, cause): games for outcome, cause, games, _ in data["endings"]}),
            {(outcome, cause): first for outcome, cause, _, first in data["endings"]},
            Counter(dict(data["lengths"])),
            tuple(data["seat_wins"]),
            tuple(data["sums"]),
            tuple(data["squares"]),
        )


def _added(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(x + y for x, y in zip_longest(a, b, fillvalue=0))


class _Rows(Record):
    address = int64()
    games = int64()
    columns = int64()


class _Row(Record):
    cells = int32(MOST_COLUMNS)


class _Counts(Record):
    endings = int64(len(Outcome) * _CAUSES)
    first = int64(len(Outcome) * _CAUSES)
    lengths = int64(_LENGTHS)
    seat_wins = int64(MOST_SEATS)
    sums = int64(MOST_COLUMNS)
    # A square takes up to 62 bits, so its halves are summed apart.
    low_squares = int64(MOST_COLUMNS)
    high_squares = int64(MOST_COLUMNS)


def _count(rows: _Rows, counts: _Counts) -> int:
    """Fills `counts`, and gives the number of games too long for its histogram."""
    clear(counts)
    too_long = 0
    columns = rows.columns
    for game in range(rows.games):
        cells = record_at(rows.address + 4 * columns * game, _Row).cells
        ending = cells[OUTCOME] * _CAUSES + cells[CAUSE]
        if counts.endings[ending] == 0:
            counts.first[ending] = game
        counts.endings[ending] += 1
        if cells[LENGTH] < _LENGTHS:
            counts.lengths[cells[LENGTH]] += 1
        else:
            too_long += 1
        winners = cells[WINNERS] + 0
        while winners:
            counts.seat_wins[lowest(winners)] += 1
            winners = drop_lowest(winners)
    for column in range(columns):
        total = low = high = 0
        for game in range(rows.games):
            cell = record_at(rows.address + 4 * (columns * game + column), _Row).cells[0]
            total += cell
            low += cell * cell & 0xFFFFFFFF
            high += cell * cell >> 32
        counts.sums[column], counts.low_squares[column], counts.high_squares[column] = total, low, high
    return too_long


@functools.cache
def counting_kernel() -> int:
    return compile_kernel(_count, (_Rows, _Counts), "the tally")


def tally_rows(rows: np.ndarray, start: int, seats: int) -> Tally:
    """The tally of the rows of consecutive games, the first of which has the index `start`."""
    rows = np.ascontiguousarray(rows, np.int32)
    games, columns = rows.shape
    source, counts = _Rows(), _Counts()
    source.address, source.games, source.columns = rows.ctypes.data, games, columns
    too_long = run_kernel(counting_kernel(), source, counts)
    lengths = _nonzero(np.asarray(counts.lengths))
    if too_long:
        lengths.update(rows[rows[:, LENGTH] >= _LENGTHS, LENGTH].tolist())
    endings, first = _nonzero(np.asarray(counts.endings)), np.asarray(counts.first)
    halves = zip(counts.low_squares[:columns].tolist(), counts.high_squares[:columns].tolist(), strict=True)
    return Tally(
        games,
        Counter({divmod(ending, _CAUSES): count for ending, count in endings.items()}),
        {divmod(ending, _CAUSES): start + int(first[ending]) for ending in endings},
        lengths,
        tuple(counts.seat_wins[:seats].tolist()),
        tuple(counts.sums[:columns].tolist()),
        tuple(low + (high << 32) for low, high in halves),
    )


def _nonzero(counts: np.ndarray) -> Counter[int]:
    places = np.flatnonzero(counts)
    return Counter(dict(zip(places.tolist(), counts[places].tolist(), strict=True)))
