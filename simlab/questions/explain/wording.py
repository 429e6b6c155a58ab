"""The words for what an explanation goes by, from what a saved one holds."""

from __future__ import annotations

from dataclasses import dataclass

from simlab.report.wording import metric_of
from simlab.stats.estimate import Estimate
from simlab.storage.manifest import Manifest
from simlab.text import words


@dataclass(frozen=True)
class Wording:
    value: str
    """What is followed through a game: `win chance`, `expected score`."""
    chance: str
    """What settles one: `win chance`, `chance that the score is 17 or more`."""
    won: str
    lost: str
    """The games of each kind: `wins`, `losses`."""
    is_rate: bool
    result: str = "the result"
    """What gets settled."""
    is_own: bool = False
    """Whether a turning point is scored for the seat in turn."""

    @property
    def unit(self) -> str:
        """Of a turning point."""
        if self.is_own:
            return f"points of {'win chance' if self.is_rate else 'expected score'} for the seat in turn"
        return f"points of {self.value}" if self.is_rate or self.value == "expected score" else f"in {self.value}"

    def outcome(self, name: str) -> str:
        """A value of the `outcome` column."""
        return {"won": self.won, "lost": self.lost, "impossible": "impossible deals"}[name]

    def points(self, figure: Estimate) -> tuple[str, str]:
        """A change that is already in points, and its interval."""
        scaled = Estimate(*(part / 100 if self.is_rate else part for part in figure))
        return words.change(scaled, self.is_rate), words.change_range(scaled, self.is_rate)


def wording_of(manifest: Manifest, mark: int) -> Wording:
    metric, seats_compete = metric_of(manifest), manifest["options"]["seats_compete"]
    if metric.is_win_rate and not seats_compete:
        return Wording("win chance", "win chance", "wins", "losses", True)
    if metric.name.endswith("win_rate"):
        seat = "the first seat" if metric.is_win_rate else metric.words.removeprefix("win rate of ")
        chance = f"win chance of {seat}"
        return Wording(chance, chance, f"wins for {seat}", f"losses for {seat}", True, is_own=metric.is_win_rate)
    if metric.is_rate:
        games = metric.words.removeprefix("share of ")
        return Wording(f"chance of {games}", f"chance of {games}", games, "other games", True, f"the chance of {games}")
    figure = metric.words.replace("average ", "", 1)
    expected = metric.words.replace("average ", "expected ", 1) if figure != metric.words else f"expected {figure}"
    better, worse = ("less", "over") if metric.better < 0 else ("more", "under")
    reached = f"the {figure} is {mark:,} or {better}"
    won, lost = f"games that end at {mark:,} or {better}", f"games that end {worse} {mark:,}"
    is_own = seats_compete and metric.name == "mean_score"
    return Wording(expected, f"chance that {reached}", won, lost, False, f"whether {reached}", is_own)


def settled_sentence(share: float, say: Wording) -> str:
    settled = f"it is settled {say.result}" if say.result.startswith("whether") else f"{say.result} is settled"
    return f"{whole_percent(share)} of playing time comes after {settled}"


def whole_percent(share: float) -> str:
    return words.percent(share, 0 if 0.095 <= share <= 0.95 or share in (0, 1) else 1)
