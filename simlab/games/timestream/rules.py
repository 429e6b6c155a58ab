"""The round: what each move does, and all that happens before the next decision."""

from simlab.games.timestream.cascade import refresh_blacks, return_cards, settle
from simlab.games.timestream.choices import destinations, open_actions, partners
from simlab.games.timestream.events import begin_event_turn, next_step, wear_machine
from simlab.games.timestream.moves import NO_CARD, Move, cache_parts, exchange_parts, kind_of
from simlab.games.timestream.pieces import (
    activate,
    add_to_hand,
    discard,
    draw_paradox,
    draw_resource,
    heal,
    lose_if_stranded,
    mend_machine,
    pick,
    put_at,
    see,
    take_from_hand,
)
from simlab.games.timestream.queries import at_machine, bars, dangerous, drifted, has, on_tile
from simlab.games.timestream.state import NONE, TILES, Bar, Cause, Event, Hidden, Phase, Rules, Stage, Twist, View
from simlab.kit import Outcome, finish, highest, tell


def _fix_order(rules: Rules, view: View) -> None:
    """The earliest place goes first, and then the lower seat."""
    for seat in range(rules.players):
        before = 0
        for other in range(rules.players):
            before += int(view.place[other] < view.place[seat] + int(other < seat))
        view.order[before] = seat


def _experience_history(rules: Rules, view: View, hidden: Hidden) -> None:
    tell(rules, Event.PHASE, 4)
    for seat in range(rules.players):
        if has(TILES & ~view.known, view.place[seat]) and not has(bars(view, seat), Bar.HISTORY):
            see(rules, view, hidden, seat, view.place[seat])


def _time_moves_on(rules: Rules, view: View) -> None:
    for _ in range(1 + int(has(view.in_force, Twist.RUSH))):
        for seat in range(rules.players):
            if not has(bars(view, seat), Bar.DRIFT):
                view.place[seat] = drifted(view.place[seat])
        if not has(view.in_force, Bar.DRIFT):
            view.machine = drifted(view.machine)
    for seat in range(rules.players):
        tell(rules, Event.DRIFTED, seat, view.place[seat])
    tell(rules, Event.TIME_MOVED, view.machine)
    lose_if_stranded(rules, view)


def _end_round(rules: Rules, view: View, hidden: Hidden) -> None:
    wear_machine(rules, view)
    if view.outcome == Outcome.PLAYING:
        _experience_history(rules, view, hidden)
        _time_moves_on(rules, view)
    if view.outcome == Outcome.PLAYING and view.length == rules.max_rounds:
        finish(view, Outcome.TIMEOUT, Cause.OUT_OF_ROUNDS)


def _begin_round(rules: Rules, view: View, hidden: Hidden) -> None:
    view.length += 1
    view.phase = Phase.TRAVEL
    if view.paradoxes:
        activate(rules, view, pick(hidden.active_paradox, view.paradoxes))
    tell(rules, Event.ROUND, view.length, view.paradox)


def _next_phase(rules: Rules, view: View, hidden: Hidden) -> None:
    if view.phase == Phase.EVENTS:
        _end_round(rules, view, hidden)
        if view.outcome != Outcome.PLAYING:
            return
    if view.phase == Phase.EVENTS or view.phase == Phase.SETUP:
        _begin_round(rules, view, hidden)
    else:
        view.phase += 1
        if view.phase != Phase.MODES:
            tell(rules, Event.PHASE, 2 if view.phase == Phase.ACTIONS else 3)
    view.turns_begun = 0
    # Nobody moves between the start of the actions and the start of the Events.
    if view.phase <= Phase.ACTIONS:
        _fix_order(rules, view)


def _begin_turn(rules: Rules, view: View, hidden: Hidden) -> bool:
    """Whether the next seat in order has something to decide."""
    seat = view.seat = view.order[view.turns_begun]
    view.turns_begun += 1
    view.exchanges = 0
    if view.phase == Phase.TRAVEL:
        view.stage = Stage.TRAVEL
        return destinations(view, seat) != 0 or partners(rules, view, seat) != 0
    if view.phase == Phase.ACTIONS:
        view.stage = Stage.ACTION
        return open_actions(rules, view, seat) != 0 or partners(rules, view, seat) != 0
    if view.phase == Phase.MODES:
        view.stage = Stage.MODE
        return on_tile(view.place[seat]) and not view.injured[seat] and not has(bars(view, seat), Bar.ROTATE)
    return view.phase == Phase.SETUP or begin_event_turn(rules, view, hidden)


def _play_on(rules: Rules, view: View, hidden: Hidden) -> None:
    asked = False
    while not asked and view.outcome == Outcome.PLAYING:
        if view.held[view.seat] > rules.hand_limit:
            view.stage = Stage.DISCARD
            asked = True
        elif view.event != NONE:
            asked = next_step(rules, view, hidden)
        elif view.turns_begun < rules.players:
            asked = _begin_turn(rules, view, hidden)
        else:
            _next_phase(rules, view, hidden)


def _travel(rules: Rules, view: View, place: int) -> None:
    if rules.machine_travels and at_machine(view, view.seat):
        view.machine = place
    put_at(view, view.seat, place)


def _exchange(view: View, move: int) -> None:
    other, given, taken = exchange_parts(move)
    card = NONE if given == NO_CARD else take_from_hand(view, view.seat, given)
    if taken != NO_CARD:
        add_to_hand(view, view.seat, take_from_hand(view, other, taken))
    if card != NONE:
        add_to_hand(view, other, card)
    view.exchanges += 1


def _place_cards(rules: Rules, view: View, slots: int, protecting: bool) -> None:
    tile = view.place[view.seat]
    while slots:
        card = take_from_hand(view, view.seat, highest(slots))
        slots ^= 1 << highest(slots)
        if protecting:
            view.under[card] = -1 - tile
            view.protection[tile] |= rules.resource_blacks[card]
        else:
            view.under[card] = 1 + tile
            view.intervention[tile] |= rules.resource_blacks[card]
    refresh_blacks(view, tile)


def _give(view: View, slots: int) -> None:
    while slots:
        add_to_hand(view, view.receiver, take_from_hand(view, view.seat, highest(slots)))
        slots ^= 1 << highest(slots)
    # The receiver may now have to discard.
    view.seat = view.receiver


def _cache(rules: Rules, view: View, move: int) -> bool:
    """Whether there is a choice of what to give."""
    view.receiver, slot = cache_parts(move)
    discard(rules, view, view.seat, slot)
    if view.held[view.seat] > 1:
        view.stage = Stage.GIFT
        return True
    _give(view, 1)
    return False


def _repair(rules: Rules, view: View, slot: int) -> None:
    discard(rules, view, view.seat, slot)
    mend_machine(rules, view)
    view.exposed_repairs += int(has(dangerous(view), view.machine))


def _change_tile(rules: Rules, view: View, hidden: Hidden, kind: int, cards: int) -> None:
    if kind == Move.SACRIFICE:
        discard(rules, view, view.seat, cards)
        return_cards(rules, view, view.place[view.seat], True)
        draw_paradox(rules, view, hidden)
    else:
        _place_cards(rules, view, cards, kind == Move.PROTECT)
    settle(rules, view, hidden)


def step(rules: Rules, view: View, hidden: Hidden, move: int) -> None:
    seat, kind = view.seat, kind_of(move)
    detail = move - kind
    if kind == Move.TRAVEL:
        _travel(rules, view, detail)
    elif kind == Move.GATHER:
        draw_resource(rules, view, hidden, seat)
    elif kind == Move.RESEARCH or kind == Move.PEEK:
        see(rules, view, hidden, seat, detail)
    elif kind == Move.REST:
        heal(rules, view, seat)
    elif kind == Move.REPAIR:
        _repair(rules, view, detail)
    elif kind == Move.INTERVENE or kind == Move.PROTECT or kind == Move.SACRIFICE:
        _change_tile(rules, view, hidden, kind, detail)
    elif kind == Move.CACHE:
        if _cache(rules, view, move):
            return
    elif kind == Move.GIFT:
        _give(view, detail)
    elif kind == Move.EXCHANGE:
        _exchange(view, move)
        return
    elif kind == Move.DISCARD:
        discard(rules, view, seat, detail)
    elif kind == Move.ROTATE:
        view.mode[seat] ^= 1
    elif kind == Move.PASS_TEST or kind == Move.FAIL_TEST:
        view.event_failed = int(kind == Move.FAIL_TEST)
        tell(rules, Event.TESTED, seat, int(kind == Move.PASS_TEST), 1)
    elif kind == Move.POSE:
        view.portrait[seat], view.mode[seat] = detail >> 1, detail & 1
    _play_on(rules, view, hidden)
