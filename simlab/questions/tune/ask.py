"""From a designer's question to the tables of the answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from simlab.errors import SimlabError
from simlab.execution.tally import Tally
from simlab.inputs import commands, values
from simlab.inputs.configure import Grid, Setup, value_in
from simlab.inputs.options import GameChoice, Number, Options, Ranges, with_options
from simlab.questions.common.metrics import metrics_of
from simlab.questions.common.precision import read_size, size_options
from simlab.questions.common.study import open_study, setup_of
from simlab.questions.common.summary import detail_frames, summary_frame
from simlab.questions.tune.findings import findings
from simlab.questions.tune.result import Tuning
from simlab.questions.tune.search import Search, fresh_seed
from simlab.questions.tune.targets import Target, miss, read_targets, read_tolerance
from simlab.storage.manifest import Question
from simlab.text.findings import Finding

DEFAULT_PRECISION = 0.005
_OWN_COLUMNS = ("target_rank", "target_miss", "on_target", "finalist", "variant")


@with_options
def tune(
    game: GameChoice,
    target: Mapping[str, Number] | None = None,
    vary: Ranges | None = None,
    *,
    for_each: Ranges | None = None,
    tolerance: float | str | None = None,
    **options: Unpack[Options],
) -> Tuning:
    """Find the combinations of the values in `vary` that come nearest to the targets.

    target: the wanted value of each metric, such as `{"win_rate": 0.6, "length": 12}`.
    vary: as for `sweep`.
    for_each: settings to give an answer for each value of, such as `{"players": "1..4"}`.
    tolerance: how near counts as on target (0.01: a point of a rate, or 1% of a mean).
    games: how many to play of each finalist. With `precision`, the most to play.
    precision: how well each finalist's win rate is measured (0.005, unless `games` is given).
    """
    setup = setup_of(game, options)
    grid, each = _grid(setup, vary, for_each)
    tolerance, seed = read_tolerance(tolerance), values.read_seed(options.get("seed"))
    targets = read_targets(target, tolerance, metrics_of(setup.game, min(v.seats for v in grid.variants)))
    games, precision = options.get("games"), options.get("precision")
    games, precision = read_size(games, DEFAULT_PRECISION if games is None and precision is None else precision)
    wanted = {target.metric.name: target.value for target in targets}
    words = [*commands.pairs("--target", wanted), *commands.axes("--vary", grid.names[len(each) :], grid.variants)]
    words += [*commands.axes("--for-each", each, grid.variants), "--tolerance", str(tolerance)]
    words += [*commands.choices(grid.variants[0], grid.names), *size_options(games, seed, precision)]
    asked = {"targets": wanted, "for_each": each, "tolerance": tolerance}
    command = commands.command("tune", grid.variants[0], *words)
    question = Question("tune", grid.variants, seed, command, grid.names, games, precision, asked)
    with open_study(question, options) as study:
        search = Search(study, targets, _groups(grid, each))
        tables = _tables(question, targets, search, search.run())
        return study.finish(Tuning, tables, list(map(Finding, findings(question, targets, tables))))


def _grid(setup: Setup, vary: Any, for_each: Any) -> tuple[Grid, list[str]]:
    if not vary:
        raise SimlabError("Tuning needs settings to choose among, as in --vary NAME=1..10.")
    knobs, each = setup.named(vary), setup.named(for_each or {})
    for name in knobs | each:
        if name in knobs and name in each:
            raise SimlabError(f"{name} is given to both --vary and --for-each. Give it to one.")
        if name in _OWN_COLUMNS:
            raise SimlabError(f"A tuning has a column of its own called {name}. To tune that setting, rename it.")
    return setup.grid(each | knobs), list(each)


def _groups(grid: Grid, each: Sequence[str]) -> list[list[int]]:
    groups: dict[Any, list[int]] = {}
    for number, variant in enumerate(grid.variants):
        groups.setdefault(tuple(value_in(variant, name) for name in each), []).append(number)
    return list(groups.values())


def _tables(
    question: Question, targets: Sequence[Target], search: Search, ranked: Sequence[Sequence[int]]
) -> dict[str, pd.DataFrame]:
    numbers = [number for group in ranked for number in group]
    finalists, tallies = [question.variants[n] for n in numbers], [search.final[n] for n in numbers]
    summary = summary_frame(finalists, question.varied, tallies).assign(
        target_rank=[rank for group in ranked for rank in range(1, len(group) + 1)],
        target_miss=_misses(targets, tallies),
        on_target=[search.on_target(number) for number in numbers],
        seed=fresh_seed(question.seed),
        variant=numbers,
    )
    everyone = np.arange(len(question.variants))
    rough = [search.rough[number] for number in everyone.tolist()]
    candidates = summary_frame(question.variants, question.varied, rough).assign(
        target_miss=_misses(targets, rough), finalist=np.isin(everyone, numbers), variant=everyone
    )
    details = {
        name: frame.assign(variant=np.array(numbers)[frame["variant"]])
        for name, frame in detail_frames(finalists, tallies).items()
    }
    return {"summary": summary, "targets": _scores(targets, numbers, tallies), "candidates": candidates, **details}


def _misses(targets: Sequence[Target], tallies: Sequence[Tally]) -> np.ndarray:
    return miss([target.gaps(tallies).value for target in targets])


def _scores(targets: Sequence[Target], numbers: Sequence[int], tallies: Sequence[Tally]) -> pd.DataFrame:
    rows = []
    for number, tally in zip(numbers, tallies, strict=True):
        for target in targets:
            figure = target.metric.estimate(tally)
            rows.append((number, target.metric.name, target.value, *figure, target.is_met(figure.value)))
    return pd.DataFrame(rows, columns=["variant", "metric", "target", "value", "lo", "hi", "met"])
