"""A game whose every effect is known, since `prepare` sets the chance of winning outright."""

import dataclasses
from pathlib import Path

from simlab import kit

WORK, GAMBLE, PRAY = 0, 1, 2
DECISIONS = 4


class Rules(kit.Rules):
    chance = kit.int64(doc="In a thousand, of a solvable deal that doesn't time out.")
    burn = kit.int64()
    hopeless = kit.int64()
    stall = kit.int64()
    idle = kit.int64()


class Table(kit.View):
    gambled = kit.int32()


class Hidden(kit.Record):
    deal = kit.stream()
    die = kit.stream()
    fate = kit.int32()


def setup(rules, view, hidden):
    hidden.fate = kit.roll(hidden.deal, 100)
    for _ in range(rules.burn):
        kit.roll(hidden.die, 1000)


def legal(rules, view, moves):
    kit.allow(moves, WORK)
    kit.allow(moves, GAMBLE)
    kit.allow(moves, PRAY)


def step(rules, view, hidden, move):
    view.length += 1
    view.gambled += move == GAMBLE
    if view.length < DECISIONS:
        return
    if hidden.fate > 100 - rules.stall:
        kit.finish(view, kit.Outcome.TIMEOUT)
    elif hidden.fate > rules.hopeless and kit.roll(hidden.die, 1000) <= rules.chance - 100 * view.gambled:
        kit.finish(view, kit.Outcome.WIN)
    else:
        kit.finish(view, kit.Outcome.LOSS)


def measure(rules, view, hidden, row):
    row.solvable = hidden.fate > rules.hopeless


def careful(turn):
    """Gambles once in a quarter of its games, which costs it ten points."""
    return GAMBLE if turn.view.length == 0 and kit.roll(turn.rng, 4) == 1 else WORK


def plain(turn):
    return WORK


def prepare(rules, settings, deck):
    if settings["edge"] > settings["ceiling"]:
        raise kit.SimlabError("edge is over the ceiling. Lower it.")
    rules.chance = 400 + 50 * settings["edge"] + 10 * sum(deck.values()) + settings["fine"]
    rules.chance += 200 * (settings["reading"] == "kind") - 150 * ("lift" in settings["without"])
    rules.chance += settings["fickle"] * (-150 if "Storm" in deck else 150)
    rules.chance += settings["turncoat"] * (-150 if "Moon" in deck else 150)
    rules.chance += settings["sleeper"] * (150 if "Moon" in deck else 0)


def build(tables, problems):
    deck = {row["name"]: row["luck"] for row in tables["charms"]}
    if "Anchor" not in deck:
        problems.add("charms", "name", "There is no Anchor. Add one.")
    return deck


def generate(seed):
    names = ["Anchor", "Moon", *["Storm"] * (seed % 2)]
    return {"charms": [{"name": "Sun", "luck": 9 + seed % 3}, *({"name": name, "luck": 0} for name in names)]}


_NAME = kit.Column("name", "Its name.")
GAME = kit.Game(
    name="lottery",
    seats=1,
    cooperative=True,
    settings=[
        kit.Knob("edge", 1, -20, 20),
        kit.Knob("ceiling", 20, 0, 20),
        kit.Knob("fine", 0, -500, 500),
        kit.Knob("burn", 1, 0, 9),
        kit.Knob("hopeless", 0, 0, 100),
        kit.Knob("stall", 0, 0, 100),
        kit.Ruling("reading", ("strict", "kind")),
        *(kit.Ruling(name, (False, True)) for name in ("fickle", "turncoat", "sleeper")),
        kit.Switches("without", ["lift", "spare"]),
    ],
    view=Table,
    hidden=Hidden,
    rules=Rules,
    moves=3,
    actions={"work": [WORK], "gamble": [GAMBLE], "pray": [PRAY]},
    measures={"solvable": "1 if the deal can be won."},
    measure=measure,
    setup=setup,
    legal=legal,
    step=step,
    prepare=prepare,
    policies=[kit.Policy("careful", careful)],
    cards=kit.CardSpec(
        tables=[
            kit.TableSpec("charms", "", [_NAME, kit.Column("luck", "", numbers=(0, 50))], 20, removable=True),
            kit.TableSpec("rooms", "They do nothing, and are never generated.", [_NAME], 20),
        ],
        folder=Path(__file__).parent / "data",
        sets={"standin": "Three charms."},
        build=build,
        generate=generate,
    ),
)


def _prepare_null(rules, settings, deck):
    rules.chance = 500
    rules.burn = sum(place * (settings[f"shuffle_{place}"] + 1) for place in range(1, 7))


def null_game():
    """No setting changes the chance of winning, but most change every roll."""
    shuffles = [kit.Knob(f"shuffle_{place}", 0, -1, 1) for place in range(1, 7)]
    settings = [*shuffles, kit.Knob("idle", 0, -1, 1), kit.Ruling("unread", ("this", "that"))]
    return dataclasses.replace(GAME, settings=settings, prepare=_prepare_null, cards=None)
