"""From a designer's question to the tables of the answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from simlab.engine.variant import Variant
from simlab.inputs import commands, values
from simlab.inputs.configure import value_in
from simlab.inputs.options import GameChoice, Options, Settings, with_options
from simlab.questions.common.metrics import Metric, shared_metrics
from simlab.questions.common.pairs import Pair, Pairing, paired_games
from simlab.questions.common.precision import read_size, size_options
from simlab.questions.common.study import open_study
from simlab.questions.compare.findings import verdict
from simlab.questions.compare.result import SIDES, Comparison
from simlab.questions.compare.sides import read_sides, side_frames, side_words
from simlab.storage.manifest import Question
from simlab.text.findings import Finding


@with_options
def compare(
    game: GameChoice,
    a: Settings | None = None,
    b: Settings | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Play two variants on the same deals and rolls, and give the difference, b less a.

    a, b: what each side changes of the shared settings. `"policy"`, `"cards"` and `"game"` may be among them.
    precision: play until the half-width of the interval of the difference in win rate is this small.
    games: how many to play on each side (10,000). With `precision`, the most to play (10,000,000).
    """
    variants, varied = read_sides(game, a, b, options)
    games, precision = read_size(options.get("games"), options.get("precision"))
    seed = values.read_seed(options.get("seed"))
    command = _command(variants, varied, size_options(games, seed, precision))
    question = Question("compare", variants, seed, command, varied, games, precision)
    metrics = shared_metrics(variants)
    with open_study(question, options, paired_games) as study:
        pairing = Pairing(study, variants[0], variants[1:], seed, metrics)
        study.scheduler.progress.expected = 0 if precision else 2 * (games - pairing.base.games)
        (pair,) = pairing.play(games, precision).pairs
        tables = {
            "summary": _differences(pair, metrics[:2], variants),
            "details": _differences(pair, metrics[2:], variants),
            "flips": _flips(pair, variants, seed),
            **side_frames(variants, varied, [pair.a, pair.b]),
        }
        return study.finish(Comparison, tables, [Finding(verdict(pair, variants, varied))])


def _command(variants: Sequence[Variant], varied: Sequence[str], size: Sequence[str]) -> str:
    sides = side_words(variants, varied)
    return commands.command("compare", variants[0], *sides, *commands.choices(variants[0], varied), *size)


def _differences(pair: Pair, metrics: Sequence[Metric], variants: Sequence[Variant]) -> pd.DataFrame:
    labels = {name: " vs ".join(dict.fromkeys(value_in(v, name) for v in variants)) for name in ("policy", "cards")}
    rows = []
    for metric in metrics:
        a, b = metric.estimate(pair.a), pair.in_b(metric).estimate(pair.b)
        row = {"metric": metric.name, "a": a.value, "b": b.value}
        row |= dict(zip(("diff", "diff_lo", "diff_hi"), pair.difference(metric), strict=True))
        row |= {"a_lo": a.low, "a_hi": a.high, "b_lo": b.low, "b_hi": b.high}
        rows.append(row | {"games": pair.a.games, "changed": pair.changed[metric.name]} | labels)
    return pd.DataFrame(rows)


def _flips(pair: Pair, variants: Sequence[Variant], seed: int) -> pd.DataFrame:
    rows = [
        (index, side, *(commands.replay_command(variant, seed, index) for variant in variants))
        for side in SIDES
        for index in pair.won_only[side]
    ]
    frame = pd.DataFrame(rows, columns=["index", "won_in", "a_replay", "b_replay"])
    return frame.astype(dict.fromkeys(frame.columns, "string") | {"index": "int64"})
