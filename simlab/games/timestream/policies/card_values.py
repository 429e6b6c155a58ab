"""What the bots work out from the cards before any game. `prepare` puts it in the rules record."""

from collections.abc import Callable, Sequence
from itertools import product
from statistics import fmean

import numpy as np

from simlab.games.timestream.deck import Deck, Section
from simlab.games.timestream.state import ERAS, MOST_STEPS, Bar, Effect, Rules, Twist

_WORTH = {
    Effect.DONE: 0,
    Effect.DAMAGE: -3,
    Effect.HEAL: 1,
    Effect.DRAW: 3,
    Effect.DISCARD: -2,
    Effect.FORWARD: -1,
    Effect.BACK: 1,
    Effect.PEEK: 2,
    Effect.HARM: -6,
    Effect.MEND: 6,
    Effect.FLIP: 0,
    Effect.LOST: -6,
}
"""Roughly what each step of an Event is worth to the team."""
_PARADOX_COSTS = {Bar.TRAVEL: 60, Bar.INTERVENE: 60, Bar.REPAIR: 20, Bar.RESEARCH: 10, Bar.GATHER: 10, Twist.HARM: 30}
"""What a Paradox costs for each of these, as it may be active for the rest of the game. Any other part costs less."""
_MINOR_PARADOX_COST = 4


def _paradox_cost(bits: int) -> int:
    return sum(_PARADOX_COSTS.get(part, _MINOR_PARADOX_COST) for part in (*Bar, *Twist) if (bits >> part) & 1)


def _step_worths(deck: Deck) -> list[float]:
    paradox = -fmean(_paradox_cost(card.bits) for card in deck.paradoxes) if deck.paradoxes else 0
    effects = [_WORTH.get(effect, paradox) for effect in Effect if effect != Effect.BAR]
    return [*effects, *(-2 if bar in _PARADOX_COSTS else -1 for bar in Bar)]


def _outcome(section: Section, met: bool, worth: Callable[[Sequence[int]], float]) -> Sequence[int]:
    if not met:
        return section.fail
    return max(section.effect, section.fail, key=worth) if section.test else section.effect


def write_card_values(rules: Rules, deck: Deck) -> None:
    rules.step_worth[:] = step_worths = _step_worths(deck)

    def worth(steps: Sequence[int]) -> float:
        return sum(step_worths[step] for step in steps)

    for era, cards in enumerate(deck.resources):
        for symbol in range(len(deck.symbols)):
            rules.supply[symbol, era] = fmean((card.blacks >> symbol) & 1 for card in cards) if cards else 0
    for era in range(ERAS if deck.events else 0):
        sections = [event.sections[era] for event in deck.events]
        harms = []
        for (who, character), portrait, mode in product(enumerate(deck.characters), range(2), range(2)):
            outcomes = [_outcome(section, character.meets(section.test, portrait, mode), worth) for section in sections]
            rules.pose_worth[who, portrait, mode, era] = fmean(map(worth, outcomes))
            harms += [steps.count(Effect.HARM) - steps.count(Effect.MEND) for steps in outcomes]
        rules.event_harm[era] = max(fmean(harms), 0)
        rules.ruin[era, 1 : MOST_STEPS + 1] = [np.mean(np.array(harms) > spare) for spare in range(MOST_STEPS)]
