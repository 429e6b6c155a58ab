"""An audit in sentences."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from simlab.engine.variant import Variant
from simlab.questions.audit.ladder import DEAD_BELOW
from simlab.text import words
from simlab.text.words import estimate_in, listed, percent

Rows = Sequence[Mapping[Any, Any]]
_NAMED = 3
_GROUPS = {
    "ruling": ("Rulings", "other reading"),
    "knob": ("Knobs", "step"),
    "switch": ("Switches", "switch"),
    "card": ("Cards", "removal"),
}
_ACROSS = {
    "varies": "It depends on the cards",
    "reverses": "It goes the other way",
    "unconfirmed": "Too close to call",
}


def findings(base: Variant, tables: Mapping[str, pd.DataFrame]) -> list[str]:
    rows = tables["summary"].to_dict("records")
    played = [row for row in rows if not row["problem"]]
    sentences = [
        _baseline(base, tables["baseline"].to_dict("records")[0]),
        *(" ".join(_group(group, [row for row in played if row["group"] == group])) for group in _GROUPS),
        _inert(base, played),
        " ".join(_actions(base, tables["actions"].to_dict("records"))),
        " ".join(_skill(base, tables["skill"].to_dict("records"))),
        " ".join(_sets(base, played, tables["sets"])),
    ]
    if unplayable := [row["change"] for row in rows if row["problem"]]:
        sentences.append(f"{words.counted(len(unplayable), 'change')} could not be played: {listed(unplayable, 3)}.")
    return [sentence for sentence in sentences if sentence]


def _rate(row: Mapping[Any, Any], name: str, stem: str) -> str:
    return words.level_with_range(estimate_in(row, name, stem), True)


def _baseline(base: Variant, row: Mapping[Any, Any]) -> str:
    length = words.level_with_range(estimate_in(row, "mean_length", "length"), False)
    return (
        f"As the game stands, {words.win_rate_words(not base.game.has_rivals)} is {_rate(row, 'win_rate', 'win')}, "
        f"and a game lasts {length} {base.game.length_unit} on average."
    )


def _group(group: str, rows: Rows) -> Iterator[str]:
    if not rows:
        return
    title, noun = _GROUPS[group]
    clear, rest = [row for row in rows if row["clear"]], [row for row in rows if not row["clear"]]
    bound = words.points_up(max((max(row["diff_hi"], -row["diff_lo"]) for row in rest), default=0))
    if clear:
        yield f"{title}:"
        yield from _largest(group, clear)
        if rest:
            yield f"{len(rest)} of the {len(rows)} tried had no clear effect on the win rate (at most {bound})."
    else:
        yield f"{title}: no {noun} clearly moves the win rate. Of {len(rows)} tried, none moves it by over {bound}."
    if paced := [_subject(row) for row in rest if row["length_clear"]]:
        yield f"The length of a game does change with {listed(paced, _NAMED)}."


def _largest(group: str, clear: Rows) -> Iterator[str]:
    """Parts that no game is won without would crowd out those that a designer can weigh."""
    vital = [row for row in clear if group in ("card", "switch") and row["win_rate"] == 0]
    others = [row for row in clear if not any(row is each for each in vital)]
    if vital:
        names = [_subject(row).removeprefix("removing ") if group == "card" else row["value"] for row in vital]
        yield f"no game was won without {'any one of ' * (len(names) > 1)}{listed(names, _NAMED)}."
    sizes = [(_subject(row), words.change_with_range(estimate_in(row, "diff"))) for row in others]
    if sizes:
        yield f"{'Of the rest, ' * bool(vital)}{sizes[0][0]} moves the win rate most, by {sizes[0][1]}."
    if group == "ruling":
        yield f"So {clear[0]['name']} is the gap in the rulebook to close first."
    if sizes[1:]:
        yield f"Next: {'; '.join(f'{subject}, by {size}' for subject, size in sizes[1:_NAMED])}."


def _inert(base: Variant, rows: Rows) -> str:
    inert = [_subject(row) for row in rows if row["flipped"] == 0 and row["length_diff"] == 0]
    if not inert:
        return ""
    return (
        f"No game's result changed with {listed(inert)}. That is with {base.policy_label} at the table: other players "
        "may come upon what it doesn't."
    )


def _subject(row: Mapping[Any, Any]) -> str:
    return f"removing {row['value']} ({row['name']})" if row["group"] == "card" else str(row["change"])


def _actions(base: Variant, rows: Rows) -> Iterator[str]:
    own = [row for row in rows if row["audited"]]
    dead = [row["action"] for row in own if row["status"] == "dead"]
    if dead:
        yield f"Dead actions: {own[0]['policy']} uses {listed(dead)} in under {DEAD_BELOW:.0%} of games."
        # A weak policy's use of an action says nothing of its worth, and nor does a cheat's.
        best = [policy.label for policy in base.game.policies if not policy.peek][-1:]
        strongest = [row for row in rows if row["policy"] in best]
        if alive := [row["action"] for row in strongest if row["action"] in dead and row["used_lo"] > DEAD_BELOW]:
            yield f"But {best[0]} does use {listed(alive)}."
        else:
            yield "That may be the policy's habit, and not the action's fault."
    for row in own:
        if row["status"] == "dominant":
            yield f"One action is dominant: {row['action']} is {percent(row['decision_share'], 0)} of all decisions."


def _skill(base: Variant, rungs: Rows) -> Iterator[str]:
    if len(rungs) > 1:
        names = [rung["policy"] if base.game.cooperative else rung["policy"].split(",")[0] for rung in rungs]
        steps = [f"{_rate(rung, 'win_rate', 'win')} with {name}" for rung, name in zip(rungs, names, strict=True)]
        where = " in that seat" if base.game.has_rivals else ""
        yield f"Skill: {words.win_rate_words(not base.game.has_rivals)} is {listed(steps, len(steps))}{where}."
    (own,) = (rung for rung in rungs if rung["audited"])
    if not math.isnan(own["impossible_rate"]):
        yield f"{_rate(own, 'impossible_rate', 'impossible')} of deals can't be won at all."
    if stalled := [f"{_rate(r, 'timeout_rate', 'timeout')} with {r['policy']}" for r in rungs if r["timeout_rate"]]:
        yield f"The share of games that time out is {listed(stalled)}."


def _sets(base: Variant, rows: Rows, by_set: pd.DataFrame) -> Iterator[str]:
    if not base.standin or not rows:
        return
    if not any(row["sets"] for row in rows):
        yield "These findings rest on stand-in cards, and were not checked on generated sets."
        return
    played = by_set[by_set["problem"] == ""].drop_duplicates("cards")
    low, high = (percent(rate, 0) for rate in (played["base_rate"].min(), played["base_rate"].max()))
    yield f"On {len(played)} generated card sets, the win rate runs from about {low} to {high}."
    if checked := [row["across_sets"] for row in rows if row["clear"] and row["sets"]]:
        yield f"Of {words.counted(len(checked), 'clear finding')} tried on them, {checked.count('holds')} held."
    for verdict, says in _ACROSS.items():
        if named := [_subject(row) for row in rows if row["across_sets"] == verdict]:
            yield f"{says}: {listed(named, _NAMED)}."
    if elsewhere := [_subject(row) for row in rows if row["across_sets"] == "matters elsewhere"]:
        yield f"No clear effect here, but one on generated sets: {listed(elsewhere, _NAMED)}."
    if unchecked := sum(row["clear"] and not row["sets"] for row in rows):
        yield f"Not checked, and so resting on these stand-in cards alone: {words.counted(unchecked, 'finding')}."
