"""The knobs and the rulings."""

from enum import IntEnum

from simlab.kit import Die, Knob, Limit, Names, Quantity, Ruling, Switches

MOST_AP = 40
UNAFFORDABLE = MOST_AP + 1
MOST_POOLS = 1000
MOST_DISTANCE = 30
MOST_SIDES = 20
CRYSTALS = 4


class Role(IntEnum):
    DETECTOR = 0
    GLITCH = 1
    SHIELD = 2
    TRADER = 3


class Optional(IntEnum):
    """The bits of `rules.without`."""

    DRAW = 1
    SEARCH = 2
    TELEPORT = 4
    BARRIER = 8
    TRADE = 16


class EdgeMatch(IntEnum):
    OWN = 0
    ALL = 1


class Targeting(IntEnum):
    POOL = 0
    LAST_TURN = 1


class TieBreak(IntEnum):
    TIED = 0
    ANYONE = 1


class NoRoute(IntEnum):
    RETARGET = 0
    HOLD = 1


class BarrierRule(IntEnum):
    CROSS = 0
    BREAK_THEN_STEP = 1
    NATURAL_ROLL = 2
    TOTAL = 3


class HolderOnCrystal(IntEnum):
    STAYS = 0
    FORBIDDEN = 1


class GlitchReach(IntEnum):
    ANY = 0
    CONNECTED = 1


class AfterIdpd(IntEnum):
    ONWARD = 0
    BACK = 1


class Foresight(IntEnum):
    MIDDLING_ROLL = 0
    NEXT_ROLL = 1
    WHOLE_GAME = 2


ROLES = tuple(role.name.lower() for role in Role)
SEATING = Names("seating", ROLES, "The four characters in playing order; the first starts.", default=ROLES)
_IN_PLAY = (
    Quantity(
        "pool", 1, "max_pools", "The number of the pool, from 1, which is `view.length`.", lambda view: view.length
    ),
    Quantity("crystals", 0, CRYSTALS, "The crystals collected.", lambda view: view.holders.bit_count()),
)

SETTINGS = (
    Knob("distance", 7, 1, MOST_DISTANCE, "Moves from START to GOAL in a straight line."),
    Knob(
        "idpd_bonus",
        0,
        -20,
        20,
        "Added to each of the IDPD's rolls. Its movement is never below 0.",
        easier="lower",
        in_play=_IN_PLAY,
    ),
    Knob("crystal_bonus", 1, 0, 10, "Added to each of the IDPD's rolls for each crystal collected.", easier="lower"),
    Knob("die_sides", 3, 1, MOST_SIDES, "The sides of the IDPD's die.", easier="lower"),
    Die(
        "idpd_die",
        lambda settings: f"d{settings['die_sides']}",
        "The IDPD's die. Unless set, a plain one with `die_sides` sides.",
        low=-20,
        high=40,
        easier="lower",
        replaces="die_sides",
    ),
    Knob(
        "ap_pool",
        10,
        1,
        MOST_AP,
        "The action points (AP) that the team shares between two moves of the IDPD.",
        easier="higher",
    ),
    Knob("starting_hand", 3, 0, 15, "The tiles dealt to each player."),
    Knob("hand_limit", 5, 1, 30, "The most tiles that a player may hold.", easier="higher"),
    Knob("barrier_strength", 3, 1, 30, "The movement that the IDPD needs to get through the barrier.", easier="higher"),
    Knob("detector_cost", 5, 1, MOST_AP, "The AP for the Detector's search of the deck.", easier="lower"),
    Knob("glitch_cost", 7, 1, MOST_AP, "The AP for the Glitch's teleport.", easier="lower"),
    Knob("shield_cost", 5, 1, MOST_AP, "The AP for the Shield's barrier.", easier="lower"),
    Knob("trader_cost", 2, 1, MOST_AP, "The AP for the Trader's trade.", easier="lower"),
    Limit("detector_uses", "How many times in a game the Detector may search.", easier="higher"),
    Limit("glitch_uses", "How many times in a game the Glitch may teleport.", easier="higher"),
    Limit("shield_uses", "How many times in a game the Shield may raise the barrier.", easier="higher"),
    Limit("trader_uses", "How many times in a game the Trader may trade.", easier="higher"),
    SEATING,
    Knob("max_pools", 60, 1, MOST_POOLS, "A game still going after this many pools is a timeout.", easier="higher"),
    Ruling("edge_match", EdgeMatch, "A new tile connects to its placer's tile, or also matches every neighbour."),
    Ruling("targeting", Targeting, "The IDPD hunts who spent most over the pool, or in their latest turn of it."),
    Ruling("tie_break", TieBreak, "On a tie in AP, the IDPD hunts the nearest of those tied, or the nearest of all."),
    Ruling("no_route", NoRoute, "With no route to its target, the IDPD takes the nearest player, or stands still."),
    Ruling(
        "barrier_rule",
        BarrierRule,
        "Crossing the barrier costs its strength; or that to break it and 1 to step; or the die alone must show it; "
        "or a whole movement of that much gets past, whatever was walked first.",
    ),
    Ruling("barrier_blocks_players", (False, True), "Whether the barrier stops players too."),
    Ruling("holder_on_crystal", HolderOnCrystal, "A crystal's holder leaves a second one lying, or may not enter."),
    Ruling("glitch_reach", GlitchReach, "A teleport lands on any face-up tile, or only on one with a route to it."),
    Ruling("trade_crystals", (True, False), "Whether the Trader may trade crystal cards."),
    Ruling("after_idpd", AfterIdpd, "After the IDPD, the seat after the last player goes, or the seat before."),
    Switches("without", [action.name.lower() for action in Optional], "Actions that no one may take.", optional=True),
    Knob("search_budget", 2000, 100, 30_000, "The most positions that `expert` tries for a plan.", policy=True),
    Knob(
        "foresight",
        int(Foresight.WHOLE_GAME),
        0,
        int(Foresight.WHOLE_GAME),
        "How far `skilled` thinks ahead. 2: to the end. 1: to the next roll. 0: to a middling next roll.",
        policy=True,
    ),
)
