"""Settings. Each is declared once, and validation, `describe`, sweeps, the audit and the docs all read that."""

from __future__ import annotations

import enum
import math
import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, Literal

from simlab.errors import SimlabError, fold, lookup
from simlab.text.words import show

Kind = Literal["knob", "ruling", "policy", "switches"]
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def read_number(value: Any, what: str) -> Decimal:
    """A number as people type it: `3`, `3.0`, `1e6`, `1_000`, `60%`."""
    if isinstance(value, str | numbers.Real) and not isinstance(value, bool):
        text = str(value).strip().replace("\N{MINUS SIGN}", "-")
        try:
            number = Decimal(text.removesuffix("%"))
        except InvalidOperation:
            pass
        else:
            if number.is_finite() and abs(number.adjusted()) < 400:
                return number / 100 if text.endswith("%") else number
    hint = " A range goes with --vary." if ".." in str(value) else ""
    if re.fullmatch(r"[\d,. ]+[kKmM]?", str(value)) and not hint:
        hint = " Write it as 25000, 25_000, 2.5e4 or 0.25."
    raise SimlabError(f"{what} must be a number, not '{value}'.{hint}")


def read_whole(value: Any, what: str, low: int, high: int) -> int:
    number = read_number(value, what)
    if isinstance(value, str) and re.fullmatch(r"\d{1,3}\.000", value.strip()) and int(number) * 1000 <= high:
        raise SimlabError(f"{what}: {value} could be {int(number)} or {int(number)}000. Write it with no point.")
    if number != number.to_integral_value() or not low <= number <= high:
        raise SimlabError(f"{what} must be a whole number from {low:,} to {high:,}, not {value}.")
    return int(number)


class Setting:
    """What every kind of setting has. Values are plain numbers, booleans and strings."""

    name: str
    help: str
    kind: Kind
    default: Any

    def read(self, value: Any, deck: Any) -> Any:
        """The value that the user means, or a `SimlabError`. `deck` is what the game built from its cards."""
        raise NotImplementedError

    def allowed(self, deck: Any) -> str:
        """The values that it takes, in words."""
        raise NotImplementedError

    def encode(self, value: Any) -> int | float | None:
        """The value as the rules record holds it, or None if the game's `prepare` has to work that out."""
        raise NotImplementedError

    def neighbours(self, value: Any, deck: Any) -> list[Any]:
        """The values one step away, which an audit tries."""
        raise NotImplementedError


class Knob(Setting):
    """A number that a designer may turn: whole if `low` and `high` are, else real.

    `default` may be a function of the settings declared before it. `policy=True` marks a number that changes how the
    bots play and not the game.
    """

    def __init__(
        self,
        name: str,
        default: float | Callable[[Mapping[str, Any]], float],
        low: float,
        high: float,
        help: str = "",
        *,
        step: float | None = None,
        policy: bool = False,
    ) -> None:
        self.name, self.default, self.low, self.high, self.help = name, default, low, high, help
        self.whole = not any(isinstance(number, float) for number in (default, low, high))
        self.step = step or (1 if self.whole else (high - low) / 20)
        self.kind = "policy" if policy else "knob"
        if not callable(default):
            self.read(default, None)

    def read(self, value: Any, deck: Any) -> Any:
        if self.whole:
            return read_whole(value, self.name, int(self.low), int(self.high))
        number = float(read_number(value, self.name)) + 0.0
        if not self.low <= number <= self.high:
            raise SimlabError(f"{self.name} must be from {self.low:g} to {self.high:g}, not {value}.")
        return number

    def allowed(self, deck: Any) -> str:
        return f"{self.low}..{self.high}"

    def encode(self, value: Any) -> int | float | None:
        number: int | float = value
        return number

    def neighbours(self, value: Any, deck: Any) -> list[Any]:
        steps = (round(value - self.step, 12), round(value + self.step, 12))
        return [number for number in steps if self.low <= number <= self.high and not math.isclose(number, value)]


class Choice(Setting):
    """A knob with named options, the first being the default: strings, `(False, True)`, or an `IntEnum`'s members.

    The rules record holds the option's position, or the boolean, or the member's value.
    """

    kind: Kind = "knob"

    def __init__(self, name: str, options: Sequence[str | bool] | type[enum.IntEnum], help: str = "") -> None:
        self.name, self.help = name, help
        self._codes: dict[Any, int]
        if isinstance(options, type):
            self._codes = {member.name.lower(): int(member) for member in options}
        else:
            self._codes = {option: int(option) if isinstance(option, bool) else i for i, option in enumerate(options)}
        if len(self._codes) < 2 or not all(isinstance(option, str | bool) for option in self._codes):
            raise SimlabError(f"The setting {name} needs two or more options, which are names or booleans.")
        self.options = tuple(self._codes)
        self.default = self.options[0]

    def read(self, value: Any, deck: Any) -> Any:
        if not isinstance(self.default, bool):
            return lookup(f"value for {self.name}", str(value), self.options)
        if fold(str(value)) not in _TRUTH:
            raise SimlabError(f"{self.name} must be true or false, not '{value}'.")
        return _TRUTH[fold(str(value))]

    def allowed(self, deck: Any) -> str:
        return ", ".join(map(show, self.options))

    def encode(self, value: Any) -> int | float | None:
        return self._codes[value]

    def neighbours(self, value: Any, deck: Any) -> list[Any]:
        return [option for option in self.options if option != value]


class Ruling(Choice):
    """A gap in the rulebook with more than one plausible reading. The first is the default."""

    kind: Kind = "ruling"


class Names(Setting):
    """A list of distinct names, typed as `a,b` or `a+b`. `options` may be a function of the deck.

    The value is the names joined by `+`, or the word `empty` for none; `split` gives the list.
    """

    kind: Kind = "knob"

    def __init__(
        self,
        name: str,
        options: Sequence[str] | Callable[[Any], Sequence[str]],
        help: str = "",
        *,
        default: Sequence[str] = (),
        empty: str = "random",
    ) -> None:
        self.name, self.help, self.empty, self._options = name, help, empty, options
        self.default = "+".join(default) or empty

    def options(self, deck: Any) -> Sequence[str]:
        return self._options(deck) if callable(self._options) else self._options

    def split(self, value: Any, deck: Any) -> list[str]:
        """The names in a value, as the cards spell them. A name may itself hold a comma or a plus sign."""
        options = self.options(deck)
        if isinstance(value, list | tuple):
            return [lookup(f"name for {self.name}", str(name), options) for name in value]
        if fold(str(value)) == self.empty:
            return []
        known = {fold(option) for option in options}
        pieces = re.split(r"([,+])", str(value))
        names = []
        while pieces:
            size = next((n for n in range(len(pieces), 0, -2) if fold("".join(pieces[:n])) in known), 1)
            names.append(lookup(f"name for {self.name}", "".join(pieces[:size]).strip(), options))
            pieces = pieces[size + 1 :]
        return names

    def read(self, value: Any, deck: Any) -> Any:
        names = self.split(value, deck)
        if twice := [name for name in names if names.count(name) > 1]:
            raise SimlabError(f"{self.name} names '{twice[0]}' twice. Name each once.")
        return "+".join(names) or self.empty

    def allowed(self, deck: Any) -> str:
        names = f"names from: {', '.join(self.options(deck))}"
        return f"{self.empty}, or {names}" if self.default == self.empty else names

    def encode(self, value: Any) -> int | float | None:
        return None

    def neighbours(self, value: Any, deck: Any) -> list[Any]:
        return []


class Switches(Names):
    """Parts of the game that can be switched off, such as abilities. An audit tries each alone.

    The rules record holds a bitmask: bit i is set if option i is off.
    """

    kind: Kind = "switches"

    def __init__(self, name: str, options: Sequence[str], help: str = "") -> None:
        super().__init__(name, tuple(options), help, empty="none")

    def encode(self, value: Any) -> int | float | None:
        return sum(1 << self.options(None).index(name) for name in self.split(value, None))

    def neighbours(self, value: Any, deck: Any) -> list[Any]:
        off = self.split(value, deck)
        return ["+".join([*off, name]) for name in self.options(deck) if name not in off]


MISTAKE_RATE = Knob(
    "mistake_rate", 0.0, 0.0, 1.0, "The chance, at each decision, of a plausible worse move.", step=0.05, policy=True
)


def resolve(declared: Mapping[str, Setting], given: Mapping[str, Any], deck: Any) -> dict[str, Any]:
    """Every setting's value: the given one, checked, or else the default."""
    values: dict[str, Any] = {}
    for name, setting in declared.items():
        if name in given:
            values[name] = setting.read(given[name], deck)
        elif callable(setting.default):
            values[name] = setting.read(setting.default(values), deck)
        else:
            values[name] = setting.default
    return values
