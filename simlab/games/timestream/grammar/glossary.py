"""The grammar by example, for the guide sheet. A test reads every example, so that none can go out of date."""

from simlab.games.timestream.grammar.tokens import DEEDS

EFFECTS = {
    "damage": "You are injured, or Lost in Time if you already were. 'You' are whoever drew or used the card.",
    "heal": "You are healed.",
    "lost": "You are Lost in Time.",
    "draw 2": "Draw Resources of this era. A number repeats any effect, up to 15 steps a cell.",
    "draw 1 from any era": "You choose the stack. Or name one: draw 1 from the lunar era.",
    "discard 1": "Discard a card of your choice.",
    "discard all": "Discard your hand.",
    "move forward 1": "Move one place later in this era. Also: move back 1.",
    "travel to the machine": "Go to the Time Machine, unless it is destroyed.",
    "peek": "See the reds of any unseen tile of this era.",
    "flip": "Flip your Portrait.",
    "alter this tile": "It is altered, as by an intervention. Also: restore this tile.",
    "cannot travel": f"Until your turn in phase 3 of the next round. Also: bar travel. One of: {', '.join(DEEDS)}.",
    "skip your next turn": "No Travel, action, exchange or ability in the next round. You still draw an Event.",
    "take an extra action": "As soon as this card is done. A player has 12 extra actions, Events and uses a round.",
    "draw another event": "As soon as this card is done.",
    "harm": "The Time Machine loses 1 health. Also: the machine loses 2 health.",
    "mend": "The Time Machine gains 1 health.",
    "move the machine forward 1": "Within its era, with nobody on it. Also: move the machine back 1.",
    "draw a paradox": "Or just: paradox.",
    "remove a paradox": "One of your choice goes back. Also: remove the active paradox; remove all paradoxes.",
    "nothing": "The same as an empty cell.",
    "damage, draw 2": "One effect, and then the other.",
    "draw 1 or heal": "The player chooses. For a longer list: choose one: draw 1, heal, peek.",
    "you may move back 1": "The player may also do nothing.",
    "discard 2 to mend": "The player may pay the price for the effect, if they have the cards.",
    "(damage and draw 2) or discard 1": "'and' joins effects into one option, and brackets group them.",
    "heal another player": "Or: any player; all players; all other players; each injured player.",
    "all players in this era take 1 damage": "Or those: here; at the machine; in the lunar era.",
    "each player draws 1 or heals": "Each makes their own choice.",
    "if injured, lost": "A condition reaches to the next comma. Also: lost unless healthy.",
    "if you have no cards, draw 2, otherwise peek": "Or: you have 2 or more cards; your hand is full; you have might.",
    "if not at the machine, damage": "Also: alone; on a tile; this tile is altered; in the lunar era.",
    "if the machine has 2 or less health, mend": "Also: a paradox is active; there are 2 or more paradoxes.",
}
TESTS = {
    "might wits": "You need both, on your Portrait, your Mode or Resources in your hand.",
    "might or wits": "You need either. Brackets group: craft (might or wits).",
    "not might": "Neither your Portrait nor your Mode may show it.",
}
PARADOXES = {
    "bar travel": "Nobody can, while the Paradox is active.",
    "harm 2": "The Time Machine loses 2 health at the end of phase 3.",
    "rush": "Phase 5 moves everything twice.",
    "hand limit 2": "A number with a sign is added: hand limit -1.",
    "take 2 actions": "In each turn. Also: take an extra action.",
    "draw 2 events": "In each turn on a tile.",
    "repair costs 2": "The cards to discard. Also for gather, research, rest, cache, sacrifice and travel.",
    "may gather twice per action": "For any of the eight actions.",
    "damage": "Any other effect happens at the end of phase 3, to every player unless it names some.",
}
RESOURCES = {
    "discard to heal": "Any effect, used by discarding the card when its holder is asked for an action.",
    "as an action, mend 2": "The same, in place of the action.",
}
ABILITIES = {
    "may research twice per action": "Any rule that a Paradox can have, but for harm and rush.",
    "when you rest, draw 1": "After any of the eight actions, or travel.",
    "at the start of each round, peek": "Any effect.",
    "once per round, heal another player": "Used by choice, besides an action. Also: once per game.",
    "as an action, mend": "Used by choice, in place of an action.",
    "discard to heal": "Used by choice, for the price of a card.",
    "hand limit 4. cannot protect": "Put full stops between the parts.",
}
_KINDS = {"Effect": EFFECTS, "Test": TESTS, "Paradox": PARADOXES, "Resource": RESOURCES, "Ability": ABILITIES}
GLOSSARY = {f"{kind}: {example}": words for kind, examples in _KINDS.items() for example, words in examples.items()}
