"""The beam of `expert`'s beam search: the best few lines for each number of AP left in the pool."""

from simlab.games.heist.moves import Move
from simlab.games.heist.policies.memo import Memo
from simlab.games.heist.policies.plan import Line, extend
from simlab.games.heist.settings import MOST_AP
from simlab.games.heist.state import NONE
from simlab.kit import Record, blank, copy, flag, float64, inline, int8, int16, int64, nested

MOST_WIDTH = 256


class Node(Record):
    """A line, as its last action and the node that it grew from."""

    value = float64()
    key = int64(doc="A hash of the position. Lines with one key and one value are taken for transpositions.")
    cards = int64(doc="A hash of what the line has done with cards, in whatever order.")
    move = int16()
    parent = int16(doc="Its place in its own layer, or NONE at the root.")
    parent_pool = int8()
    passed = flag(doc="Whether a pass came before the action.")
    assumed_draws = int8(doc="How many tiles the line lays that it has yet to draw.")


class Beam(Record):
    width = int64()
    size = int64(MOST_AP + 1)
    nodes = nested(Node, MOST_AP + 1, MOST_WIDTH, doc="By the AP left, the best first.")
    seen = nested(Memo, doc="The positions that have been offered to the beam.")
    chances = nested(Memo, doc="The win chances of the chases met so far.")


@inline
def insert_node(beam: Beam, pool: int, node: Node) -> None:
    """Keep a node if it is among the best of its layer."""
    size = beam.size[pool]
    place = size
    while place and beam.nodes[pool, place - 1].value < node.value:
        place -= 1
    if place == beam.width:
        return
    for i in range(place - 1, -1, -1):
        if beam.nodes[pool, i].value != node.value:
            break
        if beam.nodes[pool, i].key == node.key:
            return
    beam.size[pool] = min(size + 1, beam.width)
    for i in range(beam.size[pool] - 1, place, -1):
        copy(beam.nodes[pool, i], beam.nodes[pool, i - 1])
    copy(beam.nodes[pool, place], node)


def line_to(beam: Beam, node: Node, line: Line) -> None:
    """Write out the moves from the root to a node."""
    backwards = blank(Line)
    while node.parent != NONE:
        extend(backwards, node.move)
        if node.passed:
            extend(backwards, Move.PASS)
        node = beam.nodes[node.parent_pool, node.parent]
    line.count = 0
    for i in range(backwards.count - 1, -1, -1):
        extend(line, backwards.moves[i])
