"""What is on the table, what is hidden, and what a replay is told.

Tiles on the table are numbered in the order laid, so a set of tiles is one word with a bit for each.
"""

from enum import IntEnum

import numpy as np

from simlab import kit
from simlab.games.heist.settings import CRYSTALS, MOST_POOLS
from simlab.kit import flag, float64, int8, int16, int32, int64

SEATS = 4
SIDES = 4
MOST_CARDS = 60
MOST_TILES = MOST_CARDS + 2
START, GOAL = 0, 1
NONE = -1
EVERYONE = (1 << SEATS) - 1


class Side(IntEnum):
    """A tile's exits are a bit for each side: `1 << side`. GOAL lies east of START."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


DX = np.array([0, 1, 0, -1], np.int64)
DY = np.array([1, 0, -1, 0], np.int64)


class Shape(IntEnum):
    """Tiles turn freely, so these are all the shapes there are."""

    DEAD_END = 0
    STRAIGHT = 1
    BEND = 2
    TEE = 3
    CROSSROADS = 4


SHAPES = len(Shape)
KINDS = 2 * SHAPES
"""A tile card's kind is its shape, plus `SHAPES` if it shows a crystal."""
CRYSTAL_CARD = KINDS
"""In a trade, this stands for the crystal that a player has collected."""


class Cause(IntEnum):
    CAUGHT = 1
    TILE_TURNED = 2
    CRYSTAL_LOST = 3
    GOAL_TURNED = 4


class Event(IntEnum):
    """What `tell` notes, with its numbers. The move itself says the rest."""

    DRAWN = 1  # seat, kind: in the deal too
    COLLECTED = 2  # seat, tile
    ENTERED = 3  # the IDPD comes onto START
    ROLLED = 4  # die, movement
    TARGETED = 5  # seat, the AP counted against that seat
    NO_ROUTE = 6  # the seat that it hunts instead, or NONE if it stands still
    HELD = 7  # the IDPD's tile, the tile beyond the barrier, movement left
    BROKEN = 8  # the IDPD's tile, the tile beyond the barrier, the movement spent on it
    TURNED = 9  # tile
    ADVANCED = 10  # from tile, to tile
    LOST = 11  # cause, tile, the lowest seat lost there (the target if caught) or NONE
    REFILLED = 12  # the new pool's number, the seat that starts it
    SPENT = 13  # as a pool runs out, the AP counted against each of the four seats


class Rules(kit.Rules):
    """The settings, under their own names, and the cards."""

    distance = int64()
    idpd_bonus = int64(doc="The setting, unless it is a formula that changes in play: see `idpd_bonus_table`.")
    crystal_bonus = int64()
    die_sides = int64(doc="The setting, which has no say if `idpd_die` is set.")
    ap_pool = int64()
    starting_hand = int64()
    hand_limit = int64()
    barrier_strength = int64()
    detector_cost = int64()
    glitch_cost = int64()
    shield_cost = int64()
    trader_cost = int64()
    detector_uses = int64()
    glitch_uses = int64()
    shield_uses = int64()
    trader_uses = int64()
    max_pools = int64()
    edge_match = int64()
    targeting = int64()
    tie_break = int64()
    no_route = int64()
    barrier_rule = int64()
    barrier_blocks_players = flag()
    holder_on_crystal = int64()
    glitch_reach = int64()
    trade_crystals = flag()
    after_idpd = int64()
    without = int64()
    search_budget = int64()
    foresight = int64()

    roles = int8(SEATS, doc="The `Role` at each seat, unless the seating is random.")
    random_seating = flag(doc="Whether each game seats the characters afresh.")
    copies = int8(KINDS, doc="How many tile cards of each kind the game has.")
    start_exits = int8(doc="The exits of START.")
    goal_exits = int8(doc="The exits of GOAL.")
    ability_cost = int8(SEATS, doc="The AP for each `Role`'s ability; more than any pool holds if it is switched off.")
    most_uses = int32(SEATS, doc="How often in a game each `Role` may use its ability.")
    crossing = int64(doc="The movement that takes the IDPD through the barrier and onto the tile beyond.")
    run_worth = float64(SEATS + 1, doc="By crystals held: the AP that the team gets while the IDPD gains one tile.")
    tile_worth = float64(SEATS + 1, doc="The same with barriers at their best, less their cost. Both are for the bots.")
    bonus_varies = flag(doc="Whether the bonus changes from pool to pool. Those two are then for the first roll alone.")
    idpd_die = kit.nested(kit.Faces, doc="The IDPD's die, whichever setting gave it.")
    idpd_bonus_table = int8(MOST_POOLS + 1, CRYSTALS + 1, doc="`idpd_bonus`, by the pool's number and crystals held.")


class View(kit.View):
    """`length` is the number of the pool in play, from 1."""

    pool = int8(doc="The AP left in the pool.")
    acted = flag(doc="Whether the player in turn has spent AP in this turn, and so may pass.")
    last_move = int16(doc="The latest move, or 0 before the first.")
    idpd = int8(doc="The IDPD's tile, or -1 while it is outside.")
    holders = int8(doc="A bit for each seat that holds a crystal.")
    tiles = int8(doc="How many tiles are on the table. START is tile 0, GOAL is tile 1, and the rest follow as laid.")
    role = int8(SEATS, doc="Each seat's character, as a `Role`.")
    position = int8(SEATS, doc="Each seat's tile.")
    spent = int8(SEATS, doc="The AP that the IDPD counts against each seat: in this pool, or in its latest turn of it.")
    hand_size = int8(SEATS, doc="How many tile cards each seat holds.")
    hand_kinds = int16(SEATS, doc="For each seat, a bit for each kind of tile card that it holds.")
    hand = int8(SEATS, KINDS, doc="How many tile cards of each kind each seat holds. Hands are open.")
    deck = int8(KINDS, doc="How many tile cards of each kind are left in the deck, as anyone can count.")
    deck_size = int8(doc="How many tile cards are left in the deck.")
    deck_crystals = int8(doc="How many of those are crystal tiles.")
    hand_crystals = int8(doc="How many crystal tiles are in the four hands together.")
    face_up = int64(doc="A bit for each tile that the IDPD has not turned over.")
    crystals = int64(doc="A bit for each tile on which a crystal still lies.")
    crystal_tiles = int64(doc="A bit for each tile that shows a crystal, collected or not.")
    barrier = int64(doc="The bits of the two tiles that the barrier stands between, or 0.")
    x = int8(MOST_TILES, doc="Each tile's column: START is at 0 and GOAL at `distance`.")
    y = int8(MOST_TILES, doc="Each tile's row, counted northwards from START's.")
    exits = int8(MOST_TILES, doc="Each tile's exits as laid: 1 north, 2 east, 4 south, 8 west.")
    beside = int8(MOST_TILES, SIDES, doc="For each tile on the table, the tile on each `Side` of it, or -1.")
    links = int64(MOST_TILES, doc="For each tile, a bit for each tile that it connects to, face up or not.")
    uses = int32(SEATS, doc="How often each `Role` has used its ability.")
    open_exits = int8(MOST_TILES, doc="Those of each tile's exits that lead to an empty cell.")


class Tally(kit.Record):
    """Counts for the game's row. No rule reads them."""

    opening_crystals = int32()
    rolls = int32()
    bonus_rolls = int32()
    barrier_holds = int32()
    barrier_breaks = int32()
    no_route_holds = int32()
    goal_jumps = int32()


class Hidden(kit.Record):
    pile = int8(MOST_CARDS + 1, doc="The kinds in the deck. Its top card is `pile[view.deck_size - 1]`.")
    tally = kit.nested(Tally)
    seating = kit.stream()
    deal = kit.stream()
    searches = kit.stream()
    die = kit.stream()
