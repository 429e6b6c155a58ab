"""The slips that people make at this game."""

from typing import Any

from simlab.games.heist.moves import Move, place_move, read_place
from simlab.games.heist.policies.tactics import Moves
from simlab.kit import allow, any_move, blank, count_moves, next_move


def mistake(turn: Any) -> int:
    """Pass too soon, draw, take a wrong step, or do the intended thing the wrong way; else any other move."""
    slips, others = blank(Moves), blank(Moves)
    move = next_move(turn.moves, -1)
    while move >= 0:
        if move != turn.intended:
            allow(others, move)
            if move < Move.BARRIER or _is_alike(move, turn.intended):
                allow(slips, move)
        move = next_move(turn.moves, move)
    return any_move(slips if count_moves(slips) else others, turn.rng)


def _is_alike(move: int, intended: int) -> bool:
    """Whether a move is the barrier on another side, a search for another card, or another tile on the same cell."""
    if intended < Move.SEARCH:
        return intended >= Move.BARRIER and move < Move.SEARCH
    if intended < Move.PLACE:
        return Move.SEARCH <= move < Move.PLACE
    if intended < Move.TELEPORT:
        side = read_place(intended)[0]
        return place_move(side, 0, 0) <= move < place_move(side + 1, 0, 0)
    return False
