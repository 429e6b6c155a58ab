"""The batch loop, and the same steps one at a time for a replay. It is written once and compiled for each game.

Policies are reached through addresses, so a new policy never recompiles the rules.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from simlab.engine.dependencies import inline
from simlab.engine.game import Game
from simlab.engine.moves import allows, any_move, count_moves, next_move, nth_move
from simlab.engine.policy import NOTES, Turn
from simlab.engine.primitives import address_of, as_move, call_kernel, clear, copy, record_at, same, spare
from simlab.engine.records import Record, dtype_of, flag, float64, int32, int64, make_record, nested
from simlab.engine.state import BASE_COLUMNS, MOST_SEATS, Outcome, finish
from simlab.engine.streams import Stream, below, game_key, mix, name_key, stream, streams_in, uniform

_POLICY_STREAM = name_key("policy")
_MISTAKE_STREAM = name_key("mistakes")
_FITS_IN_REGISTERS = 128
"""The bytes of a view that is small enough for a loop of its own under random play."""
AT_RANDOM = 0
"""In place of an address: choose at random, with no call."""


class Fault(IntEnum):
    """Why the loop stopped short. A kernel returns these negated, so that none can be taken for a move."""

    HALTED = 1
    NO_MOVES = 2
    BAD_SEAT = 3
    ILLEGAL_MOVE = 4
    BAD_ENDING = 5


class Command(IntEnum):
    """The single steps of a replay."""

    BEGIN = 0
    LIST_MOVES = 1
    STEP = 2
    WRITE_ROW = 3
    RESHUFFLE = 4
    RESET = 5


class Halt(Record):
    """A flag that another thread raises to stop the loop."""

    raised = int64()


class _Notes(Record):
    numbers = int64(NOTES)


class Job(Record):
    """What the loop is to play, and how far it has come."""

    seed = int64()
    index = int64(doc="The game in play.")
    stop = int64(doc="The index at which to stop.")
    seats = int64()
    hidden = int64(doc="The address of the hidden record, which no policy gets.")
    row = int64(doc="The address of the row for the game in play.")
    halt = int64(doc="The address of a `Halt`, which another thread may raise.")
    choose = int64(MOST_SEATS, doc="The address of each seat's policy.")
    peek = int64(MOST_SEATS, doc="The address of each cheating seat's look at the hidden record, or 0.")
    mistake = int64(doc="The address of the game's way of making mistakes.")
    mistake_rate = float64()
    mistakes = stream()
    command = int64(doc="The `Command` that `execute` is to carry out.")
    move = int64(doc="The move to play in a replay, or the one that was refused.")
    keeps_notes = flag(doc="Whether a user's policy is at the table.")
    notes = nested(_Notes, MOST_SEATS, doc="Each seat's notes, which it finds in the turn while it decides.")


class EntryPoints(NamedTuple):
    """A game's kernels, uncompiled. Each takes the job and the turn."""

    play: Callable[[Job, Any], int]
    execute: Callable[[Job, Any], int]


@inline
def _fault_in(view: Any, moves: Any, seats: int) -> int:
    """A negated `Fault` if the rules ask for a decision that no one can make, and else 0."""
    if not 0 <= view.seat < seats:
        return -Fault.BAD_SEAT
    return -Fault.NO_MOVES if next_move(moves, -1) < 0 else 0


@inline
def _decide(job: Job, turn: Turn, hidden: Record) -> int:
    """The checked move of the seat in turn, or a negated `Fault`."""
    fault = _fault_in(turn.view, turn.moves, job.seats)
    if fault:
        return fault
    seat = turn.view.seat
    if job.choose[seat] == AT_RANDOM:
        move = any_move(turn.moves, turn.rng)
    else:
        if job.keeps_notes:
            copy(turn.notes, job.notes[seat].numbers)
        if job.peek[seat]:
            call_kernel(job.peek[seat], turn, hidden)
        move = call_kernel(job.choose[seat], turn, turn)
        if job.keeps_notes:
            copy(job.notes[seat].numbers, turn.notes)
    if (
        job.mistake
        and allows(turn.moves, move)
        and uniform(job.mistakes) < job.mistake_rate
        and count_moves(turn.moves) > 1
    ):
        turn.intended = move
        move = call_kernel(job.mistake, turn, turn)
    if not allows(turn.moves, move):
        job.move = move
        return -Fault.ILLEGAL_MOVE
    return move


def _winners(view: Any, seats: int, cooperative: bool) -> int:
    """Where seats compete, `finish` speaks of the first seat alone, and of two seats its loss is the other's win."""
    if not cooperative and view.winners == -1:
        return 1
    if not cooperative and view.winners == 0 and view.outcome == Outcome.LOSS and seats == 2:
        return 2
    winners: int = view.winners & ((1 << seats) - 1)
    return winners


def any_other_move(turn: Turn) -> int:
    """The mistake of a game that defines none."""
    options = count_moves(turn.moves)
    move = nth_move(turn.moves, below(turn.rng, options - 1))
    return nth_move(turn.moves, options - 1) if move == turn.intended else move


def _no_setup(rules: Any, view: Any, hidden: Any) -> None:
    pass


def _nothing(rules: Any, view: Any, hidden: Any, other: Any) -> None:
    pass


def entry_points(game: Game) -> EntryPoints:
    """The loop, bound to one game's rules."""
    setup, legal, step = game.setup or _no_setup, game.legal, game.step
    measure, reshuffle = game.measure or _nothing, game.reshuffle or _nothing
    hidden_record, row_record, max_decisions = game.hidden, game.row_record, game.max_decisions
    counters = make_record("Counters", {"columns": int32(len(game.columns))})
    row_size, counts_actions = dtype_of(row_record).itemsize, bool(game.actions)
    cooperative = bool(game.cooperative)
    small = dtype_of(game.view).itemsize <= _FITS_IN_REGISTERS
    streams = np.array(streams_in(game.hidden), np.int64).reshape(-1, 2)
    known_cause = np.isin(np.arange(128), [0, *game.cause_names])
    column_of = np.zeros((game.moves + 63) // 64 * 64, np.int16)
    for column, moves in enumerate(game.actions.values(), len(BASE_COLUMNS)):
        column_of[list(moves)] = column

    def seed_streams(hidden: Record, key: int) -> None:
        for i in range(len(streams)):
            record_at(address_of(hidden) + streams[i, 0], Stream).state = mix(key ^ streams[i, 1])

    def reset(job: Job, turn: Turn, hidden: Record) -> None:
        clear(turn.view)
        if job.keeps_notes:
            clear(turn.notes)
            clear(turn.table_notes)
            for seat in range(job.seats):
                clear(job.notes[seat])
        clear(turn.memory)
        clear(hidden)
        clear(record_at(job.row, row_record))
        turn.intended = 0
        key = game_key(job.seed, job.index)
        turn.rng.state = mix(key ^ _POLICY_STREAM)
        job.mistakes.state = mix(key ^ _MISTAKE_STREAM)
        seed_streams(hidden, key)

    @inline
    def advance(rules: Any, view: Any, hidden: Record, row: Any, move: int) -> None:
        row.decisions += 1
        if counts_actions and column_of[move]:
            record_at(address_of(row), counters).columns[column_of[move]] += 1
        step(rules, view, hidden, move)
        if row.decisions == max_decisions and view.outcome == Outcome.PLAYING:
            finish(view, Outcome.TIMEOUT)

    def write_row(job: Job, turn: Turn, hidden: Record, row: Any) -> int:
        view = turn.view
        known = 0 < view.outcome <= Outcome.TIMEOUT and view.cause >= 0 and known_cause[view.cause]
        if not known or view.length < 0 or view.winners >= (1 << job.seats):
            return -Fault.BAD_ENDING
        measure(turn.rules, view, hidden, row)
        row.outcome = view.outcome
        row.cause = view.cause
        row.winners = _winners(view, job.seats, cooperative)
        row.length = view.length
        return 0

    def play_out(job: Job, turn: Turn, hidden: Record, row: Any) -> int:
        while turn.view.outcome == Outcome.PLAYING:
            if record_at(job.halt, Halt).raised:
                return -Fault.HALTED
            clear(turn.moves)
            legal(turn.rules, turn.view, turn.moves)
            move = _decide(job, turn, hidden)
            if move < 0:
                return move
            advance(turn.rules, turn.view, hidden, row, move)
        return 0

    def play_out_at_random(job: Job, turn: Turn, hidden: Record, row: Any) -> int:
        """The same game as `play_out` gives. No policy has to see the state, so a small one can stay in registers."""
        view, moves, rng, seats = spare(turn.view), spare(turn.moves), spare(turn.rng), job.seats
        while view.outcome == Outcome.PLAYING:
            clear(moves)
            legal(turn.rules, view, moves)
            fault = _fault_in(view, moves, seats)
            if fault:
                return fault
            advance(turn.rules, view, hidden, row, any_move(moves, rng))
        copy(turn.view, view)
        return -Fault.HALTED if record_at(job.halt, Halt).raised else 0

    def play(job: Job, turn: Turn) -> int:
        hidden = record_at(job.hidden, hidden_record)
        at_random = small and not job.mistake
        for seat in range(job.seats):
            at_random = at_random and job.choose[seat] == AT_RANDOM
        while job.index < job.stop:
            row = record_at(job.row, row_record)
            reset(job, turn, hidden)
            setup(turn.rules, turn.view, hidden)
            fault = play_out_at_random(job, turn, hidden, row) if at_random else play_out(job, turn, hidden, row)
            fault = fault or write_row(job, turn, hidden, row)
            if fault:
                return fault
            job.index += 1
            job.row += row_size
        return 0

    def execute(job: Job, turn: Turn) -> int:
        hidden, row = record_at(job.hidden, hidden_record), record_at(job.row, row_record)
        if job.command == Command.RESET:
            reset(job, turn, hidden)
        elif job.command == Command.BEGIN:
            reset(job, turn, hidden)
            setup(turn.rules, turn.view, hidden)
        elif job.command == Command.LIST_MOVES:
            clear(turn.moves)
            legal(turn.rules, turn.view, turn.moves)
        elif job.command == Command.STEP:
            advance(turn.rules, turn.view, hidden, row, job.move)
        elif job.command == Command.RESHUFFLE:
            source = spare(turn.rng)
            source.state = mix(job.move)
            reshuffle(turn.rules, turn.view, hidden, source)
            seed_streams(hidden, source.state)
        else:
            return write_row(job, turn, hidden, row)
        return 0

    return EntryPoints(play, execute)


def decide_entry(game: Game) -> Callable[[Job, Any], int]:
    """One decision of a replay, as the loop makes it."""
    hidden_record = game.hidden

    def decide(job: Job, turn: Turn) -> int:
        return _decide(job, turn, record_at(job.hidden, hidden_record))

    return decide


def policy_entry(choose: Callable[[Any], int], guarded: bool) -> Callable[[Any, Any], int]:
    """A policy as a kernel. A user's is `guarded`: a policy that changed the view would change the game."""

    def plain(turn: Turn, _: Turn) -> int:
        return as_move(choose(turn))

    def watched(turn: Turn, _: Turn) -> int:
        view, moves = spare(turn.view), spare(turn.moves)
        move = as_move(choose(turn))
        if not (same(view, turn.view) and same(moves, turn.moves)):
            raise RuntimeError("a policy must not change turn.view or turn.moves; try things on spare(turn.view)")
        return move

    return watched if guarded else plain


def peek_entry(peek: Callable[[Any, Any], None]) -> Callable[[Any, Any], int]:
    def look(turn: Turn, hidden: Record) -> int:
        peek(turn, hidden)
        return 0

    return look
