"""One game, as text, as a frame and as a page."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import pandas as pd

from simlab.cards.text import csv_text, printable
from simlab.engine import state
from simlab.engine.diagnose import python_errors
from simlab.engine.game import Scene
from simlab.engine.records import fields_of
from simlab.engine.state import Outcome
from simlab.engine.variant import Variant
from simlab.errors import SimlabError
from simlab.inputs.commands import replay_command
from simlab.inputs.options import Place
from simlab.report.playthrough import Moment, Playthrough, cut_to_fit, pack_boards, svg_markup, text_markup
from simlab.report.tables import paragraph
from simlab.report.wording import STANDIN_NOTE
from simlab.text.words import show


@dataclass(frozen=True)
class Step:
    """The setup, or one decision with all that followed from it."""

    seat: int | None
    move: int | None
    lines: Sequence[str]
    scene: Scene
    """How things stand afterwards."""


class Replay:
    """One game. Print it to read it; `steps` has a row for each decision."""

    def __init__(self, variant: Variant, seed: int, index: int, steps: list[Step], row: dict[str, int] | None) -> None:
        self._variant, self._steps = variant, steps
        self.seed, self.index = seed, index
        self.row = row
        """The game's numbers, as the engine records them; None if a fault cut it short."""
        self.command = replay_command(variant, seed, index)

    @property
    def outcome(self) -> str:
        """`win`, `loss`, `draw` or `timeout`."""
        return Outcome(self._steps[-1].scene.view.outcome).name.lower()

    @property
    def cause(self) -> str:
        return self._variant.game.cause_names.get(self._steps[-1].scene.view.cause, "")

    @property
    def steps(self) -> pd.DataFrame:
        return pd.DataFrame(self._records()).astype({"seat": "Int64", "move": "Int64"})

    def report(self, path: Place) -> Path:
        """Write a page that steps through the game with the board drawn: to an .html file, or into a folder."""
        from simlab.report.page import page_path, write_replay

        target = page_path(path, "replay.html")
        return write_replay(playthrough(self), target)

    def to_json(self) -> str:
        return json.dumps(self._records(), indent=1, ensure_ascii=False) + "\n"

    def to_csv(self) -> str:
        records = self._records()
        return csv_text(list(records[0]), [list(record.values()) for record in records])

    def _records(self) -> list[dict[str, Any]]:
        labels = {"policy": self._variant.policy_label, "cards": self._variant.cards_label}
        return [
            {"step": number, "length": step.scene.view.length, "seat": None if step.seat is None else step.seat + 1}
            | {
                "move": step.move,
                "text": " ".join(step.lines),
                "outcome": Outcome(step.scene.view.outcome).name.lower(),
            }
            | labels
            for number, step in enumerate(self._steps)
        ]

    def _heading(self) -> list[str]:
        variant, game = self._variant, self._variant.game
        facts = [f"policy {variant.policy_label}", *([f"cards {variant.cards_label}"] if variant.cards else [])]
        facts += [f"{name}={show(value)}" for name, value in variant.given.items()]
        if (model := variant.for_game(self.index).lineups[0]).group and model.about:
            facts.append(f"played by the model in which {model.about}")
        standin = [STANDIN_NOTE] if variant.standin else []
        return [f"{game.title or game.name}: game {self.index} of seed {self.seed}", ", ".join(facts), *standin]

    def _ending(self) -> str:
        if self.row is None:
            return ""
        game, row = self._variant.game, self.row
        winners = [str(seat + 1) for seat in range(self._variant.seats) if (row["winners"] >> seat) & 1]
        whose = "" if game.cooperative or self.outcome not in ("win", "loss") else " for the first seat"
        parts = [f"Result: {self.outcome}{whose}. Length: {row['length']} ({game.length_unit})."]
        parts += [meaning for cause, meaning in game.causes.items() if cause == row["cause"]]
        if 0 < len(winners) < self._variant.seats:
            parts.append(f"Winning {'seats' if len(winners) > 1 else 'seat'}: {', '.join(winners)}.")
        return " ".join(parts)

    def _board(self, step: Step) -> str:
        game = self._variant.game
        with python_errors(f"`board` of {game.name}"):
            return str(game.board(step.scene)) if game.board else _fields(step.scene.view)

    def _drawing(self, step: Step) -> Element | None:
        game = self._variant.game
        with python_errors(f"`draw` of {game.name}"):
            return game.draw(step.scene) if game.draw else None

    def __repr__(self) -> str:
        """The board is shown at the start, whenever the game's length goes up, and at the end."""
        lines, shown = [*map(paragraph, self._heading()), ""], None
        for step in self._steps:
            lines += map(paragraph, step.lines)
            if step.scene.view.length != shown or step is self._steps[-1]:
                shown = step.scene.view.length
                lines += ["", *(f"    {printable(line)}".rstrip() for line in self._board(step).split("\n")), ""]
        return "\n".join([*lines, paragraph(self._ending())]).rstrip()

    def _repr_html_(self) -> str:
        from simlab.report.page import replay_frame

        return replay_frame(playthrough(self))


def _fields(view: Any) -> str:
    """The board of a game that draws none."""
    return ", ".join(
        f"{name} = {getattr(view, name)}" for name in fields_of(type(view)) if name not in fields_of(state.View)
    )


def playthrough(replay: Replay) -> Playthrough:
    """The game as a page holds it."""
    steps = replay._steps
    moments = cut_to_fit([Moment(number, int(step.scene.view.length), step.lines) for number, step in enumerate(steps)])
    boards = pack_boards([_markup(replay, steps[moment.number]) for moment in moments])
    unit = replay._variant.game.length_unit
    return Playthrough(
        replay.seed, replay.index, replay._heading(), unit, moments, replay._ending(), replay.command, boards
    )


def _markup(replay: Replay, step: Step) -> str:
    drawing = replay._drawing(step)
    if drawing is None:
        return text_markup(replay._board(step))
    try:
        return svg_markup(drawing)
    except (AttributeError, TypeError, ValueError) as error:
        raise SimlabError(
            f"`draw` of {replay._variant.game.name} must give an <svg> made of xml.etree.ElementTree.Element: {error}."
        ) from None
