"""A CSV file or a worksheet as cells of text, before anything is known of what they mean."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from simlab.errors import SimlabError

MOST_ROWS = 10_000
MOST_COLUMNS = 256


class Unreadable(str):
    """Stands in a cell whose content can't be trusted. Its text is the cause and the fix."""


class Merged(str):
    """The text of a cell that is merged with the one above it."""


class Line(NamedTuple):
    """A row with something in it."""

    number: int
    """As a spreadsheet counts, from 1."""
    cells: dict[int, str]
    """The cells that aren't empty, by column, from 0."""
    fields: int = 0
    """In a CSV file, how many cells the line has, empty ones included."""


@dataclass
class Sheet:
    source: str
    """How messages name it."""
    lines: list[Line] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """What its owner should know about the way it was read."""
    marked: Mapping[str, set[int]] = field(default_factory=dict)
    """Rows that their owner may think are gone, by the word for them: hidden, or struck out."""

    def add(self, line: Line) -> None:
        if len(self.lines) == MOST_ROWS:
            raise SimlabError(
                f"{self.source} has over {MOST_ROWS:,} filled rows, the limit. Keep only the cards in it."
            )
        if max(line.cells) >= MOST_COLUMNS:
            raise SimlabError(
                f"{self.source}, row {line.number}: a cell is past column {MOST_COLUMNS}, the limit. "
                "Delete the columns that aren't needed."
            )
        self.lines.append(line)


def letter(column: int) -> str:
    """A column as a spreadsheet names it: 0 is A, and 26 is AA."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def rows_in_words(numbers: Iterable[int]) -> str:
    """Such as `row 4`, or `rows 2-5, 9`."""
    ordered = sorted(set(numbers))
    runs: list[list[int]] = []
    for number in ordered:
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)
    return f"row {listed}" if len(ordered) == 1 else f"rows {listed}"
