"""Each legal move in words, for someone who has to choose one."""

from copy import copy
from dataclasses import replace

from simlab.games.timestream import captions as say
from simlab.games.timestream.moves import NO_CARD, Move, cache_parts, exchange_parts, kind_of
from simlab.kit import Scene

_PLAIN = {
    Move.STAY: "Stay",
    Move.WAIT: "Take no action",
    Move.GATHER: "Gather Resources",
    Move.REST: "Rest",
    Move.PASS_TEST: "Pass the Test",
    Move.FAIL_TEST: "Fail the Test on purpose",
}


def move_words(scene: Scene, move: int) -> tuple[str, ...]:
    view, kind = scene.view, Move(kind_of(move))
    seat, detail = view.seat, move - kind
    match kind:
        case Move.POSE:
            portrait, mode = divmod(detail, 2)
            return (f"Take Portrait {portrait + 1} and Mode {mode + 1} {_assets(scene, portrait, mode)}",)
        case Move.KEEP_MODE | Move.ROTATE:
            mode, verb = (view.mode[seat], "Keep") if kind == Move.KEEP_MODE else (view.mode[seat] ^ 1, "Rotate to")
            return (f"{verb} Mode {mode + 1} {_assets(scene, view.portrait[seat], mode)}",)
        case Move.TRAVEL:
            machine = ", where the Time Machine is" if detail == view.machine else ""
            return "Travel", f"to {say.place_name(view, detail)}{machine}"
        case Move.RESEARCH | Move.PEEK:
            return "Research" if kind == Move.RESEARCH else "Peek at", say.label(detail)
        case Move.DISCARD:
            return "Discard", _cards(scene, seat, 1 << detail)
        case Move.REPAIR | Move.SACRIFICE:
            return "Repair" if kind == Move.REPAIR else "Make a Temporal Sacrifice", _paying(scene, detail)
        case Move.CACHE:
            receiver, slot = cache_parts(move)
            return "Cache Resources", f"for {say.character(scene, receiver)}", _paying(scene, slot)
        case Move.INTERVENE | Move.PROTECT:
            verb = "Intervene" if kind == Move.INTERVENE else "Protect Time"
            return f"{verb} on {say.label(view.place[seat])}", f"with {_cards(scene, seat, detail)}"
        case Move.GIFT:
            return f"Send {say.character(scene, view.receiver)}", _cards(scene, seat, detail)
        case Move.EXCHANGE:
            other, given, taken = exchange_parts(move)
            gives = "nothing" if given == NO_CARD else _cards(scene, seat, 1 << given)
            gets = "nothing" if taken == NO_CARD else _cards(scene, other, 1 << taken)
            return f"Exchange with {say.character(scene, other)}:", f"give {gives}", f"and get {gets}"
    return (_PLAIN[kind],)


def _cards(scene: Scene, seat: int, slots: int) -> str:
    hand = say.hand(scene.view, seat)
    return " and ".join(say.resource(scene, hand[slot]) for slot in say.members(slots))


def _paying(scene: Scene, slot: int) -> str:
    return f"by discarding {_cards(scene, scene.view.seat, 1 << slot)}"


def _assets(scene: Scene, portrait: int, mode: int) -> str:
    view = copy(scene.view)
    view.portrait[view.seat], view.mode[view.seat] = portrait, mode
    return f"(Assets: {say.listed(say.assets(replace(scene, view=view), view.seat))})"
