"""What `skilled` thinks things are worth. The unit is one of the Apocalypse's missing reds.

The numbers come from a stochastic search on the win rate, over many generated card sets, player counts and rulings.
"""

# Altering a tile, or undoing that
FINISH = 5.5  # winning
END_LOST = 7.1  # an End left without support
BLOCKED = 0.52  # a missing red left only on tiles that an End depends on
LAST_KEEPER = 0.69  # an End left with one supporting tile
SOFTENING = 0.048  # more, for each later place that its reds may soften
EFFORT = 0.1  # the cards that an intervention uses up
UNDO = 0.073  # the card and the Paradox that a Sacrifice costs
GUARD = 0.18  # Protect, as a share of the gain that it makes safe
GUARD_RIVAL = 1.4  # less this share of the best gain that is safe already
PLANNED = 5.0  # a job of a whole plan to win
UNPLANNED = 0.7  # what is then left of any other gain

# Seeing a tile, as a share of what it may turn out to be worth
CURIOSITY = 0.25
CURIOSITY_UNSOURCED = 6.6  # more, while some missing red has been seen nowhere
CURIOSITY_NEEDS = 4.5  # less, for each symbol that the tile needs

# The machine
EVENT_WEAR = 0.13  # how much of the Events' harm to expect
LIFE_NEEDED = 1.4  # the rounds that it must last for a return trip to begin to count
LIFE_SPAN = 1.7  # and the further rounds at which that counts in full
LIFE_AT_HAND = 0.61  # the rounds saved by being at the machine
LIFE_IN_HAND = 0.055  # and by each card that could repair it
UPKEEP = 0.065  # a point of health, when it is about to fail
UPKEEP_PER_SEAT = 0.59
UPKEEP_FADE = 0.061  # how fast that falls off with the rounds left
BRINK = 0.22  # more, when one or two Events could destroy it
BRINK_PER_SEAT = 0.034
BRINK_FADE = 12.0
IDLE = 0.01  # how fast all that falls off while the team gets nowhere

# Cards
ONE_SHORT = 0.22  # a tile that the hand lacks one symbol for, as a share of one that it can alter
TWO_SHORT = 0.1
SECOND_SYMBOL = 0.094  # drawing one of several lacking symbols, as a share of drawing the last
ON_PATH = 5.9  # what a tile gains by lying on the seat's way
CROWDING = 2.8  # how fast the worth of a draw levels off, as more tiles could use it
CONTENT = 1.6  # and how fast it falls, as the hand can already do more
CLAIMED = 0.011  # what is left of a tile's worth when someone else is about to alter it
HAND = 0.08  # the worth of a hand, against that of the tiles it suits

# Actions
ALTER = 0.019
GAMBLE = 0.053  # a chance to win at once, when there will be no other
SOFTEN = 0.038  # a partial intervention, as a share of the tile's worth
SOFTEN_FOLLOWED = 0.84  # more, if someone behind holds the rest
GATHER = 0.31
GATHER_ON_PATH = 0.61
GATHER_ROOM = 0.011  # any card, while the hand has room
GATHER_FUEL = 0.087  # a first card, as a share of a point of health
GATHER_AT_END = 0.13  # what is left of that on an End, which gives a draw anyway
RESEARCH = 2.9
REST = 0.0016
REST_HAND = 0.49  # as a share of the hand that more damage would cost
REST_CARD = 0.013  # each card that it would cost
REST_EXPOSED = 1.6  # the same, where that damage is certain
REPAIR = 0.92
CACHE = 0.88
CACHE_DELAY = 0.19  # what is left of that for each round before the receiver can use it
CACHE_COST = 0.069
CACHE_LOSS = 0.35  # more, as a share of what the hand could do itself
CACHE_FUEL = 0.21  # a card for someone at the machine, as a share of a point of health
SWAP = 0.012  # the least gain for which to take a partner's card
BORROW_FUEL = 0.0044  # and to take one for a repair

# Where to be
DELAY = 0.57  # what is left of a tile's worth for each round's walk to it
DELAY_STRANDED = 0.95  # the same, with no machine to go back to
SECOND_TILE = 0.035  # a further tile that the same hand could alter
HOPE = 1.7  # tiles on the way that a draw may open
HOPE_DELAY = 0.16
SIGHT = 0.15  # unseen tiles on the way
SIGHT_DELAY = 0.14
LOOK_BACK = 0.55  # an unseen tile to research
TILE_DRAW = 0.059  # gathering on a tile
END_DRAW = 2.2  # and on an End, which adds a draw
END_ROOM = 0.11  # each free slot, on an End
EVENT_RISK = 0.2  # the harm that Events do to the machine
TILE = -0.071  # being on a tile at all
COMPANY = -0.062  # sharing a place
EXPOSURE = 0.00086  # taking damage
EXPOSURE_HAND = 0.73  # more when injured, as a share of the hand
TEND = 0.12  # staying at the machine to repair it, as a share of a point of health
TEND_EMPTY = 0.048  # the same with no card in hand
TEND_SHARED = 0.29  # what is left of either when someone else is there with a card
HOME = -0.15  # going back to the machine
HOME_FULL = -0.085  # more, with a full hand
HOME_OFF_TILE = -0.021  # and from a tile
HOME_READY = 0.41  # as a share of the best tile that the hand can alter
HOME_ELSEWHERE = 0.47  # and of the best place to be
HOME_TEND = 8.5
HOME_LAST_CALL = -0.04  # more, when it is the last chance to leave again
X_HORIZON = 14.0
X_HASTE = 0.02
X_PARTIAL = 0.3
X_ALIVE = 0.2
X_TRUST = 12.0
X_UNLISTED = 0.15
X_DOUBT = 0.01
X_GAP = 0.1
X_SCALE = 0.25
X_TRAVEL = 1.0
X_EXPLORE = 1.2
X_STOP = 0.06
X_MARGIN = 0.01
X_MINOR = 0.0
X_SHARE = 1.0
X_RIVALS = 2.0
