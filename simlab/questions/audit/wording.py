"""An audit's rows in a designer's words. A folder in format 1 lacks the columns about blanks, verdicts and meetings."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from simlab.report.wording import Answer, labels_of, metric_of
from simlab.stats.estimate import Estimate
from simlab.storage.manifest import Manifest
from simlab.text.words import estimate_in

Row = Mapping[Any, Any]
ACROSS_SETS = {
    "holds": "it goes the same way in three sets of four or more",
    "varies": "it depends on the cards",
    "reverses": "on average it goes the other way",
    "unconfirmed": "too close to call",
    "matters elsewhere": "no clear effect with these cards, but one with others",
    "none seen": "no clear effect with any",
}
_VITAL = 0.05
"""Nobody needs telling of an action or a card without which under this share of the wins are left."""


def subject(manifest: Manifest, row: Row) -> str:
    """What a row changes, to follow the word "with"; or its card."""
    if row["group"] == "card":
        return f"{row['value']} ({row['name']})"
    if "titles" in row:
        return f'the {row["name"]} that say "{row["value"]}"'
    return labels_of(manifest).choice(row["name"], row["value"])


def has_blank(row: Row) -> bool:
    return not math.isnan(row.get("blank_diff", math.nan))


def own_effect(row: Row) -> Estimate:
    """What a card is judged by: its blank, or else its removal."""
    return estimate_in(row, "blank_diff" if has_blank(row) else "diff")


def card_rows(result: Answer, table: str = "summary") -> list[dict[Any, Any]]:
    """The cards that were played, or the shared effects. Those that surely matter most come first."""
    frame = result.tables.get(table)
    rows = [] if frame is None else frame[~frame["group"].isin(["ruling", "knob", "switch"])].to_dict("records")
    rows = [row for row in rows if row["games"] or has_blank(row)]
    return sorted(rows, key=lambda row: (not own_effect(row).sign, -abs(own_effect(row).value)))


def telling_effects(result: Answer) -> list[Row]:
    """For each table, the shared effect that does most for each of its cards, if they do more than any one card.

    The whole cards are blanked, so a large group may owe its size to a smaller one within it.
    """
    most = max((abs(own_effect(row).value) for row in card_rows(result) if own_effect(row).sign), default=0)
    rows = [row for row in card_rows(result, "shared_effects") if own_effect(row).sign]
    best: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: -abs(own_effect(row).value) / row["sharing"]):
        best.setdefault(row["name"], row)
    return [row for row in best.values() if abs(own_effect(row).value) > most][:2]


def baseline(result: Answer) -> Estimate:
    table = result.tables["baseline"]
    return Estimate(*(float(table[column].iloc[0]) for column in metric_of(result.manifest).columns))


def level_after(result: Answer, row: Row, blank: bool = False) -> Estimate:
    """The main figure with the change. One that stopped early played other deals, so its effect is added instead."""
    base, metric = baseline(result), metric_of(result.manifest)
    own = Estimate(*(row[column] for column in metric.columns))
    if not blank and (row["games"] == result.tables["baseline"]["games"].iloc[0] or is_vital(result, row)):
        return own
    value = base.value + row["blank_diff" if blank else "diff"]
    value = min(1, max(0, value)) if metric.is_rate else value
    return Estimate(value, value - base.half_width, value + base.half_width)


def is_vital(result: Answer, row: Row) -> bool:
    by_wins = metric_of(result.manifest).is_win_rate
    if not by_wins or row["group"] not in ("switch", "card"):
        return False
    base = baseline(result).value
    left = base + row["blank_diff"] if has_blank(row) else row["win_rate"]
    return bool(left < _VITAL * base)


def point_in(result: Answer) -> float:
    """As `verdicts.point_of`, from the baseline's interval."""
    if metric_of(result.manifest).is_rate:
        return 0.01
    spread = baseline(result).half_width / 1.96 * math.sqrt(result.tables["baseline"]["games"].iloc[0])
    return float(spread / 50) if spread > 0 else 0.01
