"""A replay as a page holds it: the narration, and a board for each step."""

from __future__ import annotations

import copy
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from simlab.cards.text import printable
from simlab.errors import SimlabError

if TYPE_CHECKING:
    from simlab.questions.replay.ask import Replay, Step

MOST_STEPS = 1000


@dataclass(frozen=True)
class Moment:
    number: int
    length: int
    lines: Sequence[str]


@dataclass(frozen=True)
class Stepper:
    heading: Sequence[str]
    unit: str
    moments: Sequence[Moment]
    ending: str
    command: str
    last_board: str
    """Markup, shown where scripts don't run."""
    pieces: Sequence[str]
    """Each distinct tag of the boards, once. One step changes few of them."""
    boards: Sequence[Sequence[int]]
    """Each board's pieces, as runs: a first piece and a count, by turns."""


def stepper(replay: Replay) -> Stepper:
    steps = list(enumerate(replay._steps))
    left_out = max(0, len(steps) - MOST_STEPS)
    del steps[MOST_STEPS // 2 : MOST_STEPS // 2 + left_out]
    moments = [Moment(number, int(step.scene.view.length), step.lines) for number, step in steps]
    if left_out:
        after = moments[MOST_STEPS // 2]
        gap = f"({left_out:,} steps are left out here. The command below prints them all.)"
        moments[MOST_STEPS // 2] = Moment(after.number, after.length, [gap, *after.lines])
    places: dict[str, int] = {}
    boards = []
    for _, step in steps:
        board = _markup(replay, step)
        boards.append(_runs([places.setdefault(piece, len(places)) for piece in re.split(r"(?=<[^/]|\n)", board)]))
    unit = replay._variant.game.length_unit
    return Stepper(replay._heading(), unit, moments, replay._ending(), replay.command, board, list(places), boards)


def _runs(numbers: Sequence[int]) -> list[int]:
    runs: list[int] = []
    for number in numbers:
        if runs and number == runs[-2] + runs[-1]:
            runs[-1] += 1
        else:
            runs += [number, 1]
    return runs


def _markup(replay: Replay, step: Step) -> str:
    drawing = replay._drawing(step)
    if drawing is None:
        lines = (html.escape(printable(line)) for line in replay._board(step).expandtabs().split("\n"))
        return '<pre tabindex="0">' + "\n".join(lines) + "</pre>"
    try:
        return _svg(copy.deepcopy(drawing))
    except (AttributeError, TypeError, ValueError) as error:
        raise SimlabError(
            f"`draw` of {replay._variant.game.name} must give an <svg> made of xml.etree.ElementTree.Element: {error}."
        ) from None


def _svg(drawing: ElementTree.Element) -> str:
    """As HTML reads it: without namespaces, and scaled to fit."""
    for element in drawing.iter():
        if isinstance(element.tag, str):
            element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: str(value) for name, value in element.items() if name != "xmlns"}
    if drawing.tag != "svg":
        raise ValueError(f"its tag is {drawing.tag}")
    size = [drawing.get(side, "").removesuffix("px") for side in ("width", "height")]
    if "viewBox" not in drawing.attrib and all(re.fullmatch(r"[\d.]+", side) for side in size):
        drawing.set("viewBox", f"0 0 {' '.join(size)}")
    return ElementTree.tostring(drawing, encoding="unicode")
