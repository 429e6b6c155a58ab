"""Figures in a designer's words. Intervals are rounded outwards."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simlab.stats.estimate import Estimate


def estimate_in(row: Mapping[Any, Any], value: str, stem: str | None = None) -> Estimate:
    """A figure of a table's row. Its interval is in the columns STEM_lo and STEM_hi."""
    return Estimate(row[value], row[f"{stem or value}_lo"], row[f"{stem or value}_hi"])


def decimals_of(figure: Estimate, is_rate: bool) -> int:
    """As many decimals as the interval deserves."""
    half = figure.half_width or math.inf
    return decimals_for(half if half > 0 else math.inf) if is_rate else 3 if half < 0.005 else 2


def level(figure: Estimate, is_rate: bool) -> str:
    """`53.5%` or `12.34`."""
    decimals = 0 if figure.value == 0 or (is_rate and figure.value == 1) else decimals_of(figure, is_rate)
    return percent(figure.value, decimals) if is_rate else f"{figure.value:.{decimals}f}"


def level_range(figure: Estimate, is_rate: bool) -> str:
    if math.isnan(figure.low):
        return "-"
    decimals = decimals_of(figure, is_rate)
    return percent_range(figure.low, figure.high, decimals) if is_rate else _range(figure, 1, decimals, "")


def level_with_range(figure: Estimate, is_rate: bool) -> str:
    return level(figure, is_rate) + ("" if math.isnan(figure.low) else f" ({level_range(figure, is_rate)})")


def change(figure: Estimate, is_rate: bool) -> str:
    """`+1.2`, which for a rate is in points."""
    return f"{figure.value * (100 if is_rate else 1):+.{decimals_of(figure, is_rate)}f}" if figure.value else "0"


def change_range(figure: Estimate, is_rate: bool) -> str:
    if math.isnan(figure.low):
        return "-"
    return _range(figure, 100 if is_rate else 1, decimals_of(figure, is_rate), "+") if figure.half_width else "exact"


def change_with_range(figure: Estimate, unit: str = "points") -> str:
    """`+1.2 points (+0.4 to +2.0)`."""
    is_rate = unit == "points"
    return f"{change(figure, is_rate)} {unit} ({change_range(figure, is_rate)})"


def points_up(size: float) -> str:
    """A bound on a change in a rate."""
    return f"{math.ceil(size * 1000 - 1e-9) / 10:.1f} points"


def _range(figure: Estimate, unit: int, decimals: int, sign: str) -> str:
    scale = 10**decimals
    low, high = math.floor(figure.low * unit * scale + 1e-9), math.ceil(figure.high * unit * scale - 1e-9)
    # An end just under 0 shows as -0.0, so that an interval which excludes 0 is seen to.
    return f"{low / scale:{sign}.{decimals}f} to {math.copysign(high / scale, figure.high):{sign}.{decimals}f}"


def settings_text(row: Mapping[Any, Any], names: Iterable[str]) -> str:
    return ", ".join(f"{name}={show(row[name])}" for name in names)


def listed(items: Sequence[str], most: int = 6) -> str:
    """`a, b and c`."""
    items = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else items
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def two_figures(number: int) -> int:
    return round(number, 2 - len(str(number)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def win_rate_words(cooperative: bool) -> str:
    return "the win rate" if cooperative else "the first seat's win rate"


def show(value: Any) -> str:
    """A setting's value as one would type it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def percent(rate: float, decimals: int = 1) -> str:
    """A rate that is not quite 0 or 1 never shows as 0% or 100%."""
    if math.isnan(rate):
        return "-"
    smallest = 10.0**-decimals
    if 0 < 100 * rate < smallest / 2:
        return f"<{smallest:.{decimals}f}%"
    if 0 < 100 * (1 - rate) <= smallest / 2:
        return f">{100 - smallest:.{decimals}f}%"
    return f"{100 * rate:.{decimals}f}%"


def percent_range(low: float, high: float, decimals: int = 1) -> str:
    """An interval of rates, rounded outwards."""
    scale = 10**decimals
    ends = math.floor(100 * scale * low + 1e-9) / scale, math.ceil(100 * scale * high - 1e-9) / scale
    return f"{ends[0]:.{decimals}f}-{ends[1]:.{decimals}f}%"


def decimals_for(half_width: float) -> int:
    """How many decimals of a percentage an interval this narrow deserves."""
    return 1 if half_width >= 0.001 else 2 if half_width >= 0.0001 else 3
