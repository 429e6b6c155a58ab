"""A set without each of its cards in turn, for an audit."""

from dataclasses import replace

from simlab.cards.build import build_deck
from simlab.cards.cells import as_text
from simlab.cards.findings import Findings, in_words
from simlab.cards.model import CardSet, CardSpec, Row, TableSpec
from simlab.errors import SimlabError, fold


def removals(spec: CardSpec, cards: CardSet) -> list[tuple[str, CardSet | SimlabError]]:
    """For each card of the removable tables, `table: title` and the set without it, or why that can't be played.

    Rows with the same title go together.
    """
    results = []
    for table in spec.tables:
        titles: dict[str, str] = {}
        for row in cards.tables[table.name] if table.removable else ():
            titles.setdefault(fold(_title(table, row)), _title(table, row))
        results += [(f"{table.name}: {title}", _without(spec, cards, table, title)) for title in titles.values()]
    return results


def _title(table: TableSpec, row: Row) -> str:
    return " ".join(filter(None, (as_text(row[column]) for column in table.title))) or f"row {row.number}"


def _without(spec: CardSpec, cards: CardSet, table: TableSpec, title: str) -> CardSet | SimlabError:
    kept = [row for row in cards.tables[table.name] if fold(_title(table, row)) != fold(title)]
    tables, findings = {**cards.tables, table.name: kept}, Findings()
    deck = build_deck(spec, tables, {}, findings)
    if findings.problems:
        return SimlabError(f"The game can't be played without {title}. {in_words(findings.problems)[0]}")
    return replace(cards, name=f"{cards.name} without {title}", tables=tables, deck=deck)
