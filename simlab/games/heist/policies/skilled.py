"""A practised team. For each pool it picks a stance, plays it out on a copy of the table, and tries the rolls on it.

The AP that the stance leaves go into paving, searching and laying crystal tiles near GOAL, which are collected only
when the win is in reach.
"""

from typing import Any

from simlab.games.heist.choices import has_room
from simlab.games.heist.idpd import next_starter, refill
from simlab.games.heist.policies.pace import NO_BARRIER, bonus_with, stalling_pays
from simlab.games.heist.policies.plan import Line, adopt, fatal_rolls, follow, is_on_course
from simlab.games.heist.policies.road import FAR, Road, seat_of, survey
from simlab.games.heist.policies.script import play_out
from simlab.games.heist.policies.spurs import crystals_to_fetch, idle_turns, lifelines, work_left
from simlab.games.heist.policies.stance import KEEP, Care, Stance, best_gap, take_stance
from simlab.games.heist.settings import Role
from simlab.games.heist.state import NONE, SEATS, Rules, View
from simlab.kit import Outcome, Record, blank, copy, int64, nested, popcount, spare

# A line's badness is the work that it leaves, and these.
_FATAL_ROLL = 100_000
_EARLY_CRYSTAL = 100
"""For each crystal collected, unless the next pool then wins."""
_POST_LEFT = 6
"""For the Shield walking on, likewise."""
_ESTIMATE_SLACK = 2
"""How far `work_left` may overshoot."""


class Trials(Record):
    """The best of the lines tried so far."""

    line = nested(Line)
    badness = int64()
    crystals = int64(doc="The crystals held at the end of the latest line.")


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
    if finds_win(rules, view, road, work, trials.line):
        return
    trials.badness = _FATAL_ROLL * (rules.die_sides + 1)
    closing = work <= view.pool + rules.ap_pool + _ESTIMATE_SLACK and crystals_to_fetch(view, road) <= 1
    stalling = stalling_pays(rules, held)
    if closing or not stalling:
        _try_stances(rules, view, road, held, False, trials)
    if stalling and trials.badness > rules.ap_pool:
        _try_stances(rules, view, road, held, True, trials)
    stuck = work <= trials.badness < _FATAL_ROLL and view.pool == rules.ap_pool and not crystals_to_fetch(view, road)
    if stuck and not closing:  # only the Shield has anything left to do
        trials.badness = _FATAL_ROLL * rules.die_sides
        _try_stances(rules, view, road, held, False, trials)
        stuck = trials.badness >= work + _POST_LEFT
    if stuck:
        trials.badness = _FATAL_ROLL * rules.die_sides
    if closing or stuck or (trials.badness >= _FATAL_ROLL and view.crystals):
        _try_collecting(rules, view, road, trials)


def _try_collecting(rules: Rules, view: View, road: Road, trials: Trials) -> None:
    """What is left may not fit in one pool, and then a crystal or more has to be collected a roll early."""
    for crystals in range(popcount(view.holders) + 1, SEATS + 1):
        if trials.badness <= rules.ap_pool:
            return
        trials.crystals = 0
        _try_stances(rules, view, road, crystals, False, trials)
        if trials.crystals < crystals:
            return


def finds_win(rules: Rules, view: View, road: Road, work: int, line: Line) -> bool:
    """Whether going all out wins within this pool. `line` gets the moves."""
    if work > view.pool + _ESTIMATE_SLACK:
        return False
    stance, table = blank(Stance), spare(view)
    stance.line, stance.barrier, stance.crystals = FAR, NONE, SEATS
    play_out(rules, table, spare(road), stance, line)
    return bool(table.outcome == Outcome.WIN)


def _try_stances(rules: Rules, view: View, road: Road, crystals: int, rearguard: bool, trials: Trials) -> None:
    """Try the stances that survive the highest roll, the best first; failing those, the next roll down, and so on."""
    bonus = bonus_with(rules, min(SEATS, max(crystals, popcount(view.holders) + popcount(view.crystals & road.chased))))
    can_search = has_room(rules, view, seat_of(view, Role.DETECTOR)) and crystals_to_fetch(view, road) > 0
    stance = blank(Stance)
    stance.crystals, stance.rearguard = crystals, rearguard
    for die in range(rules.die_sides, 0, -1):
        if trials.badness < _FATAL_ROLL * (rules.die_sides - die):
            return
        tried = 0
        while True:
            gap = best_gap(rules, view, road, bonus, die, tried)
            if gap == NO_BARRIER:
                break
            tried |= 1 << gap - KEEP
            for care in range(Care.NO_LOOPS + (not road.unpaved)):
                left = view.pool - take_stance(rules, view, road, bonus, die, gap, stance)
                stance.care = care
                stance.searching = can_search and care == Care.WORK_EARLY and left >= rules.ability_cost[Role.DETECTOR]
                if _try(rules, view, road, stance, trials) <= rules.die_sides - die:
                    return
    if trials.badness >= _FATAL_ROLL * rules.die_sides:
        stance.line, stance.barrier, stance.care, stance.searching = 0, NONE, Care.DUTIES_FIRST, False
        _try(rules, view, road, stance, trials)


def _try(rules: Rules, view: View, road: Road, stance: Stance, trials: Trials) -> int:
    """Play a stance out, keep its line if it is the best yet, and return its fatal rolls."""
    table, chart, line = spare(view), spare(road), blank(Line)
    play_out(rules, table, chart, stance, line)
    fatal, badness, trials.crystals = 0, -1, popcount(table.holders)
    if table.outcome != Outcome.WIN:
        fatal = fatal_rolls(rules, table, lifelines(table, chart))
        badness = _FATAL_ROLL * fatal + _unreadiness(rules, view, table, chart, stance)
    if badness < trials.badness:
        copy(trials.line, line)
        trials.badness = badness
    return fatal


def _unreadiness(rules: Rules, before: View, table: View, road: Road, stance: Stance) -> int:
    """The work that a line leaves, and more if it gave something up and the next pool still doesn't win."""
    work = work_left(rules, table, road) + idle_turns(table, next_starter(rules, table))
    collected = popcount(table.holders) - popcount(before.holders)
    if collected and work <= rules.ap_pool:
        refill(rules, table)
        work = work if finds_win(rules, table, road, work, blank(Line)) else rules.ap_pool + 1
    if work > rules.ap_pool:
        work += _EARLY_CRYSTAL * collected + _POST_LEFT * (not stance.rearguard)
    return int(work)
