"""The legal moves."""

from typing import Any

from simlab.games.timestream.moves import NO_CARD, Move, cache, exchange
from simlab.games.timestream.pieces import can_repair
from simlab.games.timestream.queries import (
    at_machine,
    bars,
    era_of,
    has,
    has_cards,
    is_ahead,
    mask_below,
    may_draw,
    on_tile,
    researchable,
    together,
    unseen,
)
from simlab.games.timestream.state import PLACES, Bar, Rules, Stage, View
from simlab.kit import allow, allow_bits, drop_lowest, inline, lowest, shift_down

_EACH_SLOT_GIVEN = 0x010101010101
"""An exchange's moves take a byte for each slot given. Multiplying by this repeats one byte for all six."""


@inline
def _subsets(cards: int) -> int:
    """A bit for each non-empty set of slots in a hand of this size."""
    subsets = 1 << cards
    return shift_down(-1, 64 - subsets) & ~1


@inline
def destinations(view: View, seat: int) -> int:
    if view.health == 0 or has(bars(view, seat), Bar.TRAVEL):
        return 0
    machine = 1 << view.machine
    return mask_below(PLACES) ^ machine if at_machine(view, seat) else machine


def partners(rules: Rules, view: View, seat: int) -> int:
    """The seats that this one can exchange cards with now."""
    found = 0
    if view.exchanges < rules.hand_limit and not has(bars(view, seat), Bar.EXCHANGE):
        for other in range(rules.players):
            can_trade = together(view, seat, other) & (view.held[seat] + view.held[other] > 0)
            found |= int(can_trade & (not has(view.barred[other], Bar.EXCHANGE))) << other
    return found & ~(1 << seat)


def receivers(rules: Rules, view: View, seat: int) -> int:
    """The seats that a cache from this one can reach."""
    found = 0
    for other in range(rules.players):
        found |= int(is_ahead(rules, view.place[seat], view.place[other])) << other
    return found


def open_actions(rules: Rules, view: View, seat: int) -> int:
    """The actions that a seat can take now, as `Bar` bits."""
    place, held = view.place[seat], view.held[seat]
    found = int(view.stack[era_of(place)] != 0 and may_draw(rules, view, seat)) << Bar.GATHER
    found |= int(researchable(view, place) != 0) << Bar.RESEARCH
    found |= int(view.injured[seat]) << Bar.REST
    if held:
        found |= int(held > 1 and receivers(rules, view, seat) != 0) << Bar.CACHE
        found |= int(at_machine(view, seat) and can_repair(rules, view)) << Bar.REPAIR
        found |= int(has_cards(view, place)) << Bar.SACRIFICE
        if on_tile(place) and not has(view.altered, place):
            found |= (1 << Bar.INTERVENE) | (1 << Bar.PROTECT)
    return found & ~bars(view, seat)


def _allow_exchanges(rules: Rules, view: View, moves: Any) -> None:
    others, mine = partners(rules, view, view.seat), view.held[view.seat]
    while others:
        other = lowest(others)
        others = drop_lowest(others)
        theirs = view.held[other]
        takes = mask_below(theirs) | (int(theirs < rules.hand_limit) << NO_CARD)
        bits = (mask_below(theirs) if mine < rules.hand_limit else 0) << (8 * NO_CARD)
        bits |= takes * (_EACH_SLOT_GIVEN & mask_below(8 * mine))
        allow_bits(moves, exchange(other, 0, 0), bits)


def _allow_actions(rules: Rules, view: View, moves: Any) -> None:
    seat = view.seat
    actions, held = open_actions(rules, view, seat), view.held[seat]
    allow(moves, Move.WAIT)
    allow_bits(moves, Move.GATHER, int(has(actions, Bar.GATHER)))
    allow_bits(moves, Move.REST, int(has(actions, Bar.REST)))
    allow_bits(moves, Move.RESEARCH, researchable(view, view.place[seat]) * has(actions, Bar.RESEARCH))
    allow_bits(moves, Move.REPAIR, mask_below(held) * has(actions, Bar.REPAIR))
    allow_bits(moves, Move.SACRIFICE, mask_below(held) * has(actions, Bar.SACRIFICE))
    allow_bits(moves, Move.INTERVENE, _subsets(held) * has(actions, Bar.INTERVENE))
    allow_bits(moves, Move.PROTECT, _subsets(held) * has(actions, Bar.PROTECT))
    others = receivers(rules, view, seat) if has(actions, Bar.CACHE) else 0
    while others:
        allow_bits(moves, cache(lowest(others), 0), mask_below(held))
        others = drop_lowest(others)


def legal(rules: Rules, view: View, moves: Any) -> None:
    seat, stage = view.seat, view.stage
    if stage == Stage.TRAVEL or stage == Stage.ACTION:
        if stage == Stage.TRAVEL:
            allow(moves, Move.STAY)
            allow_bits(moves, Move.TRAVEL, destinations(view, seat))
        else:
            _allow_actions(rules, view, moves)
        _allow_exchanges(rules, view, moves)
    elif stage == Stage.MODE:
        allow_bits(moves, Move.KEEP_MODE, mask_below(2))
    elif stage == Stage.TEST:
        allow_bits(moves, Move.PASS_TEST, mask_below(2))
    elif stage == Stage.DISCARD:
        allow_bits(moves, Move.DISCARD, mask_below(view.held[seat]))
    elif stage == Stage.PEEK:
        allow_bits(moves, Move.PEEK, unseen(view, era_of(view.place[seat])))
    elif stage == Stage.GIFT:
        allow_bits(moves, Move.GIFT, _subsets(view.held[seat]))
    else:
        allow_bits(moves, Move.POSE, mask_below(4))
