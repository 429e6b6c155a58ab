"""Where `skilled` goes in phase 1."""

from simlab import kit
from simlab.games.timestream.choices import destinations
from simlab.games.timestream.moves import Move
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.policies.hands import symbols_in
from simlab.games.timestream.policies.options import Options, offer
from simlab.games.timestream.policies.outlook import Outlook
from simlab.games.timestream.policies.prospects import (
    URGENT,
    Prospects,
    can_relay,
    is_repairable,
    ready_for,
    ruin_chance,
)
from simlab.games.timestream.queries import bars, dangerous, end_of, has, on_tile
from simlab.games.timestream.state import ERAS, LAST_PLACE, PLACES, ROW, Bar, Rules, View
from simlab.kit import blank, drop_lowest, float64, lowest

_NEVER = 1000.0
_SPARE_HEALTH = 3


class Appeal(kit.Record):
    of = float64(PLACES, doc="The worth of being at each place for this round's action.")


def _rate_era(rules: Rules, view: View, outlook: Outlook, mine: Prospects, appeal: Appeal, era: int) -> None:
    """From the End backwards, as a tile is worth what can be done there and on the walk that follows."""
    end, future = end_of(era), mine.future
    delay = w.DELAY * future + w.DELAY_STRANDED * (1 - future)
    behind, looking = 0.0, w.LOOK_BACK * future * (not has(view.in_force, Bar.RESEARCH))
    for tile in range(ROW * era, end):
        appeal.of[tile] = looking * behind
        behind = max(behind, outlook.curiosity[tile] * (not has(mine.watched, tile)))
    refuge = w.END + w.END_IN_TEAM * can_relay(rules) * mine.patience
    room = rules.hand_limit - view.held[view.seat]
    appeal.of[end] = looking * behind + future * (w.END_DRAW * mine.draw[era] + w.END_ROOM * room + refuge)
    anywhere = w.TILE + w.TILE_DRAW * future * mine.draw[era] - w.EVENT_RISK * rules.event_harm[era] * mine.upkeep
    ruin = ruin_chance(rules, era, max(view.health - has(dangerous(view), view.machine), 1))
    anywhere -= (w.RUIN + w.RUIN_PER_SEAT * (rules.players - 1)) * future * mine.patience * ruin
    ready, hopes, hoped, sights = 0.0, 0.0, 0.0, 0.0
    for tile in range(end - 1, ROW * era - 1, -1):
        ready = max(mine.ready[tile], delay * ready)
        sights = outlook.curiosity[tile] * (not has(mine.watched, tile)) + w.SIGHT_DELAY * sights
        appeal.of[tile] += anywhere + ready + w.HOPE * hoped + w.SIGHT * future * sights
        # Each round of the walk is one more draw for every tile still ahead.
        fade = w.HOPE_DELAY * future + w.DELAY_STRANDED * (1 - future)
        hopes = fade * (hopes + mine.hope[tile])
        hoped = fade * hoped + hopes


def _tending(rules: Rules, view: View, mine: Prospects) -> float:
    """The worth of being at the machine to repair it."""
    for_good = view.injured[view.seat] and has(rules.without, Bar.REST)
    if not is_repairable(rules, view) or (for_good and has(dangerous(view), view.machine)):
        return 0.0
    worth = mine.upkeep * (w.TEND if view.held[view.seat] else w.TEND_EMPTY)
    for other in range(rules.players):
        if other != view.seat and view.place[other] == view.machine and view.held[other] and _has_moved(view, other):
            worth *= w.TEND_SHARED
    return worth


def _has_moved(view: View, seat: int) -> bool:
    for turn in range(view.turns_begun):
        if view.order[turn] == seat:
            return True
    return False


def _finish_is_near(rules: Rules, view: View, outlook: Outlook) -> bool:
    """Whether another seat is about to win the game, or may do so while the machine can wait for its repair."""
    finishes = outlook.hopefuls if view.health > _SPARE_HEALTH else outlook.winners
    for other in range(rules.players):
        if other != view.seat and not has(bars(view, other), Bar.INTERVENE):
            reach = finishes & (1 << view.place[other] | (0 if _has_moved(view, other) else destinations(view, other)))
            reach &= outlook.targets | outlook.regrets
            if reach and ready_for(outlook, _symbols_at(rules, view, view.place[other]), reach):
                return True
    return False


def _symbols_at(rules: Rules, view: View, place: int) -> int:
    """Those of everyone at a place, as they can exchange cards."""
    symbols = 0
    for seat in range(rules.players):
        symbols |= symbols_in(rules, view, seat) * (view.place[seat] == place)
    return symbols


def _rate_places(rules: Rules, view: View, outlook: Outlook, mine: Prospects, appeal: Appeal) -> None:
    seat = view.seat
    exposure = w.EXPOSURE_HAND * mine.best * view.injured[seat]
    for era in range(ERAS):
        _rate_era(rules, view, outlook, mine, appeal, era)
        if has(dangerous(view), end_of(era)):
            appeal.of[end_of(era)] = w.TILE_DRAW * mine.future * mine.draw[era] - exposure
    winners = outlook.winners * (not has(bars(view, seat), Bar.INTERVENE))
    while winners:
        if mine.ready[lowest(winners)] and (view.place[seat] == view.machine or view.place[seat] == lowest(winners)):
            appeal.of[lowest(winners)] += URGENT
        winners = drop_lowest(winners)
    for other in range(rules.players):
        if other != seat and _has_moved(view, other):
            appeal.of[view.place[other]] += w.COMPANY


def _homeward(rules: Rules, view: View, outlook: Outlook, mine: Prospects, appeal: Appeal, tending: float) -> float:
    """The worth of going back to the machine, which is mostly that of leaving it again."""
    place, held = view.place[view.seat], view.held[view.seat]
    if view.health + (held > 0 and is_repairable(rules, view)) <= has(dangerous(view), view.machine):
        return -_NEVER
    if has(outlook.winners, place) and mine.ready[place]:
        return 0.0
    elsewhere = 0.0
    for other in range(PLACES):
        elsewhere = max(elsewhere, appeal.of[other])
    onward = w.HOME_READY * mine.best + (w.HOME_ELSEWHERE + w.HOME_LAST_CALL * (1 - mine.future)) * elsewhere
    onward += w.HOME_FULL * (held == rules.hand_limit) + w.HOME_OFF_TILE * on_tile(place)
    return appeal.of[view.machine] + w.HOME + w.HOME_TEND * tending + onward


def weigh_journeys(rules: Rules, view: View, outlook: Outlook, mine: Prospects, options: Options) -> None:
    place, appeal = view.place[view.seat], blank(Appeal)
    if destinations(view, view.seat) == 0:
        offer(options, Move.STAY, 0.0)
        return
    _rate_places(rules, view, outlook, mine, appeal)
    tending = _tending(rules, view, mine)
    if outlook.hopefuls and view.missing and _finish_is_near(rules, view, outlook):
        # Whoever is in the Apocalypse when it is removed loses.
        appeal.of[LAST_PLACE] = -_NEVER
    if place != view.machine:
        offer(options, Move.STAY, appeal.of[place])
        offer(options, Move.TRAVEL + view.machine, _homeward(rules, view, outlook, mine, appeal, tending))
        return
    offer(options, Move.STAY, appeal.of[place] + tending)
    for other in range(PLACES):
        if other != place:
            offer(options, Move.TRAVEL + other, appeal.of[other])
