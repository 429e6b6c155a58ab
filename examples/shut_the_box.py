"""Shut the Box: roll two dice, and shut open tiles that add up to the roll. Shut them all to win.

It has no policy of its own. At random it is won 2.04% of the time, and at best 7.14%.

simlab run examples/shut_the_box.py --policy search -n 200000
"""

import numpy as np

from simlab import kit

MOST_TILES = 12
# A set of tiles is a number: bit 0 stands for tile 1, and so on. A move is the set to shut.
TILES_IN = [[tile for tile in range(1, MOST_TILES + 1) if (bits >> (tile - 1)) & 1] for bits in range(1 << MOST_TILES)]
TOTAL_OF = np.array([sum(tiles) for tiles in TILES_IN])
SETS = np.argsort(TOTAL_OF, kind="stable")
FIRST_SET = np.searchsorted(TOTAL_OF[SETS], np.arange(14))  # where the sets of each total begin in SETS


class Box(kit.View):
    open = kit.int16(doc="The open tiles.")
    roll = kit.int8(doc="The total of the dice.")


class Hidden(kit.Record):
    dice = kit.stream()


def roll(view, hidden):
    view.roll = kit.roll(hidden.dice, 6) + kit.roll(hidden.dice, 6)
    view.length += 1
    for i in range(FIRST_SET[view.roll], FIRST_SET[view.roll + 1]):
        if SETS[i] & ~view.open == 0:
            return
    kit.finish(view, kit.Outcome.LOSS)


def setup(rules, view, hidden):
    view.open = (1 << rules.tiles) - 1
    roll(view, hidden)


def legal(rules, view, moves):
    for i in range(FIRST_SET[view.roll], FIRST_SET[view.roll + 1]):
        if SETS[i] & ~view.open == 0:
            kit.allow(moves, SETS[i])


def step(rules, view, hidden, move):
    view.open ^= move
    if view.open:
        roll(view, hidden)
    else:
        kit.finish(view, kit.Outcome.WIN)


def measure(rules, view, hidden, row):
    row.left_open = TOTAL_OF[view.open]


def narrate(before, move, after):
    shut = [] if before is None else [f"Shuts {' and '.join(map(str, TILES_IN[move]))}."]
    return [*shut, f"Rolls {after.view.roll}." if after.view.open else "The box is shut."]


def move_words(scene, move):
    return f"Shut {' and '.join(map(str, TILES_IN[move]))}"


def board(scene):
    tiles = range(1, scene.rules.tiles + 1)
    return " ".join(str(tile) if tile in TILES_IN[scene.view.open] else "-" for tile in tiles)


GAME = kit.Game(
    name="shut_the_box",
    title="Shut the Box",
    seats=1,
    cooperative=True,
    length_unit="rolls",
    settings=[kit.Knob("tiles", 9, 2, MOST_TILES, "The tiles, numbered from 1.")],
    view=Box,
    hidden=Hidden,
    moves=1 << MOST_TILES,
    setup=setup,
    legal=legal,
    step=step,
    measures={"left_open": "The total of the tiles left open."},
    measure=measure,
    naming=kit.Naming(move_words=move_words),
    narrate=narrate,
    board=board,
)
