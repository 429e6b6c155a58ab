"""Chunks: the unit of work that a thread or a cluster's worker plays."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from simlab.engine.batch import play_batch
from simlab.engine.program import Program, Workspace
from simlab.engine.variant import Variant
from simlab.execution.faults import FAULTS
from simlab.execution.tally import Tally, tally_rows


@dataclass(frozen=True, eq=False)
class Span:
    """The games of one variant and seed from `start` up to `stop`. `tag` is for the caller's own use."""

    variant: Variant
    seed: int
    start: int
    stop: int
    tag: Any = None


@dataclass(frozen=True)
class Chunk:
    """Some played games."""

    start: int
    tally: Tally
    rows: np.ndarray | None
    seconds: float


@dataclass(frozen=True)
class Failure:
    """In place of a chunk: one of its games could not be played."""

    index: int
    cause: str


class Backend(Protocol):
    """Somewhere to play chunks."""

    chunk_seconds: float
    """How long a chunk should take."""

    @property
    def parallelism(self) -> int:
        """How many chunks it plays at once."""

    def prepare(self, variant: Variant) -> None:
        """Get ready for a variant. Compiling happens here."""

    def submit(self, span: Span, keep_rows: bool) -> Any:
        """Start on a chunk."""

    def wait(self, future: Any) -> Chunk | Failure | None:
        """What came of a submitted chunk, or None if it has not ended within a moment."""

    def close(self) -> None:
        """Drop whatever is unfinished."""


def play_chunk(span: Span, keep_rows: bool, program: Program, workspace: Workspace) -> Chunk | Failure:
    began = time.perf_counter()
    try:
        rows = play_batch(span.variant, span.seed, span.start, span.stop, program, workspace)
    except FAULTS as error:
        return Failure(workspace.job.index, str(error))
    tally = tally_rows(rows, span.start, span.variant)
    return Chunk(span.start, tally, rows if keep_rows else None, time.perf_counter() - began)
