"""The table of an audit's changes, by how far each moves the win rate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from simlab.engine.variant import Variant
from simlab.questions.audit.changes import Change
from simlab.questions.common.metrics import MEAN_LENGTH, WIN_RATE
from simlab.questions.common.pairs import Pair
from simlab.stats.estimate import Estimate
from simlab.stats.intervals import joint_z

METRICS = (WIN_RATE, MEAN_LENGTH)
_TEXT, _REAL = "str", "float64"
_COLUMNS = {
    **dict.fromkeys(["group", "name", "value", "change", "policy", "cards"], _TEXT),
    "games": "int64",
    **dict.fromkeys(["win_rate", "win_lo", "win_hi", "diff", "diff_lo", "diff_hi"], _REAL),
    "clear": "bool",
    "flipped": "Int64",
    **dict.fromkeys(["length_diff", "length_diff_lo", "length_diff_hi"], _REAL),
    "length_clear": "bool",
    "across_sets": _TEXT,
    "sets": "int64",
    "sets_agree": "Int64",
    **dict.fromkeys(["sets_diff", "sets_diff_lo", "sets_diff_hi"], _REAL),
    "variant": "Int64",
    "problem": _TEXT,
}
_BLANK = {"games": 0, "clear": False, "length_clear": False, "across_sets": "", "sets": 0, "problem": ""}


def audit_z(changes: int) -> float:
    return joint_z(len(METRICS) * changes)


def spread_out(name: str, figure: Estimate, stem: str | None = None) -> dict[str, Any]:
    """A figure as three columns."""
    return {name: figure.value, f"{stem or name}_lo": figure.low, f"{stem or name}_hi": figure.high}


def effect_row(pair: Pair, z: float) -> dict[str, Any]:
    win, length = pair.difference(WIN_RATE, z), pair.difference(MEAN_LENGTH, z)
    return {
        "games": pair.b.games,
        **spread_out("win_rate", WIN_RATE.estimate(pair.b), "win"),
        **spread_out("diff", win),
        "clear": bool(win.sign),
        "flipped": pair.changed[WIN_RATE.name],
        **spread_out("length_diff", length),
        "length_clear": bool(length.sign),
    }


def effects_frame(
    variants: Sequence[Variant], changes: Sequence[Change], figures: Mapping[Change, Mapping[str, Any]]
) -> pd.DataFrame:
    """The largest effect first, and the changes that can't be played last. `variants` starts with the baseline."""
    rows = []
    for change in changes:
        row = _BLANK | {"group": change.group, "name": change.name, "value": change.value, "change": change.label}
        if isinstance(change.variant, str):
            shown, row = variants[0], row | {"problem": change.variant}
        else:
            shown, row = change.variant, row | {"variant": variants.index(change.variant), **figures[change]}
        rows.append(row | {"policy": shown.policy_label, "cards": shown.cards_label})
    frame = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    return frame.sort_values("diff", key=lambda diff: -diff.abs(), kind="stable", ignore_index=True)
