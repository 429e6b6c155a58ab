"""Chooses the games that a report steps through. It reads the `endings` table and plays a few games again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from simlab.engine.batch import play_batch
from simlab.engine.program import Program
from simlab.engine.state import Outcome
from simlab.engine.variant import Variant
from simlab.execution.tally import CAUSE, LENGTH, OUTCOME
from simlab.questions.replay.ask import Replay, play_again
from simlab.text.words import counted

if TYPE_CHECKING:
    from simlab.questions.common.result import Result

_ALIKE, _FEWEST, _MOST = 15, 16, 300
"""How many like games make a fair sample, and the bounds on the games played to find them."""


@dataclass(frozen=True)
class Exhibit:
    title: str
    why: str
    replay: Replay | None = None
    """None if there is no such game."""


def exhibits(result: Result) -> Iterator[Exhibit]:
    """Raises `SimlabError` if the games can't be played again."""
    endings, seed = _candidates(result)
    whose = "" if result.manifest["game"]["cooperative"] else " for the first seat"
    if (win := _commonest(endings, "win")) is None:
        yield Exhibit(f"A typical win{whose}", "None of these games was won.")
    else:
        yield _exhibit(result, f"A typical win{whose}", win, seed)
    for outcome in ("loss", "draw", "timeout"):
        if (ending := _commonest(endings, outcome)) is not None:
            title = f"The commonest {outcome}" if ending["cause"] else f"A typical {outcome}"
            title += whose * (outcome == "loss") + f": {ending['cause']}" * bool(ending["cause"])
            yield _exhibit(result, title, ending, seed)
            break
    else:
        yield Exhibit("The commonest loss", "None of these games was lost.")
    if result.manifest["kind"] == "compare":
        yield from _flipped(result)


def _candidates(result: Result) -> tuple[pd.DataFrame, int]:
    """The endings of the variants that may be shown, the most telling variant first, and their seed."""
    kind, summary, seed = result.manifest["kind"], result.summary, result.manifest["seed"]
    if kind == "tune":
        order, seed = summary["variant"].to_numpy(), int(summary["seed"].iloc[0])
    elif kind in ("compare", "audit"):
        order = np.array([1, 0] if kind == "compare" else [0])
    else:
        order = (summary["win_rate"] - 0.5).abs().to_numpy().argsort(kind="stable")
    endings = pd.DataFrame({"variant": order}).merge(result.tables["endings"])
    return endings.assign(played=endings.groupby("variant")["games"].transform("sum")), seed


def _commonest(endings: pd.DataFrame, outcome: str) -> Any:
    """In the first variant that has such games."""
    ways = endings[endings["outcome"] == outcome]
    if ways.empty:
        return None
    ways = ways[ways["variant"] == ways["variant"].iloc[0]]
    return ways.iloc[ways["games"].argmax()]


def _exhibit(result: Result, title: str, ending: Any, seed: int) -> Exhibit:
    variant, program = result._playable(int(ending["variant"]))
    alike = _games_like(ending, variant, seed, program)
    _, index = sorted(alike)[(len(alike) - 1) // 2]
    which = f"has the middle length among the first {len(alike)}" if len(alike) > 1 else "is the first"
    why = f"{ending['games']:,} of {counted(int(ending['played']), 'game')} ended this way."
    return Exhibit(
        title, why + f" This one {which}." * int(ending["games"] > 1), play_again(variant, seed, index, program)
    )


def _games_like(ending: Any, variant: Variant, seed: int, program: Program) -> list[tuple[int, int]]:
    """The length and index of the first few games with this ending. The search costs little beside the run itself."""
    start, played = int(ending["first_index"]), int(ending["played"])
    budget = min(int(_MOST / max(1, *(policy.cost for policy in variant.policies))), max(_FEWEST, played // 10))
    stop = min(played, start + (budget if budget * ending["rate"] >= 1 else 1))
    causes = {name: code for code, name in variant.game.cause_names.items()}
    wanted = [Outcome[ending["outcome"].upper()], causes.get(ending["cause"], 0)]
    alike: list[tuple[int, int]] = []
    for first in range(start, stop, _ALIKE):
        rows = play_batch(variant, seed, first, min(first + _ALIKE, stop), program)
        alike += [
            (row[LENGTH], first + n) for n, row in enumerate(rows.tolist()) if [row[OUTCOME], row[CAUSE]] == wanted
        ]
        if len(alike) >= _ALIKE:
            break
    return alike[:_ALIKE]


def _flipped(result: Result) -> Iterator[Exhibit]:
    """One deal under both variants, flipped the way that most were."""
    flips, better = result.tables["flips"], "b" if result.summary["diff"].iloc[0] >= 0 else "a"
    for index in flips["index"][flips["won_in"] == better].head(1):
        for number, side in enumerate("ab"):
            why = f"Game {index} starts from the same deal in both, and was won only in {better}."
            yield Exhibit(f"A game that flipped, as played in {side}", why, result.replay(index, number))
