"""A variant: one game with its settings, cards and policies, all checked and ready to play."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simlab.cards.model import CardSet
from simlab.engine.diagnose import python_errors
from simlab.engine.game import Game
from simlab.engine.policy import Policy
from simlab.engine.records import fields_of
from simlab.engine.settings import resolve
from simlab.errors import SimlabError, lookup


@dataclass(frozen=True, eq=False)
class Variant:
    game: Game
    given: Mapping[str, Any]
    """The settings that the user set."""
    settings: Mapping[str, Any]
    """The value of every setting."""
    cards: CardSet | None
    policies: tuple[Policy, ...]
    """Seat i plays policy i; a shorter list goes round again."""
    rules: bytes
    """The game's rules record."""

    @property
    def seats(self) -> int:
        seats: int = self.settings[self.game.seats] if isinstance(self.game.seats, str) else self.game.seats
        return seats

    @property
    def deck(self) -> Any:
        return self.cards.deck if self.cards else None

    def policy_at(self, seat: int) -> Policy:
        return self.policies[seat % len(self.policies)]

    @property
    def policy_label(self) -> str:
        return ",".join(policy.label for policy in self.policies)

    @property
    def standin(self) -> bool:
        """Whether any of its cards are simlab's inventions."""
        return bool(self.cards and (self.cards.standin or self.cards.edited))

    @property
    def cards_label(self) -> str:
        return self.cards.label if self.cards else "none"


def make_variant(game: Game, given: Mapping[str, Any], policies: tuple[Policy, ...], cards: CardSet | None) -> Variant:
    """The only way to a kernel: every value is checked here."""
    deck = cards.deck if cards else None
    given = {lookup(f"setting of {game.name}", name, game.declared): value for name, value in given.items()}
    settings = resolve(game.declared, given, deck)
    rules = game.rules_record()
    for name, value in settings.items():
        if name in fields_of(rules) and (code := game.declared[name].encode(value)) is not None:
            try:
                setattr(rules, name, code)
                fits = getattr(rules, name) == code
            except OverflowError:
                fits = False
            if not fits:
                raise SimlabError(f"{name}={value} doesn't fit the field of that name in the rules of {game.name}.")
    if game.prepare:
        with python_errors(f"Preparing the rules of {game.name}"):
            game.prepare(rules, settings, deck)
    variant = Variant(game, {name: settings[name] for name in given}, settings, cards, policies, bytes(rules))
    if len(policies) > variant.seats:
        seats = "1 seat" if variant.seats == 1 else f"{variant.seats} seats"
        raise SimlabError(
            f"'{variant.policy_label}' names {len(policies)} policies, and the table has {seats}. "
            "Name one for each seat, or fewer to go round again."
        )
    return variant
