"""Phase 3: Events, their Tests and their effects. A function that gives True has asked for a decision."""

from simlab.games.timestream.pieces import (
    damage,
    discard,
    draw_paradox,
    draw_resource,
    flip_portrait,
    harm_machine,
    heal,
    lose_if_stranded,
    lose_in_time,
    mend_machine,
    put_at,
    see,
)
from simlab.games.timestream.queries import bars, dangerous, drifted, era_of, has, in_danger, on_tile, side_up, unseen
from simlab.games.timestream.state import NONE, ROW, Bar, Effect, Event, Hidden, Rules, Stage, Twist, View
from simlab.kit import below, drop_lowest, lowest, tell


def begin_event_turn(rules: Rules, view: View, hidden: Hidden) -> bool:
    seat = view.seat
    place, may_pass = view.place[seat], not has(bars(view, seat), Bar.TESTS)
    view.barred[seat] = 0
    if in_danger(view, seat):
        tell(rules, Event.EXPOSED, seat, place)
        damage(rules, view, seat)
    elif not on_tile(place):
        draw_resource(rules, view, hidden, seat)
    elif rules.event_cards:
        event, era = below(hidden.events[seat], rules.event_cards), era_of(place)
        view.event, view.event_era, view.event_failed, view.event_step = event, era, 0, 0
        tell(rules, Event.EVENT_DRAWN, seat, event, era)
        if may_pass and has(rules.passes[view.character[seat], view.portrait[seat], side_up(view, seat), era], event):
            view.stage = Stage.TEST
            return True
        if has(rules.tested[era], event):
            view.event_failed = 1
            tell(rules, Event.TESTED, seat, 0, 0)
    return False


def _move(rules: Rules, view: View, seat: int, place: int) -> None:
    if place != view.place[seat]:
        put_at(view, seat, place)
        tell(rules, Event.MOVED, seat, place)


def _apply(rules: Rules, view: View, hidden: Hidden, effect: int) -> None:
    """An effect that leaves nothing to decide."""
    seat = view.seat
    place = view.place[seat]
    if effect == Effect.DAMAGE:
        damage(rules, view, seat)
    elif effect == Effect.HEAL:
        heal(rules, view, seat)
    elif effect == Effect.DRAW:
        draw_resource(rules, view, hidden, seat)
    elif effect == Effect.DISCARD and view.held[seat]:
        discard(rules, view, seat, 0)
    elif effect == Effect.FORWARD:
        _move(rules, view, seat, drifted(place))
    elif effect == Effect.BACK:
        _move(rules, view, seat, max(place - 1, ROW * era_of(place)))
    elif effect == Effect.PEEK and unseen(view, era_of(place)):
        see(rules, view, hidden, seat, lowest(unseen(view, era_of(place))))
    elif effect == Effect.HARM:
        harm_machine(rules, view)
    elif effect == Effect.MEND:
        mend_machine(rules, view)
    elif effect == Effect.PARADOX:
        draw_paradox(rules, view, hidden)
    elif effect == Effect.FLIP:
        flip_portrait(rules, view, seat)
    elif effect == Effect.LOST:
        lose_in_time(rules, view, seat)
    elif effect >= Effect.BAR:
        view.barred[seat] |= 1 << (effect - Effect.BAR)
        tell(rules, Event.BARRED, seat, effect - Effect.BAR)


def next_step(rules: Rules, view: View, hidden: Hidden) -> bool:
    """One step of the Event in hand."""
    effect = rules.steps[view.event, view.event_era, view.event_failed, view.event_step]
    if effect == Effect.DONE:
        view.event = NONE
        return False
    view.event_step += 1
    if effect == Effect.DISCARD and view.held[view.seat] > 1:
        view.stage = Stage.DISCARD
        return True
    if effect == Effect.PEEK and drop_lowest(unseen(view, era_of(view.place[view.seat]))):
        view.stage = Stage.PEEK
        return True
    _apply(rules, view, hidden, effect)
    lose_if_stranded(rules, view)
    return False


def wear_machine(rules: Rules, view: View) -> None:
    """The end of phase 3."""
    if view.health and has(dangerous(view), view.machine):
        view.rounds_exposed += 1
        tell(rules, Event.EXPOSED, NONE, view.machine)
        harm_machine(rules, view)
    if view.health and has(view.in_force, Twist.HARM):
        tell(rules, Event.PARADOX_HARMS, view.paradox)
        harm_machine(rules, view)
    lose_if_stranded(rules, view)
