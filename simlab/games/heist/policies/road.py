"""The bots' map: the way from each tile to GOAL, paved or not, and the work that a win still takes."""

from typing import Any

from simlab.games.heist.board import linked_to, open_sides
from simlab.games.heist.settings import Role
from simlab.games.heist.state import DX, DY, GOAL, MOST_TILES, NONE, SEATS, SHAPES, START, Rules, View
from simlab.kit import Record, drop_lowest, inline, int16, int64, lowest, popcount

FAR = 200
"""The level of a tile from which no road leads to GOAL."""
SPUR = 2
"""The steps out to a tile beside the road and back."""


class Road(Record):
    """A tile's level is its steps from GOAL, counting the cells that are still to be paved."""

    home = int64(doc="The face-up tiles joined to GOAL.")
    mapped = int64(doc="The tiles that have a level: `home`, and those joined to the head.")
    chased = int64(doc="The trail that the IDPD would follow.")
    head = int16(doc="The tile from which to pave on, or NONE.")
    head_side = int16()
    unpaved = int16(doc="The tiles still to be laid between the head and home.")
    idpd_level = int16()
    level = int16(MOST_TILES)
    trail = int64(MOST_TILES, doc="For each mapped tile, the tiles on its way to GOAL, itself included.")


def survey(view: View, road: Road) -> None:
    road.home = road.mapped = _map_from(view, road, GOAL, 0, 0)
    road.head, road.unpaved = NONE, 0
    strays = 0
    for seat in range(SEATS):
        strays |= 1 << view.position[seat] & ~road.home
    if strays:
        _find_head(view, road, strays)
    if road.head != NONE:
        x, y = view.x[road.head] + DX[road.head_side], view.y[road.head] + DY[road.head_side]
        level, dock = way_home(view, road, x, y)
        road.unpaved = level - road.level[dock]
        road.mapped |= _map_from(view, road, road.head, level + 1, road.trail[dock])
    _place_idpd(view, road)


def _map_from(view: View, road: Road, root: int, level: int, beyond: int) -> int:
    road.level[root], road.trail[root] = level, beyond | 1 << root
    found = inner = 1 << root
    ring = view.links[root] & view.face_up
    while ring:
        level += 1
        found |= ring
        rest, outer = ring, 0
        while rest:
            tile, rest = lowest(rest), drop_lowest(rest)
            road.level[tile] = level
            road.trail[tile] = road.trail[lowest(view.links[tile] & inner)] | 1 << tile
            outer |= view.links[tile]
        inner, ring = ring, outer & view.face_up & ~found
    return found


def _find_head(view: View, road: Road, strays: int) -> None:
    """Choose the open exit that gets the strays home soonest. A cell to pave counts for a little more than a step."""
    best, walk, found, ring = 5 * FAR, 0, strays, strays
    while ring:
        rest = ring
        while rest:
            tile, rest = lowest(rest), drop_lowest(rest)
            sides = open_sides(view, tile)
            while sides:
                side, sides = lowest(sides), drop_lowest(sides)
                x, y = view.x[tile] + DX[side], view.y[tile] + DY[side]
                if 3 * walk + 5 * (abs(x - view.x[GOAL]) + abs(y)) < best:
                    cost = 3 * walk + 5 * way_home(view, road, x, y)[0]
                    if cost < best:
                        best, road.head, road.head_side = cost, tile, side
        ring = linked_to(view, ring) & view.face_up & ~found
        found |= ring
        walk += 1


def way_home(view: View, road: Road, x: int, y: int) -> tuple[int, int]:
    """The level that a tile on the empty cell (x, y) would have, and the tile at which its road would get home."""
    best, dock, rest = FAR, GOAL, road.home
    while rest:
        tile, rest = lowest(rest), drop_lowest(rest)
        dx, dy, sides = x - view.x[tile], y - view.y[tile], open_sides(view, tile)
        if sides:
            facing = (dy > 0) | (dx > 0) << 1 | (dy < 0) << 2 | (dx < 0) << 3
            behind = dx * dy == 0 and sides == (facing << 2 | facing >> 2) & 15
            level = road.level[tile] + abs(dx) + abs(dy) + (0 if sides & facing else 4 if behind else 2)
            if level < best:
                best, dock = level, tile
    return best, dock


def _place_idpd(view: View, road: Road) -> None:
    steps = 0
    found = ring = 1 << max(view.idpd, START)
    while ring and not ring & road.mapped:
        ring = linked_to(view, ring) & ~found
        found |= ring
        steps += 1
    road.idpd_level, road.chased = FAR, 0
    if ring:
        entry = lowest(ring & road.mapped)
        road.idpd_level, road.chased = road.level[entry] + steps, road.trail[entry]


@inline
def level_of(view: View, road: Road, seat: int) -> int:
    tile = view.position[seat]
    return int(road.level[tile]) if road.mapped >> tile & 1 else FAR


def seat_of(view: View, role: int) -> int:
    return int((view.role[1] == role) + 2 * (view.role[2] == role) + 3 * (view.role[3] == role))


@inline
def crystal_cards(counts: Any) -> int:
    """The crystal tiles in a hand or in the deck."""
    total = 0
    for kind in range(SHAPES, 2 * SHAPES):
        total += counts[kind]
    return total


@inline
def crystals_to_lay(view: View, road: Road) -> int:
    return max(0, SEATS - popcount(view.holders) - popcount(view.crystals & road.mapped))


@inline
def crystals_to_fetch(view: View, road: Road) -> int:
    """How many crystal tiles have yet to come out of the deck."""
    in_hand = 0
    for seat in range(SEATS):
        in_hand += crystal_cards(view.hand[seat])
    return max(0, crystals_to_lay(view, road) - in_hand)


def fetch_cost(rules: Rules, view: View) -> int:
    """About the AP that it takes to get one crystal tile out of the deck."""
    by_drawing = 2 * (view.deck_size + 1) // (crystal_cards(view.deck) + 1)  # most draws have to be laid to make room
    return int(min(rules.ability_cost[Role.DETECTOR], by_drawing))


def work_left(rules: Rules, view: View, road: Road) -> int:
    """About the AP that a win takes, with no IDPD to mind and in the best turn order."""
    work = road.unpaved + detours(view, road)
    for seat in range(SEATS):
        work += min(level_of(view, road, seat), 3 * rules.ability_cost[Role.GLITCH] + road.idpd_level % FAR)
    to_lay = crystals_to_lay(view, road)
    if to_lay:
        work += (1 + SPUR) * to_lay + crystals_to_fetch(view, road) * fetch_cost(rules, view)
    return int(work)


def detours(view: View, road: Road) -> int:
    """The extra steps that the crystals on the table take, each fetched by the player who passes nearest."""
    total, free = 0, ~view.holders
    crystals = view.crystals & road.mapped
    while crystals:
        trail, crystals = road.trail[lowest(crystals)], drop_lowest(crystals)
        best, taker = FAR << 8, NONE
        for seat in range(SEATS):
            tile = view.position[seat]
            if free >> seat & road.mapped >> tile & 1:
                cost = popcount(trail & ~road.trail[tile]) << 8 | road.level[tile]
                if cost < best:
                    best, taker = cost, seat
        if taker != NONE:
            total += SPUR * (best >> 8)
            free &= ~(1 << taker)
    return total
