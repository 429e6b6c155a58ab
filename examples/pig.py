"""Pig: roll a die as often as you dare. A 1 loses the turn's points; holding banks them. First to the goal wins.

simlab run examples/pig.py
simlab sweep examples/pig.py --vary goal=20..100:20
"""

from simlab import kit

ROLL, HOLD = 0, 1


class Table(kit.View):
    score = kit.int32(2, doc="Each player's banked points.")
    at_stake = kit.int32(doc="The points rolled so far in this turn.")


class Hidden(kit.Record):
    die = kit.stream()


def setup(rules, view, hidden):
    view.length = 1


def legal(rules, view, moves):
    kit.allow(moves, ROLL)
    if view.at_stake > 0:
        kit.allow(moves, HOLD)


def step(rules, view, hidden, move):
    if move == ROLL:
        face = kit.roll(hidden.die, 6)
        kit.tell(rules, face)
        if face > 1:
            view.at_stake += face
            return
    else:
        view.score[view.seat] += view.at_stake
    view.at_stake = 0
    if view.score[view.seat] >= rules.goal:
        kit.crown(view, view.seat)
    else:
        view.seat = 1 - view.seat
        view.length += 1


def steady(turn):
    view, rules = turn.view, turn.rules
    enough = view.at_stake >= rules.hold_at or view.score[view.seat] + view.at_stake >= rules.goal
    return HOLD if enough else ROLL


def narrate(before, move, after):
    if before is None:
        return [f"The first to bank {after.rules.goal} points wins."]
    player = f"Player {before.view.seat + 1}"
    if move == HOLD:
        return [f"{player} holds, and has {after.view.score[before.view.seat]}."]
    return [f"{player} rolls a {after.events[0][0]}, and has {after.view.at_stake} at stake."]


GAME = kit.Game(
    name="pig",
    title="Pig",
    seats=2,
    settings=[
        kit.Knob("goal", 100, 1, 1000, "The points that win."),
        kit.Knob("hold_at", 20, 1, 1000, "The turn's points at which the steady policy holds."),
    ],
    view=Table,
    hidden=Hidden,
    moves=2,
    actions={"roll": [ROLL], "hold": [HOLD]},
    setup=setup,
    legal=legal,
    step=step,
    policies=[kit.Policy("steady", steady, "Holds at `hold_at`, or on reaching the goal.")],
    narrate=narrate,
)
