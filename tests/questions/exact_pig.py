"""Pig's exact values, by dynamic programming. It shares no code with examples/pig.py."""

from functools import cache
from typing import NamedTuple

import numpy as np


class Exact(NamedTuple):
    win_rate: float
    mean_length: float


@cache
def _turn(stop):
    """The chance of banking each number of points, for a player who holds at `stop`."""
    reached = np.zeros(stop + 6)
    reached[0] = 1
    for points in range(stop):
        reached[points + 2 : points + 7] += reached[points] / 6
    reached[:stop] = 0
    reached[0] = 1 - reached.sum()
    return reached


@cache
def exact(goal=100, hold_at=20):
    """The players never affect each other, so all follows from the number of turns that one needs alone."""
    moves = np.zeros((goal, goal + 6))
    for score in range(goal):
        turn = _turn(min(hold_at, goal - score))
        moves[score, score : score + len(turn)] = turn
    scores, unfinished = np.eye(goal)[0], [1.0]
    while unfinished[-1] > 1e-14:
        scores = (scores @ moves)[:goal]
        unfinished.append(scores.sum())
    before, after = np.array(unfinished[:-1]), np.array(unfinished[1:])
    first_wins, second_wins = (before - after) * before, (before - after) * after
    turns = np.arange(1, len(after) + 1)
    return Exact(first_wins.sum(), first_wins @ (2 * turns - 1) + second_wins @ (2 * turns))
