"""How `skilled` plays out a pool once it has chosen a stance: its duties, and useful work, in turn order."""

from simlab.games.heist.board import side_of
from simlab.games.heist.choices import can_draw
from simlab.games.heist.moves import Move, barrier_move
from simlab.games.heist.policies.errands import idle, pave, walk_on, walk_to
from simlab.games.heist.policies.plan import Line, extend, imagine
from simlab.games.heist.policies.road import FAR, Road, level_of, survey_again
from simlab.games.heist.policies.spurs import SPUR
from simlab.games.heist.policies.stance import Care, Stance, paving_cost, walk_cost
from simlab.games.heist.policies.work import NEAR_GOAL, find_work, is_last_to_pass, nearest_crystals
from simlab.games.heist.settings import Role
from simlab.games.heist.state import NONE, SEATS, Rules, View
from simlab.kit import Outcome, inline, lowest, popcount


def play_out(rules: Rules, view: View, road: Road, stance: Stance, line: Line) -> None:
    """Play the rest of the pool on this copy of the table, and note the moves."""
    line.count = 0
    while view.pool and view.outcome == Outcome.PLAYING:
        move = _next_move(rules, view, road, stance)
        extend(line, move)
        imagine(rules, view, move)
        if Move.PLACE <= move < Move.TRADE:
            _follow_road(view, road, stance, move)
        elif Move.BARRIER <= move < Move.SEARCH:
            stance.barrier = NONE
        elif Move.SEARCH <= move < Move.PLACE:
            stance.searching = False


def _follow_road(view: View, road: Road, stance: Stance, move: int) -> None:
    """A new tile may lengthen the road, and the stance keeps its distance from the IDPD."""
    before = road.idpd_level
    survey_again(view, road, move)
    if max(before, road.idpd_level, stance.line) < FAR:
        stance.line += road.idpd_level - before
        stance.barrier = max(NONE, stance.barrier + road.idpd_level - before) if stance.barrier != NONE else NONE


@inline
def _next_move(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    duty = _duty(rules, view, road, stance)
    # Near GOAL, a player whose duty is to move on may have a crystal to lay or to take first.
    if duty != NONE and (duty >= Move.BARRIER or road.unpaved or level_of(view, road, view.seat) > NEAR_GOAL):
        return duty
    ap = view.pool - _reserve(rules, view, road, stance)
    move = find_work(rules, view, road, stance, ap) if ap > 0 else NONE
    if move != NONE or duty != NONE:
        return duty if move == NONE else move
    return Move.PASS if view.acted else idle(rules, view, road, stance.line + (ap >= SPUR))


@inline
def _reserve(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    """The AP that the duties need, with 1 for each seat that the turn has to pass through on the way."""
    total, passed = paving_cost(road, stance.line), 0
    for later in range(1, SEATS + 1):
        seat = (view.seat + later) % SEATS
        role = view.role[seat]
        bars = (role == Role.SHIELD) & (stance.barrier != NONE)
        searches = (role == Role.DETECTOR) & stance.searching & (later < SEATS)
        duty = walk_cost(view, road, seat, stance.line) + (bars | searches) * rules.ability_cost[role]
        total += duty + passed * (later < SEATS) if duty else 0
        passed = 0 if duty else passed + 1
    return int(view.pool) if stance.care != Care.WORK_EARLY and total else total


@inline
def _duty(rules: Rules, view: View, road: Road, stance: Stance) -> int:
    seat, level = view.seat, level_of(view, road, view.seat)
    if view.role[seat] == Role.SHIELD and level <= stance.barrier:
        move = _raise_barrier(rules, view, road, level)
        if move != NONE:
            return move
    if level <= stance.line or level == FAR:
        return NONE
    if popcount(view.holders) < stance.crystals and is_last_to_pass(view, road):
        return walk_to(rules, view, nearest_crystals(view, road, True), 0)
    if view.position[seat] != road.head:
        return walk_on(rules, view, road, 0)
    move = pave(rules, view, road, 0, FAR)
    if move == NONE and stance.care != Care.WORK_EARLY:
        move = pave(rules, view, road, 1, FAR)
    return Move.DRAW if move == NONE and can_draw(rules, view, seat) else move


def _raise_barrier(rules: Rules, view: View, road: Road, level: int) -> int:
    here = view.position[view.seat]
    behind = view.links[here] & ~road.trail[here]
    behind = behind & road.chased or behind & ~view.face_up
    for seat in range(SEATS if rules.barrier_blocks_players else 0):
        if level < level_of(view, road, seat) < FAR:
            return NONE
    if not behind or view.pool < rules.ability_cost[Role.SHIELD]:
        return NONE
    return barrier_move(side_of(view, here, lowest(behind)))
