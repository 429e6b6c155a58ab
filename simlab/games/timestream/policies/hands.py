"""What a hand can do, and which of its cards to part with."""

from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.policies.tile_values import TileValues
from simlab.games.timestream.queries import end_of, era_of, has, mask_below, slot_blacks
from simlab.games.timestream.state import Rules, View
from simlab.kit import drop_lowest, inline, lowest, popcount


@inline
def symbols_in(rules: Rules, view: View, seat: int, slots: int = -1) -> int:
    symbols = 0
    for slot in range(view.held[seat]):
        symbols |= slot_blacks(rules, view, seat, slot) * has(slots, slot)
    return symbols


@inline
def path_from(place: int) -> int:
    """The tiles that time will carry a character over, this one included."""
    return mask_below(end_of(era_of(place))) & ~mask_below(place)


def covering(rules: Rules, view: View, seat: int, needs: int, slots: int = -1) -> int:
    """Few of these slots that show as many of `needs` as they all do."""
    wanted = needs & symbols_in(rules, view, seat, slots)
    best = slots & mask_below(view.held[seat])
    for subset in range(1, 1 << view.held[seat]):
        if popcount(subset) < popcount(best) and (subset & ~slots) == 0:
            if (wanted & ~symbols_in(rules, view, seat, subset)) == 0:
                best = subset
    return best


def hand_worth(rules: Rules, values: TileValues, symbols: int, path: int, future: float) -> float:
    """How well some symbols suit the tiles worth altering. Squaring makes the best tiles count the most."""
    total, tiles = 0.0, values.targets * (symbols != 0)
    while tiles:
        tile = lowest(tiles)
        tiles = drop_lowest(tiles)
        short = popcount(values.needs[tile] & ~symbols)
        fit = (short == 0) + w.ONE_SHORT * (short == 1) + w.TWO_SHORT * (short == 2)
        fit *= (values.needs[tile] & symbols) != 0
        total += fit * (future + w.ON_PATH * has(path, tile)) * values.worth[tile] * values.worth[tile]
    return w.HAND * total


def spare_slot(
    rules: Rules, view: View, values: TileValues, seat: int, future: float, among: int = -1
) -> tuple[int, float]:
    """The slot that would be missed least, and by how much. Of equals it is the card with the fewest symbols."""
    path = path_from(view.place[seat])
    best, most = 0, -1e9
    for slot in range(view.held[seat]):
        if has(among, slot):
            rest = symbols_in(rules, view, seat, ~(1 << slot))
            kept = hand_worth(rules, values, rest, path, future) + 1e-3 * popcount(rest)
            kept -= w.USEFUL_CARD * rules.resource_worth[view.hand[seat, slot]]
            if kept > most:
                best, most = slot, kept
    whole = hand_worth(rules, values, symbols_in(rules, view, seat), path, future)
    return best, whole - most if view.held[seat] else 0.0


def protecting_slot(rules: Rules, view: View, values: TileValues, seat: int, tile: int) -> int:
    """The slot that best protects a tile: symbols that are not threatened, and that the Apocalypse won't bring out."""
    best, most = 0, 0
    for slot in range(view.held[seat]):
        safe = slot_blacks(rules, view, seat, slot) & ~values.threat[era_of(tile)]
        strength = popcount(safe) + 2 * popcount(safe & ~view.demand)
        if strength > most:
            best, most = slot, strength
    return best
