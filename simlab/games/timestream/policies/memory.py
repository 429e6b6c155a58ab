"""What the built-in policies keep between decisions."""

from simlab import kit
from simlab.games.timestream.policies.tile_values import TileValues
from simlab.games.timestream.state import PLACES
from simlab.kit import flag, int16, nested


class Memory(kit.Record):
    values = nested(TileValues)
    peeked = flag(
        doc="Whether `oracle` has just looked. Its choice wipes this and `reds`, so no other seat gains by them."
    )
    reds = int16(PLACES)
