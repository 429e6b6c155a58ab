"""Turns what users type (names, paths, values) into a checked variant."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from simlab import games
from simlab.cards.load import load_cards
from simlab.cards.model import CardSet
from simlab.engine.game import Game, Policy
from simlab.engine.variant import Variant, make_variant
from simlab.errors import lookup


def find_game(game: Any) -> Game:
    return game if isinstance(game, Game) else games.built_in(lookup("game", game, games.NAMES))


def configure(game: Any, settings: Mapping[str, Any] | None = None, policy: Any = None, cards: Any = None) -> Variant:
    game = find_game(game)
    names = [game.default] if policy is None else policy.split(",") if isinstance(policy, str) else [policy]
    policies = tuple(p if isinstance(p, Policy) else game.ladder[lookup("policy", p, game.ladder)] for p in names)
    if game.cards and not isinstance(cards, CardSet):
        cards = load_cards(game.cards, cards)
    return make_variant(game, settings or {}, policies, cards)
