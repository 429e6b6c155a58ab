"""95% intervals for a rate and for a mean. Both take numbers or arrays."""

from typing import Any

import numpy as np
from scipy import special

Z95 = 1.959963984540054


def rate_interval(hits: Any, games: Any) -> tuple[Any, Any]:
    """Wilson's interval, with the correction of Brown, Cai and DasGupta (2001) at the edges.

    Wilson's own bound for one to three hits lies too near the estimate, and covers as little as 84% of the time.
    """
    hits, games = np.asarray(hits, float), np.asarray(games, float)
    return _rate_floor(hits, games), 1 - _rate_floor(games - hits, games)


def _rate_floor(hits: np.ndarray, games: np.ndarray) -> Any:
    wilson = (hits + Z95**2 / 2 - Z95 * np.sqrt(hits * (games - hits) / games + Z95**2 / 4)) / (games + Z95**2)
    poisson = special.gammaincinv(np.clip(hits, 1, 3), 0.05) / games
    few = hits <= np.where(games > 50, 3, 2)
    return np.where(hits == 0, 0.0, np.where(few, poisson, wilson))[()]


def mean_interval(mean: Any, variance: Any, games: Any) -> tuple[Any, Any]:
    """Student's interval, from the sample variance. One game gives no interval: both ends are NaN."""
    games = np.asarray(games, float)
    half = special.stdtrit(games - 1, 0.975) * np.sqrt(np.asarray(variance, float) / games)
    return mean - half, mean + half
