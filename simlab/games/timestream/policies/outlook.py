"""The team's reading of the stream: what altering, restoring, protecting or seeing each tile is worth.

Each change is tried in several imagined worlds at once. Each (change, world) is a *trial*, and one pass down the
stream runs all trials side by side in vector instructions.
"""

import numpy as np

from simlab import kit
from simlab.games.timestream.deal import unaccounted
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.queries import end_of, era_of, has, supports, tiles_of, unseen
from simlab.games.timestream.state import (
    END_COLUMN,
    ERAS,
    LANE,
    MOST_REPEATS,
    PLACES,
    ROW,
    SYMBOLS,
    TILES,
    Rules,
    View,
)
from simlab.kit import blank, clear, copy, drop_lowest, float64, inline, int16, int64, lowest, popcount

WORLDS = 8
TRIALS = 16 * WORLDS
_CHANGED = np.array([trial // WORLDS + trial // WORLDS // END_COLUMN for trial in range(TRIALS)], np.int16)
"""The tile that each trial changes."""


class Outlook(kit.Record):
    """It follows from the view alone, and is worked out again only when the stream or what is known of it changes."""

    basis = int64(doc="The seen and the altered tiles that it was worked out for, and a bit to show that it was.")
    blacks = int16(PLACES, doc="The blacks that it was worked out for.")
    needs = int16(PLACES, doc="The blacks of each tile that no earlier red covers.")
    threat = int16(ERAS, doc="The symbols that would be useless for protecting each era's End.")
    keepers = int64(doc="The tiles that support an End while unaltered.")
    targets = int64(doc="The tiles worth altering.")
    regrets = int64(doc="The tiles worth a Sacrifice.")
    wards = int64(doc="The tiles worth protecting.")
    unsourced = int64(doc="The missing symbols that no seen target shows.")
    worth = float64(PLACES, doc="Of altering an unaltered tile, or of a Sacrifice on an altered one.")
    wins = float64(PLACES, doc="The chance that this wins the game.")
    curiosity = float64(PLACES, doc="The worth of seeing each tile.")
    guard = float64(ERAS, doc="The worth of protecting each era's End.")


class Trials(kit.Record):
    deck = int16(TRIALS + 16)
    showing = int16(TRIALS)
    revealed = int16(TRIALS)
    standing = int16(ERAS, TRIALS)
    missing = int16(MOST_REPEATS + 1, TRIALS)


def _imagine(rules: Rules, view: View, trials: Trials, era: int) -> None:
    """Lay the era's unaccounted reds out over and over: a tile in column c has `deck[trial + c]`."""
    cards, count = unaccounted(rules, view, era), 0
    while cards:
        trials.deck[count] = rules.tile_reds[era, lowest(cards)]
        cards = drop_lowest(cards)
        count += 1
    for i in range(count, TRIALS + END_COLUMN):
        trials.deck[i] = trials.deck[i - count]


@inline
def _try_tile(view: View, outlook: Outlook, trials: Trials, era: int, column: int) -> None:
    tile = ROW * era + column
    blacks, reds = view.blacks[tile], view.reds[tile]
    changed = view.printed[tile] if has(view.altered, tile) else np.int16(0)
    veiled, keeper = np.int16(0 if has(view.known, tile) else -1), np.int16(has(outlook.keepers, tile))
    for trial in range(TRIALS):
        stands = np.int16((changed if _CHANGED[trial] == np.int16(tile) else blacks) & ~trials.showing[trial]) != 0
        revealed = np.int16(0) if stands else np.int16(trials.deck[trial + column] & veiled | reds)
        trials.revealed[trial] = revealed
        trials.showing[trial] |= revealed
        trials.standing[era, trial] += keeper if stands else np.int16(0)


def _run_trials(rules: Rules, view: View, outlook: Outlook, trials: Trials) -> None:
    depth = 1 + kit.highest(view.demand) // LANE
    for layer in range(depth):
        for trial in range(TRIALS):
            trials.missing[layer, trial] = view.demand >> LANE * layer & SYMBOLS
    for era in range(ERAS):
        if rules.cascade_in_era:
            clear(trials.showing)
        if unseen(view, era):
            _imagine(rules, view, trials, era)
        for column in range(END_COLUMN):
            _try_tile(view, outlook, trials, era, column)
            for layer in range(depth):
                for trial in range(TRIALS):
                    revealed, deeper = trials.revealed[trial], trials.missing[layer + 1, trial]
                    trials.missing[layer, trial] = trials.missing[layer, trial] & ~revealed | deeper & revealed


@inline
def _left(trials: Trials, trial: int) -> int:
    tally = 0
    for layer in range(MOST_REPEATS):
        tally |= trials.missing[layer, trial] << LANE * layer
    return popcount(tally)


def _judge(rules: Rules, view: View, outlook: Outlook, trials: Trials, tile: int) -> float:
    """Note the worth of changing one tile. Gives what it would be worth to a team that knew when not to."""
    missing, unchanged = popcount(view.missing), TRIALS - 1
    total, upside, wins, first = 0.0, 0.0, 0, WORLDS * (tile - era_of(tile))
    before = _frailty(rules, trials, unchanged)
    for trial in range(first, first + WORLDS):
        left = _left(trials, trial)
        won = (left == 0) & (min(trials.standing[0, trial], trials.standing[1, trial], trials.standing[2, trial]) > 0)
        gain = missing - left + w.FINISH * won + before - _frailty(rules, trials, trial)
        total += gain
        upside += max(gain, 0.0)
        wins += won
    outlook.wins[tile] = wins / WORLDS
    if has(view.altered, tile):
        outlook.worth[tile] = total / WORLDS - w.UNDO
    else:
        softened = popcount(view.reds[tile] & ~trials.showing[unchanged]) if has(view.known, tile) else 1
        outlook.worth[tile] = total / WORLDS * (1 + w.SOFTENING * softened * (PLACES - tile)) - w.EFFORT
    return upside / WORLDS


@inline
def _frailty(rules: Rules, trials: Trials, trial: int) -> float:
    lost, last = 0, 0
    for era in range(ERAS):
        lost += trials.standing[era, trial] == 0
        last += trials.standing[era, trial] == 1
    return w.END_LOST * lost + w.LAST_KEEPER * last


def _weigh_guards(rules: Rules, view: View, outlook: Outlook, trials: Trials, best: float) -> None:
    """An End is worth protecting if a seen tile would be good to alter, but for a cascade that topples the End."""
    tiles = view.known & ~view.altered & ~outlook.targets
    while tiles:
        tile = lowest(tiles)
        tiles = drop_lowest(tiles)
        trial = WORLDS * (tile - era_of(tile))
        left = _left(trials, trial)
        gain = w.GUARD * (popcount(view.missing) - left + w.FINISH * (left == 0)) - w.GUARD_RIVAL * best
        for era in range(era_of(tile), ERAS):
            wards = outlook.keepers & tiles_of(era) & ~view.altered & ~(1 << tile)
            if (
                view.reds[tile] & view.missing
                and trials.standing[era, trial] == 0
                and gain > outlook.guard[era]
                and wards
            ):
                outlook.guard[era] = gain
                outlook.threat[era] = _showing_after(rules, view, tile, lowest(wards))
                outlook.wards = outlook.wards & ~tiles_of(era) | 1 << lowest(wards)


def _showing_after(rules: Rules, view: View, altered: int, ward: int) -> int:
    """The seen reds that would reach `ward` once another tile is altered."""
    showing = 0
    for tile in range(ROW * era_of(ward) if rules.cascade_in_era else 0, ward):
        if tile == altered or view.blacks[tile] & ~showing == 0:
            showing |= view.reds[tile]
    return showing | view.intervention[ward]


def _survey(rules: Rules, view: View, outlook: Outlook) -> None:
    showing = 0
    for era in range(ERAS):
        if rules.cascade_in_era:
            showing = 0
        for tile in range(ROW * era, end_of(era)):
            outlook.needs[tile] = view.blacks[tile] & ~showing
            outlook.keepers |= int(supports(rules, view, tile)) << tile
            showing |= view.reds[tile] * has(view.altered, tile)


def _work_out(rules: Rules, view: View, outlook: Outlook) -> None:
    trials = blank(Trials)
    _survey(rules, view, outlook)
    _run_trials(rules, view, outlook, trials)
    best, sourced, tiles = 0.0, 0, TILES
    while tiles:
        tile = lowest(tiles)
        tiles = drop_lowest(tiles)
        upside = _judge(rules, view, outlook, trials, tile)
        if has(view.altered, tile):
            outlook.regrets |= int(outlook.worth[tile] > 0) << tile
        elif outlook.needs[tile] & ~rules.supplied == 0:
            good = outlook.worth[tile] > 0
            outlook.targets |= int(good) << tile
            sourced |= view.reds[tile] * good
            best = max(best, outlook.worth[tile] * has(view.known, tile))
            outlook.curiosity[tile] = upside * (not has(view.known, tile))
    outlook.unsourced = view.missing & SYMBOLS & ~sourced
    eagerness = w.CURIOSITY + w.CURIOSITY_UNSOURCED * popcount(outlook.unsourced) / max(popcount(view.missing), 1)
    for tile in range(PLACES):
        outlook.curiosity[tile] *= eagerness / (1 + w.CURIOSITY_NEEDS * popcount(outlook.needs[tile]))
    _weigh_guards(rules, view, outlook, trials, best)


@inline
def refresh(rules: Rules, view: View, outlook: Outlook) -> None:
    basis = 1 | view.known << 1 | view.altered << 1 + PLACES
    changes = basis ^ outlook.basis
    for tile in range(PLACES):
        changes |= view.blacks[tile] ^ outlook.blacks[tile]
    if changes:
        clear(outlook)
        outlook.basis = basis
        copy(outlook.blacks, view.blacks)
        _work_out(rules, view, outlook)
