"""Plays a stretch of games on one thread."""

import numpy as np

from simlab.engine.calling import run_kernel
from simlab.engine.loop import Command
from simlab.engine.program import Program, Workspace
from simlab.engine.stepper import FaultError
from simlab.engine.variant import Variant
from simlab.errors import SimlabError


def play_batch(
    variant: Variant,
    seed: int,
    start: int,
    stop: int,
    program: Program | None = None,
    workspace: Workspace | None = None,
) -> np.ndarray:
    """The rows of the games from `start` up to `stop`: one 32-bit column for each of `game.columns`."""
    program, workspace = program or Program(variant.game), workspace or Workspace(variant.game)
    rows = np.empty((stop - start, len(variant.game.columns)), np.int32)
    program.seat(variant, workspace)
    job = workspace.job
    job.command = Command.PLAY_GAMES
    job.seed, job.index, job.stop, job.row = seed, start, stop, rows.ctypes.data
    if code := run_kernel(program.play, job, workspace.turn):
        raise FaultError(code)
    if bytes(workspace.turn.rules) != variant.rules:
        raise SimlabError(
            f"With the policy {variant.policy_label}, the rules record of {variant.game.name} changed during play. "
            "Policies and rules may only read it. A policy keeps numbers of its own in turn.notes."
        )
    return rows
