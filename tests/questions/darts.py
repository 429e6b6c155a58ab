"""Each seat throws once: carefully for a sure 3, or boldly for a die. The first seat has a head start."""

import dataclasses

from simlab import kit

CAREFUL, BOLD = 0, 1


class Board(kit.View):
    points = kit.int32(3)


class Hidden(kit.Record):
    die = kit.stream()


def legal(rules, view, moves):
    kit.allow(moves, CAREFUL)
    kit.allow(moves, BOLD)


def step(rules, view, hidden, move):
    face = kit.roll(hidden.die, 6)
    view.points[view.seat] = (face if move == BOLD else 3) + (rules.head_start if view.seat == 0 else 0)
    view.length += 1
    if view.length < rules.players:
        view.seat += 1
    else:
        kit.finish(view, kit.Outcome.DRAW)


def points(rules, view, hidden, seat):
    return view.points[seat]


def bold(turn):
    return BOLD


def careful(turn):
    return CAREFUL


GAME = kit.Game(
    name="darts",
    seats="players",
    settings=[kit.Knob("players", 2, 2, 3), kit.Knob("head_start", 1, 0, 9)],
    view=Board,
    hidden=Hidden,
    moves=2,
    legal=legal,
    step=step,
    score=kit.Score(points, "The throw, with any head start.", each_seat=True),
    policies=[kit.Policy("bold", bold), kit.Policy("careful", careful)],
)
GOLF = dataclasses.replace(GAME, name="golf", score=dataclasses.replace(GAME.score, better="lower"))
