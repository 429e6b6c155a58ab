"""`expert`: races moves against each other, by playing on from each in imagined worlds with `skilled` in every seat."""

from simlab import kit
from simlab.games.timestream.deal import reshuffle
from simlab.games.timestream.moves import MOVES
from simlab.games.timestream.policies import weights as w
from simlab.games.timestream.policies.options import Options
from simlab.games.timestream.policies.skilled import skilled_move
from simlab.games.timestream.rules import step
from simlab.games.timestream.state import NONE, TILES, Hidden, Stage, View
from simlab.kit import Outcome, Turn, blank, clear, copy, float64, int16, int64, next_move, popcount, spare


class Race(kit.Record):
    """The rivals of the move that `skilled` would make."""

    count = int64()
    move = int16(MOVES)
    lead = float64(MOVES, doc="By how much each has done better, in total, its prior included.")
    tries = float64(MOVES, doc="In how many worlds, the weight of its prior included.")
    swings = float64(doc="The sum of the squared differences over all rivals.")
    heats = int64(doc="How many differences there were.")
    work = int64(doc="The imagined moves made so far.")


def _play_out(turn: Turn, start: View, dealt: Hidden, move: int) -> float:
    """How well the game goes after a move. A quick win beats a slow one, and a near miss a plain loss."""
    rules, race = turn.rules, turn.scratch
    view, hidden, outlook, options = spare(start), spare(dealt), spare(turn.memory.outlook), blank(Options)
    step(rules, view, hidden, move)
    race.work += 4
    while view.outcome == Outcome.PLAYING and view.length < start.length + w.X_HORIZON:
        step(rules, view, hidden, skilled_move(rules, view, outlook, options))
        race.work += 1
    if view.outcome == Outcome.WIN:
        return 1 - w.X_HASTE * (view.length - start.length)
    nearness = w.X_PARTIAL / (1 + popcount(view.missing) + popcount(view.turned))
    return nearness + w.X_ALIVE * (view.outcome == Outcome.PLAYING)


def _prior(options: Options, move: int) -> float:
    """How much worse a move is expected to be, going by what `skilled` made of it."""
    for i in range(options.count):
        if options.move[i] == move:
            gap = options.most - options.worth[i]
            return w.X_DOUBT + w.X_GAP * gap / (gap + w.X_SCALE)
    return w.X_UNLISTED


def _line_up(turn: Turn, options: Options, usual: int) -> None:
    race = turn.scratch
    race.count, race.work, race.heats, race.swings = 0, 0, 0, 0.0
    move = next_move(turn.moves, NONE)
    while move != NONE:
        if move != usual:
            doubt = w.X_MINOR if turn.view.stage > Stage.ACTION else _prior(options, move)
            race.move[race.count], race.lead[race.count], race.tries[race.count] = move, -w.X_TRUST * doubt, w.X_TRUST
            race.count += 1
        move = next_move(turn.moves, move)


def _most_promising(race: Race, bar: float) -> tuple[int, int]:
    """The two rivals that may yet turn out best, or NONE for one that is unlikely to clear the bar."""
    noise = w.X_EXPLORE * ((race.swings + 1) / (race.heats + 5)) ** 0.5
    first, second, top, runner_up = NONE, NONE, bar, bar
    for rival in range(race.count):
        hope = race.lead[rival] / race.tries[rival] + noise / race.tries[rival] ** 0.5
        if hope > top:
            first, second, top, runner_up = rival, first, hope, top
        elif hope > runner_up:
            second, runner_up = rival, hope
    return first, second


def _run_race(turn: Turn, view: View, usual: int) -> None:
    """The bar rises with the work done, so close races get more than the budget and clear ones less."""
    race, hidden = turn.scratch, blank(Hidden)
    budget = (
        turn.rules.search_budget / turn.rules.players**w.X_SHARE * (w.X_TRAVEL if view.stage == Stage.TRAVEL else 1.0)
    )
    rivals = _most_promising(race, 0.0)
    while rivals[0] != NONE:
        # All meet the same reds and the same draws, so that luck mostly cancels out.
        reshuffle(turn.rules, view, hidden, turn.rng)
        to_beat = _play_out(turn, view, hidden, usual)
        for rival in rivals:
            if rival != NONE:
                difference = _play_out(turn, view, hidden, race.move[rival]) - to_beat
                race.lead[rival] += difference
                race.tries[rival] += 1
                race.swings += difference**2
                race.heats += 1
        rivals = _most_promising(race, w.X_STOP * race.work / budget)


def _search(turn: Turn, view: View) -> int:
    race, options = turn.scratch, blank(Options)
    best = skilled_move(turn.rules, view, turn.memory.outlook, options)
    if view.stage != Stage.TRAVEL and view.stage != Stage.ACTION and not (w.X_MINOR and view.stage == Stage.DISCARD):
        return best
    _line_up(turn, options, best)
    _run_race(turn, view, best)
    most = w.X_MARGIN
    for rival in range(race.count):
        if race.lead[rival] / race.tries[rival] > most:
            best, most = race.move[rival], race.lead[rival] / race.tries[rival]
    return best


def expert(turn: Turn) -> int:
    view, memory = spare(turn.view), turn.memory
    # The oracle plays on a private copy of the view, in which every tile has been seen.
    if memory.peeked and view.stage != Stage.PEEK:
        view.known = TILES
        copy(view.reds, memory.reds)
    memory.peeked = False
    clear(memory.reds)
    return _search(turn, view)


def peek(turn: Turn, hidden: Hidden) -> None:
    turn.memory.peeked = True
    copy(turn.memory.reds, hidden.reds)
