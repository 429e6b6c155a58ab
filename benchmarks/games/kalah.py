"""Kalah with six houses of four seeds: no luck, extra turns, and too many positions to solve."""

from simlab import kit

HOUSES = 6
SIDE = HOUSES + 1  # a seat's houses, then its store


class Board(kit.View):
    seeds = kit.int8(2 * SIDE)


def setup(rules, view, hidden):
    for pit in range(2 * SIDE):
        view.seeds[pit] = 0 if pit % SIDE == HOUSES else 4


def legal(rules, view, moves):
    for house in range(HOUSES):
        if view.seeds[SIDE * view.seat + house]:
            kit.allow(moves, house)


def sow(view, house):
    """Whether the seat moves again."""
    pit, store = SIDE * view.seat + house, SIDE * view.seat + HOUSES
    hand, view.seeds[pit] = view.seeds[pit], 0
    while hand:
        pit = (pit + 1) % (2 * SIDE)
        if pit == store or pit % SIDE != HOUSES:
            view.seeds[pit] += 1
            hand -= 1
    if pit != store and pit // SIDE == view.seat and view.seeds[pit] == 1 and view.seeds[2 * HOUSES - pit]:
        view.seeds[store] += 1 + view.seeds[2 * HOUSES - pit]
        view.seeds[pit] = view.seeds[2 * HOUSES - pit] = 0
    return pit == store


def step(rules, view, hidden, house):
    view.length += 1
    if not sow(view, house):
        view.seat = 1 - view.seat
    first = second = 0
    for pit in range(HOUSES):
        first += view.seeds[pit]
        second += view.seeds[SIDE + pit]
    if first == 0 or second == 0:
        lead = first + view.seeds[HOUSES] - second - view.seeds[SIDE + HOUSES]
        if lead:
            kit.crown(view, int(lead < 0))
        else:
            kit.finish(view, kit.Outcome.DRAW)


def greedy(turn):
    best, most = 0, -1.0
    for house in range(HOUSES):
        if kit.allows(turn.moves, house):
            view = kit.spare(turn.view)
            again = sow(view, house)
            worth = view.seeds[SIDE * view.seat + HOUSES] + 2 * again + kit.uniform(turn.rng)
            if worth > most:
                best, most = house, worth
    return best


GAME = kit.Game(
    name="kalah",
    seats=2,
    view=Board,
    moves=HOUSES,
    setup=setup,
    legal=legal,
    step=step,
    policies=[kit.Policy("greedy", greedy, "Takes the most seeds, or another turn.")],
)
