"""The bots' map: the way from each tile to GOAL, paved or not."""

from simlab.games.heist.board import linked_to, open_sides
from simlab.games.heist.moves import Move
from simlab.games.heist.state import DX, DY, GOAL, MOST_TILES, NONE, SEATS, START, View
from simlab.kit import Record, drop_lowest, inline, int16, int64, lowest, popcount

FAR = 200
"""The level of a tile from which no road leads to GOAL."""


class Road(Record):
    """A tile's level is its steps from GOAL, counting the cells that are still to be paved."""

    home = int64(doc="The face-up tiles joined to GOAL.")
    mapped = int64(doc="The tiles that have a level: `home`, and those joined to the head.")
    chased = int64(doc="The trail that the IDPD would follow.")
    head = int16(doc="The tile from which to pave on, or NONE.")
    head_side = int16()
    unpaved = int16(doc="The tiles still to be laid between the head and home.")
    idpd_level = int16()
    entry = int16(doc="The mapped tile nearest to the IDPD, which is mostly its own.")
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


def survey_again(view: View, road: Road, move: int) -> None:
    """Bring the map up to date after a tile is laid or a player teleported. A spur off a whole road changes little."""
    tile = view.tiles - 1
    links = view.links[tile]
    if move < Move.TELEPORT and road.head == NONE and popcount(links) == 1 and links & road.home and road.chased:
        road.level[tile], road.trail[tile] = road.level[lowest(links)] + 1, road.trail[lowest(links)] | 1 << tile
        road.home = road.mapped = road.home | 1 << tile
    else:
        survey(view, road)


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
        road.entry = entry = lowest(ring & road.mapped)
        road.idpd_level, road.chased = road.level[entry] + steps, road.trail[entry]


@inline
def level_of(view: View, road: Road, seat: int) -> int:
    tile = view.position[seat]
    return int(road.level[tile]) if road.mapped >> tile & 1 else FAR


def seat_of(view: View, role: int) -> int:
    return int((view.role[1] == role) + 2 * (view.role[2] == role) + 3 * (view.role[3] == role))


@inline
def trail_of(view: View, road: Road, seat: int) -> int:
    tile = view.position[seat]
    return int(road.trail[tile]) if road.mapped >> tile & 1 else 0
