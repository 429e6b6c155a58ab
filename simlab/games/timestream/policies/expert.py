"""`expert`: Monte Carlo rollouts with `skilled` in every seat, shared among the moves by a bandit.

Each move other than `skilled`'s is an arm, and its reward is how much better a rollout goes after it than after
`skilled`'s move, in the same determinization. Arms are pulled by upper confidence bound (UCB).
"""

from simlab import kit
from simlab.games.timestream.deal import reshuffle
from simlab.games.timestream.moves import MOVES
from simlab.games.timestream.policies.options import Options
from simlab.games.timestream.policies.skilled import skilled_move
from simlab.games.timestream.policies.tile_values import is_hopeless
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
_ROUND_DISCOUNT = 0.012  # less for each round that a win takes
_NEAR_MISS = 0.3  # any other ending, divided by one more than the reds and Ends still wanting
_HORIZON = 14  # the rounds after which it is left unfinished
_UNDECIDED = 0.2  # which then counts for this much more
_SETUP_WORK = 4  # starting one takes about as long as this many moves

# The bandit
_PRIOR_PENALTY = 0.15  # how much worse a move is expected to do if `skilled` rates it far below its best
_HALF_PENALTY_GAP = 0.25  # the gap in those ratings that earns half that penalty
_PRIOR_WEIGHT = 12.0  # that expectation weighs as much as this many worlds
_EXPLORATION = 1.1  # an arm may turn out better than it looks by this many standard errors
_STOP_THRESHOLD = 0.06  # what it must promise to gain, to go on once the budget is spent
_SWITCH_MARGIN = 0.01  # and what it must gain to be played


class Bandit(kit.Record):
    """An arm for each move other than the one that `skilled` would make."""

    count = int64()
    move = int16(MOVES)
    reward = float64(MOVES, doc="By how much each has done better, in total, its prior included.")
    pulls = float64(MOVES, doc="In how many worlds, the weight of its prior included.")
    sum_of_squares = float64(doc="The sum of the squared differences over all arms.")
    samples = int64(doc="How many differences there were.")
    work = int64(doc="The imagined moves made so far.")


def _rollout(turn: Turn, start: View, dealt: Hidden, move: int) -> float:
    """How well the game goes after a move. A quick win beats a slow one, and a near miss a plain loss."""
    rules, bandit = turn.rules, turn.scratch
    view, hidden, values, options = spare(start), spare(dealt), spare(turn.memory.values), blank(Options)
    step(rules, view, hidden, move)
    bandit.work += _SETUP_WORK
    while view.outcome == Outcome.PLAYING and view.length < start.length + _HORIZON:
        move = skilled_move(rules, view, values, options)
        bandit.work += 1
        if view.stage == Stage.TRAVEL and is_hopeless(values):
            finish(view, Outcome.LOSS)
        else:
            step(rules, view, hidden, move)
    if view.outcome == Outcome.WIN:
        return 1 - _ROUND_DISCOUNT * (view.length - start.length)
    nearness = _NEAR_MISS / (1 + popcount(view.missing) + popcount(view.turned))
    return nearness + _UNDECIDED * (view.outcome == Outcome.PLAYING)


def _prior_penalty(options: Options, move: int, source: Stream) -> float:
    """How much worse a move is expected to be, going by what `skilled` made of it."""
    for i in range(options.count):
        if options.move[i] == move:
            gap = options.most - options.worth[i]
            return _PRIOR_PENALTY * gap / (gap + _HALF_PENALTY_GAP)
    # By lot, a few of the moves that it never thinks of get a fair hearing, and more of them with a larger budget.
    return _PRIOR_PENALTY * (0.6 + 2 * uniform(source))


def _set_up_arms(turn: Turn, options: Options, base_move: int) -> None:
    bandit = turn.scratch
    bandit.count, bandit.work, bandit.samples, bandit.sum_of_squares = 0, 0, 0, 0.0
    move = next_move(turn.moves, NONE)
    while move != NONE:
        if move != base_move:
            penalty = _prior_penalty(options, move, turn.rng)
            bandit.move[bandit.count], bandit.reward[bandit.count], bandit.pulls[bandit.count] = (
                move,
                -_PRIOR_WEIGHT * penalty,
                _PRIOR_WEIGHT,
            )
            bandit.count += 1
        move = next_move(turn.moves, move)


def _highest_ucb(bandit: Bandit, threshold: float) -> tuple[int, int]:
    """The two arms with the highest upper confidence bounds, or NONE for one whose bound is below the threshold."""
    noise = _EXPLORATION * ((bandit.sum_of_squares + 1) / (bandit.samples + 5)) ** 0.5
    first, second, top, runner_up = NONE, NONE, threshold, threshold
    for arm in range(bandit.count):
        bound = bandit.reward[arm] / bandit.pulls[arm] + noise / bandit.pulls[arm] ** 0.5
        if bound > top:
            first, second, top, runner_up = arm, first, bound, top
        elif bound > runner_up:
            second, runner_up = arm, bound
    return first, second


def _pull_arms(turn: Turn, view: View, base_move: int) -> None:
    """The threshold rises with the work done, so close decisions get more than the budget, and clear ones less."""
    bandit, hidden = turn.scratch, blank(Hidden)
    budget = turn.rules.search_budget / turn.rules.players
    arms = _highest_ucb(bandit, 0.0)
    while arms[0] != NONE:
        # All meet the same reds and the same draws, so that luck mostly cancels out.
        reshuffle(turn.rules, view, hidden, turn.rng)
        baseline = _rollout(turn, view, hidden, base_move)
        for arm in arms:
            if arm != NONE:
                difference = _rollout(turn, view, hidden, bandit.move[arm]) - baseline
                bandit.reward[arm] += difference
                bandit.pulls[arm] += 1
                bandit.sum_of_squares += difference**2
                bandit.samples += 1
        arms = _highest_ucb(bandit, _STOP_THRESHOLD * bandit.work / budget)


def _search(turn: Turn, view: View) -> int:
    bandit, options = turn.scratch, blank(Options)
    best = skilled_move(turn.rules, view, turn.memory.values, options)
    if view.stage != Stage.TRAVEL and view.stage != Stage.ACTION and view.stage not in (Stage.OPTION, Stage.PLAYER):
        return best
    _set_up_arms(turn, options, best)
    _pull_arms(turn, view, best)
    most = _SWITCH_MARGIN
    for arm in range(bandit.count):
        if bandit.reward[arm] / bandit.pulls[arm] > most:
            best, most = bandit.move[arm], bandit.reward[arm] / bandit.pulls[arm]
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
