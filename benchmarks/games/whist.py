"""A trick-taking game for three, with secret hands of seven from a pack of 24. Suit 0 is trumps, and tricks score."""

from simlab import kit

SEATS, HAND, RANKS, CARDS = 3, 7, 6, 24


class Table(kit.View):
    gone = kit.int64(doc="The cards played.")
    held = kit.int8(SEATS)
    tricks = kit.int8(SEATS)
    played = kit.int8(doc="The cards in this trick.")
    suit = kit.int8()
    best = kit.int8()
    taker = kit.int8()
    hand = kit.int64(doc="Your cards.")


class Hidden(kit.Record):
    hands = kit.int64(SEATS)
    deal = kit.stream()


def deal(view, hidden, stream, pack):
    for seat in range(SEATS):
        while kit.popcount(hidden.hands[seat]) < view.held[seat]:
            card = 1 << kit.nth_bit(pack, kit.below(stream, kit.popcount(pack)))
            hidden.hands[seat] |= card
            pack ^= card


def setup(rules, view, hidden):
    view.held[:] = HAND
    deal(view, hidden, hidden.deal, (1 << CARDS) - 1)


def observe(rules, view, hidden, seat):
    view.hand = hidden.hands[seat]


def imagine(rules, view, hidden, stream):
    hidden.hands[view.seat] = view.hand
    deal(view, hidden, stream, ((1 << CARDS) - 1) & ~view.gone & ~view.hand)


def legal(rules, view, moves):
    following = view.hand & (((1 << RANKS) - 1) << (RANKS * view.suit)) if view.played else 0
    kit.allow_bits(moves, 0, following if following else view.hand)


def beats(card, best):
    return card > best if card // RANKS == best // RANKS else card < RANKS


def step(rules, view, hidden, card):
    hidden.hands[view.seat] ^= 1 << card
    view.gone |= 1 << card
    view.held[view.seat] -= 1
    if view.played == 0:
        view.suit = card // RANKS
    if view.played == 0 or beats(card, view.best):
        view.best, view.taker = card, view.seat
    view.played, view.seat = (view.played + 1) % SEATS, (view.seat + 1) % SEATS
    if view.played == 0:
        view.length += 1
        view.tricks[view.taker] += 1
        view.seat = view.taker
    if view.length == HAND:
        kit.crown(view, view.tricks.argmax())


def tricks(rules, view, hidden, seat):
    return view.tricks[seat]


def plain(turn):
    view, best, most = turn.view, 0, -100
    for card in range(CARDS):
        if kit.allows(turn.moves, card):
            rank = card % RANKS
            worth = 20 * beats(card, view.best) - rank - RANKS * (card < RANKS) if view.played else rank
            if worth > most:
                best, most = card, worth
    return best


GAME = kit.Game(
    name="whist",
    seats=SEATS,
    view=Table,
    hidden=Hidden,
    secrets=["hand"],
    observe=observe,
    imagine=imagine,
    moves=CARDS,
    setup=setup,
    legal=legal,
    step=step,
    score=kit.Score(tricks, each_seat=True),
    policies=[kit.Policy("plain", plain, "Leads its highest card, and takes a trick as cheaply as it can.")],
)
