"""Tries every single change to the stream, in several imagined worlds at once.

Each (change, world) is a *trial*. One pass down the stream runs all trials side by side. The loops over them are
plain, and cast every value to 16 bits, so that they compile to vector instructions.
"""

import numpy as np

from simlab import kit
from simlab.games.timestream.deal import unaccounted
from simlab.games.timestream.queries import end_of, era_of, has, unseen
from simlab.games.timestream.state import END_COLUMN, ERAS, LANE, MOST_CARDS, MOST_REPEATS, ROW, SYMBOLS, Rules, View
from simlab.kit import blank, clear, drop_lowest, inline, int16, lowest

WORLDS = 8
TRIALS = (ERAS * END_COLUMN + 1) * WORLDS
UNCHANGED = TRIALS - WORLDS
"""The first of the trials that change nothing."""
_CHANGED = np.array([change + change // END_COLUMN for change in range(TRIALS // WORLDS)], np.int16).repeat(WORLDS)
_IN_WORLD = -np.tile(np.eye(WORLDS, dtype=np.int16), TRIALS // WORLDS)


class Trials(kit.Record):
    missing = int16(MOST_REPEATS, TRIALS, doc="The lanes of the tally that is still missing.")
    supporters = int16(ERAS, TRIALS, doc="How many tiles still support each End.")
    reserve = int16(TRIALS, doc="The reds of the unaltered tiles that no End depends on.")
    showing = int16(TRIALS)
    kept = int16(TRIALS, doc="The reds of this era's unaltered supporters.")
    reds = int16(TRIALS, doc="The reds imagined under the tile in hand.")


class Pool(kit.Record):
    reds = int16(MOST_CARDS + 2 * WORLDS, doc="The red faces that may lie under an era's unseen tiles, over and over.")


@inline
def first_trial(tile: int) -> int:
    """The first of the trials that alter this tile or, if it is altered, take its cards away."""
    return WORLDS * (tile - era_of(tile))


def _fill_pool(rules: Rules, view: View, pool: Pool, era: int) -> int:
    cards, count = unaccounted(rules, view, era), 0
    while cards:
        pool.reds[count] = rules.tile_reds[era, lowest(cards)]
        cards = drop_lowest(cards)
        count += 1
    for i in range(WORLDS + END_COLUMN):
        pool.reds[count + i] = pool.reds[i]
    return count


@inline
def _imagine(trials: Trials, pool: Pool, start: int) -> None:
    for trial in range(TRIALS):
        # Masking all the worlds' cards is much faster here than looking one up.
        reds = np.int16(0)
        for world in range(WORLDS):
            reds = np.int16(reds | (pool.reds[start + world] & _IN_WORLD[world, trial]))
        trials.reds[trial] = reds


@inline
def _try_tile(view: View, trials: Trials, era: int, tile: int, is_supporter: bool) -> None:
    none, blacks, seen = np.int16(0), view.blacks[tile], view.reds[tile]
    changed = view.printed[tile] if has(view.altered, tile) else none
    unseen_mask, supporter = np.int16(has(view.known, tile) - 1), np.int16(-int(is_supporter))
    for trial in range(TRIALS):
        left = np.int16((changed if _CHANGED[trial] == np.int16(tile) else blacks) & ~trials.showing[trial])
        stands = np.int16(-1) if left else none
        reds = np.int16((trials.reds[trial] & unseen_mask) | seen)
        shown, hidden = np.int16(reds & ~stands), np.int16(reds & stands)
        trials.showing[trial] |= shown
        trials.supporters[era, trial] += supporter & stands & 1
        trials.kept[trial] |= hidden & supporter
        trials.reserve[trial] |= hidden & ~supporter
        trials.missing[0, trial] = (trials.missing[0, trial] & ~shown) | (trials.missing[1, trial] & shown)
        trials.missing[1, trial] = (trials.missing[1, trial] & ~shown) | (trials.missing[2, trial] & shown)
        trials.missing[2, trial] = (trials.missing[2, trial] & ~shown) | (trials.missing[3, trial] & shown)
        trials.missing[3, trial] &= ~shown


def run_trials(rules: Rules, view: View, supporters: int, trials: Trials) -> None:
    """Fill a blank record. `supporters` are the tiles that support an End while unaltered."""
    pool = blank(Pool)
    for lane in range(MOST_REPEATS):
        for trial in range(TRIALS):
            trials.missing[lane, trial] = (view.demand >> (LANE * lane)) & SYMBOLS
    for era in range(ERAS):
        if rules.cascade_in_era:
            clear(trials.showing)
        count = _fill_pool(rules, view, pool, era) if unseen(view, era) else 0
        # Starts that are spread evenly give each tile of a world its own card, and use all of a large pool.
        start = 0
        for tile in range(ROW * era, end_of(era)):
            if not has(view.known, tile):
                _imagine(trials, pool, start)
                start += max(count // END_COLUMN, 1)
            _try_tile(view, trials, era, tile, has(supporters, tile))
        for trial in range(TRIALS):
            trials.reserve[trial] |= trials.kept[trial] if trials.supporters[era, trial] > 1 else np.int16(0)
            trials.kept[trial] = 0
