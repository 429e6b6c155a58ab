"""A variant of `heist` with a new knob and a changed rule.

simlab compare heist --b game=examples/heist_variant.py --set idpd_bonus=1
"""

from simlab import kit
from simlab.games.heist import GAME as HEIST
from simlab.games.heist.moves import Move

usual_setup, usual_legal = HEIST.setup, HEIST.legal


def setup(rules, view, hidden):
    usual_setup(rules, view, hidden)
    view.pool += rules.head_start


def legal(rules, view, moves):
    """No trading once the IDPD is on the board."""
    usual_legal(rules, view, moves)
    if view.idpd >= 0:
        for move in range(Move.TRADE, Move.END):
            kit.forbid(moves, move)


GAME = kit.variant(
    HEIST,
    name="head_start",
    settings=[kit.Knob("head_start", 2, 0, 10, "Extra AP in the first pool.")],
    setup=setup,
    legal=legal,
)
