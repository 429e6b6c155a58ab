"""`compare`: two variants on the same deals and rolls."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from simlab.engine.variant import Variant
from simlab.errors import notice
from simlab.inputs import commands, values
from simlab.inputs.configure import Setup, value_in
from simlab.questions.common.metrics import MEAN_LENGTH, WIN_RATE, Metric, metrics_of
from simlab.questions.common.pairs import Pair, Pairing, paired_games
from simlab.questions.common.precision import read_size, size_options
from simlab.questions.common.result import Result
from simlab.questions.common.study import Out, open_study
from simlab.questions.common.summary import detail_frames, summary_frame
from simlab.report.tables import Section
from simlab.storage.manifest import Question
from simlab.storage.rows import frame_of
from simlab.text import words

SIDES = ("a", "b")
_FLIPS_SHOWN = 3


def compare(
    game: Any,
    a: Mapping[str, Any] | None = None,
    b: Mapping[str, Any] | None = None,
    *,
    games: int | float | str | None = None,
    settings: Mapping[str, Any] | None = None,
    policy: Any = None,
    cards: Any = None,
    seed: int | str | None = None,
    precision: float | str | None = None,
    out: Out = None,
    threads: int | str | None = None,
    scheduler: Any = None,
) -> Comparison:
    """Play two variants on the same deals and rolls, and give the difference, b less a.

    a, b: what each side changes of the shared settings. `"policy"` and `"cards"` may be among them.
    precision: play until the half-width of the interval of the difference in win rate is this small.

    The other arguments are those of `run`. `games` is for each side.
    """
    setup = Setup(game, settings, policy, cards)
    changes = [setup.named({} if side is None else side) for side in (a, b)]
    variants = [setup.variant(side) for side in changes]
    varied = list(changes[0] | changes[1])
    games, precision = read_size(games, precision)
    seed = values.read_seed(seed)
    command = _command(variants, varied, size_options(games, seed, precision))
    question = Question("compare", variants, seed, command, varied, games, precision)
    metrics = metrics_of(setup.game, min(variant.seats for variant in variants))
    with open_study(question, out, threads, scheduler, paired_games) as study:
        pairing = Pairing(study, variants[0], variants[1:], seed, metrics)
        study.scheduler.progress.expected = 0 if precision else 2 * (games - pairing.base.games)
        (pair,) = pairing.play(games, precision).pairs
        tables = {
            "summary": _differences(pair, metrics[:2], variants),
            "details": _differences(pair, metrics[2:], variants),
            "flips": _flips(pair, variants, seed),
            "variants": summary_frame(variants, varied, [pair.a, pair.b]),
            **detail_frames(variants, [pair.a, pair.b]),
        }
        result = study.finish(Comparison, tables, [_verdict(pair, variants, varied)])
    if shortfall := result._shortfall():
        notice(shortfall)
    return result


def _command(variants: Sequence[Variant], varied: Sequence[str], size: Sequence[str]) -> str:
    sides = []
    for side, variant in zip(SIDES, variants, strict=True):
        # A setting that one side leaves alone may have a default that follows the others, so it stays unnamed.
        named = [n for n in varied if n in variant.given or n == "policy" or (n == "cards" and variant.cards)]
        sides += commands.pairs(f"--{side}", {name: commands.typed(variant, name) for name in named})
    return commands.command("compare", variants[0], *sides, *commands.choices(variants[0], varied), *size)


def _differences(pair: Pair, metrics: Sequence[Metric], variants: Sequence[Variant]) -> pd.DataFrame:
    labels = {name: " vs ".join(dict.fromkeys(value_in(v, name) for v in variants)) for name in ("policy", "cards")}
    rows = []
    for metric in metrics:
        a, b = metric.estimate(pair.a), metric.estimate(pair.b)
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


def _labels(sides: Sequence[Mapping[Any, Any]], varied: Sequence[str]) -> tuple[str, str]:
    """Each side by the settings in which it differs from the other."""
    differing = [name for name in varied if sides[0][name] != sides[1][name]] or varied
    a, b = (words.settings_text(side, differing) or "unchanged" for side in sides)
    return a, b


def _verdict(pair: Pair, variants: Sequence[Variant], varied: Sequence[str]) -> str:
    if pair.identical:
        return "The two variants play identically, so every difference is exactly 0."
    game = variants[0].game
    a, b = _labels([{name: value_in(variant, name) for name in varied} for variant in variants], varied)
    win, length = pair.difference(WIN_RATE), pair.difference(MEAN_LENGTH)
    rates = " to ".join(words.level(WIN_RATE.estimate(tally), True) for tally in (pair.a, pair.b))
    what = words.win_rate_words(game.cooperative)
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


class Comparison(Result):
    """`summary` has the differences in win rate and length, and `tables["details"]` those in everything else."""

    @property
    def verdict(self) -> str:
        return self.findings[0]

    @property
    def labels(self) -> tuple[str, str]:
        """What a and b are."""
        return _labels(self.tables["variants"].to_dict("records"), self.manifest["varied"])

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """A row for each deal, played again: `index`, then each column of a run's games as `a_NAME` and `b_NAME`."""
        played = self._played(dict.fromkeys(range(len(SIDES)), self._win["games"]), self.manifest["seed"])
        frames = [frame_of([table]).set_index("index") for table in played]
        return pd.concat([f.add_prefix(f"{s}_") for s, f in zip(SIDES, frames, strict=True)], axis=1).reset_index()

    def _sections(self) -> list[Section]:
        header = ["", "a", "95% interval", "b", "95% interval", "b - a", "95% interval"]
        details = self.tables["details"].query("diff_lo > 0 or diff_hi < 0")
        if self.manifest["game"]["cooperative"]:
            # Seats that only ever win together would repeat the win rate.
            details = details[~(details["metric"].str.startswith("seat_") & (details["diff"] == self._win["diff"]))]
        else:
            details = details[details["metric"] != "seat_1_win_rate"]
        chance = f"Those of the {len(self.tables['details'])} other figures whose interval excludes 0."
        sections = [
            Section("", header, _rows(self.summary), self._notes(), left=(0,)),
            Section("What else moved", header, _rows(details), [f"{chance} One in 20 does by luck."], left=(0,)),
            self._flipped(),
        ]
        return [section for section in sections if section.rows or not section.header]

    @property
    def _win(self) -> dict[Any, Any]:
        return self.summary.to_dict("records")[0]

    def _notes(self) -> list[str]:
        a, b = self.labels
        played = f"Each side played the same {words.counted(self._win['games'], 'deal')}."
        units = f"Differences of rates are in points, and lengths in {self.manifest['game']['length_unit']}."
        return [f"a: {a}", f"b: {b}", f"{played} {units}", *filter(None, [self._shortfall()])]

    def _shortfall(self) -> str:
        precision = self.manifest["precision"]
        if not precision or words.estimate_in(self._win, "diff").half_width <= precision:
            return ""
        return words.stopped_short("The comparison", self.manifest["games"], precision)

    def _flipped(self) -> Section:
        changed, net = self._win["changed"], round(self._win["diff"] * self._win["games"])
        notes = [] if changed else ["None: each game was won in both variants, or in neither."]
        for side, count in zip(SIDES, ((changed - net) // 2, (changed + net) // 2), strict=True):
            flips = self.tables["flips"][self.tables["flips"]["won_in"] == side].to_dict("records")
            if flips:
                first = words.listed([str(flip["index"]) for flip in flips[:_FLIPS_SHOWN]])
                notes.append(f"Won only in {side}: {words.counted(count, 'game')}, starting with index {first}.")
                notes += [f"  {each}: {flips[0][f'{each}_replay']}" for each in SIDES]
        return Section("Games that flipped", [], [], notes)


def _rows(differences: pd.DataFrame) -> list[list[str]]:
    rows = []
    for row in differences.to_dict("records"):
        is_rate, cells = not row["metric"].startswith("mean_"), [row["metric"]]
        for side in SIDES:
            figure = words.estimate_in(row, side)
            cells += [words.level(figure, is_rate), words.level_range(figure, is_rate)]
        difference = words.estimate_in(row, "diff")
        rows.append([*cells, words.change(difference, is_rate), words.change_range(difference, is_rate)])
    return rows
