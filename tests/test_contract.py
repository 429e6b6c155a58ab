"""One contract for every game and policy. It walks the registry and the examples, so none can be left out."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simlab
from simlab import games, kit
from simlab.inputs.configure import configure, find_game
from simlab.interactive.check import first_peek
from tests.conftest import CONNECT_FOUR, PIG, ROOT

EXAMPLE_GAMES = sorted(str(path) for path in (ROOT / "examples").glob("*.py") if "kit.Game(" in path.read_text())
HONEST = [(name, p.name) for name in games.NAMES for p in games.built_in(name).ladder.values() if not p.peek]


@pytest.mark.parametrize("game", [*games.NAMES, *EXAMPLE_GAMES])
def test_the_contract(game):
    lines = simlab.check(game, games=100)
    for policy in find_game(game).ladder.values():
        assert sum(f", {policy.label}" in line for line in lines) == 3


@pytest.mark.parametrize(("game", "policy"), HONEST)
@settings(max_examples=4)
@given(index=st.integers(0, 10**9), cards=st.sampled_from(["standin", "random:1", "random:2"]))
def test_no_honest_policy_peeks(game, policy, index, cards):
    assert first_peek(configure(game, policy=policy, cards=cards), 0, index) is None


def test_the_same_test_catches_the_oracle():
    oracle = configure("timestream", policy="oracle")
    assert any(first_peek(oracle, 0, index) is not None for index in range(5))


def test_the_same_test_catches_a_policy_that_reads_the_next_roll():
    def peek(turn, hidden):
        turn.notes[0] = kit.roll(kit.spare(hidden.die), 6)

    def choose(turn):
        return int(turn.notes[0] == 1 and turn.view.at_stake > 0)

    cheat = kit.Policy("psychic", choose, peek=peek)
    assert first_peek(configure(PIG, policy=cheat), 0, 0) is not None
    assert first_peek(configure(PIG, policy=dataclasses.replace(cheat, peek=None)), 0, 0) is None
    assert simlab.run(PIG, games=10, policy=cheat).summary["policy"][0] == "psychic (cheating)"


def test_pig_has_its_published_value():
    row = simlab.run(PIG, games=1_000_000).summary.iloc[0]
    assert row["win_rate"] == pytest.approx(0.5347, abs=0.002)


def test_connect_four_has_its_known_values():
    row = simlab.run(CONNECT_FOUR, games=1_000_000, policy="random").summary.iloc[0]
    assert row["win_rate"] == pytest.approx(0.556, abs=0.002)
    assert row["mean_length"] == pytest.approx(21.3, abs=0.05)
    assert row["wins"] + row["losses"] + row["draws"] == row["games"] and row["draws"] > 0
