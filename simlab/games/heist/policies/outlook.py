"""What `expert` thinks a position is worth: about its chance of winning, by the better of two ways.

One is the run for GOAL. The other, where the rules leave it open, is the getaway: everyone is teleported to a GOAL that
no road reaches, and the crystals are gathered there at leisure.
"""

from simlab.games.heist.board import open_sides, region
from simlab.games.heist.idpd import Hunt, is_barred, plan_hunt, pursue, refill
from simlab.games.heist.policies.chase import Chase, chance, line_up, steps_between
from simlab.games.heist.policies.plan import Line
from simlab.games.heist.policies.road import FAR, Road, seat_of, survey
from simlab.games.heist.policies.skilled import finds_win
from simlab.games.heist.policies.spurs import (
    SPUR,
    crowding,
    crystals_to_fetch,
    crystals_to_lay,
    detours,
    idle_turns,
    lifelines,
    work_left,
)
from simlab.games.heist.settings import GlitchReach, NoRoute, Role
from simlab.games.heist.state import EVERYONE, GOAL, NONE, SEATS, START, Rules, Tally, View
from simlab.kit import Outcome, blank, copy, drop_lowest, inline, lowest, popcount, spare

SAFE_AP = 1e-6
"""What an AP of work costs when nothing can go wrong: little, but enough to get on with it."""
_RISKY_AP = 7e-4
_TELEPORT_AWAITED = 2e-4
_TELEPORT_UNDONE = 1e-3
_WIN_UNPLAYED = 0.999
_WIN_UNPROVEN = 0.97
_AP_A_LUCKY_DRAW = 4
_CRYSTAL_STRANDED, _CRYSTAL_LEFT_BEHIND, _PLAYER_CUT_OFF = 0.3, 0.7, 0.5
_GOOD_ENOUGH = 0.99
_LAST_JUNCTIONS = 3
"""The tiles at the road's end, GOAL included, off which a crystal can wait for the last pool."""


def worth_at_end(rules: Rules, view: View, luck: float) -> float:
    """The worth of an empty pool: the mean, over the faces of the die, of what the IDPD leaves."""
    if view.outcome == Outcome.WIN:
        return 1.0
    hunt, tally, table = blank(Hunt), blank(Tally), spare(view)
    if view.idpd == NONE:
        table.idpd = START
        return _worth_of_next_pool(rules, table, luck)
    plan_hunt(rules, view, hunt)
    total, value, last_tile, last_barrier = 0.0, 0.0, NONE, 0
    for die in range(1, rules.die_sides + 1):
        copy(table, view)
        pursue(rules, table, hunt, die, tally)
        if table.outcome != Outcome.PLAYING:
            break
        if table.idpd != last_tile or table.barrier != last_barrier:
            last_tile, last_barrier = table.idpd, table.barrier
            value = _worth_of_next_pool(rules, table, luck)
        total += value
    return total / rules.die_sides


def _worth_of_next_pool(rules: Rules, table: View, luck: float) -> float:
    road = blank(Road)
    refill(rules, table)
    survey(table, road)
    work = work_left(rules, table, road)
    if finds_win(rules, table, road, work, blank(Line)):
        return 1 - SAFE_AP / 2
    if table.barrier and not _meets_barrier(rules, table):
        table.barrier = 0  # the map knows no loops, and would trust it
    return worth(rules, table, road, luck) * (_WIN_UNPROVEN if work <= table.pool and road.idpd_level < FAR else 1.0)


def _meets_barrier(rules: Rules, view: View) -> bool:
    hunt, here = blank(Hunt), view.idpd
    plan_hunt(rules, view, hunt)
    for i in range(hunt.steps):
        if is_barred(view, here, hunt.route[i]):
            return True
        here = hunt.route[i]
    return False


def worth(rules: Rules, view: View, road: Road, luck: float) -> float:
    """The worth of a pool in play. `luck` is the crystal tiles that its imagined draws would find on average."""
    missing = crystals_to_fetch(view, road)
    stranded = max(0, missing - view.deck_crystals)
    work = work_left(rules, view, road) - min(luck, missing) * _AP_A_LUCKY_DRAW
    work += 3 * rules.ability_cost[Role.GLITCH] * stranded
    if road.idpd_level == FAR:
        return 1 - SAFE_AP * (work + 1) if _seats_in(view, road.home) == EVERYONE else 1e-3 / (work + 1)
    chase = blank(Chase)
    chase.shield, chase.first, chase.free_pass = seat_of(view, Role.SHIELD), view.seat, view.acted
    value = 0.0
    if road.unpaved and _allows_getaway(rules):
        value = _worth_of_getaway(rules, view, road, chase) - SAFE_AP * work
        value *= _CRYSTAL_LEFT_BEHIND ** popcount(view.crystals & ~road.home)
    if value < _GOOD_ENOUGH:
        value = max(value, _worth_of_run(rules, view, road, chase, work))
    return float(value * _CRYSTAL_STRANDED**stranded)


def _allows_getaway(rules: Rules) -> bool:
    return bool(rules.glitch_reach == GlitchReach.ANY and rules.ability_cost[Role.GLITCH] <= rules.ap_pool)


def least_trusted_worth(rules: Rules, view: View) -> float:
    """The worth below which a line is no reason to leave the plan of `skilled`.

    With hardly any room at GOAL, a run ends in several pools of collecting, which `chance` judges badly.
    """
    is_run = not _allows_getaway(rules) or region(view, GOAL, -1) >> START & 1
    return _WIN_UNPLAYED if is_run and popcount(view.exits[GOAL]) <= 2 else 0.0


def _ap_before_roll(rules: Rules, view: View) -> int:
    return int(view.pool + (rules.ap_pool if view.idpd == NONE else 0))


def _worth_of_run(rules: Rules, view: View, road: Road, chase: Chase, work: float) -> float:
    on_road = _seats_in(view, road.mapped)
    if road.unpaved:
        line_up(view, road, chase, road.head, on_road & ~_seats_in(view, road.home))
    else:
        line_up(view, road, chase, GOAL, on_road)
    chase.getaway, chase.end, chase.ap = False, road.idpd_level, _ap_before_roll(rules, view)
    chase.work = work + max(0, road.unpaved - chase.all_tiles)
    if chase.work + idle_turns(view, (view.seat + _is_done(view)) % SEATS) <= view.pool:
        return float(_WIN_UNPLAYED - _RISKY_AP * chase.work / 4)
    to_lay = crystals_to_lay(view, road)
    collecting = detours(view, road) + SPUR * to_lay + crowding(view, road, to_lay)
    overflow = min(3.0, max(0, collecting - rules.ap_pool) / SPUR) * (rules.crystal_bonus > 0)
    junction = popcount(lifelines(view, road) & road.chased) - 1  # the level at which the farthest spur leaves the road
    chase.margin = max(overflow, 1.5 * (min(junction, _LAST_JUNCTIONS) - 1))
    chase.crystals = min(SEATS, popcount(view.holders) + _early_crystals(view, road))
    return chance(rules, chase) * (1 if on_road == EVERYONE else _PLAYER_CUT_OFF) / (1 + _RISKY_AP * work)


def _is_done(view: View) -> bool:
    """Whether the player in turn has nothing left to do, and may pass."""
    return bool(view.acted and view.holders >> view.seat & 1 and view.position[view.seat] == GOAL)


def _early_crystals(view: View, road: Road) -> int:
    """The crystals that lie on the road, or branch off it too far back to be left for the last pool."""
    count, crystals = 0, view.crystals & road.mapped
    while crystals:
        tile, crystals = lowest(crystals), drop_lowest(crystals)
        on_the_road = (road.chased | ~road.home) >> tile & 1
        count += on_the_road | (popcount(road.trail[tile] & road.chased) > _LAST_JUNCTIONS)
    return count


def _worth_of_getaway(rules: Rules, view: View, road: Road, chase: Chase) -> float:
    runners, glitch = EVERYONE & ~_seats_in(view, road.home), seat_of(view, Role.GLITCH)
    if not road.chased & ~road.home or runners & ~_seats_in(view, road.mapped):
        return 0.0
    if rules.no_route == NoRoute.HOLD and not runners >> glitch & 1 and _can_outspend(view, glitch):
        return 1 - _TELEPORT_AWAITED * popcount(runners)
    line_up(view, road, chase, _farthest_open_tile(view, road, runners), runners)
    chase.getaway, chase.end, chase.ap = True, FAR, _ap_before_roll(rules, view)
    chase.crystals = popcount(view.holders)
    waiting = chance(rules, chase)
    chase.ap -= rules.ability_cost[Role.GLITCH]
    if chase.ap < max(0, (glitch - view.seat) % SEATS - view.acted):
        return waiting
    chase.runners &= ~(1 << _next_to_go(chase))
    return max(waiting, (chance(rules, chase) if chase.runners else 1 - _TELEPORT_AWAITED) - _TELEPORT_UNDONE)


def _can_outspend(view: View, seat: int) -> bool:
    """Whether this seat can still make itself the IDPD's target."""
    rival = 0
    for other in range(SEATS):
        rival = max(rival, view.spent[other] if other != seat else 0)
    return bool(view.idpd == NONE or view.spent[seat] + view.pool > rival)


def _next_to_go(chase: Chase) -> int:
    """The runner to teleport next: the hindmost, and the Shield last of all."""
    chosen = NONE
    for seat in range(SEATS):
        if chase.runners >> seat & 1 and seat != chase.shield:
            chosen = seat if chosen == NONE or chase.lead[seat] < chase.lead[chosen] else chosen
    return int(chase.shield) if chosen == NONE else chosen


def _farthest_open_tile(view: View, road: Road, runners: int) -> int:
    """The tile to run for: a getaway's road may lead anywhere."""
    tip = road.head
    for seat in range(SEATS):
        tile = view.position[seat]
        if runners >> seat & 1 and steps_between(road, road.entry, tile) > steps_between(road, road.entry, tip):
            tip = tile if open_sides(view, tile) else tip
    return int(tip)


@inline
def _seats_in(view: View, tiles: int) -> int:
    seats = 0
    for seat in range(SEATS):
        seats |= (tiles >> view.position[seat] & 1) << seat
    return seats
