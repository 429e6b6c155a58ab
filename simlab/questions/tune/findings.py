"""A tuning in sentences."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from simlab.questions.common.metrics import WIN_RATE
from simlab.questions.tune.targets import Target
from simlab.stats.estimate import Estimate
from simlab.storage.manifest import Question
from simlab.text import words


class _Finalist(NamedTuple):
    settings: str
    figures: dict[Target, Estimate]
    missed: list[Target]

    @property
    def gives(self) -> str:
        named = len(self.figures) > 1
        return words.listed(
            [
                f"a {target.metric.words} of " * named + words.level_with_range(figure, target.metric.is_rate)
                for target, figure in self.figures.items()
            ]
        )

    def __str__(self) -> str:
        return f"{self.settings}, which gives {self.gives}"

    @property
    def may_reach(self) -> bool:
        """Whether its intervals leave room for it to be on target."""
        return not any(
            max(figure.low - target.value, target.value - figure.high) > target.tolerance * target.scale
            for target, figure in self.figures.items()
        )


def findings(question: Question, targets: Sequence[Target], tables: Mapping[str, pd.DataFrame]) -> list[str]:
    """One for each group."""
    each, summary = question.options["for_each"], tables["summary"]
    sentences = []
    for _, group in summary.groupby((summary["target_rank"] == 1).cumsum()):
        rows = group.to_dict("records")
        finalists = [_finalist(row, question.varied[len(each) :], targets, tables["targets"]) for row in rows]
        answer = " ".join(_answer(finalists, targets))
        sentences.append(f"With {words.settings_text(rows[0], each)}: {answer}" if each else answer)
    if not question.variants[0].game.cooperative and any(target.metric == WIN_RATE for target in targets):
        sentences.append("The win rate is the first seat's.")
    return sentences


def _finalist(
    row: Mapping[Any, Any], knobs: Sequence[str], targets: Sequence[Target], table: pd.DataFrame
) -> _Finalist:
    scores = dict(zip(targets, table[table["variant"] == row["variant"]].to_dict("records"), strict=True))
    figures = {target: Estimate(score["value"], score["lo"], score["hi"]) for target, score in scores.items()}
    return _Finalist(words.settings_text(row, knobs), figures, [t for t, score in scores.items() if not score["met"]])


def _answer(finalists: Sequence[_Finalist], targets: Sequence[Target]) -> Iterator[str]:
    goal, best = words.listed([str(target) for target in targets]), finalists[0]
    if not best.missed:
        yield f"For {goal}, use {best}."
        if not all(figure.half_width <= 2 * t.tolerance * t.scale for t, figure in best.figures.items()):
            yield "That is a rough figure: more games may change the answer."
        return
    in_doubt, several = any(finalist.may_reach for finalist in finalists), len(targets) > 1
    yield f"No candidate {'clearly ' * in_doubt}reaches {goal}{' together' * several}."
    if several:
        yield f"The nearest is {best}."
    for target in best.missed:
        for sign, side in ((-1, "below"), (1, "above")):
            nearest = next((f for f in finalists if sign * (f.figures[target].value - target.value) > 0), None)
            where = f"{side} {target if several else 'it'}"
            if nearest is None:
                yield f"None was found {where}: try wider ranges, or other knobs."
            elif not several or nearest is not best:
                yield f"The nearest {where} is {nearest}."
    if in_doubt:
        yield "More games would tell whether the nearest is on target."
