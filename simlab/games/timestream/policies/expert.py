"""`expert`: races moves against each other, by playing on from each in imagined worlds with `skilled` in every seat."""

from simlab import kit
from simlab.games.timestream.deal import reshuffle
from simlab.games.timestream.moves import MOVES
from simlab.games.timestream.policies.options import Options
from simlab.games.timestream.policies.outlook import is_hopeless
from simlab.games.timestream.policies.skilled import skilled_move
from simlab.games.timestream.rules import step
from simlab.games.timestream.state import NONE, TILES, Hidden, Stage, View
from simlab.kit import (
    Outcome,
    Stream,
    Turn,
    blank,
    clear,
    copy,
    finish,
    float64,
    int16,
    int64,
    next_move,
    popcount,
    spare,
    uniform,
)

# How an imagined game counts, with a win at once as 1
_HASTE = 0.012  # less for each round that a win takes
_NEAR_MISS = 0.3  # any other ending, divided by one more than the reds and Ends still wanting
_HORIZON = 14  # the rounds after which it is left unfinished
_UNDECIDED = 0.2  # which then counts for this much more
_SETUP_WORK = 4  # starting one takes about as long as this many moves

# The race
_DOUBT = 0.15  # how much worse a move is expected to do if `skilled` rates it far below its best
_TELLING_GAP = 0.25  # the gap in those ratings that earns half that doubt
_TRUST = 12.0  # that expectation weighs as much as this many worlds
_BOLDNESS = 1.1  # a rival may turn out better than it looks by this many standard errors
_BAR = 0.06  # what it must promise to gain, to go on once the budget is spent
_MARGIN = 0.01  # and what it must gain to be played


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
    race.work += _SETUP_WORK
    while view.outcome == Outcome.PLAYING and view.length < start.length + _HORIZON:
        move = skilled_move(rules, view, outlook, options)
        race.work += 1
        if view.stage == Stage.TRAVEL and is_hopeless(outlook):
            finish(view, Outcome.LOSS)
        else:
            step(rules, view, hidden, move)
    if view.outcome == Outcome.WIN:
        return 1 - _HASTE * (view.length - start.length)
    nearness = _NEAR_MISS / (1 + popcount(view.missing) + popcount(view.turned))
    return nearness + _UNDECIDED * (view.outcome == Outcome.PLAYING)


def _doubt(options: Options, move: int, source: Stream) -> float:
    """How much worse a move is expected to be, going by what `skilled` made of it."""
    for i in range(options.count):
        if options.move[i] == move:
            gap = options.most - options.worth[i]
            return _DOUBT * gap / (gap + _TELLING_GAP)
    # By lot, a few of the moves that it never thinks of get a fair hearing, and more of them with a larger budget.
    return _DOUBT * (0.6 + 2 * uniform(source))


def _line_up(turn: Turn, options: Options, usual: int) -> None:
    race = turn.scratch
    race.count, race.work, race.heats, race.swings = 0, 0, 0, 0.0
    move = next_move(turn.moves, NONE)
    while move != NONE:
        if move != usual:
            doubt = _doubt(options, move, turn.rng)
            race.move[race.count], race.lead[race.count], race.tries[race.count] = move, -_TRUST * doubt, _TRUST
            race.count += 1
        move = next_move(turn.moves, move)


def _most_promising(race: Race, bar: float) -> tuple[int, int]:
    """The two rivals that may yet turn out best, or NONE for one that is unlikely to clear the bar."""
    noise = _BOLDNESS * ((race.swings + 1) / (race.heats + 5)) ** 0.5
    first, second, top, runner_up = NONE, NONE, bar, bar
    for rival in range(race.count):
        hope = race.lead[rival] / race.tries[rival] + noise / race.tries[rival] ** 0.5
        if hope > top:
            first, second, top, runner_up = rival, first, hope, top
        elif hope > runner_up:
            second, runner_up = rival, hope
    return first, second


def _run_race(turn: Turn, view: View, usual: int) -> None:
    """The bar rises with the work done, so close races get more than the budget, and clear ones less."""
    race, hidden = turn.scratch, blank(Hidden)
    budget = turn.rules.search_budget / turn.rules.players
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
        rivals = _most_promising(race, _BAR * race.work / budget)


def _search(turn: Turn, view: View) -> int:
    race, options = turn.scratch, blank(Options)
    best = skilled_move(turn.rules, view, turn.memory.outlook, options)
    if view.stage != Stage.TRAVEL and view.stage != Stage.ACTION:
        return best
    _line_up(turn, options, best)
    _run_race(turn, view, best)
    most = _MARGIN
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
