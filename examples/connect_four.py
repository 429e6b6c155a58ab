"""Connect Four on bitboards: bit 7 * column + row is a cell, and each column has one spare bit on top.

simlab run examples/connect_four.py --policy random -n 1e6
"""

from simlab import kit

COLUMNS, ROWS = 7, 6


class Board(kit.View):
    mine = kit.int64(doc="The discs of the player in turn.")
    filled = kit.int64(doc="All the discs.")
    full_columns = kit.int64(doc="A bit for each full column.")


def has_four(discs):
    lines = 0
    for step in (1, 6, 7, 8):  # up, one diagonal, across, the other diagonal
        pairs = discs & (discs >> step)
        lines |= pairs & (pairs >> (2 * step))
    return lines != 0


def landing(view, column):
    """The cell in which a disc comes to rest."""
    return (view.filled + (1 << (7 * column))) & ~view.filled


def legal(rules, view, moves):
    kit.allow_bits(moves, 0, view.full_columns ^ ((1 << COLUMNS) - 1))


def step(rules, view, hidden, column):
    disc = landing(view, column)
    mine = view.mine | disc
    view.filled |= disc
    view.full_columns |= (disc >> (6 * column + ROWS - 1)) & (1 << column)
    view.length += 1
    if has_four(mine):
        kit.crown(view, view.seat)
    elif view.length == COLUMNS * ROWS:
        kit.finish(view, kit.Outcome.DRAW)
    view.mine = view.filled ^ mine
    view.seat ^= 1


def alert(turn):
    view = turn.view
    for discs in (view.mine, view.filled ^ view.mine):
        for column in range(COLUMNS):
            if kit.allows(turn.moves, column) and has_four(discs | landing(view, column)):
                return column
    return kit.any_move(turn.moves, turn.rng)


def board(scene):
    view = scene.view
    first = view.mine if view.seat == 0 else view.filled ^ view.mine

    def mark(cell):
        return "X" if first >> cell & 1 else "O" if view.filled >> cell & 1 else "."

    return "\n".join(" ".join(mark(7 * column + row) for column in range(COLUMNS)) for row in reversed(range(ROWS)))


GAME = kit.Game(
    name="connect_four",
    title="Connect Four",
    seats=2,
    length_unit="moves",
    view=Board,
    moves=COLUMNS,
    legal=legal,
    step=step,
    policies=[kit.Policy("alert", alert, "Wins if it can, blocks if it must, and else plays at random.")],
    naming=kit.Naming(move_words=lambda scene, move: f"Column {move + 1}"),
    board=board,
)
