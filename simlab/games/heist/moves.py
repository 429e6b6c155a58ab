"""The numbering of moves. Policies, a user's included, build and read moves with these functions."""

from enum import IntEnum

import numpy as np

from simlab.games.heist.state import KINDS, SEATS, SHAPES, SIDES, Shape

CARDS = KINDS + 1
"""What a trade can name: each kind of tile card, and the crystal card."""
PAIRS = ((0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3))


class Move(IntEnum):
    """The first move of each action."""

    PASS = 0
    BURN = 1
    DRAW = 2
    STEP = 3
    BARRIER = STEP + SIDES
    SEARCH = BARRIER + SIDES
    PLACE = 32
    TELEPORT = PLACE + 32 * SIDES
    TRADE = TELEPORT + 64 * SEATS
    END = TRADE + len(PAIRS) * CARDS * CARDS


def _shape(exits: int) -> int:
    if exits.bit_count() == 2:
        return Shape.STRAIGHT if exits in (0b0101, 0b1010) else Shape.BEND
    return {1: Shape.DEAD_END, 3: Shape.TEE, 4: Shape.CROSSROADS}.get(exits.bit_count(), -1)


SHAPE_OF = np.array([_shape(exits) for exits in range(16)], np.int8)
"""The shape of a tile with these exits."""
_PAIRS = np.array(PAIRS, np.int8)


def step_move(side: int) -> int:
    """Walk to the tile on that side."""
    return Move.STEP + side


def barrier_move(side: int) -> int:
    """Raise the barrier on that side of the Shield's tile."""
    return Move.BARRIER + side


def search_move(kind: int) -> int:
    """Take a card of that kind from the deck."""
    return Move.SEARCH + kind


def place_move(side: int, exits: int, crystal: int) -> int:
    """Lay a tile on that side, turned so as to have these exits. `crystal` is 1 for a crystal tile, else 0."""
    return Move.PLACE + 32 * side + 16 * crystal + exits


def teleport_move(seat: int, tile: int) -> int:
    return Move.TELEPORT + 64 * seat + tile


def trade_move(first: int, first_card: int, second: int, second_card: int) -> int:
    """Two seats swap these cards. A card is a kind, or `CRYSTAL_CARD`."""
    if first > second:
        first, first_card, second, second_card = second, second_card, first, first_card
    pair = second - 1 if first == 0 else first + second
    return Move.TRADE + (pair * CARDS + first_card) * CARDS + second_card


def read_place(move: int) -> tuple[int, int, int]:
    """The side, the exits and the crystal of `place_move`."""
    code = move - Move.PLACE
    return code >> 5, code & 15, (code >> 4) & 1


def read_teleport(move: int) -> tuple[int, int]:
    """The seat and the tile of `teleport_move`."""
    code = move - Move.TELEPORT
    return code >> 6, code & 63


def read_trade(move: int) -> tuple[int, int, int, int]:
    """The lower seat and the card it gives, then the higher seat and the card it gives."""
    code = move - Move.TRADE
    pair = code // (CARDS * CARDS)
    return int(_PAIRS[pair, 0]), code // CARDS % CARDS, int(_PAIRS[pair, 1]), code % CARDS


def kind_of(exits: int, crystal: int) -> int:
    """The kind of card that can be laid with these exits."""
    return int(SHAPE_OF[exits]) + SHAPES * crystal


ACTIONS = {
    "step": range(Move.STEP, Move.BARRIER),
    "place": range(Move.PLACE, Move.TELEPORT),
    "draw": [Move.DRAW],
    "search": range(Move.SEARCH, Move.SEARCH + KINDS),
    "teleport": range(Move.TELEPORT, Move.TRADE),
    "barrier": range(Move.BARRIER, Move.SEARCH),
    "trade": range(Move.TRADE, Move.END),
    "pass": [Move.PASS],
    "burn": [Move.BURN],
}
