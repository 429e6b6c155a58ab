"""A stance: where `skilled` wants the last player and the barrier when the pool runs out, and what that costs."""

from enum import IntEnum

from simlab.games.heist.policies.pace import NO_BARRIER, advance
from simlab.games.heist.policies.road import FAR, Road, level_of, seat_of
from simlab.games.heist.settings import Role
from simlab.games.heist.state import NONE, SEATS, Rules, View
from simlab.kit import Record, blank, flag, highest, inline, int16, lowest, popcount

KEEP = -1
"""In place of a gap between the IDPD and a new barrier: raise none."""
_LONGEST_GAP = 60


class Care(IntEnum):
    """Ever warier ways to play a stance out, for when the turn order or a loop in the road spoils the one before."""

    WORK_EARLY = 0
    DUTIES_FIRST = 1
    NO_LOOPS = 2


class Stance(Record):
    line = int16(doc="Everyone has to get to this level, or nearer to GOAL.")
    barrier = int16(doc="The level at which the Shield has yet to raise the barrier behind itself, or NONE.")
    crystals = int16(doc="How many crystals the team may hold by then.")
    care = int16(doc="A `Care`.")
    rearguard = flag(doc="Whether the Shield stays back, to bar each tile in turn.")
    searching = flag(doc="Whether AP are set aside for the Detector to search.")


@inline
def walk_cost(view: View, road: Road, seat: int, line: int) -> int:
    """The steps that take a player to the level `line`. One who is cut off takes none, and waits for a teleport."""
    level = level_of(view, road, seat)
    return max(0, level - line) if level < FAR else 0


@inline
def paving_cost(road: Road, line: int) -> int:
    return int(max(0, min(road.unpaved, road.level[road.head] - line))) if road.unpaved else 0


def _standing_gap(view: View, road: Road) -> int:
    """The IDPD's steps to the barrier as it stands."""
    if not view.barrier or view.barrier & ~road.chased or not view.links[lowest(view.barrier)] & view.barrier:
        return NO_BARRIER
    return int(road.idpd_level - max(road.level[lowest(view.barrier)], road.level[highest(view.barrier)]))


def take_stance(rules: Rules, view: View, road: Road, bonus: int, die: int, gap: int, stance: Stance) -> int:
    """Set the line and barrier that survive this roll, the barrier `gap` steps from the IDPD. Returns their AP."""
    stance.barrier = NONE if gap == KEEP else road.idpd_level - gap - 1
    cost = 0 if gap == KEEP else rules.ability_cost[Role.SHIELD]
    gap = _standing_gap(view, road) if gap == KEEP else gap
    lead = advance(rules, bonus, die, gap)
    stance.line = road.idpd_level - (max(lead, gap + 1) if cost or die + bonus > gap else lead)
    cost += paving_cost(road, stance.line)
    for seat in range(SEATS):
        cost += walk_cost(view, road, seat, stance.line)
    return int(cost) if stance.line >= 0 else FAR


def best_gap(rules: Rules, view: View, road: Road, bonus: int, die: int, tried: int) -> int:
    """The untried place for the barrier that the pool can pay for and that gives up least; or NO_BARRIER if none."""
    best, least, stance = NO_BARRIER, 1e9, blank(Stance)
    nearest = road.idpd_level - level_of(view, road, seat_of(view, Role.SHIELD)) - 1
    gaps = min(die + bonus, road.idpd_level, _LONGEST_GAP) if road.idpd_level < FAR else 0
    for gap in range(KEEP, max(0, gaps)):
        if tried >> gap - KEEP & 1 or KEEP < gap < nearest:
            continue
        tiles, standing = 0, _standing_gap(view, road) if gap == KEEP else gap
        for face in range(1, rules.die_sides + 1):
            tiles += advance(rules, bonus, face, standing)
        loss = rules.tile_worth[popcount(view.holders)] * tiles
        loss += 0 if gap == KEEP else rules.ability_cost[Role.SHIELD] * rules.die_sides
        if loss < least and take_stance(rules, view, road, bonus, die, gap, stance) <= view.pool:
            best, least = gap, loss
    return best
