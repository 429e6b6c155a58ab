"""Finds, reads and checks a card set."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from simlab.cards.model import CardSet, CardSpec, Column, Problems, Row
from simlab.errors import SimlabError, fold


def load_cards(spec: CardSpec, source: str | Path | None = None) -> CardSet:
    """The set that `source` names: one of the game's own, `random:SEED`, or a path."""
    default = next(iter(spec.sets))
    name = str(source or default)
    if name.startswith("random:") and spec.generate:
        return cards_from(spec, name, spec.generate(int(name[7:])))
    folder = spec.folder / name if name in spec.sets else Path(name)
    return cards_from(spec, name, {t.name: _rows(p) for t in spec.tables if (p := folder / f"{t.name}.csv").exists()})


def cards_from(spec: CardSpec, name: str, given: Mapping[str, Sequence[Mapping[str, Any]]]) -> CardSet:
    """A stand-in set from rows of cells. Tables left out are the default set's."""
    tables = {}
    for table in spec.tables:
        rows = given.get(table.name)
        if rows is None:
            rows = _rows(spec.folder / next(iter(spec.sets)) / f"{table.name}.csv")
        tables[table.name] = [
            Row(table.name, {c.name: _cell(c, row.get(c.name, "")) for c in table.columns}, table.name, number)
            for number, row in enumerate(rows, 2)
        ]
    problems = Problems()
    deck = spec.build(tables, problems)
    if problems:
        raise SimlabError("\n".join(map(str, problems)))
    return CardSet(name, tables, tuple(tables), deck)


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _cell(column: Column, value: Any) -> Any:
    text = str(value).strip()
    if not text:
        return column.default
    if column.flag:
        return fold(text) in ("yes", "true", "1")
    return int(text) if column.numbers else fold(text) if column.options else text
