"""A transposition table: the values that one search has worked out, by a hash of what they depend on."""

from simlab.kit import Record, float64, inline, int64, nested

_SLOTS = 2048


class Entry(Record):
    key = int64()
    value = float64()


class Memo(Record):
    """Each key has one slot, and a newer key takes it over."""

    entries = nested(Entry, _SLOTS)


@inline
def entry_for(memo: Memo, key: int) -> Entry:
    """The slot of a well-mixed key. It holds that key's value only if its `key` says so."""
    entry: Entry = memo.entries[key & (_SLOTS - 1)]
    return entry
