"""The crystals: where their tiles can lie, who fetches which, and so the work that a win still takes."""

from simlab.games.heist.board import linked_to, open_sides
from simlab.games.heist.policies.road import FAR, Road, level_of, trail_of
from simlab.games.heist.settings import Role
from simlab.games.heist.state import GOAL, NONE, SEATS, SHAPES, Rules, View
from simlab.kit import drop_lowest, inline, lowest, popcount

SPUR = 2
"""The steps out to a tile beside the road and back."""


@inline
def crystals_to_lay(view: View, road: Road) -> int:
    return max(0, SEATS - popcount(view.holders) - popcount(view.crystals & road.mapped))


@inline
def crystals_to_fetch(view: View, road: Road) -> int:
    """How many crystal tiles have yet to come out of the deck."""
    return int(max(0, crystals_to_lay(view, road) - view.hand_crystals))


def work_left(rules: Rules, view: View, road: Road) -> int:
    """About the AP that a win takes, with no IDPD to mind and in the best turn order."""
    work = road.unpaved + detours(view, road)
    for seat in range(SEATS):
        level = level_of(view, road, seat)
        work += level if level < FAR else 2 * rules.ability_cost[Role.GLITCH] + rules.distance
    to_lay = crystals_to_lay(view, road)
    if to_lay:
        work += (1 + SPUR) * to_lay + crowding(view, road, to_lay) + _fetching(rules, view, road)
    return int(work)


def _fetching(rules: Rules, view: View, road: Road) -> int:
    missing = crystals_to_fetch(view, road)
    if not missing:
        return 0
    # Most drawn tiles have to be laid to make room, so a draw counts double.
    by_drawing = 2 * (view.deck_size + 1) // (view.deck_crystals + 1)
    searching, room = rules.ability_cost[Role.DETECTOR] <= min(by_drawing, rules.ap_pool), 0
    for seat in range(SEATS):
        room += rules.hand_limit - view.hand_size[seat] if not searching or view.role[seat] == Role.DETECTOR else 0
    return int(missing * (rules.ability_cost[Role.DETECTOR] if searching else by_drawing) + (room == 0))


def crowding(view: View, road: Road, to_lay: int) -> int:
    """The extra steps for the crystal tiles that GOAL has no room for."""
    extra = to_lay - popcount(open_sides(view, GOAL)) + (road.unpaved > 0)
    if extra <= 0 or road.unpaved:
        return 2 * SPUR * max(0, extra - 1)
    takers = layers = 1 << GOAL
    for seat in range(SEATS):
        takers |= 0 if view.holders >> seat & 1 else trail_of(view, road, seat)
        searches = view.role[seat] == Role.DETECTOR and view.deck_crystals > 0
        layers |= trail_of(view, road, seat) if searches or view.hand_kinds[seat] >> SHAPES else 0
    best, level, nearest = SPUR * SEATS * SEATS, 1, SEATS * SEATS
    found = ring = view.links[GOAL] & road.home
    while ring and level - 1 < best:
        rest = ring
        while rest:
            tile, rest = lowest(rest), drop_lowest(rest)
            if open_sides(view, tile) and tile != GOAL:
                off_the_way = popcount(road.trail[tile] & ~takers) + popcount(road.trail[tile] & ~layers)
                best, nearest = min(best, SPUR * off_the_way + level - 1), min(nearest, level)
        ring = linked_to(view, ring) & road.home & ~found
        found, level = found | ring, level + 1
    return best + 2 * SPUR * nearest * (extra - 1)


def detours(view: View, road: Road) -> int:
    """The extra steps that the crystals on the table take, each fetched by the player who passes nearest."""
    crystals = view.crystals & road.mapped
    near = crystals & view.links[GOAL] & ~road.chased  # everyone passes GOAL, so these need no sharing out
    wanted = SEATS - popcount(view.holders)
    total, wanted = SPUR * min(wanted, popcount(near)), wanted - popcount(near)
    crystals, free = crystals & ~near, ~view.holders
    while crystals and wanted > 0:
        trail, crystals = road.trail[lowest(crystals)], drop_lowest(crystals)
        best, taker = FAR << 8, NONE
        for seat in range(SEATS):
            tile = view.position[seat]
            cost = popcount(trail & ~road.trail[tile]) << 8 | road.level[tile]
            if free >> seat & road.mapped >> tile & (cost < best):
                best, taker = cost, seat
        if taker != NONE:
            total += SPUR * (best >> 8)
            free, wanted = free & ~(1 << taker), wanted - 1
    return total


def idle_turns(view: View, first: int) -> int:
    """The seats that are done, and must still spend AP for the turn to get from seat `first` to those that are not."""
    idle, waiting = 0, 0
    for later in range(SEATS):
        seat = (first + later) % SEATS
        if view.holders >> seat & 1 and view.position[seat] == GOAL:
            waiting += 1
        else:
            idle, waiting = idle + waiting, 0
    return idle


def lifelines(view: View, road: Road) -> int:
    """The tiles that join the crystals to GOAL, unless there are crystals to spare."""
    tiles, crystals = 0, view.crystals & road.mapped
    if popcount(crystals) + popcount(view.holders) > SEATS:
        return 0
    while crystals:
        tiles |= road.trail[lowest(crystals)]
        crystals = drop_lowest(crystals)
    return tiles
