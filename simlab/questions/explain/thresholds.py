"""When a game was settled, and whether it turned. A position gets more playouts until its side of a line is clear."""

from __future__ import annotations

import math

from simlab.questions.explain.trace import Position, Trace, Tracer

SETTLED = 0.02
"""A game is settled once the chance of the other outcome is under this for good."""
TURNED = 0.2
"""A game turned if the chance of its outcome was once under this."""
_PATIENCE = 10
_BATCH = 32


def is_unlikely(tracer: Tracer, position: Position, winning: bool, threshold: float) -> bool:
    """Whether the chance of winning, or of losing, is under the threshold: Wald's sequential test, cut off in the end.

    A game's settled stretch has many positions, and one false alarm would cut it short. So "no" takes more evidence.
    """
    margin = tracer.plan.margin
    while True:
        hits = position.wins if winning else position.playouts - position.wins
        shortfall = threshold * position.playouts - hits
        if shortfall >= margin or -shortfall >= 1.4 * margin or position.playouts >= _PATIENCE * margin / threshold:
            return shortfall > 0
        count = max(_BATCH, math.ceil((margin - max(0.0, shortfall)) / threshold / (1 if hits == 0 else 2)))
        rows = tracer.forecaster.play_out(position.snapshot, count, tracer.key())
        position.wins += int(tracer.plan.objective.won(rows).sum())
        position.playouts += count


def settled_at(tracer: Tracer, trace: Trace, won: bool) -> Position | None:
    """The first position of the settled stretch, or None if the game was open until its last step."""
    settled = None
    for position in reversed(trace.positions):
        if not is_unlikely(tracer, position, not won, SETTLED):
            break
        settled = position
    return settled


def turned_at(tracer: Tracer, trace: Trace, won: bool) -> Position | None:
    """For a comeback or a near miss, the position at which the other outcome looked likeliest."""
    ranked = sorted(trace.positions, key=lambda each: (1 if won else -1) * each.wins / each.playouts)
    return next((position for position in ranked[:3] if is_unlikely(tracer, position, won, TURNED)), None)
