"""The figures that a question can be about, named as in a run's summary."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simlab.engine.game import Game
from simlab.engine.state import Outcome
from simlab.execution.tally import CAUSE, LENGTH, OUTCOME, WINNERS, Tally
from simlab.stats.estimate import Estimate
from simlab.stats.intervals import count_interval, rate_interval


@dataclass(frozen=True)
class Metric:
    """The mean of a column of the games' rows or, with a `code`, the share of games whose column has that code."""

    name: str
    words: str
    column: int
    code: int | None = None

    @property
    def is_rate(self) -> bool:
        return self.code is not None

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        cells = rows[:, self.column].astype(np.int64)
        if self.code is None:
            return cells
        return (cells >> self.code) & 1 if self.column == WINNERS else (cells == self.code).astype(np.int64)

    def total(self, tally: Tally) -> int:
        if self.code is None:
            return tally.sums[self.column]
        if self.column == WINNERS:
            return sum(tally.seat_wins[self.code : self.code + 1])
        part = (OUTCOME, CAUSE).index(self.column)
        return sum(games for ending, games in tally.endings.items() if ending[part] == self.code)

    def estimates(self, tallies: Sequence[Tally]) -> Estimate:
        games, totals = np.array([t.games for t in tallies]), np.array([self.total(t) for t in tallies])
        if self.is_rate:
            return Estimate(totals / games, *rate_interval(totals, games))
        squares = np.array([tally.squares[self.column] for tally in tallies])
        variances = [tally.variance(self.column) for tally in tallies]
        return Estimate(totals.astype(float) / games, *count_interval(totals, squares, variances, games))

    def estimate(self, tally: Tally) -> Estimate:
        return Estimate(*(float(part[0]) for part in self.estimates([tally])))


WIN_RATE = Metric("win_rate", "win rate", OUTCOME, Outcome.WIN)
MEAN_LENGTH = Metric("mean_length", "mean length", LENGTH)
TIMEOUT_RATE = Metric("timeout_rate", "share of timeouts", OUTCOME, Outcome.TIMEOUT)
_DRAW_RATE = Metric("draw_rate", "share of draws", OUTCOME, Outcome.DRAW)


def metrics_of(game: Game, seats: int) -> list[Metric]:
    """Every metric of a game whose variants all have at least this many seats."""
    return [
        WIN_RATE,
        MEAN_LENGTH,
        TIMEOUT_RATE,
        _DRAW_RATE,
        *(Metric(f"ended_{name}", f"share ending as {name}", CAUSE, code) for code, name in game.cause_names.items()),
        *(Metric(f"seat_{s + 1}_win_rate", f"win rate of seat {s + 1}", WINNERS, s) for s in range(seats)),
        *(Metric(f"mean_{name}", f"mean {name}", c) for c, name in enumerate(game.columns) if c > LENGTH),
    ]
