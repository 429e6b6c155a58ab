"""Reads the cells that hold more than a word: lists of symbols or Assets, and effects."""

import re
from collections.abc import Mapping, Sequence

from simlab.games.timestream.state import MOST_STEPS, Bar, Effect, Twist
from simlab.kit import SimlabError, fold, nearest

SEPARATORS = r"[,;+/&|\n]"
_EMPTY = ("", "_", "none", "nothing", "no_effect", "\N{EN DASH}", "\N{EM DASH}")
_BARS = {bar.name.lower(): bar for bar in Bar}
_STEPS = {effect.name.lower(): effect for effect in Effect if effect not in (Effect.DONE, Effect.BAR)}
_TWISTS = {twist.name.lower(): twist for twist in Twist}
LONGEST_NAME = 8
"""In words."""
_MOST_FAULTS = 5
_TIMES = "x\N{MULTIPLICATION SIGN}"
_COUNT = rf"[{_TIMES}]?-?[0-9]+(\.[0-9]+)?[{_TIMES}]?"
_CARDS = ("card", "cards", "resource", "resources", "resource card", "resource cards")
_PHRASES = {
    "take damage": "damage",
    "lost in time": "lost",
    "draw paradox": "paradox",
    "flip portrait": "flip",
    **{f"{verb} {cards}": verb for verb in ("draw", "discard") for cards in _CARDS},
    **{f"move {verb}": verb for verb in ("forward", "back")},
    **{f"{verb} {machine}": verb for verb in ("harm", "mend") for machine in ("machine", "time machine")},
}
"""Longer ways to say an effect."""

GLOSSARY = {
    "damage": "Event: you are injured, or Lost in Time if you already were. A number repeats any Event effect: draw 2.",
    "heal": "Event: you are healed.",
    "lost": "Event: you are Lost in Time.",
    "draw": "Event: draw a Resource card of this era.",
    "discard": "Event: discard a Resource card of your choice.",
    "forward": "Event: move one place later in this era.",
    "back": "Event: move one place earlier in this era.",
    "peek": "Event: see the reds of any unseen tile of this era.",
    "harm": "Event: the Time Machine loses 1 health. Paradox: it does so at the end of phase 3.",
    "mend": "Event: the Time Machine gains 1 health.",
    "paradox": "Event: draw a Paradox.",
    "flip": "Event: flip your Portrait.",
    "bar X": f"Event: you can't do X until your next turn in phase 3. Paradox: nobody can. X is: {', '.join(_BARS)}.",
    "rush": "Paradox: phase 5 moves everything twice.",
    "nothing": "The same as an empty cell. Put commas between effects: damage, draw 2.",
}


def _unknown(kind: str, word: str, options: Sequence[str], fix: str = "") -> str:
    guess = nearest(word, options)
    hint = f"Did you mean '{guess}'?" if guess else f"Choose from: {', '.join(options)}." if options else ""
    return " ".join(part for part in (f"Unknown {kind} '{word}'.", hint, fix) if part)


def _refuse(faults: Sequence[str]) -> None:
    if faults:
        raise SimlabError(" ".join(dict.fromkeys(faults)))


def _stray(word: str, names: Sequence[str], kind: str) -> str:
    """Why a word in a list can't be read."""
    letters = {fold(name) for name in names}
    if re.fullmatch(_COUNT, word.casefold()):
        return f"'{word}' is not a name. Write a repeated {kind} out each time."
    if fold(word) == "or":
        return f"'or' can't be used: a card has all the {kind}s that it lists."
    if all(letter in letters for letter in fold(word)):
        return f"Unknown {kind} '{word}'. Put spaces between {kind}s: {' '.join(word)}."
    return _unknown(kind, word, names, f"If it is new, add it to the {kind.lower()}s table.")


def read_names(text: str, names: Sequence[str], kind: str) -> list[int]:
    """The positions in `names` of what a cell lists, repeats included. The longest name that fits is taken."""
    known = {fold(name): i for i, name in enumerate(names)}
    if fold(text) in _EMPTY and fold(text) not in known:
        return []
    found: list[int] = []
    faults: list[str] = []
    for part in re.split(SEPARATORS, text):
        words, at = part.split(), 0
        while at < len(words) and len(faults) < _MOST_FAULTS:
            sizes = range(min(LONGEST_NAME, len(words) - at), 0, -1)
            size = next((n for n in sizes if fold(" ".join(words[at : at + n])) in known), 0)
            if size:
                found.append(known[fold(" ".join(words[at : at + size]))])
            elif fold(words[at]) != "and":
                faults.append(_stray(words[at], names, kind))
                break
            at += size or 1
    _refuse(faults)
    return found


def _clauses(text: str) -> list[list[str]]:
    """The words of each effect in a cell. A minus sign stays with its number, which is then refused."""
    parts = re.split(r"[,;&\n]|\.(?!\d)|\b(?:and|then)\b", text.casefold())
    return [[word for word in re.split(r"[\s_:]+|-(?!\d)", part) if word] for part in parts]


def _is_empty(words: Sequence[str]) -> bool:
    return "_".join(words) in _EMPTY


def _barred(words: Sequence[str]) -> Bar:
    target = " ".join(words[1:])
    if target not in _BARS:
        raise SimlabError(_unknown("thing to bar", target, list(_BARS)) if target else "Say what to bar: bar travel.")
    return _BARS[target]


def _counted(words: Sequence[str], verbs: Mapping[str, int], card: str) -> tuple[int, int]:
    """An effect, and the number of times."""
    numbers = [word for word in words if re.fullmatch(_COUNT, word)]
    phrase = " ".join(word for word in words if word not in numbers and word not in ("a", "the"))
    verb = _PHRASES.get(phrase, phrase)
    if verb not in verbs or len(numbers) > 1:
        form = "Write one word for each effect, with commas between: " + (
            "damage, draw 2." if "draw" in verbs else "harm, rush."
        )
        raise SimlabError(_unknown(f"{card} effect", " ".join(words), [*verbs, "bar", "nothing"], form))
    times = float(numbers[0].strip(_TIMES)) if numbers else 1.0
    if not times.is_integer() or not 1 <= times <= MOST_STEPS:
        raise SimlabError(f"'{verb}' takes a whole number from 1 to {MOST_STEPS}, not '{numbers[0]}'.")
    return verbs[verb], int(times)


def _clause(words: Sequence[str], on_paradox: bool) -> list[int]:
    if words[0] == "bar":
        return [_barred(words) + (0 if on_paradox else Effect.BAR)]
    code, times = _counted(words, _TWISTS, "Paradox") if on_paradox else _counted(words, _STEPS, "Event")
    return [code] * times


def _read_effects(text: str, on_paradox: bool) -> list[int]:
    codes: list[int] = []
    faults: list[str] = []
    for words in _clauses(text):
        try:
            if not _is_empty(words) and len(faults) < _MOST_FAULTS:
                codes += _clause(words, on_paradox)
        except SimlabError as error:
            faults.append(str(error))
    _refuse(faults)
    return codes


def read_steps(text: str) -> tuple[int, ...]:
    """An Event's effects, as single `Effect` steps."""
    steps = _read_effects(text, on_paradox=False)
    if len(steps) > MOST_STEPS:
        raise SimlabError(f"These effects come to {len(steps)} steps. Use {MOST_STEPS} or fewer.")
    return tuple(map(int, steps))


def read_twists(text: str) -> int:
    """A Paradox's effects, as `Bar` and `Twist` bits."""
    bits = _read_effects(text, on_paradox=True)
    if len(set(bits)) < len(bits):
        raise SimlabError("A Paradox has each effect once at most. Remove the repeat, or the number.")
    return sum(1 << bit for bit in bits)
