"""A push-your-luck game with a hidden deck, whose best play is known, and which can be set to hide it badly."""

import functools

from simlab import kit

DRAW, BANK = 0, 1
FISH, CARDS = 9, 12
NONE, SHOWS_NEXT_CARD, DEALS_UNFAIRLY, DEALS_INTO_VIEW = range(4)


class View(kit.View):
    caught = kit.int8(doc="Fish that a shark would take.")
    fish_left = kit.int8()
    left = kit.int8()
    on_top = kit.flag()


class Hidden(kit.Record):
    is_fish = kit.flag(CARDS)
    deal = kit.stream()


def deal(view, hidden, stream):
    for card in range(view.fish_left):
        hidden.is_fish[card] = True
    kit.shuffle(stream, hidden.is_fish, view.left)


def imagine(rules, view, hidden, stream):
    deal(view, hidden, stream)
    if rules.flaw == DEALS_UNFAIRLY and kit.below(stream, 3) == 0:
        hidden.is_fish[view.left - 1] = False
    if rules.flaw == DEALS_INTO_VIEW:
        view.on_top = hidden.is_fish[view.left - 1]


def setup(rules, view, hidden):
    view.fish_left, view.left = FISH, CARDS
    deal(view, hidden, hidden.deal)
    view.on_top = rules.flaw == SHOWS_NEXT_CARD and hidden.is_fish[view.left - 1]


def legal(rules, view, moves):
    kit.allow_bits(moves, 0, 0b11)


def step(rules, view, hidden, move):
    view.length += 1
    if move == BANK:
        kit.finish(view, kit.Outcome.WIN)
        return
    view.left -= 1
    if hidden.is_fish[view.left]:
        view.caught += 1
        view.fish_left -= 1
        view.on_top = rules.flaw == SHOWS_NEXT_CARD and hidden.is_fish[view.left - 1]
    else:
        view.caught = 0
        kit.finish(view, kit.Outcome.LOSS)


def shortfall(rules, view, hidden):
    return FISH - view.caught


@functools.cache
def most_fish(caught=0):
    """The mean catch of best play."""
    chance = (FISH - caught) / (CARDS - caught)
    return max(caught, chance * most_fish(caught + 1)) if caught < FISH else caught


GAME = kit.Game(
    name="shoal",
    seats=1,
    cooperative=True,
    settings=[kit.Knob("flaw", NONE, NONE, DEALS_INTO_VIEW, "How the deck is badly hidden.")],
    view=View,
    hidden=Hidden,
    moves=2,
    setup=setup,
    imagine=imagine,
    legal=legal,
    step=step,
    score=kit.Score(shortfall, "The fish not caught.", better="lower"),
)
