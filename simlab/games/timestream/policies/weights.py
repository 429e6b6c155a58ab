"""What `skilled` thinks things are worth. The unit is one of the Apocalypse's missing reds.

The numbers come from a stochastic search on the win rate, over many generated card sets, player counts and rulings.
"""

# Altering a tile, or undoing that
FINISH = 7.8  # winning
END_LOST = 4.9  # an End left without support
BLOCKED = 1.2  # a missing red left only on tiles that an End depends on
LAST_KEEPER = 0.65  # an End left with one supporting tile
SOFTENING = 0.076  # more, for each later place that its reds may soften
EFFORT = 0.12  # the cards that an intervention uses up
UNDO = 0.28  # the card and the Paradox that a Sacrifice costs
GUARD = 0.19  # Protect, as a share of the gain that it makes safe
GUARD_RIVAL = 1.0  # less this share of the best gain that is safe already
PLANNED = 6.1  # a job of a whole plan to win
UNPLANNED = 0.58  # what is then left of any other gain

# Seeing a tile, as a share of what it may turn out to be worth
CURIOSITY = 0.86
CURIOSITY_UNSOURCED = 8.5  # more, while some missing red has been seen nowhere
CURIOSITY_NEEDS = 4.3  # less, for each symbol that the tile needs

# The machine
EVENT_WEAR = 0.087  # how much of the Events' harm to expect
LIFE_NEEDED = 1.3  # the rounds that it must last for a return trip to begin to count
LIFE_SPAN = 2.6  # and the further rounds at which that counts in full
LIFE_AT_HAND = 0.27  # the rounds saved by being at the machine
LIFE_IN_HAND = 0.23  # and by each card that could repair it
UPKEEP = 0.072  # a point of health, when it is about to fail
UPKEEP_PER_SEAT = 1.9
UPKEEP_FADE = 0.039  # how fast that falls off with the rounds left
BRINK = 0.27  # more, when one or two Events could destroy it
BRINK_FADE = 12.0
IDLE = 0.013  # how fast all that falls off while the team gets nowhere

# Cards
ONE_SHORT = 0.22  # a tile that the hand lacks one symbol for, as a share of one that it can alter
TWO_SHORT = 0.06
SECOND_SYMBOL = 0.034  # drawing one of several lacking symbols, as a share of drawing the last
ON_PATH = 5.4  # what a tile gains by lying on the seat's way
CROWDING = 11.0  # how fast the worth of a draw levels off, as more tiles could use it
CONTENT = 0.49  # and how fast it falls, as the hand can already do more
HAND = 0.089  # the worth of a hand, against that of the tiles it suits

# Actions
ALTER = 0.019
GAMBLE = 0.1  # a chance to win at once, when there will be no other
SOFTEN = 0.015  # a partial intervention, as a share of the tile's worth
SOFTEN_FOLLOWED = 1.0  # more, if someone behind holds the rest
GATHER = 0.14
GATHER_ON_PATH = 0.33
GATHER_ROOM = 0.035  # any card, while the hand has room
GATHER_FUEL = 0.044  # a first card, as a share of a point of health
GATHER_AT_END = 0.094  # what is left of that on an End, which gives a draw anyway
RESEARCH = 4.7
REST_HAND = 0.52  # as a share of the hand that more damage would cost
REST_CARD = 0.011  # each card that it would cost
REST_EXPOSED = 3.4  # the same, where that damage is certain
REPAIR = 1.6
CACHE = 0.3
CACHE_DELAY = 0.39  # what is left of that for each round before the receiver can use it
CACHE_COST = 0.089
CACHE_LOSS = 0.3  # more, as a share of what the hand could do itself
CACHE_FUEL = 0.14  # a card for someone at the machine, as a share of a point of health

# Where to be
DELAY = 0.29  # what is left of a tile's worth for each round's walk to it
DELAY_STRANDED = 0.96  # the same, with no machine to go back to
HOPE = 1.7  # tiles on the way that a draw may open
HOPE_DELAY = 0.041
SIGHT = 0.12  # unseen tiles on the way
SIGHT_DELAY = 0.24
LOOK_BACK = 0.28  # an unseen tile to research
TILE_DRAW = 0.026  # gathering on a tile
END_DRAW = 5.4  # and on an End, which adds a draw
END_ROOM = 0.41  # each free slot, on an End
EVENT_RISK = 0.25  # the harm that Events do to the machine
TILE = 0.023  # being on a tile at all
COMPANY = -0.13  # sharing a place
EXPOSURE_HAND = 0.16  # more when injured, as a share of the hand
TEND = 0.072  # staying at the machine to repair it, as a share of a point of health
TEND_EMPTY = 0.053  # the same with no card in hand
TEND_SHARED = 0.24  # what is left of either when someone else is there with a card
HOME = -0.17  # going back to the machine
HOME_FULL = 0.097  # more, with a full hand
HOME_OFF_TILE = 0.049  # and from a tile
HOME_READY = 0.36  # as a share of the best tile that the hand can alter
HOME_ELSEWHERE = 0.33  # and of the best place to be
HOME_TEND = 12.0
HOME_LAST_CALL = -0.045  # more, when it is the last chance to leave again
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
