"""A beam search over the rest of the pool, an AP at a time, and then every roll on the best ways to end it."""

from typing import Any

from simlab.games.heist.actions import act
from simlab.games.heist.bits import has_bit
from simlab.games.heist.board import fitting_exits, open_sides
from simlab.games.heist.choices import PATTERNS, PLAIN_KINDS, legal
from simlab.games.heist.moves import Move, kind_of, read_place, read_teleport
from simlab.games.heist.policies.beam import MOST_WIDTH, Beam, Node, insert_node, line_to
from simlab.games.heist.policies.evaluation import SAFE_AP_COST, evaluate, evaluate_empty_pool, least_trusted_value
from simlab.games.heist.policies.plan import Line, adopt, follow, is_on_course, likeliest_draw, simulate
from simlab.games.heist.policies.road import NO_ROAD, Road, map_road
from simlab.games.heist.policies.skilled import BestLine, plan_pool
from simlab.games.heist.policies.tactics import Moves, pave
from simlab.games.heist.settings import Foresight
from simlab.games.heist.state import GOAL, NONE, SEATS, SHAPES, Rules, View
from simlab.kit import Outcome, blank, clear, copy, highest, mix, next_move, spare

_BRANCHING_FACTOR = 4
"""About the fewest actions that follow from a node, so that the beam is wide enough to use the whole budget."""
_FULL_WIDTH_EVERY = 64
"""One node in this many, the best included, tries every legal action. The rest try the promising ones."""
_WRONG_DRAW_DISCOUNT = 0.06
"""The share of a line's value that is lost if a draw isn't the tile that it goes on to lay."""
_TIE_BREAK_NOISE = 1.5 * SAFE_AP_COST / 256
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
    skilled, state, line = blank(BestLine), spare(root), blank(Line)
    plan_pool(rules, root, Foresight.WHOLE_GAME, skilled)
    copy(best, skilled.line)
    _replay(rules, root, best, state)
    is_certain = _certain_part(root, best) == best.count
    if state.outcome == Outcome.WIN and is_certain:
        return
    best_value = _value_of_line(rules, root, state, int(not is_certain))
    best_value = max(best_value, least_trusted_value(rules, root))
    _search(rules, root, beam)
    for rank in range(beam.size[0]):
        line_to(beam, beam.nodes[0, rank], line)
        _replay(rules, root, line, state)
        value = _value_of_line(rules, root, state, beam.nodes[0, rank].assumed_draws)
        if value > best_value:
            best_value = value
            copy(best, line)


def _value_of_line(rules: Rules, root: View, end: View, assumed_draws: int) -> float:
    return evaluate_empty_pool(rules, end, _expected_crystals(root, end)) * _draw_discount(root, assumed_draws)


def _search(rules: Rules, root: View, beam: Beam) -> None:
    """Fill the beam's layers, down to the one for an empty pool. Each layer gets an equal share of the budget."""
    share = rules.search_budget // rules.ap_pool
    beam.width = min(MOST_WIDTH, 1 + share // _BRANCHING_FACTOR)
    clear(beam.size)
    start, state, road, line = blank(Node), spare(root), blank(Road), blank(Line)
    start.parent = NONE
    insert_node(beam, root.pool, start)
    budget = 0
    for pool in range(root.pool, 0, -1):
        budget += share
        for rank in range(beam.size[pool]):
            if rank and budget <= 0:
                break
            line_to(beam, beam.nodes[pool, rank], line)
            _replay(rules, root, line, state)
            map_road(state, road)
            budget -= _expand(rules, root, state, road, beam, rank, False)
            if state.acted:
                act(rules, state, Move.PASS)
                budget -= _expand(rules, root, state, road, beam, rank, True)


def _replay(rules: Rules, root: View, line: Line, state: View) -> None:
    copy(state, root)
    for i in range(line.count):
        simulate(rules, state, line.moves[i])


def _expand(rules: Rules, root: View, view: View, road: Road, beam: Beam, rank: int, passed: bool) -> int:
    """Offer the beam the actions of the player in turn, and return how many were tried."""
    moves, state, new_road, node = blank(Moves), spare(view), blank(Road), blank(Node)
    legal(rules, view, moves)
    node.parent, node.parent_pool, node.passed = rank, view.pool, passed
    paving = pave(rules, view, road, 0, NO_ROAD)
    tried, move = 0, next_move(moves, Move.PASS)
    while move != NONE:
        if rank % _FULL_WIDTH_EVERY == 0 or move == paving or _is_promising(rules, view, road, move):
            copy(state, view)
            simulate(rules, state, move)
            changes_map = Move.PLACE <= move < Move.TRADE
            if changes_map:
                map_road(state, new_road)
            node.move = move
            node.assumed_draws = beam.nodes[view.pool, rank].assumed_draws + _lays_drawn_tile(root, view.seat, move)
            _score_node(rules, root, state, new_road if changes_map else road, node)
            insert_node(beam, 0 if state.outcome == Outcome.WIN else state.pool, node)
            tried += 1
        move = next_move(moves, move)
    return tried


def _score_node(rules: Rules, root: View, view: View, road: Road, node: Node) -> None:
    key = view.seat | (view.holders << 2) | (view.tiles << 6) | (view.deck_size << 12)
    for seat in range(SEATS):
        key = (key << 8) | view.position[seat]
    node.key = mix(key) ^ view.barrier
    value = 2.0 if view.outcome == Outcome.WIN else evaluate(rules, view, road, _expected_crystals(root, view))
    node.value = (
        value * _draw_discount(root, node.assumed_draws) + (mix(node.key ^ root.length) & 255) * _TIE_BREAK_NOISE
    )


def _is_promising(rules: Rules, view: View, road: Road, move: int) -> bool:
    """All but trades, searches for plain tiles, teleports short of GOAL, and most ways to lay a tile."""
    if move < Move.PLACE:
        return not Move.SEARCH <= move < Move.SEARCH + SHAPES
    if move < Move.TELEPORT:
        side, exits, crystal = read_place(move)
        here, shapes = view.position[view.seat], (view.hand_kinds[view.seat] >> (SHAPES * crystal)) & PLAIN_KINDS
        if exits != highest(PATTERNS[shapes] & fitting_exits(rules, view, here, side)):
            return False
        return bool(has_bit(road.goal_region, here) if crystal else side == highest(open_sides(view, here)))
    return move < Move.TRADE and read_teleport(move)[1] == GOAL


def _expected_crystals(root: View, view: View) -> float:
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


def _draw_discount(root: View, assumed_draws: int) -> float:
    return (
        float(1 - _WRONG_DRAW_DISCOUNT * assumed_draws * (1 - root.deck[likeliest_draw(root)] / root.deck_size))
        if assumed_draws
        else 1.0
    )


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
