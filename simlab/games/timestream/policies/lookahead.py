"""Tries every single change to the stream, in several imagined worlds at once.

A *change* alters one tile or, if that is altered, takes its cards away. The last change is none at all. Each
(world, change) is a *trial*. One pass down the stream runs the trials of two worlds side by side. That loop is plain,
and keeps every value in 16 bits, so that it compiles to vector instructions and stays in registers.
"""

import numpy as np

from simlab import kit
from simlab.games.timestream.deal import unaccounted
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.queries import end_of, era_of, has, tiles_of, unseen
from simlab.games.timestream.state import END_COLUMN, ERAS, LANE, MOST_CARDS, ROW, SYMBOLS, TILES, Rules, View
from simlab.kit import blank, copy, drop_lowest, inline, int16, int64, lowest, popcount

WORLDS = 8
UNCHANGED = ERAS * END_COLUMN
CHANGES = UNCHANGED + 1
RED = 64
"""A missing red, in the whole numbers that trials are scored in."""
TILE_OF = np.array([tile for tile in range(ERAS * ROW) if (TILES >> tile) & 1])
"""By change."""
_AT_ONCE = 2 * CHANGES


class Worlds(kit.Record):
    """They are kept from one look to the next, and an era's are dealt again only when more of it has been seen."""

    known = int64(doc="The seen tiles that they were dealt for, and a higher bit to show that they were.")
    reds = int16(UNCHANGED, WORLDS, doc="By tile, as `change_of` numbers them, its reds in each world.")


class Trials(kit.Record):
    """Trial number `CHANGES * world + change`."""

    worlds = int64(doc="How many were tried: two will do if every tile has been seen.")
    score = int16(WORLDS * CHANGES)
    left = int16(WORLDS * CHANGES, doc="The reds still missing.")
    won = int16(WORLDS * CHANGES)
    blocked = int16(WORLDS * CHANGES, doc="1 if a missing red is left only on tiles that an End depends on.")
    supporters = int16(ERAS, WORLDS * CHANGES, doc="How many tiles still support each End.")


class _Tiles(kit.Record):
    """What a pass reads."""

    blacks = int16(UNCHANGED)
    changed = int16(UNCHANGED, doc="The blacks under the tile's own change.")
    is_supporter = int16(UNCHANGED, doc="All ones for a tile that supports an End while unaltered.")
    reds = int16(UNCHANGED, WORLDS)


class _Pass(kit.Record):
    """One trial on its way down the stream."""

    showing = int16()
    missing = int16(4, doc="The lanes of the tally.")
    reserve = int16(doc="The reds of the unaltered tiles that no End depends on.")
    kept = int16(doc="The reds of this era's unaltered supporters.")
    supporters = int16(doc="How many those are.")
    penalty = int16(doc="For the Ends so far.")
    safe = int16()


class _Pool(kit.Record):
    reds = int16(MOST_CARDS + 2 * WORLDS, doc="The red faces that may lie under an era's unseen tiles, over and over.")


@inline
def change_of(tile: int) -> int:
    return tile - era_of(tile)


def _deal_worlds(rules: Rules, view: View, worlds: Worlds, era: int) -> None:
    pool, count = blank(_Pool), 0
    cards = unaccounted(rules, view, era) if unseen(view, era) else 0
    while cards:
        pool.reds[count] = rules.tile_reds[era, lowest(cards)]
        cards = drop_lowest(cards)
        count += 1
    for i in range(WORLDS + END_COLUMN):
        pool.reds[count + i] = pool.reds[i]
    # Starts that are spread evenly give each tile of a world its own card, and use all of a large pool.
    start, stride = 0, max(count // END_COLUMN, 1)
    for tile in range(ROW * era, end_of(era)):
        hidden = np.int16(has(view.known, tile) - 1)
        seen = view.reds[tile]
        for world in range(WORLDS):
            worlds.reds[tile - era, world] = (pool.reds[start + world] & hidden) | seen
        start += stride & int(hidden)


@inline
def _points(happens: bool, weight: float) -> int:
    return np.int16(RED * weight) if happens else np.int16(0)  # type: ignore[return-value]


@inline
def _pass_tile(tiles: _Tiles, state: _Pass, tile: int, first_world: int, lane: int) -> None:
    first, second = tiles.reds[tile, first_world], tiles.reds[tile, first_world + 1]
    reds = first if np.int16(lane) < np.int16(CHANGES) else second
    usual, changed = tiles.blacks[tile], tiles.changed[tile]
    blacks = changed if np.int16(lane % CHANGES) == np.int16(tile) else usual
    stands = np.int16(-1) if np.int16(blacks & ~state.showing) else np.int16(0)
    shown, hidden = np.int16(reds & ~stands), np.int16(reds & stands)
    state.showing |= shown
    state.supporters -= tiles.is_supporter[tile] & stands
    state.kept |= hidden & tiles.is_supporter[tile]
    state.reserve |= hidden & ~tiles.is_supporter[tile]
    state.missing[0] = (state.missing[0] & ~shown) | (state.missing[1] & shown)
    state.missing[1] = (state.missing[1] & ~shown) | (state.missing[2] & shown)
    state.missing[2] = (state.missing[2] & ~shown) | (state.missing[3] & shown)
    state.missing[3] &= ~shown


@inline
def _pass_era(tiles: _Tiles, state: _Pass, era: int, first_world: int, lane: int) -> int:
    """Gives how many tiles still support its End."""
    state.kept = state.supporters = 0
    # The compiler makes vectors only of a loop that has no other inside it.
    _pass_tile(tiles, state, END_COLUMN * era, first_world, lane)
    _pass_tile(tiles, state, END_COLUMN * era + 1, first_world, lane)
    _pass_tile(tiles, state, END_COLUMN * era + 2, first_world, lane)
    _pass_tile(tiles, state, END_COLUMN * era + 3, first_world, lane)
    _pass_tile(tiles, state, END_COLUMN * era + 4, first_world, lane)
    state.reserve |= state.kept if state.supporters > 1 else np.int16(0)
    state.penalty += _points(state.supporters == 0, w.END_LOST) + _points(state.supporters == 1, w.LAST_SUPPORTER)
    state.safe &= state.supporters != 0
    return int(state.supporters)


@inline
def _run_two_worlds(rules: Rules, view: View, tiles: _Tiles, trials: Trials, first_world: int) -> None:
    demand, carried = view.demand, np.int16(rules.cascade_in_era - 1)
    state = blank(_Pass)
    for lane in range(_AT_ONCE):
        state.showing, state.reserve, state.penalty, state.safe = 0, 0, 0, 1
        state.missing[0], state.missing[1] = demand & SYMBOLS, (demand >> LANE) & SYMBOLS
        state.missing[2], state.missing[3] = (demand >> (2 * LANE)) & SYMBOLS, demand >> (3 * LANE)
        trial = CHANGES * first_world + lane
        medieval = _pass_era(tiles, state, 0, first_world, lane)
        state.showing &= carried
        great_war = _pass_era(tiles, state, 1, first_world, lane)
        state.showing &= carried
        lunar = _pass_era(tiles, state, 2, first_world, lane)
        left = popcount(state.missing[0] & 0xFFFF) + popcount(state.missing[1] & 0xFFFF)
        left += popcount(state.missing[2] & 0xFFFF) + popcount(state.missing[3] & 0xFFFF)
        blocked, won = np.int16(state.missing[0] & ~state.reserve) != 0, (state.missing[0] == 0) & (state.safe != 0)
        trials.supporters[0, trial], trials.supporters[1, trial], trials.supporters[2, trial] = (
            medieval,
            great_war,
            lunar,
        )
        trials.left[trial], trials.won[trial], trials.blocked[trial] = left, won, blocked
        trials.score[trial] = _points(won, w.FINISH) - RED * left - _points(blocked, w.BLOCKED) - state.penalty


@inline
def run_trials(rules: Rules, view: View, supporters: int, worlds: Worlds, trials: Trials) -> None:
    """`supporters` are the tiles that support an End while unaltered."""
    stale = worlds.known ^ view.known if worlds.known else TILES
    worlds.known = view.known | (1 << (ERAS * ROW))
    for era in range(ERAS):
        if stale & tiles_of(era):
            _deal_worlds(rules, view, worlds, era)
    tiles = blank(_Tiles)
    copy(tiles.reds, worlds.reds)
    for change in range(UNCHANGED):
        tile = TILE_OF[change]
        tiles.blacks[change], tiles.changed[change] = view.blacks[tile], view.printed[tile] * has(view.altered, tile)
        tiles.is_supporter[change] = -int(has(supporters, tile))
    trials.worlds = 2 if view.known == TILES else WORLDS
    for pair in range(trials.worlds // 2):
        # The remainder shows the compiler that no index is negative.
        _run_two_worlds(rules, view, tiles, trials, 2 * pair % WORLDS)
