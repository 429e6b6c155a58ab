"""Yacht for one: five dice, two rerolls, and up to twelve boxes to fill. With few boxes it can be solved."""

from simlab import kit

DICE, FILL = 5, 32  # a move below FILL is the set of dice to roll again, and any other fills a box
FULL_HOUSE, FOUR_OF_A_KIND, LITTLE_STRAIGHT, BIG_STRAIGHT, CHOICE, YACHT = range(6, 12)


class Sheet(kit.View):
    dice = kit.int8(DICE, doc="In order.")
    rerolls = kit.int8()
    filled = kit.int16()
    points = kit.int16()


class Hidden(kit.Record):
    dice = kit.stream()


def throw(view, hidden, dice):
    for die in range(DICE):
        if (dice >> die) & 1:
            view.dice[die] = kit.roll(hidden.dice, 6)
    for last in range(1, DICE):
        for die in range(last, 0, -1):
            low, high = view.dice[die - 1], view.dice[die]
            view.dice[die - 1], view.dice[die] = min(low, high), max(low, high)


def setup(rules, view, hidden):
    view.rerolls = 2
    throw(view, hidden, FILL - 1)


def legal(rules, view, moves):
    if view.rerolls:
        kit.allow_bits(moves, 1, (1 << (FILL - 1)) - 1)
    kit.allow_bits(moves, FILL, ((1 << rules.boxes) - 1) & ~view.filled)


def worth(dice, box):
    total = faces = matching = 0
    for die in range(DICE):
        total += dice[die]
        faces |= 1 << dice[die]
        matching += dice[die] == box + 1
    four = dice[0] == dice[3] or dice[1] == dice[4]
    if box < FULL_HOUSE:
        return matching * (box + 1)
    if box == FULL_HOUSE:
        return total if kit.popcount(faces) == 2 and not four else 0
    if box == FOUR_OF_A_KIND:
        return 4 * dice[2] if four else 0
    if box == LITTLE_STRAIGHT or box == BIG_STRAIGHT:
        return 30 if faces == 0b111110 << (box - LITTLE_STRAIGHT) else 0
    return total if box == CHOICE else 50 if dice[0] == dice[4] else 0


def step(rules, view, hidden, move):
    if move < FILL:
        view.rerolls -= 1
        throw(view, hidden, move)
        return
    view.length += 1
    view.points += worth(view.dice, move - FILL)
    view.filled |= 1 << (move - FILL)
    if kit.popcount(view.filled) == rules.boxes:
        kit.finish(view, kit.Outcome.WIN)
    else:
        setup(rules, view, hidden)


def points(rules, view, hidden):
    return view.points


def greedy(turn):
    view = turn.view
    others = 0
    for die in range(DICE):
        others |= (view.dice[die] != view.dice[2]) << die
    if view.rerolls and others:
        return others
    best, most = 0, -1
    for box in range(turn.rules.boxes):
        if kit.allows(turn.moves, FILL + box) and worth(view.dice, box) > most:
            best, most = FILL + box, worth(view.dice, box)
    return best


GAME = kit.Game(
    name="yacht",
    seats=1,
    cooperative=True,
    settings=[kit.Knob("boxes", 12, 1, 12, "The boxes to fill, from the ones up.")],
    view=Sheet,
    hidden=Hidden,
    moves=FILL + 12,
    setup=setup,
    legal=legal,
    step=step,
    score=kit.Score(points),
    policies=[kit.Policy("greedy", greedy, "Keeps the middle die's face, then fills the box that scores most.")],
)
