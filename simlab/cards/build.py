"""Has the game make its deck, so that its problems are listed along with those of the cells."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from simlab.cards.findings import Findings, in_words
from simlab.cards.model import CardSpec, Column, Problem, Problems, Row, Tables
from simlab.cards.rows import UNREAD


def build_deck(spec: CardSpec, tables: Tables, sources: Mapping[str, str], findings: Findings) -> Any:
    """The deck, which is of use only if no problem is found. `sources` says where each table came from."""
    unread = {(r.table, r.number, c) for rows in tables.values() for r in rows for c in r.cells if r[c] is UNREAD}
    deck, problems = None, Problems()
    if unread:
        problems += [problem for problem in _whatever_the_cells_hold(spec, tables) if _place(problem) not in unread]
    else:
        deck = spec.build(tables, problems)
    findings.warnings += in_words(problems.notes)
    for problem in problems:
        where = problem.where
        findings.problems.append(
            problem if isinstance(where, Row) else replace(problem, where=sources.get(where, where))
        )
    return deck


def _place(problem: Problem) -> tuple[str, int, str]:
    where = problem.where
    return (where.table, where.number, problem.column) if isinstance(where, Row) else (where, 0, problem.column)


def _whatever_the_cells_hold(spec: CardSpec, tables: Tables) -> list[Problem]:
    """Fills the cells that have problems in two ways. What the game finds wrong both times isn't their doing."""
    low, high = Problems(), Problems()
    for problems, end in ((low, 0), (high, -1)):
        filled = {}
        for table in spec.tables:
            fillers = {column.name: _filler(column, end) for column in table.columns}
            filled[table.name] = [
                replace(
                    row, cells={name: fillers[name] if cell is UNREAD else cell for name, cell in row.cells.items()}
                )
                for row in tables[table.name]
            ]
        spec.build(filled, problems)
    again = {(_place(problem), problem.message) for problem in high}
    return [problem for problem in low if (_place(problem), problem.message) in again]


def _filler(column: Column, end: int) -> Any:
    """The first (0) or last (-1) of the values that a column allows."""
    if column.flag:
        return (False, True)[end]
    return (column.numbers or column.options or ("unread", "unknown"))[end]
