"""Which cards have come up, for an audit and an explanation."""

from collections.abc import Iterator

from simlab.games.heist.state import Event
from simlab.kit import Met, Scene


def cards_met(before: Scene | None, after: Scene) -> Iterator[Met]:
    """A tile is met as it is dealt or drawn. Tiles of one kind can't be told apart in play, and are met together."""
    for event, _seat, kind, *_ in after.events:
        if event == Event.DRAWN:
            yield from (Met("tiles", title) for title in after.deck.titles[kind])
