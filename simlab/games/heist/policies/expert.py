"""A beam search over the rest of the pool, an AP at a time, and then every roll on the best ways to end it."""

from typing import Any

from simlab.games.heist.actions import act
from simlab.games.heist.board import fitting, open_sides
from simlab.games.heist.choices import PATTERNS, PLAIN, legal
from simlab.games.heist.moves import Move, kind_of, read_place, read_teleport
from simlab.games.heist.policies.beam import WIDEST, Beam, Node, offer, trace
from simlab.games.heist.policies.errands import Moves, pave
from simlab.games.heist.policies.outlook import SAFE_AP, least_trusted_worth, worth, worth_at_end
from simlab.games.heist.policies.plan import Line, adopt, follow, imagine, is_on_course, likeliest_draw
from simlab.games.heist.policies.road import FAR, Road, survey
from simlab.games.heist.policies.skilled import Trials, plan_pool
from simlab.games.heist.state import GOAL, NONE, SEATS, SHAPES, Rules, View
from simlab.kit import Outcome, blank, clear, copy, highest, mix, next_move, spare

_CHILDREN = 4
"""About the fewest actions that follow from a node, so that the beam is wide enough to use the whole budget."""
_THOROUGH = 64
"""One node in this many, the best included, tries every legal action. The rest try the promising ones."""
_WRONG_DRAW = 0.06
"""The share of a line's worth that is lost if a draw isn't the tile that it goes on to lay."""
_JITTER = 1.5 * SAFE_AP / 256
"""Equal lines are shuffled anew in each pool, so that a team with time to spare doesn't go round in circles."""


def choose(turn: Any) -> int:
    if not is_on_course(turn):
        line = blank(Line)
        _plan(turn.rules, turn.view, turn.scratch, line)
        line.count = _certain_part(turn.view, line)
        adopt(turn.memory, line)
    return follow(turn)


def _plan(rules: Rules, root: View, beam: Beam, best: Line) -> None:
    """Find the best line, with that of `skilled` as the one to beat."""
    trials, table, line = blank(Trials), spare(root), blank(Line)
    plan_pool(rules, root, trials)
    copy(best, trials.line)
    _replay(rules, root, best, table)
    is_certain = _certain_part(root, best) == best.count
    if table.outcome == Outcome.WIN and is_certain:
        return
    best_value = worth_at_end(rules, table, _luck(root, table)) * _trust(root, not is_certain)
    best_value = max(best_value, least_trusted_worth(rules, root))
    _search(rules, root, beam)
    for rank in range(beam.size[0]):
        trace(beam, beam.nodes[0, rank], line)
        _replay(rules, root, line, table)
        value = worth_at_end(rules, table, _luck(root, table)) * _trust(root, beam.nodes[0, rank].hopes)
        if value > best_value:
            best_value = value
            copy(best, line)


def _search(rules: Rules, root: View, beam: Beam) -> None:
    """Fill the beam's layers, down to the one for an empty pool. Each layer gets an equal share of the budget."""
    share = rules.search_budget // rules.ap_pool
    beam.width = min(WIDEST, 1 + share // _CHILDREN)
    clear(beam.size)
    start, table, road, line = blank(Node), spare(root), blank(Road), blank(Line)
    start.parent = NONE
    offer(beam, root.pool, start)
    budget = 0
    for pool in range(root.pool, 0, -1):
        budget += share
        for rank in range(beam.size[pool]):
            if rank and budget <= 0:
                break
            trace(beam, beam.nodes[pool, rank], line)
            _replay(rules, root, line, table)
            survey(table, road)
            budget -= _expand(rules, root, table, road, beam, rank, False)
            if table.acted:
                act(rules, table, Move.PASS)
                budget -= _expand(rules, root, table, road, beam, rank, True)


def _replay(rules: Rules, root: View, line: Line, table: View) -> None:
    copy(table, root)
    for i in range(line.count):
        imagine(rules, table, line.moves[i])


def _expand(rules: Rules, root: View, view: View, road: Road, beam: Beam, rank: int, passed: bool) -> int:
    """Offer the beam the actions of the player in turn, and return how many were tried."""
    moves, table, chart, node = blank(Moves), spare(view), blank(Road), blank(Node)
    legal(rules, view, moves)
    node.parent, node.parent_pool, node.passed = rank, view.pool, passed
    paving = pave(rules, view, road, 0, FAR)
    tried, move = 0, next_move(moves, Move.PASS)
    while move != NONE:
        if rank % _THOROUGH == 0 or move == paving or _is_promising(rules, view, road, move):
            copy(table, view)
            imagine(rules, table, move)
            changes_map = Move.PLACE <= move < Move.TRADE
            if changes_map:
                survey(table, chart)
            node.move = move
            node.hopes = beam.nodes[view.pool, rank].hopes + _lays_drawn_tile(root, view.seat, move)
            _judge(rules, root, table, chart if changes_map else road, node)
            offer(beam, 0 if table.outcome == Outcome.WIN else table.pool, node)
            tried += 1
        move = next_move(moves, move)
    return tried


def _judge(rules: Rules, root: View, view: View, road: Road, node: Node) -> None:
    key = view.seat | view.holders << 2 | view.tiles << 6 | view.deck_size << 12
    for seat in range(SEATS):
        key = key << 8 | view.position[seat]
    node.key = mix(key) ^ view.barrier
    value = 2.0 if view.outcome == Outcome.WIN else worth(rules, view, road, _luck(root, view))
    node.value = value * _trust(root, node.hopes) + (mix(node.key ^ root.length) & 255) * _JITTER


def _is_promising(rules: Rules, view: View, road: Road, move: int) -> bool:
    """All but trades, searches for plain tiles, teleports short of GOAL, and most ways to lay a tile."""
    if move < Move.PLACE:
        return not Move.SEARCH <= move < Move.SEARCH + SHAPES
    if move < Move.TELEPORT:
        side, exits, crystal = read_place(move)
        here, shapes = view.position[view.seat], view.hand_kinds[view.seat] >> SHAPES * crystal & PLAIN
        if exits != highest(PATTERNS[shapes] & fitting(rules, view, here, side)):
            return False
        return bool(road.home >> here & 1 if crystal else side == highest(open_sides(view, here)))
    return move < Move.TRADE and read_teleport(move)[1] == GOAL


def _luck(root: View, view: View) -> float:
    """The crystal tiles that the draws since the root would find on average."""
    crystals = view.deck_crystals
    drawn = root.deck_size - view.deck_size - (root.deck_crystals - crystals)
    return float(drawn * crystals / (view.deck_size + drawn)) if drawn else 0.0


def _lays_drawn_tile(root: View, seat: int, move: int) -> bool:
    """Whether a move lays a plain tile of the kind that draws are imagined to be, which the seat has yet to get."""
    if not Move.PLACE <= move < Move.TELEPORT:
        return False
    _, exits, crystal = read_place(move)
    kind = kind_of(exits, crystal)
    return bool(not crystal and not root.hand[seat, kind] and root.deck[kind] and kind == likeliest_draw(root))


def _trust(root: View, hopes: int) -> float:
    return float(1 - _WRONG_DRAW * hopes * (1 - root.deck[likeliest_draw(root)] / root.deck_size)) if hopes else 1.0


def _certain_part(root: View, line: Line) -> int:
    """How many moves of a line to follow: all, or up to its first draw if it counts on what is drawn."""
    seat, first_draw = root.seat, line.count
    for i in range(line.count):
        seat = (seat + (line.moves[i] == Move.PASS)) % SEATS
        if line.moves[i] == Move.DRAW:
            first_draw = min(first_draw, i + 1)
        elif first_draw <= i and _lays_drawn_tile(root, seat, line.moves[i]):
            return int(first_draw)
    return int(line.count)
