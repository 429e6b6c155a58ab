"""Quantiles that nearly every answer needs. SciPy takes longer to load than a small run takes, so it comes last."""

import math
from typing import Any

import numpy as np

_FISHER = (
    (4, (1, 1)),
    (96, (5, 16, 3)),
    (384, (3, 19, 17, -15)),
    (92160, (79, 776, 1482, -1920, -945)),
    (368640, (27, 339, 930, -1782, -765, 17955)),
)
"""Fisher's series for Student's quantile in 1 / freedom: each term's divisor, and its polynomial in z squared."""
_FEWEST_FOR_SERIES = 15
"""Degrees of freedom, for each unit of z squared. From there on, the series is right to eight figures."""
_POISSON_FLOORS = np.array([0.05129329438755053, 0.35536151069866206, 0.8176914471639533])
"""The 5% points of the gamma distributions of shape 1, 2 and 3."""
_MOST_GAMES_SUMMED, _MOST_RATES_SUMMED = 50_000, 8
"""Up to here, summing the binomial distribution is quicker than loading SciPy."""


def special() -> Any:
    """`scipy.special`."""
    import scipy.special

    return scipy.special


def student_quantile(freedom: Any, z: float) -> Any:
    """Student's t at the probability at which the normal distribution has `z`. It takes an array too."""
    freedom = np.asarray(freedom, float)
    few = freedom < _FEWEST_FOR_SERIES * max(2, z * z)
    many = np.where(few, math.inf, freedom)
    terms = (np.polyval(part, z * z) / divisor / many**power for power, (divisor, part) in enumerate(_FISHER, 1))
    quantile = z * (1 + sum(terms))
    return np.where(few, -special().stdtrit(freedom, special().ndtr(-z)), quantile)[()] if few.any() else quantile


def poisson_floor(hits: np.ndarray) -> Any:
    """The mean at which so many hits or more come 5% of the time, for 1 to 3 hits."""
    whole = hits == np.floor(hits)
    known = _POISSON_FLOORS[np.where(whole, hits, 1).astype(int) - 1]
    return known if whole.all() else np.where(whole, known, special().gammaincinv(hits, 0.05))


def binomial_floor(hits: np.ndarray, games: np.ndarray, tail: float) -> np.ndarray:
    """For each pair, the rate at which so many hits or more have the probability `tail`. With no hits, 0."""
    some = np.maximum(hits, 1)
    if games.sum() > _MOST_GAMES_SUMMED or games.size > _MOST_RATES_SUMMED or (some % 1).any() or (games < some).any():
        floors = special().betaincinv(some, games - some + 1, tail)
    else:
        floors = np.vectorize(_by_bisection, [float])(some, games, tail)
    return np.where(hits > 0, floors, 0)


def _by_bisection(hits: float, games: float, tail: float) -> float:
    counts = np.arange(1, games + 1)
    ways = np.cumsum(np.log((games - counts + 1) / counts))[counts >= hits]
    counts, low, high = counts[counts >= hits], 0.0, hits / games
    for _ in range(48):
        rate = (low + high) / 2
        chance = np.exp(ways + counts * math.log(rate) + (games - counts) * math.log1p(-rate)).sum()
        low, high = (rate, high) if chance < tail else (low, rate)
    return low
