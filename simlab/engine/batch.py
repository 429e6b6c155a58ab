"""Plays a stretch of games on one thread."""

import numpy as np

from simlab.engine.kernel import run_at
from simlab.engine.program import Desk, Program
from simlab.engine.table import FaultError
from simlab.engine.variant import Variant
from simlab.errors import SimlabError


def play_batch(
    variant: Variant, seed: int, start: int, stop: int, program: Program | None = None, desk: Desk | None = None
) -> np.ndarray:
    """The rows of the games from `start` up to `stop`: one 32-bit column for each of `game.columns`."""
    program, desk = program or Program(variant.game), desk or Desk(variant.game)
    rows = np.empty((stop - start, len(variant.game.columns)), np.int32)
    program.seat(variant, desk)
    job = desk.job
    job.seed, job.index, job.stop, job.row = seed, start, stop, rows.ctypes.data
    if code := run_at(program.play, job, desk.turn):
        raise FaultError(code)
    if bytes(desk.turn.rules) != variant.rules:
        raise SimlabError(
            f"With the policy {variant.policy_label}, the rules record of {variant.game.name} changed during play. "
            "Policies and rules may only read it. A policy keeps numbers of its own in turn.notes."
        )
    return rows
