"""Estimates over a grid of settings, as arrays with a dimension for each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from simlab.report.wording import labels_of
from simlab.storage.manifest import Manifest
from simlab.text.labels import Labels
from simlab.text.words import show


@dataclass(frozen=True)
class Axis:
    name: str
    values: Sequence[Any]
    numeric: bool = False
    words: Labels = field(default_factory=Labels)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def title(self) -> str:
        return self.words.name(self.name)

    def label(self, place: int) -> str:
        return self.words.choice(self.name, self.values[place])

    def typed(self, place: int) -> str:
        return f"{self.name}={show(self.values[place])}"

    @property
    def labels(self) -> list[str]:
        return [self.words.value(self.name, value) for value in self.values]


@dataclass(frozen=True)
class Grid:
    axes: Sequence[Axis]
    cells: np.ndarray
    """The estimates, then their lower and their upper bounds, along the first dimension."""

    def over(self, *kept: int) -> Grid:
        """These axes in this order, averaged over the others.

        The cells share their deals, so averaging can't be trusted to cancel their luck. The mean of their bounds holds
        however alike they are, because a mean varies no more than its parts do on average.
        """
        order = [0, *(axis + 1 for axis in kept)]
        rest = [axis for axis in range(self.cells.ndim) if axis not in order]
        cells = self.cells.transpose(order + rest)
        return Grid([self.axes[axis] for axis in kept], cells.reshape(*cells.shape[: len(order)], -1).mean(-1))

    def at(self, place: int) -> Grid:
        """The slice at one value of the last axis."""
        return Grid(self.axes[:-1], self.cells[..., place])

    def swing(self, axis: int) -> float:
        return float(np.ptp(self.over(axis).cells[0]))


def closest_contest(summary: pd.DataFrame) -> int:
    """The row whose win rate is nearest to a half: it has the most to show of both winning and losing."""
    return int((summary["win_rate"] - 0.5).abs().argmin())


class Layout:
    """Where each row of a sweep's summary lies in its grid. A setting with a single value is no axis."""

    def __init__(self, summary: pd.DataFrame, manifest: Manifest) -> None:
        self.axes: list[Axis] = []
        places = []
        for name in manifest["varied"]:
            numeric = summary[name].dtype.kind in "iuf"
            codes, values = pd.factorize(summary[name], sort=numeric)
            if len(values) > 1:
                self.axes.append(Axis(name, values.tolist(), numeric, labels_of(manifest)))
                places.append(codes)
        self.rows = np.zeros([len(axis) for axis in self.axes], int)
        """The summary's row at each place."""
        if places:
            self.rows[tuple(places)] = np.arange(len(summary))

    def grid(self, value: Any, low: Any, high: Any) -> Grid:
        """From three columns that have an entry for each row of the summary."""
        return Grid(self.axes, np.array([value, low, high], float)[:, self.rows])

    def by_rank(self) -> list[int]:
        """The axis that makes the best curve comes first, and the others from the longest to the shortest."""
        numbers = range(len(self.axes))
        first = max(numbers, key=lambda n: (self.axes[n].numeric and len(self.axes[n]) > 2, len(self.axes[n])))
        return [first, *sorted((n for n in numbers if n != first), key=lambda n: -len(self.axes[n]))]
