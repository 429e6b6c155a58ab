"""The kernels and the reference agree on the legal moves and the state after every step, whatever the setup."""

import random
from collections import Counter

import pytest
from hypothesis import Phase, given, settings

from simlab.cards.load import cards_from
from simlab.engine.batch import play_batch
from simlab.games.timestream import GAME
from simlab.games.timestream.state import STACK
from simlab.runs.configure import configure
from tests.timestream.reference import Reference, play_random
from tests.timestream.reference_cards import Box
from tests.timestream.reference_solvable import solvable
from tests.timestream.strategies import card_set, odd_tables, seeds, setups
from tests.timestream.twin import Chance, Twin, reference_settings

URGE = Counter(intervene=6, sacrifice=3, gather=3, cache=3, protect=2, repair=2)
"""Extra weight for the kinds of move that stir the stream, as even chances would seldom get far into a game."""


def stirring_move(twin, chance):
    verbs = sorted({choice.verb for choice in twin.choices.values()})
    [verb] = chance.choices(verbs, [1 + URGE[verb] for verb in verbs])
    return chance.choice([move for move, choice in sorted(twin.choices.items()) if choice.verb == verb])


def check_resources_are_conserved(table):
    view, counts = table.view, table.rules.resource_cards
    held = [card for hand, size in zip(view.hand.tolist(), view.held.tolist(), strict=True) for card in hand[:size]]
    stacked = [STACK * era + i for era, stack in enumerate(view.stack.tolist()) for i in range(STACK) if stack >> i & 1]
    placed = [card for card, tile in enumerate(view.under.tolist()) if tile]
    assert sorted(held + stacked + placed) == [
        STACK * era + i for era, count in enumerate(counts) for i in range(count)
    ]


def play_both(name, given, seed, policy, share):
    """Play one game, with the policy making this share of the moves."""
    twin, chance = Twin(configure(GAME, given, policy, card_set(name)), seed), random.Random(seed)
    can_be_won = solvable(twin.game)
    while twin.game.question:
        twin.step(twin.table.choose() if chance.random() < share else stirring_move(twin, chance))
        check_resources_are_conserved(twin.table)
    assert twin.check_row()["solvable"] == can_be_won
    assert can_be_won or twin.game.outcome != "win"


@pytest.mark.parametrize(("policy", "share", "games"), [("random", 0, 120), ("casual", 0.9, 40), ("skilled", 0.9, 60)])
def test_kernels_and_reference_agree(policy, share, games):
    @settings(max_examples=games, phases=[Phase.generate])
    @given(setups(), seeds)
    def agree(setup, seed):
        play_both(*setup, seed, policy, share)

    agree()


def test_the_reference_plays_alone_for_the_benchmark():
    assert play_random(1, 5) == play_random(1, 5) > play_random(1, 1) > 0


@pytest.mark.parametrize("end_support", ["printed", "modified"])
@pytest.mark.parametrize("cascade_scope", ["stream", "era"])
def test_solvable_agrees_where_resources_are_scarce(end_support, cascade_scope):
    verdicts = []
    for seed in range(12):
        tables = odd_tables(seed)
        tables["resources"] = tables["resources"][: seed % 4]
        given = {"end_support": end_support, "cascade_scope": cascade_scope, "unsupported_end": "apocalyptic"}
        variant = configure(GAME, given | {"max_rounds": 1}, "random", cards_from(GAME.cards, "scarce", tables))
        box, values = Box(variant.cards.tables), reference_settings(variant)
        expected = [solvable(Reference(box, values, Chance(1, index))) for index in range(12)]
        assert play_batch(variant, 1, 0, 12)[:, GAME.columns.index("solvable")].tolist() == expected
        verdicts += expected
    assert 0.1 < sum(verdicts) / len(verdicts) < 0.9
