"""`expert`: races moves against each other, by playing on from each in imagined worlds with `skilled` in every seat."""

from simlab import kit
from simlab.games.timestream.deal import reshuffle
from simlab.games.timestream.moves import MOVES
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.policies.options import Options
from simlab.games.timestream.policies.outlook import Outlook
from simlab.games.timestream.policies.skilled import skilled_move
from simlab.games.timestream.rules import step
from simlab.games.timestream.state import TILES, Hidden, Rules, Stage, View
from simlab.kit import Outcome, Turn, blank, clear, copy, float64, int16, int64, next_move, popcount, spare


class Race(kit.Record):
    count = int64()
    move = int16(MOVES)
    prior = float64(MOVES)
    lead = float64(MOVES)
    tries = int64(MOVES)
    work = int64()


def _play_out(rules: Rules, view: View, hidden: Hidden, outlook: Outlook, move: int, race: Race) -> float:
    future, world, reading, options = spare(view), spare(hidden), spare(outlook), blank(Options)
    step(rules, future, world, move)
    while future.outcome == Outcome.PLAYING and future.length < view.length + w.X_HORIZON:
        step(rules, future, world, skilled_move(rules, future, reading, options))
        race.work += 1
    race.work += 4
    if future.outcome == Outcome.WIN:
        return 1 - w.X_HASTE * (future.length - view.length)
    return w.X_PARTIAL / (1 + popcount(future.missing) + popcount(future.turned)) + w.X_ALIVE * (
        future.outcome == Outcome.PLAYING
    )


def _standing(race: Race, i: int) -> float:
    return (race.lead[i] + w.X_TRUST * race.prior[i]) / (race.tries[i] + w.X_TRUST)


def search(turn: Turn, view: View) -> int:
    rules, outlook, race, options = turn.rules, turn.memory.outlook, turn.scratch, blank(Options)
    usual = skilled_move(rules, view, outlook, options)
    if view.stage != Stage.TRAVEL and view.stage != Stage.ACTION:
        return usual
    race.count = race.work = 0
    move = next_move(turn.moves, -1)
    while move >= 0:
        if move != usual:
            prior = -w.X_UNLISTED
            for i in range(options.count):
                if options.move[i] == move:
                    gap = options.most - options.worth[i]
                    prior = -w.X_DOUBT - w.X_GAP * gap / (gap + w.X_SCALE)
            i = race.count
            race.move[i], race.prior[i], race.lead[i], race.tries[i] = move, prior, 0.0, 0
            race.count += 1
        move = next_move(turn.moves, move)
    hidden = blank(Hidden)
    budget = rules.search_budget / rules.players * (w.X_TRAVEL if view.stage == Stage.TRAVEL else 1.0)
    while race.work < budget * 6:
        first, second, top, runner = -1, -1, 0.0, 0.0
        for i in range(race.count):
            hope = (
                _standing(race, i) + w.X_EXPLORE / (race.tries[i] + w.X_TRUST) ** 0.5 - w.X_STOP * (race.work / budget)
            )
            if hope > top:
                first, second, top, runner = i, first, hope, top
            elif hope > runner:
                second, runner = i, hope
        if first < 0:
            break
        reshuffle(rules, view, hidden, turn.rng)
        base = _play_out(rules, view, hidden, outlook, usual, race)
        for i in (first, second):
            if i >= 0:
                race.lead[i] += _play_out(rules, view, hidden, outlook, race.move[i], race) - base
                race.tries[i] += 1
    best, most = usual, w.X_MARGIN
    for i in range(race.count):
        if _standing(race, i) > most:
            best, most = race.move[i], _standing(race, i)
    return best


def expert(turn: Turn) -> int:
    view, memory = spare(turn.view), turn.memory
    if memory.peeked:
        memory.peeked = False
        if view.stage == Stage.PEEK:
            return next_move(turn.moves, -1)
        view.known = TILES
        copy(view.reds, memory.reds)
        clear(memory.reds)
    return search(turn, view)


def peek(turn: Turn, hidden: Hidden) -> None:
    turn.memory.peeked = True
    copy(turn.memory.reds, hidden.reds)
