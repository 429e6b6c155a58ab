"""What `skilled` thinks things are worth. The unit is one of the Apocalypse's missing reds.

The numbers come from a stochastic search on the win rate, over many generated card sets, player counts and rulings.
"""

# Altering a tile, or undoing that
FINISH = 2.5  # winning
END_LOST = 9.0  # an End left without support
BLOCKED = 1.4  # a missing red left only on tiles that an End depends on
LAST_KEEPER = 0.45  # an End left with one supporting tile
SOFTENING = 0.034  # more, for each later place that its reds may soften
EFFORT = 0.34  # the cards that an intervention uses up
UNDO = 0.4  # the card and the Paradox that a Sacrifice costs
GUARD = 0.42  # Protect, as a share of the gain that it makes safe
GUARD_RIVAL = 0.29  # less this share of the best gain that is safe already

# Seeing a tile, as a share of what it may turn out to be worth
CURIOSITY = 0.017
CURIOSITY_UNSOURCED = 0.74  # more, while some missing red has been seen nowhere
CURIOSITY_NEEDS = 1.3  # less, for each symbol that the tile needs

# The machine
EVENT_WEAR = 0.75  # how much of the Events' harm to expect
LIFE_NEEDED = 1.1  # the rounds that it must last for a return trip to begin to count
LIFE_SPAN = 1.7  # and the further rounds at which that counts in full
UPKEEP = 0.21  # a point of health, when it is about to fail
UPKEEP_PER_SEAT = 0.41
UPKEEP_FADE = 0.039  # how fast that falls off with the rounds left

# Cards
ONE_SHORT = 0.084  # a tile that the hand lacks one symbol for, as a share of one that it can alter
TWO_SHORT = 0.019
SECOND_SYMBOL = 0.038  # drawing one of several lacking symbols, as a share of drawing the last
ON_PATH = 1.2  # what a tile gains by lying on the seat's way
CROWDING = 2.4  # how fast the worth of a draw levels off, as more tiles could use it
CLAIMED = 0.04  # what is left of a tile's worth when someone else is about to alter it
HAND = 0.062  # the worth of a hand, against that of the tiles it suits

# Actions
ALTER = 0.32
GAMBLE = 0.76  # a chance to win at once, when there will be no other
SOFTEN = 0.05  # a partial intervention, as a share of the tile's worth
SOFTEN_FOLLOWED = 0.4  # more, if someone behind holds the rest
GATHER = 0.021
GATHER_ON_PATH = 1.1
GATHER_ROOM = 0.0082  # any card, while the hand has room
GATHER_FUEL = 0.056  # a first card, as a share of a point of health
RESEARCH = 18.0
REST = 0.033
REST_HAND = 0.79  # as a share of the hand that more damage would cost
REST_EXPOSED = 0.38  # the same, where that damage is certain
CACHE = 1.6
CACHE_DELAY = 0.95  # what is left of that for each round before the receiver can use it
CACHE_COST = 0.95
CACHE_FUEL = 0.27  # a card for someone at the machine, as a share of a point of health
SWAP = 1.1  # the least gain for which to take a partner's card
BORROW_FUEL = 0.039  # and to take one for a repair

# Where to be
DELAY = 0.032  # what is left of a tile's worth for each round's walk to it
DELAY_STRANDED = 0.97  # the same, with no machine to go back to
SECOND_TILE = 0.12  # a further tile that the same hand could alter
HOPE = 0.47  # tiles on the way that a draw may open
HOPE_DELAY = 0.33
SIGHT = 0.27  # unseen tiles on the way
SIGHT_DELAY = 0.89
LOOK_BACK = 0.48  # an unseen tile to research
TILE_DRAW = 0.066  # gathering on a tile
END_DRAW = 1.5  # and on an End, which adds a draw
END_ROOM = 0.54  # each free slot, on an End
EVENT_RISK = 0.53  # the harm that Events do to the machine
COMPANY = -0.25  # sharing a place
EXPOSURE = 0.077  # taking damage
EXPOSURE_HAND = 0.11  # more when injured, as a share of the hand
TEND = 0.56  # staying at the machine to repair it, as a share of a point of health
TEND_EMPTY = 0.24  # the same with no card in hand
TEND_SHARED = 0.92  # what is left of either when someone else is there with a card
HOME = 0.087  # going back to the machine
HOME_READY = 0.17  # as a share of the best tile that the hand can alter
HOME_ELSEWHERE = 0.25  # and of the best place to be
HOME_TEND = 1.0
HOME_LAST_CALL = -0.14  # more, when it is the last chance to leave again
