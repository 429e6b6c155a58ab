"""What `skilled` thinks things are worth. The unit is one of the Apocalypse's missing reds.

The numbers come from a stochastic search on the win rate, over many generated card sets, player counts and rulings.
"""

# Altering a tile, or undoing that
FINISH = 4.7  # winning
END_LOST = 7.6  # an End left without support
BLOCKED = 3.2  # a missing red left only on tiles that an End depends on
LAST_KEEPER = 0.52  # an End left with one supporting tile
SOFTENING = 0.023  # more, for each later place that its reds may soften
EFFORT = 0.46  # the cards that an intervention uses up
UNDO = 0.43  # the card and the Paradox that a Sacrifice costs
GUARD = 0.11  # Protect, as a share of the gain that it makes safe
GUARD_RIVAL = 0.7  # less this share of the best gain that is safe already
LEAST_STAKE = 7.3  # what the best thing left to do is raised to

# Seeing a tile, as a share of what it may turn out to be worth
CURIOSITY = 0.019
CURIOSITY_UNSOURCED = 1.0  # more, while some missing red has been seen nowhere
CURIOSITY_NEEDS = 2.0  # less, for each symbol that the tile needs

# The machine
EVENT_WEAR = 0.16  # how much of the Events' harm to expect
LIFE_NEEDED = 1.6  # the rounds that it must last for a return trip to begin to count
LIFE_SPAN = 2.3  # and the further rounds at which that counts in full
UPKEEP = 0.11  # a point of health, when it is about to fail
UPKEEP_PER_SEAT = 2.2
UPKEEP_FADE = 0.021  # how fast that falls off with the rounds left
BRINK = 0.78  # more, when one or two Events could destroy it
BRINK_PER_SEAT = 0.49
BRINK_FADE = 2.0

# Cards
ONE_SHORT = 0.21  # a tile that the hand lacks one symbol for, as a share of one that it can alter
TWO_SHORT = 0.027
SECOND_SYMBOL = 0.041  # drawing one of several lacking symbols, as a share of drawing the last
ON_PATH = 2.3  # what a tile gains by lying on the seat's way
CROWDING = 1.9  # how fast the worth of a draw levels off, as more tiles could use it
CLAIMED = 0.028  # what is left of a tile's worth when someone else is about to alter it
HAND = 0.009  # the worth of a hand, against that of the tiles it suits

# Actions
ALTER = 0.71
GAMBLE = 0.51  # a chance to win at once, when there will be no other
SOFTEN = 0.017  # a partial intervention, as a share of the tile's worth
SOFTEN_FOLLOWED = 0.3  # more, if someone behind holds the rest
GATHER = 0.052
GATHER_ON_PATH = 0.71
GATHER_ROOM = 0.021  # any card, while the hand has room
GATHER_FUEL = 0.049  # a first card, as a share of a point of health
RESEARCH = 8.0
REST = 0.029
REST_HAND = 0.5  # as a share of the hand that more damage would cost
REST_CARD = 0.029  # each card that it would cost
REST_EXPOSED = 1.2  # the same, where that damage is certain
CACHE = 5.0
CACHE_DELAY = 0.97  # what is left of that for each round before the receiver can use it
CACHE_COST = 13.0
CACHE_FUEL = 0.22  # a card for someone at the machine, as a share of a point of health
SWAP = 0.11  # the least gain for which to take a partner's card
BORROW_FUEL = 0.011  # and to take one for a repair

# Where to be
DELAY = 0.65  # what is left of a tile's worth for each round's walk to it
DELAY_STRANDED = 0.94  # the same, with no machine to go back to
SURE_WIN = 19.0  # a tile at which the hand wins the game
SECOND_TILE = 0.33  # a further tile that the same hand could alter
HOPE = 0.82  # tiles on the way that a draw may open
HOPE_DELAY = 0.13
SIGHT = 0.4  # unseen tiles on the way
SIGHT_DELAY = 0.2
LOOK_BACK = 1.2  # an unseen tile to research
TILE_DRAW = 0.6  # gathering on a tile
END_DRAW = 6.6  # and on an End, which adds a draw
END_ROOM = 0.4  # each free slot, on an End
EVENT_RISK = 0.21  # the harm that Events do to the machine
COMPANY = -0.54  # sharing a place
EXPOSURE = 0.018  # taking damage
EXPOSURE_HAND = 0.29  # more when injured, as a share of the hand
TEND = 0.26  # staying at the machine to repair it, as a share of a point of health
TEND_EMPTY = 0.16  # the same with no card in hand
TEND_SHARED = 0.48  # what is left of either when someone else is there with a card
HOME = -0.21  # going back to the machine
HOME_READY = 0.57  # as a share of the best tile that the hand can alter
HOME_ELSEWHERE = 0.27  # and of the best place to be
HOME_TEND = 1.8
HOME_LAST_CALL = -0.0041  # more, when it is the last chance to leave again
X_HORIZON = 14.0
X_HASTE = 0.02
X_PARTIAL = 0.3
X_ALIVE = 0.2
X_TRUST = 12.0
X_UNLISTED = 0.15
X_DOUBT = 0.01
X_GAP = 0.1
X_SCALE = 1.0
X_TRAVEL = 1.0
X_EXPLORE = 0.5
X_STOP = 0.06
X_MARGIN = 0.01
