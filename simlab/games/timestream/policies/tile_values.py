"""The evaluation of the stream: what altering, restoring, protecting or seeing each tile is worth."""

import numpy as np

from simlab import kit
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.policies.lookahead import TRIALS, UNCHANGED, WORLDS, Trials, first_trial, run_trials
from simlab.games.timestream.policies.winning_plan import (
    Plan,
    make_plan,
    planned_interventions,
    planned_protections,
    planned_sacrifices,
)
from simlab.games.timestream.queries import end_of, has, mask_below, supports, tiles_of
from simlab.games.timestream.state import ERAS, MOST_REPEATS, PLACES, ROW, SYMBOLS, TILES, Bar, Rules, View
from simlab.kit import blank, clear, copy, drop_lowest, float64, highest, inline, int16, int64, lowest, popcount

_RED = 64
"""A missing red, in the whole numbers that trials are scored in."""
_FEW_UNSEEN = 4
"""With more tiles unseen, a whole plan is too often overtaken to be worth its time."""


class TileValues(kit.Record):
    """It is worked out again only when the stream or what is known of it changes."""

    basis = int64(doc="The seen and the altered tiles that it was worked out for, and a bit to show that it was.")
    foresight = int64(doc="That of the seat that it was worked out for.")
    since = int64(doc="The round in which it was worked out.")
    blacks = int16(PLACES, doc="The blacks that it was worked out for.")
    needs = int16(PLACES, doc="The blacks of each tile that no earlier red covers.")
    threat = int16(ERAS, doc="The symbols that would be useless for protecting each era's End.")
    supporters = int64(doc="The tiles that support an End while unaltered.")
    targets = int64(doc="The tiles worth altering.")
    to_undo = int64(doc="The tiles worth a Sacrifice.")
    to_protect = int64(doc="The tiles worth protecting.")
    to_see = int64(doc="The tiles worth seeing.")
    may_win = int64(doc="The tiles at which a change may win the game.")
    will_win = int64(doc="The tiles at which a change is expected to win the game.")
    unsourced = int64(doc="The missing symbols that no seen target shows.")
    worth = float64(PLACES, doc="Of altering an unaltered tile, or of a Sacrifice on an altered one.")
    wins = float64(PLACES, doc="The chance that this wins the game.")
    info_value = float64(PLACES, doc="The worth of seeing each tile.")
    protect_worth = float64(ERAS, doc="The worth of protecting each era's tile in `to_protect`.")


class Scores(kit.Record):
    of = int16(TRIALS)
    left = int16(TRIALS, doc="The reds still missing.")
    won = int16(TRIALS)


@inline
def _points(happens: bool, weight: float) -> int:
    return np.int16(_RED * weight) if happens else np.int16(0)  # type: ignore[return-value]


def _score(trials: Trials, scores: Scores) -> None:
    for lane in range(MOST_REPEATS):
        for trial in range(TRIALS):
            scores.left[trial] += popcount(trials.missing[lane, trial] & SYMBOLS)
    for trial in range(TRIALS):
        blocked = np.int16(trials.missing[0, trial] & ~trials.reserve[trial]) != 0
        scores.of[trial] = -_RED * scores.left[trial] - _points(blocked, w.BLOCKED)
        scores.won[trial] = scores.left[trial] == 0
    for era in range(ERAS):
        for trial in range(TRIALS):
            supporters = trials.supporters[era, trial]
            scores.of[trial] -= _points(supporters == 0, w.END_LOST) + _points(supporters == 1, w.LAST_SUPPORTER)
            scores.won[trial] &= supporters != 0
    for trial in range(TRIALS):
        scores.of[trial] += _points(scores.won[trial] != 0, w.FINISH)


@inline
def _value_tile(view: View, values: TileValues, scores: Scores, tile: int) -> None:
    gains, upsides, wins, first = 0, 0, 0, first_trial(tile)
    for world in range(WORLDS):
        gain = scores.of[first + world] - scores.of[UNCHANGED + world]
        gains += gain
        upsides += max(gain, 0)
        wins += scores.won[first + world]
    worth = gains / (_RED * WORLDS)
    values.wins[tile] = wins / WORLDS
    values.may_win |= int(wins > 0) << tile
    values.will_win |= int(wins == WORLDS) << tile
    values.worth[tile] = (
        worth - w.UNDO if has(view.altered, tile) else worth * (1 + w.SOFTENING * (PLACES - tile)) - w.EFFORT
    )
    # A few worlds can miss the one red that matters, so no unseen tile is written off.
    values.info_value[tile] = (upsides + 1) * (not has(view.known, tile)) / (_RED * WORLDS)


def _value_protection(rules: Rules, view: View, values: TileValues, trials: Trials, start: int, gain: float) -> None:
    """Protect a supporter if the tile `start` would be good to alter, but for a cascade that topples it."""
    showing, trial = 0, first_trial(start)
    blocked = (trials.missing[0, trial] & ~trials.reserve[trial]) != 0
    for era in range(ERAS):
        if rules.cascade_in_era:
            showing = 0
        for tile in range(ROW * era, end_of(era)):
            falls = tile == start or (view.blacks[tile] & ~showing) == 0
            needed = trials.supporters[era, trial] <= blocked and has(values.supporters & ~view.altered, tile)
            # Of several, the one to keep standing is one whose reds are not wanted.
            worth = gain / (1 + popcount(view.reds[tile] & view.missing & ~view.reds[start]))
            threat = showing | view.intervention[tile]
            if falls and needed and tile != start and worth > values.protect_worth[era] and rules.supplied & ~threat:
                values.protect_worth[era], values.threat[era] = worth, threat
                values.to_protect = (values.to_protect & ~tiles_of(era)) | (1 << tile)
            showing |= view.reds[tile] * falls


def _find_needs(rules: Rules, view: View, values: TileValues) -> int:
    """Gives the unaltered tiles that Resources could alter."""
    showing, supporters, possible = 0, 0, 0
    for era in range(ERAS):
        if rules.cascade_in_era:
            showing = 0
        for tile in range(ROW * era, end_of(era)):
            values.needs[tile] = view.blacks[tile] & ~showing
            supporters |= int(supports(rules, view, tile)) << tile
            possible |= int((values.needs[tile] & ~rules.supplied) == 0) << tile
            showing |= view.reds[tile] * has(view.altered, tile)
    values.supporters = supporters
    return possible & ~view.altered


def _choose_tiles(view: View, values: TileValues, possible: int) -> float:
    """Gives the worth of the best seen target."""
    best, sourced, good, informative = 0.0, 0, 0, 0
    for tile in range(PLACES):
        target = has(possible, tile) & (values.worth[tile] > 0)
        good |= int(values.worth[tile] > 0) << tile
        informative |= int(values.info_value[tile] > 0) << tile
        sourced |= view.reds[tile] * target
        best = max(best, values.worth[tile] * (target & has(view.known, tile)))
    values.targets, values.to_undo, values.to_see = good & possible, good & view.altered, informative & possible
    values.unsourced = view.missing & SYMBOLS & ~sourced
    eagerness = w.INFO + w.INFO_UNSOURCED * popcount(values.unsourced) / max(popcount(view.missing), 1)
    for tile in range(PLACES):
        values.info_value[tile] *= eagerness * has(possible, tile) / (1 + w.INFO_NEEDS * popcount(values.needs[tile]))
    return best


def _follow_plan(rules: Rules, view: View, values: TileValues) -> None:
    """Put the next jobs of a whole plan, if there is one, above the gains of single changes."""
    plan = blank(Plan)
    make_plan(rules, view, values.supporters, plan)
    if not plan.jobs:
        return
    to_protect, undo = planned_protections(plan), planned_sacrifices(plan)
    if to_protect & view.altered and not undo:
        for tile in range(lowest(to_protect & view.altered)):
            undo = 1 << tile if view.intervention[tile] and has(view.altered, tile) else undo
    # Only what comes after every protected tile can be altered with no risk of toppling one.
    jobs = undo or planned_interventions(plan) & ~mask_below(highest(to_protect) + 1)
    for tile in range(PLACES):
        gain = max(values.worth[tile], 0.0)
        values.worth[tile] = gain + w.PLANNED if has(jobs, tile) else min(values.worth[tile], gain * w.UNPLANNED)
    values.to_undo, values.targets = undo & view.altered, (values.targets | jobs) & ~view.altered
    values.to_protect = 0
    clear(values.protect_worth)
    for era in range(ERAS):
        if to_protect & tiles_of(era) & ~view.altered:
            tile = lowest(to_protect & tiles_of(era) & ~view.altered)
            values.to_protect |= 1 << tile
            values.protect_worth[era], values.threat[era] = w.PLANNED, plan.threat[tile] | view.intervention[tile]


def _rescale(values: TileValues) -> None:
    """Make the best thing left to do worth 1: however small its gain, it is the way to win, and outweighs upkeep."""
    most, tiles = (
        max(values.protect_worth[0], values.protect_worth[1], values.protect_worth[2], 1e-9),
        values.targets | values.to_undo,
    )
    for tile in range(PLACES):
        most = max(most, values.worth[tile] * has(tiles, tile), values.info_value[tile])
    factor = 1 / most
    for tile in range(PLACES):
        values.worth[tile] *= factor
        values.info_value[tile] *= factor
    for era in range(ERAS):
        values.protect_worth[era] *= factor


def _evaluate_tiles(rules: Rules, view: View, values: TileValues) -> None:
    trials, scores = blank(Trials), blank(Scores)
    possible, tiles = _find_needs(rules, view, values), TILES
    run_trials(rules, view, values.supporters, trials)
    _score(trials, scores)
    while tiles:
        _value_tile(view, values, scores, lowest(tiles))
        tiles = drop_lowest(tiles)
    best = _choose_tiles(view, values, possible)
    plans = rules.foresight >= w.PLANS
    tiles = (possible & view.known & ~values.targets) * plans
    while tiles:
        tile = lowest(tiles)
        tiles = drop_lowest(tiles)
        left = scores.left[first_trial(tile)]
        gain = w.PROTECT * (popcount(view.missing) - left + w.FINISH * (left == 0)) - w.PROTECT_RIVAL * best
        if gain > 0 and view.missing:
            _value_protection(rules, view, values, trials, tile, gain)
    if plans and popcount(values.to_see) <= _FEW_UNSEEN:
        _follow_plan(rules, view, values)
    values.to_protect *= not has(rules.without, Bar.PROTECT)
    values.to_undo *= not has(rules.without, Bar.SACRIFICE)
    _rescale(values)


@inline
def is_hopeless(values: TileValues) -> bool:
    """Whether nothing is left to try."""
    return (values.targets | values.to_undo | values.to_protect | values.to_see) == 0


@inline
def refresh(rules: Rules, view: View, values: TileValues) -> None:
    basis = 1 | (view.known << 1) | (view.altered << (1 + PLACES))
    changes = basis ^ values.basis
    for tile in range(PLACES):
        changes |= view.blacks[tile] ^ values.blacks[tile]
    if changes or values.foresight != rules.foresight:
        since = view.length if changes else values.since
        clear(values)
        values.basis, values.since, values.foresight = basis, since, rules.foresight
        copy(values.blacks, view.blacks)
        _evaluate_tiles(rules, view, values)
