"""What `cards check --meanings` says of a cell."""

from typing import Any

from simlab.games.timestream.grammar import meanings
from simlab.games.timestream.grammar.asset_tests import read_test
from simlab.games.timestream.grammar.texts import read_ability, read_event, read_paradox, read_resource
from simlab.kit import Row


def cell_meaning(deck: Any, row: Row, column: str) -> str | None:
    text, assets = row[column], deck.assets
    if column.endswith("_test"):
        return f"Passed with {meanings.test_meaning(test, assets)}." if (test := read_test(text, assets)[0]) else None
    if column.endswith(("_effect", "_fail")):
        return meanings.sentences([meanings.meaning(read_event(text, assets)[0], assets)])
    if column == "ability":
        return meanings.ability_meaning(read_ability(text, assets)[0], assets)
    if column == "effect" and row.table == "paradoxes":
        return meanings.paradox_meaning(read_paradox(text, assets)[0], assets)
    return meanings.resource_meaning(read_resource(text, assets)[0], assets) if column == "effect" else None
