"""What `skilled` thinks things are worth.

Changes to the stream are weighed in the Apocalypse's missing reds. All else is a share of the best thing left to do.
The numbers come from a stochastic search on the win rate, over many generated card sets, player counts and rulings.
"""

# The `foresight` that it takes to
WATCHES_MACHINE = 1  # work out how long the machine will last
PLANS = 2  # protect tiles, and make a whole plan

# Altering a tile, or undoing that
FINISH = 7.5  # winning
END_LOST = 6.1  # an End left without support
BLOCKED = 0.19  # a missing red left only on tiles that an End depends on
LAST_SUPPORTER = 0.57  # an End left with one supporting tile
SOFTENING = 0.062  # more, for each later place that its reds may soften
EFFORT = 0.058  # the cards that an intervention uses up
UNDO = 0.14  # the card and the Paradox that a Sacrifice costs
PROTECT = 0.065  # Protect, as a share of the gain that it makes safe
PROTECT_RIVAL = 1.2  # less this share of the best gain that is safe already
PLANNED = 1.7  # a job of a whole plan to win
UNPLANNED = 0.19  # what is then left of any other gain

# Seeing a tile, as a share of what it may turn out to be worth
INFO = 1.4  # at the least
INFO_UNSOURCED = 4.0  # more, while some missing red has been seen nowhere
INFO_NEEDS = 11.0  # less, for each symbol that the tile needs

# The machine
EVENT_WEAR = 0.26  # how much of the Events' harm to expect
LIFE_NEEDED = 1.5  # the rounds that it must last for a return trip to begin to count
LIFE_SPAN = 3.1  # and the further rounds at which that counts in full
LIFE_AT_HAND = 0.21  # the rounds saved by being at the machine
LIFE_IN_HAND = 0.35  # and by each card that could repair it
UPKEEP = 0.0052  # a point of health, when the machine is about to fail
UPKEEP_PER_SEAT = 1.3  # more, for each further player
UPKEEP_FADE = 0.021  # how fast that falls off with the rounds left
UPKEEP_WITHOUT_REST = 0.1  # what is left of that for a team whose repairer would never recover
BRINK = 0.24  # more, at its last point or two
BRINK_FADE = 18.0  # how fast that falls off with health
SHIELDING = 0.05  # more, times the chance that an Event would destroy it
SECOND_EVENT = 0.94  # how much it counts that two Events in a round could
PATIENCE = 12.0  # the rounds without progress after which the team stops caring for it

# Cards
ENOUGH_CARDS = 3  # the hand at which cards are no longer wanted for their own sake
ONE_SHORT = 0.49  # a tile that the hand lacks one symbol for, as a share of one that it can alter
TWO_SHORT = 0.099  # and one that it lacks two for
SECOND_SYMBOL = 0.12  # drawing one of several lacking symbols, as a share of drawing the last
ON_PATH = 1.2  # what a tile gains by lying on the seat's way
CROWDING = 11.0  # how fast the worth of a draw levels off, as more tiles could use it
CONTENT = 0.57  # and how fast it falls, as the hand can already do more
CAUTION = 0.09  # how fast the urge to alter a tile falls off, with each that is still unseen
HAND = 0.075  # the worth of a hand, against that of the tiles it suits

# Actions
ALTER = 0.019  # more, for any change to the stream that is worth making
GAMBLE = 0.1  # a chance to win at once, when there will be no other
SOFTEN = 0.016  # a partial intervention, as a share of the tile's worth
SOFTEN_FOLLOWED = 0.46  # more, if someone behind holds the rest
GATHER = 0.27  # as a share of what a draw may open
GATHER_ON_PATH = 0.28  # more, for tiles on the way
GATHER_ROOM = 0.08  # any card, while the hand has room
GATHER_FUEL = 0.016  # a first card, as a share of a point of health
GATHER_AT_END = 0.059  # what is left of that on an End, which gives a draw anyway
RESEARCH = 8.5  # as a multiple of the tile's information value
REST_HAND = 0.67  # as a share of the hand that more damage would cost
REST_CARD = 0.013  # and for each card in it
REST_EXPOSED = 2.5  # in place of REST_HAND, where that damage is certain
REPAIR = 0.88  # as a share of a point of health
CACHE = 1.2  # as a share of the tile that the gift opens
CACHE_DELAY = 0.23  # what is left of that for each round before the receiver can use it
CACHE_COST = 0.024  # the card that is discarded
CACHE_LOSS = 0.26  # more, as a share of what the hand could do itself
CACHE_FUEL = 0.02  # a card for someone at the machine, as a share of a point of health

# Where to be
DELAY = 0.27  # what is left of a tile's worth for each round's walk to it
DELAY_STRANDED = 0.97  # the same, with no machine to go back to
HOPE = 1.2  # tiles on the way that a draw may open
HOPE_DELAY = 0.058  # what is left of that for each round
SIGHT = 0.047  # unseen tiles on the way
SIGHT_DELAY = 0.52  # what is left of that for each round
LOOK_BACK = 0.39  # an unseen tile to research
TILE_DRAW = 0.039  # gathering on a tile
END_DRAW = 1.9  # and on an End, which adds a draw
END_ROOM = 0.32  # each free slot, on an End
END_UNEXPLORED = 0.4  # the free slots that there are taken to be, for each tile unseen
MOSTLY_UNSEEN = 10  # past this many
EVENT_RISK = 0.33  # the harm that Events do to the machine
RUIN = 0.29  # and the chance that one destroys it
RUIN_PER_SEAT = 0.59  # more, for each further player
END = 0.11  # being on an End at all
END_IN_TEAM = 0.22  # more, for a team that has the time
TILE = 0.0083  # being on a tile at all
COMPANY = -0.19  # sharing a place
EXPOSURE_HAND = 0.18  # taking damage when injured, as a share of the hand
TEND = 0.062  # staying at the machine to repair it, as a share of a point of health
TEND_EMPTY = 0.032  # the same with no card in hand
TEND_SHARED = 0.66  # what is left of either when someone else is there with a card
HOME = -0.21  # going back to the machine
HOME_FULL = 0.17  # more, with a full hand
HOME_OFF_TILE = 0.046  # and from a tile
HOME_READY = 0.34  # as a share of the best tile that the hand can alter
HOME_ELSEWHERE = 0.28  # and of the best place to be
HOME_TEND = 6.4  # as a multiple of what tending it is worth
HOME_LAST_CALL = 0.098  # more, when it is the last chance to leave again

# Card texts
POINT = 0.035  # a point of `text_values`
NEEDED_CARD = 0.04  # what a hand has to lose with a card, for that card to be kept from use
USEFUL_CARD = 0.004  # keeping a card, for each point of its effect and Assets
REPEAT = 0.6  # each further time that an action can be done, as a share of the first
WORTH_NO_DELAY = 10.0  # an action that is made before any card is used
