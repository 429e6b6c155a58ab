"""The changes that an audit tries, each alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from simlab.cards.edits import cards_in, removed
from simlab.cards.model import CardSet, Row
from simlab.engine.settings import Switches
from simlab.engine.variant import Variant, make_variant
from simlab.errors import SimlabError
from simlab.text.words import show

_GROUPS = {"ruling": "ruling", "knob": "knob", "switches": "switch"}


@dataclass(frozen=True, eq=False)
class Change:
    group: str
    """`ruling`, `knob`, `switch` or `card`."""
    name: str
    """The setting, or the card's table."""
    value: str
    variant: Variant | str
    """The game with this change, or why it can't be played."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    removed: tuple[Row, ...] = ()

    @property
    def label(self) -> str:
        return f"without {self.name}: {self.value}" if self.group == "card" else f"{self.name}={self.value}"


def changed(base: Variant, settings: Mapping[str, Any], cards: CardSet | None) -> Variant | str:
    """The base with other settings and cards, or why that can't be played."""
    try:
        return make_variant(base.game, {**base.given, **settings}, base.policies, cards)
    except SimlabError as error:
        return str(error)


def changes_of(base: Variant) -> list[Change]:
    return [*_of_settings(base), *_of_cards(base)]


def _of_settings(base: Variant) -> Iterator[Change]:
    """Numbers that only change how the bots play are no part of the game, and are left alone."""
    for name, setting in base.game.declared.items():
        for value in base.neighbours(name) if setting.kind in _GROUPS else ():
            variant = changed(base, {name: value}, base.cards)
            shown = setting.split(value, base.deck)[-1] if isinstance(setting, Switches) else show(value)
            yield Change(_GROUPS[setting.kind], name, shown, variant, {name: value})


def _of_cards(base: Variant) -> Iterator[Change]:
    if not (base.game.cards and base.cards):
        return
    for table in (table for table in base.game.cards.tables if table.removable):
        for title, rows in cards_in(table, base.cards).items():
            try:
                rest = removed(base.game.cards, base.cards, table.name, [title])
            except SimlabError as error:
                yield Change("card", table.name, title, str(error))
            else:
                yield Change("card", table.name, title, changed(base, {}, rest), removed=tuple(rows))
