"""A checked card set, as `prepare` and the narration read it. Cards stand in the order of their numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from simlab.games.timestream.state import STACK

ERA_TITLES = ("Medieval", "Great War", "Lunar")


def mask_of(positions: Iterable[int]) -> int:
    return sum(1 << position for position in set(positions))


@dataclass(frozen=True)
class Card:
    """A tile, End or Resource card. Only a tile card has reds."""

    name: str
    blacks: int
    reds: int = 0


@dataclass(frozen=True)
class Apocalypse:
    name: str
    reds: tuple[int, ...]
    epithet: str
    epithet_reds: tuple[int, ...]


@dataclass(frozen=True)
class Section:
    """What an Event says for one era: the Assets of its Test, and `Effect` steps."""

    test: tuple[int, ...]
    effect: tuple[int, ...]
    fail: tuple[int, ...]


@dataclass(frozen=True)
class EventCard:
    name: str
    sections: tuple[Section, ...]


@dataclass(frozen=True)
class Paradox:
    name: str
    effect: str
    bits: int


@dataclass(frozen=True)
class Character:
    """The Assets on each side. The last of `modes` is the injured side."""

    name: str
    portraits: tuple[tuple[int, ...], ...]
    modes: tuple[tuple[int, ...], ...]

    def meets(self, test: tuple[int, ...], portrait: int, mode: int) -> bool:
        assets = self.portraits[portrait] + self.modes[mode]
        return all(assets.count(asset) >= test.count(asset) for asset in test)


@dataclass(frozen=True, eq=False)
class Deck:
    symbols: tuple[str, ...]
    assets: tuple[str, ...]
    tiles: tuple[tuple[Card, ...], ...]
    ends: tuple[tuple[Card, ...], ...]
    resources: tuple[tuple[Card, ...], ...]
    apocalypses: tuple[Apocalypse, ...]
    events: tuple[EventCard, ...]
    paradoxes: tuple[Paradox, ...]
    characters: tuple[Character, ...]
    repeats: tuple[str, ...]
    """The tile, End and Resource cards that show a symbol twice on one face."""

    @cached_property
    def pairs(self) -> Mapping[str, tuple[int, int]]:
        """Every Apocalypse by name, with its top and bottom card."""
        return {self.apocalypse_name(*pair): pair for pair in permutations(range(len(self.apocalypses)), 2)}

    def apocalypse_name(self, top: int, bottom: int) -> str:
        return f"The {self.apocalypses[bottom].epithet} {self.apocalypses[top].name}"

    def apocalypse_reds(self, top: int, bottom: int) -> tuple[int, ...]:
        return self.apocalypses[bottom].epithet_reds + self.apocalypses[top].reds

    def resource(self, number: int) -> Card:
        return self.resources[number // STACK][number % STACK]

    def names_in(self, symbols: int) -> list[str]:
        """The names of the symbols in a mask."""
        return [name for i, name in enumerate(self.symbols) if (symbols >> i) & 1]

    def can_support(self, era: int, end: Card) -> bool:
        return any(tile.blacks & end.blacks for tile in self.tiles[era])
