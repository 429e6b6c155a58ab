"""A practised team. For each pool it picks a stance, plays it out on a copy of the table, and tries every roll on it.

The stance is where the last player and the barrier have to be when the pool runs out. The AP that this leaves go
into paving, searching and laying crystal tiles round GOAL, which are collected only when the win is in reach.
"""

from typing import Any

from simlab.games.heist.choices import has_room
from simlab.games.heist.policies.pace import NO_BARRIER, advance, bonus_with
from simlab.games.heist.policies.plan import Line, adopt, fatal_rolls, follow, is_on_course
from simlab.games.heist.policies.road import FAR, Road, crystals_to_fetch, level_of, seat_of, survey, work_left
from simlab.games.heist.policies.script import Stance, paving_cost, play_out, walk_cost
from simlab.games.heist.settings import Role
from simlab.games.heist.state import NONE, SEATS, Rules, View
from simlab.kit import Outcome, Record, blank, copy, highest, int64, lowest, nested, popcount, spare

_FATAL_ROLL = 10_000
_UNREADY = 100
_WON = -1
_KEEP = -1
"""In place of a gap: raise no new barrier."""


class Trials(Record):
    """The best of the lines tried so far."""

    line = nested(Line)
    badness = int64(doc="Mostly its fatal rolls, and then the work that it leaves.")


def choose(turn: Any) -> int:
    if not is_on_course(turn):
        trials = blank(Trials)
        plan_pool(turn.rules, turn.view, trials)
        adopt(turn.memory, trials.line)
    return follow(turn)


def plan_pool(rules: Rules, view: View, trials: Trials) -> None:
    road = blank(Road)
    survey(view, road)
    work, held = work_left(rules, view, road), popcount(view.holders)
    trials.badness = _FATAL_ROLL * (rules.die_sides + 1)
    if work <= view.pool + 1:
        _try_to_win(rules, view, road, trials)
    if trials.badness == _WON:
        return
    _try_stances(rules, view, road, held, work, trials)
    if (work > 2 * rules.ap_pool and trials.badness < _FATAL_ROLL) or crystals_to_fetch(view, road) > 1:
        return
    # What is left won't fit in one pool: a crystal or more has to be collected a roll early.
    stalled = work <= trials.badness < _FATAL_ROLL
    if stalled:
        trials.badness = _FATAL_ROLL * rules.die_sides
    for crystals in range(held + 1, SEATS + 1):
        if trials.badness > rules.ap_pool:
            _try_stances(rules, view, road, crystals, work, trials)


def _try_to_win(rules: Rules, view: View, road: Road, trials: Trials) -> None:
    stance = blank(Stance)
    stance.line, stance.barrier, stance.crystals = FAR, NONE, SEATS
    table, chart, line = spare(view), spare(road), blank(Line)
    play_out(rules, table, chart, stance, line)
    if table.outcome == Outcome.WIN:
        copy(trials.line, line)
        trials.badness = _WON


def _try_stances(rules: Rules, view: View, road: Road, crystals: int, work: int, trials: Trials) -> None:
    """Try the stances that survive the highest roll, the best first; failing those, the next roll down, and so on."""
    bonus = bonus_with(rules, min(SEATS, max(crystals, popcount(view.holders) + popcount(view.crystals & road.chased))))
    stance = blank(Stance)
    stance.crystals = crystals
    for die in range(rules.die_sides, 0, -1):
        tried = 0
        while True:
            gap = _best_gap(rules, view, road, bonus, die, tried)
            if gap == NO_BARRIER:
                break
            tried |= 1 << gap + 1
            for strict in (False, True):
                _take_stance(rules, view, road, bonus, die, gap, stance)
                stance.strict = strict
                stance.rearguard = work > 2 * rules.ap_pool or crystals_to_fetch(view, road) > 0
                stance.rearguard &= rules.tile_worth[crystals] > rules.run_worth[crystals]
                stance.searching &= not strict
                if _try(rules, view, road, stance, trials) <= rules.die_sides - die:
                    return
    stance.line, stance.barrier, stance.strict, stance.searching = 0, NONE, True, False
    _try(rules, view, road, stance, trials)


def _try(rules: Rules, view: View, road: Road, stance: Stance, trials: Trials) -> int:
    """Play a stance out, keep its line if it is the best yet, and return its fatal rolls."""
    table, chart, line = spare(view), spare(road), blank(Line)
    play_out(rules, table, chart, stance, line)
    fatal, badness = 0, _WON
    if table.outcome != Outcome.WIN:
        fatal, work = fatal_rolls(rules, table), work_left(rules, table, chart)
        early = popcount(table.holders) - popcount(view.holders) if work > rules.ap_pool else 0
        badness = min(_FATAL_ROLL - 1, work + _UNREADY * early) + _FATAL_ROLL * fatal
    if badness < trials.badness:
        copy(trials.line, line)
        trials.badness = badness
    return fatal


def _standing_gap(view: View, road: Road) -> int:
    """The IDPD's steps to the barrier as it stands."""
    if not view.barrier or view.barrier & ~road.chased or not view.links[lowest(view.barrier)] & view.barrier:
        return NO_BARRIER
    return int(road.idpd_level - max(road.level[lowest(view.barrier)], road.level[highest(view.barrier)]))


def _take_stance(rules: Rules, view: View, road: Road, bonus: int, die: int, gap: int, stance: Stance) -> int:
    """Set the stance that survives this roll with a new barrier `gap` steps from the IDPD. Returns its AP."""
    stance.barrier = NONE if gap == _KEEP else road.idpd_level - gap - 1
    cost = 0 if gap == _KEEP else rules.ability_cost[Role.SHIELD]
    gap = _standing_gap(view, road) if gap == _KEEP else gap
    lead = advance(rules, bonus, die, gap)
    stance.line = road.idpd_level - (max(lead, gap + 1) if cost or die + bonus > gap else lead)
    cost += paving_cost(road, stance.line)
    for seat in range(SEATS):
        cost += walk_cost(view, road, seat, stance.line)
    affordable = cost + rules.ability_cost[Role.DETECTOR] <= view.pool
    stance.searching = affordable and has_room(rules, view, seat_of(view, Role.DETECTOR))
    stance.searching = stance.searching and crystals_to_fetch(view, road) > 0
    return int(cost) if stance.line >= 0 else FAR


def _best_gap(rules: Rules, view: View, road: Road, bonus: int, die: int, tried: int) -> int:
    """The untried place for the barrier that the pool can pay for and that gives up least; or NO_BARRIER if none."""
    best, least, stance = NO_BARRIER, 1e9, blank(Stance)
    nearest = max(0, road.idpd_level - level_of(view, road, seat_of(view, Role.SHIELD)) - 1)
    for gap in range(_KEEP, max(0, min(die + bonus, road.idpd_level, 60)) if road.idpd_level < FAR else 0):
        if tried >> gap + 1 & 1 or _KEEP < gap < nearest:
            continue
        if _take_stance(rules, view, road, bonus, die, gap, stance) <= view.pool:
            tiles, standing = 0, _standing_gap(view, road) if gap == _KEEP else gap
            for face in range(1, rules.die_sides + 1):
                tiles += advance(rules, bonus, face, standing)
            loss = rules.tile_worth[popcount(view.holders)] * tiles / rules.die_sides
            loss += 0 if gap == _KEEP else rules.ability_cost[Role.SHIELD]
            if loss < least:
                best, least = gap, loss
    return best
