"""What the bots work out from the cards before any game. `prepare` puts it in the rules record."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean

import numpy as np

from simlab.games.timestream.deck import Deck, Section
from simlab.games.timestream.state import ERAS, MOST_STEPS, Bar, Effect, Rules

_WORTH = {
    Effect.DAMAGE: -3,
    Effect.HEAL: 1,
    Effect.DRAW: 3,
    Effect.DISCARD: -2,
    Effect.FORWARD: -1,
    Effect.BACK: 1,
    Effect.PEEK: 2,
    Effect.HARM: -6,
    Effect.MEND: 6,
    Effect.PARADOX: -6,
    Effect.FLIP: 0,
    Effect.LOST: -6,
}
_COSTLY_BARS = (Bar.GATHER, Bar.INTERVENE, Bar.TRAVEL)
STEP_WORTH = np.array([0, *_WORTH.values(), *(-2 if bar in _COSTLY_BARS else -1 for bar in Bar)], np.int8)
"""Roughly what each `Effect` is worth to the team."""


def _outcome(section: Section, met: bool) -> Sequence[int]:
    if not met:
        return section.fail
    return max(section.effect, section.fail, key=_worth) if section.test else section.effect


def _worth(steps: Sequence[int]) -> int:
    return sum(int(STEP_WORTH[step]) for step in steps)


def study(rules: Rules, deck: Deck) -> None:
    for era, cards in enumerate(deck.resources):
        for symbol in range(len(deck.symbols)):
            rules.supply[symbol, era] = fmean(card.blacks >> symbol & 1 for card in cards) if cards else 0
    for era in range(ERAS if deck.events else 0):
        sections = [event.sections[era] for event in deck.events]
        harms = []
        for (who, character), portrait, mode in product(enumerate(deck.characters), range(2), range(2)):
            outcomes = [_outcome(section, character.meets(section.test, portrait, mode)) for section in sections]
            rules.pose_worth[who, portrait, mode, era] = fmean(map(_worth, outcomes))
            harms += [steps.count(Effect.HARM) - steps.count(Effect.MEND) for steps in outcomes]
        rules.event_harm[era] = max(fmean(harms), 0)
        rules.ruin[era, 1 : MOST_STEPS + 1] = [np.mean(np.array(harms) > spare) for spare in range(MOST_STEPS)]
