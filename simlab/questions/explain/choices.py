"""Scores a sample of a game's choices, each against the best other move."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, TypeVar

from simlab.questions.explain.names import Name
from simlab.questions.explain.trace import Decision, Trace, Tracer

T = TypeVar("T")

_SAMPLED = 2
"""The kinds of move in each game, of which one choice each is scored."""
_MOST_RIVALS = 32
_ROUND, _FINAL = 6, 2
"""As multiples of the plan's playouts: those of a round of the search for the best rival, and of the scoring."""


def choices_by_name(trace: Trace) -> dict[Name, list[Decision]]:
    found: dict[Name, list[Decision]] = {}
    for decision in trace.decisions:
        if len(decision.legal) > 1:
            found.setdefault(decision.name, []).append(decision)
    return found


def scored_choices(tracer: Tracer, trace: Trace) -> Iterator[tuple[Decision, float, float]]:
    """Each with what it gained, and the number of the game's choices that it stands for.

    Kinds are sampled alike, so that a rare move is measured about as well as a common one.
    """
    kinds = list(choices_by_name(trace).values())
    sampled = _shuffled(tracer, kinds)[:_SAMPLED]
    for decisions in sampled:
        decision = _shuffled(tracer, decisions)[0]
        yield decision, _gain(tracer, decision), trace.stride * len(decisions) * len(kinds) / len(sampled)


def _shuffled(tracer: Tracer, items: list[T]) -> list[T]:
    return sorted(items, key=lambda _: tracer.luck.random())


def _gain(tracer: Tracer, decision: Decision) -> float:
    """On fresh playouts, so that the luck which made a rival look best doesn't count in its favour."""
    rival, key, count = _best_rival(tracer, decision), tracer.key(), _FINAL * tracer.plan.playouts
    own, other = (_mean(tracer, decision, move, count, key, False) for move in (decision.move, rival))
    return float(own - other)


def _best_rival(tracer: Tracer, decision: Decision) -> int:
    """Sequential halving (Karnin, Koren and Somekh, 2013), by quarters. It knows only what the seat does."""
    rivals = _shuffled(tracer, [move for move in decision.legal if move != decision.move])[:_MOST_RIVALS]
    totals, direction = dict.fromkeys(rivals, 0.0), tracer.plan.objective.direction
    while len(rivals) > 1:
        key, count = tracer.key(), math.ceil(_ROUND * tracer.plan.playouts / len(rivals))
        for move in rivals:
            totals[move] += direction * count * _mean(tracer, decision, move, count, key, True)
        rivals = sorted(rivals, key=lambda move: -totals[move])[: math.ceil(len(rivals) / 4)]
    return rivals[0]


def _mean(tracer: Tracer, decision: Decision, move: int, count: int, key: int, as_seat: bool) -> Any:
    rows = tracer.forecaster.play_out(decision.snapshot, count, key, move, as_seat)
    return tracer.plan.objective.values(rows, decision.seat).mean()
