"""The team's reading of the stream: what altering, restoring, protecting or seeing each tile is worth."""

import numpy as np

from simlab import kit
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.policies.plan import Plan, make_plan, to_alter, to_protect, to_undo
from simlab.games.timestream.policies.trials import TRIALS, UNCHANGED, WORLDS, Trials, first_trial, run_trials
from simlab.games.timestream.queries import end_of, first_few, has, supports, tiles_of
from simlab.games.timestream.state import ERAS, MOST_REPEATS, PLACES, ROW, SYMBOLS, TILES, Bar, Rules, View
from simlab.kit import blank, clear, copy, drop_lowest, float64, highest, inline, int16, int64, lowest, popcount

_RED = 64
"""A missing red, in the whole numbers that trials are scored in."""
_FEW_UNSEEN = 4
"""With more tiles unseen, a whole plan is too often overtaken to be worth its time."""


class Outlook(kit.Record):
    """It is worked out again only when the stream or what is known of it changes."""

    basis = int64(doc="The seen and the altered tiles that it was worked out for, and a bit to show that it was.")
    since = int64(doc="The round in which it was worked out.")
    blacks = int16(PLACES, doc="The blacks that it was worked out for.")
    needs = int16(PLACES, doc="The blacks of each tile that no earlier red covers.")
    threat = int16(ERAS, doc="The symbols that would be useless for protecting each era's End.")
    keepers = int64(doc="The tiles that support an End while unaltered.")
    targets = int64(doc="The tiles worth altering.")
    regrets = int64(doc="The tiles worth a Sacrifice.")
    wards = int64(doc="The tiles worth protecting.")
    leads = int64(doc="The tiles worth seeing.")
    hopefuls = int64(doc="The tiles at which a change may win the game.")
    winners = int64(doc="The tiles at which a change is expected to win the game.")
    unsourced = int64(doc="The missing symbols that no seen target shows.")
    worth = float64(PLACES, doc="Of altering an unaltered tile, or of a Sacrifice on an altered one.")
    wins = float64(PLACES, doc="The chance that this wins the game.")
    curiosity = float64(PLACES, doc="The worth of seeing each tile.")
    guard = float64(ERAS, doc="The worth of protecting each era's ward.")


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
            keepers = trials.keepers[era, trial]
            scores.of[trial] -= _points(keepers == 0, w.END_LOST) + _points(keepers == 1, w.LAST_KEEPER)
            scores.won[trial] &= keepers != 0
    for trial in range(TRIALS):
        scores.of[trial] += _points(scores.won[trial] != 0, w.FINISH)


@inline
def _judge(view: View, outlook: Outlook, scores: Scores, tile: int) -> None:
    gains, upsides, wins, first = 0, 0, 0, first_trial(tile)
    for world in range(WORLDS):
        gain = scores.of[first + world] - scores.of[UNCHANGED + world]
        gains += gain
        upsides += max(gain, 0)
        wins += scores.won[first + world]
    worth = gains / (_RED * WORLDS)
    outlook.wins[tile] = wins / WORLDS
    outlook.hopefuls |= int(wins > 0) << tile
    outlook.winners |= int(wins == WORLDS) << tile
    outlook.worth[tile] = (
        worth - w.UNDO if has(view.altered, tile) else worth * (1 + w.SOFTENING * (PLACES - tile)) - w.EFFORT
    )
    # A few worlds can miss the one red that matters, so no unseen tile is written off.
    outlook.curiosity[tile] = (upsides + 1) * (not has(view.known, tile)) / (_RED * WORLDS)


def _weigh_guards(rules: Rules, view: View, outlook: Outlook, trials: Trials, start: int, gain: float) -> None:
    """Protect a keeper if the tile `start` would be good to alter, but for a cascade that topples it."""
    showing, trial = 0, first_trial(start)
    blocked = trials.missing[0, trial] & ~trials.reserve[trial] != 0
    for era in range(ERAS):
        if rules.cascade_in_era:
            showing = 0
        for tile in range(ROW * era, end_of(era)):
            falls = tile == start or view.blacks[tile] & ~showing == 0
            needed = trials.keepers[era, trial] <= blocked and has(outlook.keepers & ~view.altered, tile)
            # Of several, the one to keep standing is one whose reds are not wanted.
            worth = gain / (1 + popcount(view.reds[tile] & view.missing & ~view.reds[start]))
            threat = showing | view.intervention[tile]
            if falls and needed and tile != start and worth > outlook.guard[era] and rules.supplied & ~threat:
                outlook.guard[era], outlook.threat[era] = worth, threat
                outlook.wards = outlook.wards & ~tiles_of(era) | 1 << tile
            showing |= view.reds[tile] * falls


def _survey(rules: Rules, view: View, outlook: Outlook) -> int:
    """Gives the unaltered tiles that Resources could alter."""
    showing, keepers, possible = 0, 0, 0
    for era in range(ERAS):
        if rules.cascade_in_era:
            showing = 0
        for tile in range(ROW * era, end_of(era)):
            outlook.needs[tile] = view.blacks[tile] & ~showing
            keepers |= int(supports(rules, view, tile)) << tile
            possible |= int(outlook.needs[tile] & ~rules.supplied == 0) << tile
            showing |= view.reds[tile] * has(view.altered, tile)
    outlook.keepers = keepers
    return possible & ~view.altered


def _choose_tiles(view: View, outlook: Outlook, possible: int) -> float:
    """Gives the worth of the best seen target."""
    best, sourced, good, curious = 0.0, 0, 0, 0
    for tile in range(PLACES):
        target = has(possible, tile) & (outlook.worth[tile] > 0)
        good |= int(outlook.worth[tile] > 0) << tile
        curious |= int(outlook.curiosity[tile] > 0) << tile
        sourced |= view.reds[tile] * target
        best = max(best, outlook.worth[tile] * (target & has(view.known, tile)))
    outlook.targets, outlook.regrets, outlook.leads = good & possible, good & view.altered, curious & possible
    outlook.unsourced = view.missing & SYMBOLS & ~sourced
    eagerness = w.CURIOSITY + w.CURIOSITY_UNSOURCED * popcount(outlook.unsourced) / max(popcount(view.missing), 1)
    for tile in range(PLACES):
        outlook.curiosity[tile] *= (
            eagerness * has(possible, tile) / (1 + w.CURIOSITY_NEEDS * popcount(outlook.needs[tile]))
        )
    return best


def _follow_plan(rules: Rules, view: View, outlook: Outlook) -> None:
    """Put the next jobs of a whole plan, if there is one, above the gains of single changes."""
    plan = blank(Plan)
    make_plan(rules, view, outlook.keepers, plan)
    if not plan.jobs:
        return
    wards, undo = to_protect(plan), to_undo(plan)
    if wards & view.altered and not undo:
        for tile in range(lowest(wards & view.altered)):
            undo = 1 << tile if view.intervention[tile] and has(view.altered, tile) else undo
    # Only what comes after every ward can be altered with no risk of toppling one.
    jobs = undo or to_alter(plan) & ~first_few(highest(wards) + 1)
    for tile in range(PLACES):
        gain = max(outlook.worth[tile], 0.0)
        outlook.worth[tile] = gain + w.PLANNED if has(jobs, tile) else min(outlook.worth[tile], gain * w.UNPLANNED)
    outlook.regrets, outlook.targets = undo & view.altered, (outlook.targets | jobs) & ~view.altered
    outlook.wards = 0
    clear(outlook.guard)
    for era in range(ERAS):
        if wards & tiles_of(era) & ~view.altered:
            tile = lowest(wards & tiles_of(era) & ~view.altered)
            outlook.wards |= 1 << tile
            outlook.guard[era], outlook.threat[era] = w.PLANNED, plan.threat[tile] | view.intervention[tile]


def _rescale(outlook: Outlook) -> None:
    """Make the best thing left to do worth 1: however small its gain, it is the way to win, and outweighs chores."""
    most, tiles = max(outlook.guard[0], outlook.guard[1], outlook.guard[2], 1e-9), outlook.targets | outlook.regrets
    for tile in range(PLACES):
        most = max(most, outlook.worth[tile] * has(tiles, tile), outlook.curiosity[tile])
    factor = 1 / most
    for tile in range(PLACES):
        outlook.worth[tile] *= factor
        outlook.curiosity[tile] *= factor
    for era in range(ERAS):
        outlook.guard[era] *= factor


def _work_out(rules: Rules, view: View, outlook: Outlook) -> None:
    trials, scores = blank(Trials), blank(Scores)
    possible, tiles = _survey(rules, view, outlook), TILES
    run_trials(rules, view, outlook.keepers, trials)
    _score(trials, scores)
    while tiles:
        _judge(view, outlook, scores, lowest(tiles))
        tiles = drop_lowest(tiles)
    best = _choose_tiles(view, outlook, possible)
    tiles = possible & view.known & ~outlook.targets
    while tiles:
        tile = lowest(tiles)
        tiles = drop_lowest(tiles)
        left = scores.left[first_trial(tile)]
        gain = w.GUARD * (popcount(view.missing) - left + w.FINISH * (left == 0)) - w.GUARD_RIVAL * best
        if gain > 0 and view.missing:
            _weigh_guards(rules, view, outlook, trials, tile, gain)
    if popcount(outlook.leads) <= _FEW_UNSEEN:
        _follow_plan(rules, view, outlook)
    outlook.wards *= not has(rules.without, Bar.PROTECT)
    outlook.regrets *= not has(rules.without, Bar.SACRIFICE)
    _rescale(outlook)


@inline
def is_hopeless(outlook: Outlook) -> bool:
    """Whether nothing is left to try."""
    return outlook.targets | outlook.regrets | outlook.wards | outlook.leads == 0


@inline
def refresh(rules: Rules, view: View, outlook: Outlook) -> None:
    basis = 1 | view.known << 1 | view.altered << 1 + PLACES
    changes = basis ^ outlook.basis
    for tile in range(PLACES):
        changes |= view.blacks[tile] ^ outlook.blacks[tile]
    if changes:
        clear(outlook)
        outlook.basis, outlook.since = basis, view.length
        copy(outlook.blacks, view.blacks)
        _work_out(rules, view, outlook)
