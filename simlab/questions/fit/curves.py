"""What each way of playing comes to at each logged setting, as its slips grow: smooth curves through simulated games.

Arrays are indexed by way, then by knot or by point of the dial, then by logged setting. Games are played at the knots
alone, and the curves run straight between them.
"""

from __future__ import annotations

import numpy as np
from scipy import special

from simlab.questions.fit.counts import CAUSES, GAMES, LENGTHS, SQUARES, WON

KNOTS = np.linspace(0, 1, 13)
DIAL = np.linspace(0, 1, 193)
BETWEEN = np.maximum(0, 1 - np.abs(DIAL[:, None] - KNOTS) / KNOTS[1])
"""For each point of the dial, each knot's share in it."""
_SUREST = 0.001
"""No model is surer than this of a loss or of a win, so that one odd game can't rule it out."""
_BORROWED_GAMES = 20
"""A long log has many settings and few simulated games at each. This is how much their neighbours count for."""
_BORROWED_ENDINGS = 3


class Curves:
    def __init__(self, counts: np.ndarray) -> None:
        """`counts` has those of the simulated games, by way, knot and setting."""
        games = counts[..., GAMES]
        at_knots = special.logit(_win_rates(games[..., WON], games.sum(-1)))
        self.win_rate: np.ndarray = special.expit(along_dial(at_knots))
        """By way, point and setting."""
        self.length = _borrowing(counts[..., LENGTHS], games)
        """The mean by way, knot, setting, and whether the game was won."""
        self.variance = np.maximum(0, _borrowing(counts[..., SQUARES], games) - self.length**2)
        causes = counts[..., CAUSES]
        self.causes = _borrowing(causes, np.broadcast_to(causes.sum(-1, keepdims=True), causes.shape))
        """The share of the losses by way, knot, setting and cause."""


def along_dial(at_knots: np.ndarray) -> np.ndarray:
    """From the knots on the second axis to the points of the dial."""
    return np.moveaxis(np.tensordot(BETWEEN, at_knots, (1, 1)), 0, 1)


def _win_rates(wins: np.ndarray, games: np.ndarray) -> np.ndarray:
    """Each is drawn towards a logistic model of its way, which has a term for each knot and one for each setting."""
    logits = np.zeros(wins.shape)
    for _ in range(25):
        for axis in (2, 1):
            rates = special.expit(logits)
            excess = (wins - games * rates).sum(axis, keepdims=True)
            slope = (games * rates * (1 - rates)).sum(axis, keepdims=True)
            logits += np.clip(excess / (slope + 0.5), -1, 1)
    rates = (wins + _BORROWED_GAMES * special.expit(logits)) / (games + _BORROWED_GAMES)
    return np.asarray(np.clip(rates, _SUREST, 1 - _SUREST))


def _borrowing(totals: np.ndarray, games: np.ndarray) -> np.ndarray:
    """Means. Where games are few, each leans on its setting's, that on its way's, and that on the mean of all."""
    mean = totals.sum((0, 1, 2)) / np.maximum(1, games.sum((0, 1, 2)))
    for axes in ((1, 2), (1,), ()):
        total, count = totals.sum(axes, keepdims=True), games.sum(axes, keepdims=True)
        mean = (total + _BORROWED_ENDINGS * mean) / (count + _BORROWED_ENDINGS)
    return np.asarray(mean)
