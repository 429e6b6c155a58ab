"""What `skilled` thinks things are worth. The unit is one of the Apocalypse's missing reds.

The numbers come from a stochastic search on the win rate, over many generated card sets, player counts and rulings.
"""

# Altering a tile, or undoing that
FINISH = 2.0  # winning
END_LOST = 3.0  # an End left without support
BLOCKED = 2.0  # a missing red left only on tiles that an End depends on
LAST_KEEPER = 0.3  # an End left with one supporting tile
SOFTENING = 0.02  # more, for each later place that its reds may soften
EFFORT = 0.15  # the cards that an intervention uses up
UNDO = 0.5  # the card and the Paradox that a Sacrifice costs
GUARD = 0.6  # Protect, as a share of the gain that it makes safe
GUARD_RIVAL = 0.5  # less this share of the best gain that is safe already

# Seeing a tile, as a share of what it may turn out to be worth
CURIOSITY = 0.1
CURIOSITY_UNSOURCED = 0.4  # more, while some missing red has been seen nowhere
CURIOSITY_NEEDS = 0.3  # less, for each symbol that the tile needs

# The machine
EVENT_WEAR = 1.0  # how much of the Events' harm to expect
LIFE_NEEDED = 1.5  # the rounds that it must last for a return trip to begin to count
LIFE_SPAN = 1.5  # and the further rounds at which that counts in full
UPKEEP = 0.5  # a point of health, when it is about to fail
UPKEEP_PER_SEAT = 0.5
UPKEEP_FADE = 0.1  # how fast that falls off with the rounds left

# Cards
ONE_SHORT = 0.3  # a tile that the hand lacks one symbol for, as a share of one that it can alter
TWO_SHORT = 0.08
SECOND_SYMBOL = 0.2  # drawing one of several lacking symbols, as a share of drawing the last
ON_PATH = 1.0  # what a tile gains by lying on the seat's way
CROWDING = 0.5  # how fast the worth of a draw levels off, as more tiles could use it
CLAIMED = 0.2  # what is left of a tile's worth when someone else is about to alter it
HAND = 0.15  # the worth of a hand, against that of the tiles it suits

# Actions
ALTER = 0.3
GAMBLE = 3.0  # a chance to win at once, when there will be no other
SOFTEN = 0.1  # a partial intervention, as a share of the tile's worth
SOFTEN_FOLLOWED = 0.5  # more, if someone behind holds the rest
GATHER = 1.0
GATHER_ON_PATH = 1.5
GATHER_ROOM = 0.1  # any card, while the hand has room
GATHER_FUEL = 0.2  # a first card, as a share of a point of health
RESEARCH = 1.0
REST = 0.1
REST_HAND = 0.3  # as a share of the hand that more damage would cost
REST_EXPOSED = 1.5  # the same, where that damage is certain
CACHE = 0.8
CACHE_DELAY = 0.6  # what is left of that for each round before the receiver can use it
CACHE_COST = 0.2
CACHE_FUEL = 0.5  # a card for someone at the machine, as a share of a point of health
SWAP = 0.1  # the least gain for which to take a partner's card
BORROW_FUEL = 0.4  # and to take one for a repair

# Where to be
DELAY = 0.7  # what is left of a tile's worth for each round's walk to it
DELAY_STRANDED = 0.95  # the same, with no machine to go back to
SECOND_TILE = 0.4  # a further tile that the same hand could alter
HOPE = 1.0  # tiles on the way that a draw may open
HOPE_DELAY = 0.8
SIGHT = 1.0  # unseen tiles on the way
SIGHT_DELAY = 0.6
LOOK_BACK = 0.5  # an unseen tile to research
TILE_DRAW = 0.5  # gathering on a tile
END_DRAW = 1.0  # and on an End, which adds a draw
END_ROOM = 0.05  # each free slot, on an End
EVENT_RISK = 1.0  # the harm that Events do to the machine
COMPANY = 0.05  # sharing a place
EXPOSURE = 0.2  # taking damage
EXPOSURE_HAND = 0.3  # more when injured, as a share of the hand
TEND = 0.8  # staying at the machine to repair it, as a share of a point of health
TEND_EMPTY = 0.3  # the same with no card in hand
TEND_SHARED = 0.4  # what is left of either when someone else is there with a card
HOME = 0.0  # going back to the machine
HOME_READY = 0.5  # as a share of the best tile that the hand can alter
HOME_ELSEWHERE = 0.3  # and of the best place to be
HOME_TEND = 0.8
HOME_LAST_CALL = 0.2  # more, when it is the last chance to leave again
