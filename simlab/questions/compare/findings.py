"""A comparison in sentences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from simlab.engine.variant import Variant
from simlab.inputs.configure import value_in
from simlab.questions.common.metrics import MEAN_LENGTH, WIN_RATE
from simlab.questions.common.pairs import Pair
from simlab.text import words


def side_labels(sides: Sequence[Mapping[Any, Any]], varied: Sequence[str]) -> tuple[str, str]:
    """Each side by the settings in which it differs from the other."""
    differing = [name for name in varied if sides[0][name] != sides[1][name]] or varied
    a, b = (words.settings_text(side, differing) or "unchanged" for side in sides)
    return a, b


def verdict(pair: Pair, variants: Sequence[Variant], varied: Sequence[str]) -> str:
    if pair.identical:
        return "The two variants play identically, so every difference is exactly 0."
    game = variants[0].game
    a, b = side_labels([{name: value_in(variant, name) for name in varied} for variant in variants], varied)
    win, length = pair.difference(WIN_RATE), pair.difference(MEAN_LENGTH)
    rates = " to ".join(words.level(WIN_RATE.estimate(tally), True) for tally in (pair.a, pair.b))
    what = words.win_rate_words(not game.has_rivals)
    size = f"{words.change(win, True)} points, 95% interval {words.change_range(win, True)}"
    if win.sign:
        on_wins = f"{'raises' if win.sign > 0 else 'lowers'} {what} from {rates} ({size})"
    else:
        on_wins = f"makes no clear difference to {what}, which goes from {rates} ({size})"
    on_length = "has no clear effect on the length of a game"
    if length.sign:
        size = f"{words.change(length, False)} {game.length_unit}, {words.change_range(length, False)}"
        on_length = f"makes games {'longer' if length.sign > 0 else 'shorter'} ({size})"
    return f"Going from {a} to {b} {on_wins}, and {on_length}."
