"""A game of one card, whose text gives the chance of losing in a hundred. A `test` is passed one time in four."""

from pathlib import Path

from simlab import kit

DRAWN, TESTED = 1, 2


class Rules(kit.Rules):
    cards = kit.int64()
    risk = kit.int64(40)
    is_test = kit.int64(40)


class Hidden(kit.Record):
    deck = kit.stream()
    test = kit.stream()
    fate = kit.stream()


def legal(rules, view, moves):
    kit.allow(moves, 0)


def step(rules, view, hidden, move):
    card = kit.below(hidden.deck, rules.cards)
    kit.tell(rules, DRAWN, card)
    risk = rules.risk[card]
    if rules.is_test[card]:
        passed = kit.roll(hidden.test, 4) == 1
        kit.tell(rules, TESTED, card, int(passed))
        risk = 0 if passed else risk
    view.length = 1
    kit.finish(view, kit.Outcome.LOSS if kit.roll(hidden.fate, 100) <= risk else kit.Outcome.WIN)


def dreamer(turn):
    """Tells of a card, as a bot does that tries out the rules."""
    kit.tell(turn.rules, DRAWN, 0)
    return 0


def prepare(rules, settings, deck):
    rules.cards = len(deck)
    for card, row in enumerate(deck):
        kind, _, risk = row["effect"].partition(" ")
        rules.risk[card], rules.is_test[card] = int(risk or 0), kind == "test"


def cards_met(before, after):
    for kind, card, passed, *_ in after.events:
        yield kit.Met("omens", after.deck[card]["name"], bool(passed) if kind == TESTED else None)


_COLUMNS = [kit.Column("name", ""), kit.Column("effect", "", default=""), kit.Column("copies", "", numbers=(0, 8))]
GAME = kit.Game(
    name="omens",
    seats=1,
    cooperative=True,
    view=kit.View,
    hidden=Hidden,
    rules=Rules,
    moves=1,
    legal=legal,
    step=step,
    prepare=prepare,
    cards=kit.CardSpec(
        tables=[kit.TableSpec("omens", "", _COLUMNS, 5, removable=True, blank={"effect": ""})],
        folder=Path(__file__).parent / "data",
        sets={"omens": "Ten cards."},
        build=lambda tables, problems: [row for row in tables["omens"] for _ in range(row["copies"])],
    ),
    cards_met=cards_met,
)
