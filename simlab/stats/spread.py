"""The range of a figure over several weighted models, each of which was measured with some noise."""

from __future__ import annotations

import numpy as np

from simlab.stats.estimate import Estimate
from simlab.stats.intervals import Z95

SHARE = 0.9
"""Of the models' weight, how much the range holds."""
_Z90 = 1.6448536269514722
_STEPS = 64


def model_range(totals: np.ndarray, games: np.ndarray, variance: float, overall: Estimate) -> Estimate:
    """The middle 90% of the models' true means, from each one's total over its games.

    A model's weight is its share of the games. `variance` is that of one game, and `overall` is the mean of all the
    games with its 95% interval. Luck spreads the models' means further than they truly lie, so each is drawn in until
    their spread is the true one (Louis, 1984). What is not known of the overall mean is then added.
    """
    totals, games = totals[games > 0], games[games > 0]
    weights, gaps = games / games.sum(), totals / games - overall.value
    true = _true_variance(float(weights @ gaps**2), variance / games.sum(), len(games) - 1)
    gaps = gaps * np.sqrt(true / (true + variance / games)) if true else 0 * gaps
    below, above = weighted_quantiles(gaps, weights, [(1 - SHARE) / 2, (1 + SHARE) / 2])
    low = overall.value - np.hypot(min(below, 0), (overall.value - overall.low) * _Z90 / Z95)
    high = overall.value + np.hypot(max(above, 0), (overall.high - overall.value) * _Z90 / Z95)
    return Estimate(overall.value, float(low), float(high))


def _true_variance(seen: float, variance_of_mean: float, freedom: int) -> float:
    """The variance between the models, as its posterior mean from a flat prior on its root.

    Merely taking away the noise would often leave nothing when the games are few, and so claim that the models agree.
    """
    noise = freedom * variance_of_mean
    if noise <= 0:
        return seen
    reach = 6 * np.sqrt((2 * noise**2 + 4 * noise * seen) / freedom)
    roots = np.linspace(np.sqrt(max(0.0, seen - noise - reach)), np.sqrt(seen + reach), _STEPS)
    scatter = (2 * noise**2 + 4 * noise * roots**2) / freedom  # of a noncentral chi-square
    likelihood = np.exp(-((seen - noise - roots**2) ** 2) / (2 * scatter)) / np.sqrt(scatter)
    return float(likelihood @ roots**2 / likelihood.sum()) if likelihood.sum() else 0.0


def weighted_quantiles(values: np.ndarray, weights: np.ndarray, shares: list[float]) -> np.ndarray:
    order = np.argsort(values, kind="stable")
    middles = (np.cumsum(weights[order]) - weights[order] / 2) / weights.sum()
    return np.asarray(np.interp(shares, middles, values[order]))
