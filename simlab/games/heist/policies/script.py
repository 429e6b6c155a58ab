"""How `skilled` plays out a pool once it has chosen a stance: duties first, then useful work, in turn order."""

from simlab.games.heist.board import open_sides, side_of
from simlab.games.heist.choices import PLAIN, can_draw, has_room, landings
from simlab.games.heist.moves import Move, barrier_move, teleport_move, trade_move
from simlab.games.heist.policies.errands import (
    best_paving,
    idle,
    lay_spur,
    pave,
    search_crystal,
    walk_on,
    walk_to,
)
from simlab.games.heist.policies.plan import Line, extend, imagine
from simlab.games.heist.policies.road import FAR, Road, crystals_to_fetch, crystals_to_lay, level_of, seat_of, survey
from simlab.games.heist.settings import Role
from simlab.games.heist.state import GOAL, NONE, SEATS, SHAPES, SIDES, Rules, View
from simlab.kit import Outcome, Record, drop_lowest, flag, highest, inline, int16, lowest, popcount


class Stance(Record):
    """How the pool is to end."""

    line = int16(doc="Everyone has to get to this level, or nearer to GOAL.")
    barrier = int16(doc="The level at which the Shield has yet to raise the barrier behind itself, or NONE.")
    crystals = int16(doc="How many crystals the team may hold by then.")
    rearguard = flag(doc="Whether the Shield stays back, to bar each tile in turn.")
    strict = flag(doc="Whether all other work waits until every duty is done.")
    searching = flag(doc="Whether AP are set aside for the Detector to search.")


def play_out(rules: Rules, view: View, road: Road, stance: Stance, line: Line) -> None:
    """Play the rest of the pool on this copy of the table, and note the moves."""
    line.count = 0
    while view.pool and view.outcome == Outcome.PLAYING:
        move = _duty(rules, view, road, stance)
        if move == NONE:
            ap = view.pool - _reserve(rules, view, road, stance)
            move = _work(rules, view, road, stance, ap) if ap > 0 else NONE
        if move == NONE and not view.acted:
            move = idle(rules, view, road, stance.line)
        elif move == NONE:
            move = Move.PASS
        extend(line, move)
        imagine(rules, view, move)
        if Move.PLACE <= move < Move.TRADE:
            survey(view, road)
        elif Move.BARRIER <= move < Move.SEARCH:
            stance.barrier = NONE
        elif Move.SEARCH <= move < Move.PLACE:
            stance.searching = False


@inline
def walk_cost(view: View, road: Road, seat: int, line: int) -> int:
    """The steps that take a player to the level `line`. One who is cut off takes none, and waits for a teleport."""
    level = level_of(view, road, seat)
    return max(0, level - line) if level < FAR else 0


@inline
def paving_cost(road: Road, line: int) -> int:
    return max(0, min(road.unpaved, road.level[road.head] - line)) if road.unpaved else 0


@inline
def _reserve(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    """The AP that the duties need, with 1 for each seat that the turn has to pass through on the way."""
    total, passed = paving_cost(road, stance.line), 0
    for later in range(1, SEATS + 1):
        seat = (view.seat + later) % SEATS
        duty = walk_cost(view, road, seat, stance.line)
        if view.role[seat] == Role.SHIELD and stance.barrier != NONE:
            duty += rules.ability_cost[Role.SHIELD]
        if view.role[seat] == Role.DETECTOR and stance.searching and later < SEATS:
            duty += rules.ability_cost[Role.DETECTOR]
        total += duty + passed if duty else 0
        passed = 0 if duty else passed + 1
    return view.pool if stance.strict and total else total


def _duty(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    seat, level = view.seat, level_of(view, road, view.seat)
    if view.role[seat] == Role.SHIELD and level <= stance.barrier:
        move = _raise_barrier(rules, view, road, level)
        if move != NONE:
            return move
    if level <= stance.line or level == FAR:
        return NONE
    if view.position[seat] != road.head:
        return walk_on(rules, view, road, 0)
    move = pave(rules, view, road, 0, FAR)
    if move == NONE and stance.strict:
        move = pave(rules, view, road, 1, FAR)
    return Move.DRAW if move == NONE and can_draw(rules, view, seat) else move


def _raise_barrier(rules: Rules, view: View, road: Road, level: int) -> int:
    here = view.position[view.seat]
    behind = view.links[here] & ~road.trail[here]
    behind = behind & road.chased or behind & ~view.face_up
    for seat in range(SEATS):
        if rules.barrier_blocks_players and level < level_of(view, road, seat) < FAR:
            return NONE
    if not behind or view.pool < rules.ability_cost[Role.SHIELD]:
        return NONE
    return barrier_move(side_of(view, here, lowest(behind)))


def _work(rules: Rules, view: View, road: Road, stance: Stance, ap: int) -> int:
    """Something that a win needs sooner or later, for at most `ap`."""
    seat, role = view.seat, view.role[view.seat]
    move = _use_ability(rules, view, road, stance) if ap >= rules.ability_cost[role] else NONE
    if move != NONE:
        return move
    collecting = popcount(view.holders) < stance.crystals
    if role == Role.SHIELD and (stance.barrier != NONE or (stance.rearguard and not collecting)):
        return NONE
    holds = view.holders >> seat & 1
    if view.hand_kinds[seat] >> SHAPES and crystals_to_lay(view, road):
        sites = _spur_sites(rules, view, road, collecting and not holds)
        if sites >> view.position[seat] & 1:
            move = lay_spur(rules, view, road, 1, SIDES)
        elif sites and level_of(view, road, seat) <= 1:
            move = walk_to(rules, view, sites, 0 if holds else view.crystals)
    if move == NONE and collecting and not holds and not road.unpaved:
        move = walk_to(rules, view, view.crystals, 0)
    if move == NONE:
        move = _make_way(rules, view, road, 0 if collecting or holds else view.crystals)
    return move


def _make_way(rules: Rules, view: View, road: Road, avoid: int) -> int:
    """Walk or pave towards GOAL. A tile that adds a detour is laid only when no other can be drawn."""
    if view.position[view.seat] != road.head:
        return walk_on(rules, view, road, avoid if crystals_to_fetch(view, road) or avoid & ~road.chased else 0)
    drawable = can_draw(rules, view, view.seat)
    move = pave(rules, view, road, 0, 0 if drawable else FAR)
    return Move.DRAW if move == NONE and drawable else move


def _spur_sites(rules: Rules, view: View, road: Road, collecting: bool) -> int:
    """Where the player in turn might lay a crystal tile: beside GOAL, else as near to it as there is room."""
    if road.unpaved:
        return 0
    here, on_goal = view.position[view.seat], popcount(open_sides(view, GOAL))
    allowed = view.face_up & (-1 if collecting else ~view.crystals) & ~(1 << view.idpd if view.idpd > GOAL else 0)
    found = ring = 1 << GOAL
    sites = int(on_goal > 0) << GOAL
    while ring and crystals_to_lay(view, road) > on_goal and not sites & ~(1 << GOAL):
        rest, ring = ring, 0
        while rest:
            ring, rest = ring | view.links[lowest(rest)] & allowed & ~found, drop_lowest(rest)
        found |= ring
        rest = ring
        while rest:
            tile, rest = lowest(rest), drop_lowest(rest)
            # A site farther back is of use only to one who has yet to pass it.
            if open_sides(view, tile) and (road.level[tile] == 1 or tile == here or not road.chased >> tile & 1):
                sites |= 1 << tile
        if ring & road.chased and road.level[lowest(ring)] >= 2:
            break
    return sites


def _use_ability(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    role = view.role[view.seat]
    if role == Role.DETECTOR and crystals_to_fetch(view, road):
        return search_crystal(rules, view) if has_room(rules, view, view.seat) else lay_spur(rules, view, road, 0, 2)
    if role == Role.GLITCH:
        return _teleport(rules, view, road, stance)
    return _trade(rules, view, road, stance) if role == Role.TRADER else NONE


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
    seat = view.seat
    if view.position[seat] == road.head and view.hand_kinds[seat] & PLAIN:
        if best_paving(rules, view, road, view.hand_kinds[seat] & PLAIN)[1] > 0:
            return _trade_for_paving(rules, view, road)
    shield = seat_of(view, Role.SHIELD)
    if stance.rearguard and view.hand_kinds[shield] >> SHAPES and view.hand_kinds[seat] & PLAIN:
        return trade_move(seat, lowest(view.hand_kinds[seat]), shield, highest(view.hand_kinds[shield]))
    return NONE


def _trade_for_paving(rules: Rules, view: View, road: Road) -> int:
    for other in range(SEATS):
        shapes = view.hand_kinds[other] & PLAIN if other != view.seat else 0
        while shapes:
            shape, shapes = lowest(shapes), drop_lowest(shapes)
            if best_paving(rules, view, road, 1 << shape)[1] <= 0:
                return trade_move(view.seat, lowest(view.hand_kinds[view.seat]), other, shape)
    return NONE
