"""The useful things that `skilled` does with AP that safety doesn't need. Each gives a legal move, or NONE."""

from simlab.games.heist.board import fitting, linked_to, open_sides, steps_for
from simlab.games.heist.choices import PATTERNS, PLAIN, has_room, landings
from simlab.games.heist.moves import Move, place_move, teleport_move, trade_move
from simlab.games.heist.policies.errands import (
    best_paving,
    forks_wanted,
    lay_spur,
    pave,
    search_crystal,
    should_draw,
    step_to,
    walk_on,
    walk_to,
)
from simlab.games.heist.policies.road import FAR, Road, level_of, seat_of, trail_of
from simlab.games.heist.policies.spurs import SPUR, crystals_to_fetch, crystals_to_lay, detours
from simlab.games.heist.policies.stance import Care, Stance, paving_cost
from simlab.games.heist.settings import Role
from simlab.games.heist.state import GOAL, NONE, SEATS, SHAPES, SIDES, Rules, Shape, View
from simlab.kit import drop_lowest, highest, inline, lowest, popcount

NEAR_GOAL = 4
"""The farthest level at which crystal tiles are laid."""
_WINDING_ROAD = 11
"""Where GOAL lacks room, crystals are collected early, so the road is wound to this length to keep the IDPD far off."""
_FORKS = 1 << Shape.TEE | 1 << Shape.CROSSROADS


def find_work(rules: Rules, view: View, road: Road, stance: Stance, ap: int) -> int:
    """Something that a win needs sooner or later, for at most `ap`."""
    seat, role, level = view.seat, view.role[view.seat], level_of(view, road, view.seat)
    move = _use_ability(rules, view, road, stance) if ap >= rules.ability_cost[role] else NONE
    if move != NONE or (role == Role.SHIELD and (stance.barrier != NONE or stance.rearguard)):
        return move
    holds = view.holders >> seat & 1
    collects = not holds and popcount(view.holders) < stance.crystals
    avoid = 0 if holds or collects else view.crystals
    may_stray = level < stance.line or ap >= SPUR
    can_lay = view.hand_kinds[seat] > PLAIN and not road.unpaved and level <= NEAR_GOAL
    if can_lay and crystals_to_lay(view, road):
        move = _lay_crystal(rules, view, road, stance, avoid, may_stray and ap > 1)
    if move != NONE or holds or not view.crystals or road.unpaved:
        return _make_way(rules, view, road, avoid) if move == NONE else move
    stays = is_last_to_pass(view, road)
    if collects and may_stray and (stays or level <= 1 or stance.crystals == SEATS):
        return walk_to(rules, view, nearest_crystals(view, road, stays), 0)
    if level < stance.line and level < NEAR_GOAL:
        move = _take_post(rules, view, road)
    return _make_way(rules, view, road, avoid) if move == NONE and not stays else move


@inline
def _detours_from(view: View, road: Road, tile: int) -> int:
    """The crystals' detours if the player in turn stood on this tile."""
    here, view.position[view.seat] = view.position[view.seat], tile
    total = detours(view, road)
    view.position[view.seat] = here
    return total


def is_last_to_pass(view: View, road: Road) -> bool:
    """Whether someone would have to come back for a crystal if the player in turn walked on."""
    here = view.position[view.seat]
    ahead = view.links[here] & trail_of(view, road, view.seat)
    branches = view.links[here] & ~ahead & ~road.chased & view.face_up
    if not (ahead and branches and view.crystals) or view.holders >> view.seat & 1:
        return False
    return _detours_from(view, road, lowest(ahead)) > detours(view, road)


def nearest_crystals(view: View, road: Road, only_here: bool) -> int:
    """The crystals for the player in turn to go for: any, or those that branch off the road at the player's tile."""
    here, found, rest = view.position[view.seat], 0, view.crystals & road.mapped if only_here else 0
    while rest:
        found |= (road.trail[lowest(rest)] >> here & 1) << lowest(rest)
        rest = drop_lowest(rest)
    return int(found or view.crystals)


def _take_post(rules: Rules, view: View, road: Road) -> int:
    """Step towards a crystal that no one passes, so that less is left for the last pool."""
    if not view.crystals & ~view.links[GOAL]:
        return NONE
    steps = steps_for(rules, view, view.seat) & ~view.crystals & ~trail_of(view, road, view.seat)
    now = detours(view, road)
    while steps and _detours_from(view, road, lowest(steps)) >= now:
        steps = drop_lowest(steps)
    return step_to(view, steps)


def _lay_crystal(rules: Rules, view: View, road: Road, stance: Stance, avoid: int, may_walk: bool) -> int:
    """Lay a crystal tile as near to GOAL as there is room, going back for that if need be."""
    here, sites = view.position[view.seat], _sites(rules, view, road, avoid)
    if sites >> here & 1:
        most_neighbours = 1 if stance.care == Care.NO_LOOPS else SIDES
        return lay_spur(rules, view, road, view.hand_kinds[view.seat] & ~PLAIN, most_neighbours)
    if not may_walk or stance.care == Care.NO_LOOPS:
        return NONE
    if not sites & road.trail[here]:
        return walk_to(rules, view, sites, avoid)
    can_come_back = road.level[here] <= stance.line and stance.crystals == popcount(view.holders)
    return walk_on(rules, view, road, avoid) if can_come_back else NONE


def _sites(rules: Rules, view: View, road: Road, avoid: int) -> int:
    """The tiles nearest to GOAL that between them have room for the crystal tiles."""
    patterns = PATTERNS[view.hand_kinds[view.seat] >> SHAPES]
    allowed = road.home & ~avoid & ~(1 << view.idpd if view.idpd > GOAL else 0)
    missing, sites, level = crystals_to_lay(view, road), 0, 0
    found = ring = 1 << GOAL
    while True:
        rest = ring
        while rest:
            tile, rest = lowest(rest), drop_lowest(rest)
            sides = open_sides(view, tile)
            while sides:
                fits = patterns & fitting(rules, view, tile, lowest(sides)) != 0
                sites, missing, sides = sites | fits << tile, missing - fits, drop_lowest(sides)
        if missing <= 0 or level == NEAR_GOAL:
            return sites
        ring = linked_to(view, ring) & allowed & ~found
        found, level = found | ring, level + 1


def _make_way(rules: Rules, view: View, road: Road, avoid: int) -> int:
    """Walk or pave towards GOAL. A crystal on the road has to be taken some time, but not before the rest are found."""
    if view.position[view.seat] == road.head:
        return _pave_well(rules, view, road)
    waits = avoid & road.chased and crystals_to_fetch(view, road)
    return walk_on(rules, view, road, avoid if waits else avoid & ~road.chased)


def _pave_well(rules: Rules, view: View, road: Road) -> int:
    """Pave with time to spare. A tile that adds a detour, or lacks room for crystals, is the last choice."""
    own, others = view.hand_kinds[view.seat] & PLAIN, 0
    for seat in range(SEATS):
        others |= view.hand_kinds[seat] & PLAIN if view.role[seat] != Role.SHIELD else 0
    forks = forks_wanted(view)
    if forks > 1 and road.unpaved >= forks and road.idpd_level < _WINDING_ROAD and own >> Shape.BEND & 1:
        exits = best_paving(rules, view, road, 1 << Shape.BEND)[0]
        if exits:
            return place_move(road.head_side, exits, 0)
    needs_fork = road.unpaved <= forks and not own & _FORKS
    move = NONE if needs_fork else pave(rules, view, road, 0, 0)
    if move != NONE or should_draw(rules, view, road):
        return Move.DRAW if move == NONE else move
    waits = others & _FORKS if needs_fork else best_paving(rules, view, road, others)[1] <= 0
    return NONE if waits else pave(rules, view, road, 0, FAR)


@inline
def _use_ability(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    role = view.role[view.seat]
    if role == Role.DETECTOR:
        return _search(rules, view, road, stance)
    if role == Role.GLITCH:
        return _teleport(rules, view, road, stance)
    return _trade(rules, view, road, stance) if role == Role.TRADER else NONE


def _search(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    """Search for a crystal tile; a second time in one pool only if the next tile of road is ready."""
    if not crystals_to_fetch(view, road) or (not stance.searching and paving_cost(road, stance.line - 1)):
        return NONE
    if has_room(rules, view, view.seat):
        return search_crystal(rules, view)
    return lay_spur(rules, view, road, view.hand_kinds[view.seat] & PLAIN, 2)


def _teleport(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    """Send to GOAL a player who is cut off, or for whom that is cheaper than walking."""
    for seat in range(SEATS):
        level = level_of(view, road, seat)
        needed = view.role[seat] == Role.SHIELD and (stance.rearguard or stance.barrier != NONE)
        saves = level > rules.ability_cost[Role.GLITCH] and not road.unpaved and not needed
        if (saves or level == FAR) and landings(rules, view, seat) >> GOAL & 1:
            return teleport_move(seat, GOAL)
    return NONE


def _trade(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    """Get a fitting tile for the paving, or take a crystal tile forward from the Shield."""
    seat, shield = view.seat, seat_of(view, Role.SHIELD)
    shapes = view.hand_kinds[seat] & PLAIN
    if shapes and view.position[seat] == road.head and best_paving(rules, view, road, shapes)[1] > 0:
        return _trade_for_paving(rules, view, road)
    if shapes and stance.rearguard and view.hand_kinds[shield] >> SHAPES:
        return trade_move(seat, lowest(shapes), shield, highest(view.hand_kinds[shield]))
    return NONE


def _trade_for_paving(rules: Rules, view: View, road: Road) -> int:
    for other in range(SEATS):
        shapes = view.hand_kinds[other] & PLAIN if other != view.seat else 0
        while shapes:
            shape, shapes = lowest(shapes), drop_lowest(shapes)
            if best_paving(rules, view, road, 1 << shape)[1] <= 0:
                return trade_move(view.seat, lowest(view.hand_kinds[view.seat]), other, shape)
    return NONE
