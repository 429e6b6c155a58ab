"""The evaluation of one seat's position: how long the machine will last, and what its hand could do where."""

from simlab import kit
from simlab.games.timestream.pieces import can_repair
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.policies.hands import path_from, symbols_in
from simlab.games.timestream.policies.tile_values import TileValues, is_hopeless
from simlab.games.timestream.queries import (
    at_machine,
    dangerous,
    end_of,
    era_of,
    has,
    mask_below,
    on_tile,
    paradox_harm,
)
from simlab.games.timestream.state import ERAS, LANE, MOST_STEPS, PLACES, Bar, Rules, View
from simlab.kit import drop_lowest, float64, highest, inline, int64, lowest, popcount

URGENT = 100.0
"""The worth of a move that wins the game, and twice that of one that keeps it from being lost."""
_FOR_EVER = 30.0


class SeatValues(kit.Record):
    life = float64(doc="The rounds until the machine fails, if nobody repairs it.")
    future = float64(doc="From 0 to 1: how far the seat can count on travelling again.")
    upkeep = float64(doc="The worth of a point of the machine's health.")
    patience = float64(doc="From 1 down to 0, as rounds go by in which the team gets nowhere.")
    symbols = int64(doc="Those in the seat's hand.")
    watched = int64(doc="The tiles that other seats will pass over.")
    best = float64(doc="The most in `ready`.")
    ready = float64(PLACES, doc="The worth of what the hand can do at each tile now.")
    hope = float64(PLACES, doc="The worth of one draw in its era, to each tile that the hand can't alter yet.")
    draw = float64(ERAS, doc="The worth of one draw in each era, to all such tiles.")


@inline
def is_repairable(rules: Rules, view: View) -> bool:
    return can_repair(rules, view) and not has(view.in_force | view.lasting_bars[view.seat], Bar.REPAIR)


@inline
def can_outlast(rules: Rules) -> bool:
    """Whether the rules let the team keep the machine going in the Apocalypse, and so take its time."""
    # Without Rest the repairer keeps losing a hand, and without Research there is nothing to wait on an End for.
    needed = (1 << Bar.REPAIR) | (1 << Bar.REST) | (1 << Bar.RESEARCH)
    return rules.players > 1 and not rules.repair_on_tile and not rules.without & needed


def machine_life(rules: Rules, view: View) -> float:
    if rules.foresight < w.WATCHES_MACHINE and view.health > 1:
        return _FOR_EVER
    wear = w.EVENT_WEAR * rules.players * (rules.event_harm[0] + rules.event_harm[1] + rules.event_harm[2]) / ERAS
    wear += 1 / _FOR_EVER + 0.5 * paradox_harm(rules, view)
    end = end_of(era_of(view.machine))
    calm = end - view.machine if has(dangerous(view), end) else _FOR_EVER
    if view.health <= wear * calm:
        return view.health / wear
    return calm + (view.health - wear * calm) / (1 + wear)


@inline
def ruin_chance(rules: Rules, era: int, health: int) -> float:
    """That one Event would destroy a machine of this health, and a little for the chance that two would."""
    alone, halved = min(health, MOST_STEPS + 1), min((health + 1) // 2, MOST_STEPS + 1)
    return rules.ruin[era, alone] + w.SECOND_EVENT * rules.players * rules.ruin[era, halved] ** 2


def return_chance(rules: Rules, view: View, seat: int, life: float) -> float:
    if has(rules.without, Bar.TRAVEL):
        return 0.0
    fuel = 0 if rules.repair_on_tile or has(rules.without, Bar.REPAIR) else view.held[seat]
    extra = w.LIFE_AT_HAND * at_machine(view, seat) + w.LIFE_IN_HAND * fuel
    slack = life + extra * (view.health > 0) - w.LIFE_NEEDED
    return min(max(slack / w.LIFE_SPAN, 0.0), 1.0)


def ready_for(values: TileValues, symbols: int, tiles: int) -> int:
    """Those of the tiles that these symbols can alter."""
    found = 0
    while tiles:
        found |= int((values.needs[lowest(tiles)] & ~symbols) == 0) << lowest(tiles)
        tiles = drop_lowest(tiles)
    return found


def _value_undo_and_protect(rules: Rules, view: View, values: TileValues, mine: SeatValues) -> None:
    """Sacrifices and protection, which almost any card will do for."""
    tiles = values.to_undo | values.to_protect
    while tiles:
        tile = lowest(tiles)
        tiles = drop_lowest(tiles)
        if has(values.to_undo, tile):
            worth, able = values.worth[tile], mine.symbols != 0
        else:
            worth, able = values.protect_worth[era_of(tile)], (mine.symbols & ~values.threat[era_of(tile)]) != 0
        if able:
            mine.ready[tile] = max(mine.ready[tile], worth)
            mine.best = max(mine.best, worth)
        else:
            mine.hope[tile] += worth
            for era in range(ERAS):
                mine.draw[era] += worth


def _value_targets(rules: Rules, values: TileValues, mine: SeatValues, claimed: int) -> None:
    # A team that can keep the machine going has the time to look before it leaps.
    readiness = 1 / (1 + w.CAUTION * can_outlast(rules) * mine.future * mine.patience * popcount(values.to_see))
    tiles = values.targets & ~claimed
    while tiles:
        tile = lowest(tiles)
        tiles = drop_lowest(tiles)
        worth = values.worth[tile]
        short = values.needs[tile] & ~mine.symbols
        mine.ready[tile] = worth * readiness * (short == 0)
        mine.best = max(mine.best, mine.ready[tile])
        share = worth * (short != 0) * (w.SECOND_SYMBOL if drop_lowest(short) else 0.5)
        # With nothing short the share is 0, and the remainder only keeps the look-up in range.
        first, last = lowest(short) % LANE, highest(short) % LANE
        for era in range(ERAS):
            mine.draw[era] += share * (rules.supply[first, era] + rules.supply[last, era])
        mine.hope[tile] = share * (rules.supply[first, era_of(tile)] + rules.supply[last, era_of(tile)])


def evaluate_seat(rules: Rules, view: View, values: TileValues, seat: int, mine: SeatValues) -> None:
    """Fill a blank record."""
    mine.life = machine_life(rules, view)
    mine.future = return_chance(rules, view, seat, mine.life)
    # With nothing left to try, repairs would only put off the loss.
    if view.health and not is_hopeless(values):
        mine.upkeep = (w.UPKEEP + w.UPKEEP_PER_SEAT * (rules.players - 1)) / (1 + w.UPKEEP_FADE * mine.life**2)
        margin = view.health - has(dangerous(view), view.machine)
        mine.upkeep += w.BRINK / (1 + w.BRINK_FADE * margin**2)
        mine.upkeep += w.SHIELDING * ruin_chance(rules, era_of(view.machine), margin)
        mine.patience = max(1 - (view.length - values.since) / w.PATIENCE, 0.0) ** 2
        mine.upkeep *= mine.patience
    mine.symbols = symbols_in(rules, view, seat)
    claimed = 0
    for other in range(rules.players):
        place = view.place[other]
        if place != view.place[seat] and on_tile(place):
            mine.watched |= path_from(place)
            soon = path_from(place) & mask_below(place + 2)
            soon *= not has(view.lasting_bars[other], Bar.INTERVENE)
            claimed |= ready_for(values, symbols_in(rules, view, other), values.targets & soon)
    claimed = -1 if has(view.lasting_bars[seat], Bar.INTERVENE) else claimed & ~(1 << view.place[seat])
    _value_targets(rules, values, mine, claimed)
    _value_undo_and_protect(rules, view, values, mine)
    for era in range(ERAS):
        mine.draw[era] *= (view.stack[era] != 0) / (1 + w.CONTENT * mine.best) / (1 + w.CROWDING * mine.draw[era])
