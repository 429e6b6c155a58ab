"""Plays one game again, a step at a time, and narrates it."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence
from typing import Any, Unpack

from simlab.engine.diagnose import python_errors
from simlab.engine.game import Game, Scene
from simlab.engine.program import Program
from simlab.engine.settings import Knob
from simlab.engine.state import Outcome
from simlab.engine.stepper import Stepper
from simlab.engine.variant import Variant
from simlab.errors import SimlabError
from simlab.execution.faults import FAULTS, explain
from simlab.inputs import values
from simlab.inputs.configure import configure
from simlab.inputs.options import GameChoice, Place, TableOptions, with_options
from simlab.questions.replay.result import Replay, Step


def _narrate(game: Game, before: Scene | None, move: int | None, after: Scene) -> Sequence[str]:
    if game.narrate:
        with python_errors(f"`narrate` of {game.name}"):
            lines = game.narrate(before, move, after) or []
            return [lines] if isinstance(lines, str) else [str(line) for line in lines]
    if before is None:
        return ["The game is set up."]
    action = next((f" ({name})" for name, moves in game.actions.items() if move in moves), "")
    return [f"Seat {before.view.seat + 1} plays move {move}{action}."]


def _story(variant: Variant, before: Scene | None, move: int | None, after: Scene) -> list[str]:
    return [*_narrate(variant.game, before, move, after), *_formula_values(variant, before, after)]


def _formula_values(variant: Variant, before: Scene | None, after: Scene) -> Iterator[str]:
    """What each formula comes to at the start, and again whenever that changes."""
    for name in filter(variant.formula, variant.given):
        value = _value_in_scene(variant, name, after)
        if before is None and value is not None:
            yield f"{name}={variant.formula(name)} comes to {value:g}."
        elif before and after.view.outcome == Outcome.PLAYING and value != _value_in_scene(variant, name, before):
            yield f"{name}={variant.formula(name)} now comes to {value:g}."


def _value_in_scene(variant: Variant, name: str, scene: Scene) -> Any:
    """None if the game doesn't say how to read a quantity from the view."""
    knob = variant.game.declared[name]
    if not isinstance(knob, Knob) or name not in variant.tables:
        return variant.settings[name]
    with python_errors(f"Reading the quantities of {name} in {variant.game.name}"):
        point = tuple(quantity.value(scene.view) for quantity in knob.in_play if quantity.value)
        return variant.tables[name][point] if len(point) == len(knob.in_play) else None


class CutShortError(SimlabError):
    """A replay met a fault. `replay` holds the steps before it."""

    replay: Replay | None = None


def play_again(variant: Variant, seed: Any, index: Any, program: Program | None = None) -> Replay:
    seed, index = values.read_seed(seed), values.read_index(index)
    program = program or Program(variant.game)
    steps: list[Step] = []
    try:
        table = Stepper(variant, seed, index, program)
        scene = table.scene()
        steps.append(Step(None, None, _story(variant, None, None, scene), scene))
        while not table.over:
            with contextlib.redirect_stdout(sys.stderr):  # what a user's policy prints is no result
                before, move = scene, table.choose()
            table.step(move)
            scene = table.scene()
            steps.append(Step(before.view.seat, move, _story(variant, before, move, scene), scene))
        return Replay(variant, seed, index, steps, table.row())
    except FAULTS as fault:
        error = CutShortError(str(explain(variant, seed, index, program, str(fault))))
        error.replay = Replay(variant, seed, index, steps, None) if steps else None
        raise error from None


@with_options
def replay(
    game: GameChoice,
    *,
    index: int | str = 0,
    out: Place | None = None,
    **options: Unpack[TableOptions],
) -> Replay:
    """Game number `index` (from 0) of the run with the same seed, settings, policy and cards.

    out: an .html file, or a folder, for a page that steps through the game with the board drawn.
    """
    variant = configure(game, options.get("settings"), options.get("policy"), options.get("cards"))
    result = play_again(variant, options.get("seed"), index)
    if out is not None:
        result.report(out)
    return result
