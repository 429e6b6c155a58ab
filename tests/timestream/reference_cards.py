"""The cards of the plain-Python reference, read from their cells with none of simlab's code."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ERAS = ("medieval", "great_war", "lunar")
STANDIN = Path(__file__).parents[2] / "simlab" / "games" / "timestream" / "data" / "standin"


@dataclass(frozen=True, eq=False)
class Card:
    """A tile card, an End or a Resource. `number` is its position among those of its kind and era."""

    name: str
    era: str
    number: int
    blacks: frozenset
    reds: frozenset = frozenset()


@dataclass(frozen=True, eq=False)
class ApocalypseCard:
    name: str
    reds: Counter
    epithet: str
    epithet_reds: Counter


@dataclass(frozen=True)
class Section:
    """What an Event says for one era. Effects are lists of single steps, such as `damage` or `bar travel`."""

    test: Counter
    effect: list
    fail: list


@dataclass(frozen=True, eq=False)
class EventCard:
    name: str
    sections: dict


@dataclass(frozen=True, eq=False)
class Paradox:
    name: str
    effects: list


@dataclass(frozen=True, eq=False)
class Character:
    name: str
    portraits: tuple
    modes: tuple
    injured: Counter


def names_in(cell):
    return [name.casefold().replace("-", "_") for name in cell.replace(",", " ").split()]


def steps_in(cell):
    steps = []
    for phrase in re.split("[,;]", cell.casefold()):
        words = phrase.split()
        times = int(words.pop()) if words and words[-1].isdigit() else 1
        if words and words != ["nothing"]:
            steps += [" ".join(words)] * times
    return steps


def with_copies(rows):
    return [row for row in rows for _ in range(int(row["copies"]))]


def by_era(rows, has_reds=False):
    def card(number, row):
        reds = names_in(row["reds"]) if has_reds else ()
        return Card(row["name"], row["era"], number, frozenset(names_in(row["blacks"])), frozenset(reds))

    return {era: [card(*pair) for pair in enumerate(with_copies(r for r in rows if r["era"] == era))] for era in ERAS}


def counted(cell):
    return Counter(names_in(cell))


def event_card(row):
    sections = {
        era: Section(counted(row[f"{era}_test"]), steps_in(row[f"{era}_effect"]), steps_in(row[f"{era}_fail"]))
        for era in ERAS
    }
    return EventCard(row["name"], sections)


def character(row):
    portraits = counted(row["portrait_1"]), counted(row["portrait_2"])
    return Character(row["name"], portraits, (counted(row["mode_1"]), counted(row["mode_2"])), counted(row["injured"]))


class Box:
    """All the cards of one set, from tables of rows."""

    def __init__(self, tables):
        self.symbols = [names_in(row["name"])[0] for row in tables["symbols"]]
        self.tiles = by_era(tables["tiles"], has_reds=True)
        self.ends = by_era(tables["ends"])
        self.resources = by_era(tables["resources"])
        self.apocalypses = [
            ApocalypseCard(row["name"], counted(row["reds"]), row["epithet"], counted(row["epithet_reds"]))
            for row in tables["apocalypses"]
        ]
        self.events = [event_card(row) for row in with_copies(tables["events"])]
        self.paradoxes = [Paradox(row["name"], steps_in(row["effect"])) for row in with_copies(tables["paradoxes"])]
        self.characters = [character(row) for row in tables["characters"]]


def standin_tables():
    return {path.stem: list(csv.DictReader(path.read_text("utf-8").splitlines())) for path in STANDIN.glob("*.csv")}
