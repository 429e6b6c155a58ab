"""The rollout of one pool by `skilled`: the moves that its formation requires, and useful work, in turn order."""

from simlab.games.heist.actions import ability_cost
from simlab.games.heist.board import side_of
from simlab.games.heist.choices import can_draw
from simlab.games.heist.moves import Move, barrier_move
from simlab.games.heist.policies.cost_to_go import SIDE_TRIP
from simlab.games.heist.policies.formation import Caution, Formation, paving_cost, walk_cost
from simlab.games.heist.policies.plan import Line, extend, simulate
from simlab.games.heist.policies.road import NO_ROAD, Road, distance_of, update_map
from simlab.games.heist.policies.spare_ap import NEAR_GOAL, is_last_to_pass, nearest_crystals, useful_move
from simlab.games.heist.policies.tactics import pave, walk_on, walk_to, waste_ap
from simlab.games.heist.settings import Role
from simlab.games.heist.state import NONE, SEATS, Rules, View
from simlab.kit import Outcome, inline, lowest, popcount


def rollout(rules: Rules, view: View, road: Road, formation: Formation, line: Line) -> None:
    """Play the rest of the pool on this copy of the view, and note the moves."""
    line.count = 0
    while view.pool and view.outcome == Outcome.PLAYING:
        move = _next_move(rules, view, road, formation)
        extend(line, move)
        simulate(rules, view, move)
        if Move.PLACE <= move < Move.TRADE:
            _follow_road(view, road, formation, move)
        elif Move.BARRIER <= move < Move.SEARCH:
            formation.barrier = NONE
        elif Move.SEARCH <= move < Move.PLACE:
            formation.searching = False


def _follow_road(view: View, road: Road, formation: Formation, move: int) -> None:
    """A new tile may lengthen the road, and the formation keeps its distance from the IDPD."""
    before = road.idpd_distance
    update_map(view, road, move)
    if max(before, road.idpd_distance, formation.safe_distance) < NO_ROAD:
        formation.safe_distance += road.idpd_distance - before
        formation.barrier = (
            max(NONE, formation.barrier + road.idpd_distance - before) if formation.barrier != NONE else NONE
        )


@inline
def _next_move(rules: Rules, view: View, road: Road, formation: Formation) -> int:
    required = _required_move(rules, view, road, formation)
    # Near GOAL, a player who has to move on may have a crystal to lay or to take first.
    if required != NONE and (
        required >= Move.BARRIER or road.unpaved or distance_of(view, road, view.seat) > NEAR_GOAL
    ):
        return required
    ap = view.pool - _reserved_ap(rules, view, road, formation)
    move = useful_move(rules, view, road, formation, ap) if ap > 0 else NONE
    if move != NONE or required != NONE:
        return required if move == NONE else move
    return Move.PASS if view.acted else waste_ap(rules, view, road, formation.safe_distance + (ap >= SIDE_TRIP))


@inline
def _reserved_ap(rules: Rules, view: View, road: Road, formation: Formation) -> int:
    """The AP that the required moves need, with 1 for each seat that the turn has to pass through on the way."""
    total, passed = paving_cost(road, formation.safe_distance), 0
    for later in range(1, SEATS + 1):
        seat = (view.seat + later) % SEATS
        role = view.role[seat]
        bars = (role == Role.SHIELD) & (formation.barrier != NONE)
        searches = (role == Role.DETECTOR) & formation.searching & (later < SEATS)
        required = walk_cost(view, road, seat, formation.safe_distance) + (bars | searches) * ability_cost(
            rules, view, role
        )
        total += required + passed * (later < SEATS) if required else 0
        passed = 0 if required else passed + 1
    return int(view.pool) if formation.caution != Caution.WORK_EARLY and total else total


@inline
def _required_move(rules: Rules, view: View, road: Road, formation: Formation) -> int:
    seat, distance = view.seat, distance_of(view, road, view.seat)
    if view.role[seat] == Role.SHIELD and distance <= formation.barrier:
        move = _raise_barrier(rules, view, road, distance)
        if move != NONE:
            return move
    if distance <= formation.safe_distance or distance == NO_ROAD:
        return NONE
    if popcount(view.holders) < formation.crystals and is_last_to_pass(view, road):
        return walk_to(rules, view, nearest_crystals(view, road, True), 0)
    if view.position[seat] != road.head:
        return walk_on(rules, view, road, 0)
    move = pave(rules, view, road, 0, NO_ROAD)
    if move == NONE and formation.caution != Caution.WORK_EARLY:
        move = pave(rules, view, road, 1, NO_ROAD)
    return Move.DRAW if move == NONE and can_draw(rules, view, seat) else move


def _raise_barrier(rules: Rules, view: View, road: Road, distance: int) -> int:
    here = view.position[view.seat]
    behind = view.links[here] & ~road.path[here]
    behind = behind & road.idpd_path or behind & ~view.face_up
    for seat in range(SEATS if rules.barrier_blocks_players else 0):
        if distance < distance_of(view, road, seat) < NO_ROAD:
            return NONE
    if not behind or view.pool < ability_cost(rules, view, Role.SHIELD):
        return NONE
    return barrier_move(side_of(view, here, lowest(behind)))
