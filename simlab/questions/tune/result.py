"""The answer to a tuning."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from simlab.questions.common.result import Result
from simlab.questions.tune.search import games_needed
from simlab.report.tables import Section
from simlab.stats.estimate import Estimate
from simlab.storage.rows import frame_of
from simlab.text import words
from simlab.text.words import show

if TYPE_CHECKING:
    from simlab.questions.replay import Replay
    from simlab.report.canvas import Chart
    from simlab.report.page import Example


class Tuning(Result):
    """`summary` has the finalists as measured on fresh deals, best first. `tables["candidates"]` has the whole grid."""

    _KINDS: ClassVar = {"tune": "A tuning"}

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """A row for each of the finalists' fresh games, played again."""
        games = dict(self.summary[["variant", "games"]].to_numpy().tolist())
        return frame_of(list(self._played(games, int(self.summary["seed"].iloc[0]))))

    @property
    def games_played(self) -> int:
        """In the search and the final together."""
        return int(self.tables["candidates"]["games"].sum() + self.summary["games"].sum())

    @property
    def games_in_a_sweep(self) -> int:
        """About how many a sweep of the whole grid would play, at the finalists' precision."""
        cap, precision = self.manifest["games"] or 0, self.manifest["precision"]
        return sum(games_needed(rate, cap, precision) for rate in self.tables["candidates"]["win_rate"])

    def replay(self, index: int, variant: int | None = None) -> Replay:
        """One of the fresh games, move by move. `variant` is from the column of that name: by default, the best."""
        from simlab.questions.replay import play_again

        best = self.summary.to_dict("records")[0]
        chosen, program = self._playable(best["variant"] if variant is None else variant)
        return play_again(chosen, best["seed"], index, program)

    def _charts(self) -> Iterator[Chart]:
        from simlab.questions.tune.charts import charts

        return charts(self)

    def _examples(self) -> Iterator[Example]:
        return self._typical_games(self.summary["variant"].tolist(), int(self.summary["seed"].iloc[0]))

    def _has_one_answer(self) -> bool:
        return not self.manifest["options"]["for_each"]

    def _sections(self) -> list[Section]:
        varied = self.manifest["varied"]
        metrics = list(dict.fromkeys(["win_rate", "mean_length", *self.manifest["options"]["targets"]]))
        header = [*varied, "games", *(name for metric in metrics for name in (metric, "95% interval")), "on target"]
        rows = [
            [
                *(show(row[name]) for name in varied),
                f"{row['games']:,}",
                *(cell for metric in metrics for cell in self._cells(row, metric)),
                "yes" if row["on_target"] else "no",
            ]
            for row in self.summary.to_dict("records")
        ]
        return [Section("The finalists, best first", header, rows, self._notes())]

    def _cells(self, row: dict[Any, Any], metric: str) -> list[str]:
        if stem := {"win_rate": "win", "mean_length": "length"}.get(metric):
            figure = words.estimate_in(row, metric, stem)
        else:
            score = self.tables["targets"].set_index(["variant", "metric"]).to_dict("index")[row["variant"], metric]
            figure = Estimate(score["value"], score["lo"], score["hi"])
        is_rate = not metric.startswith("mean_")
        return [words.level(figure, is_rate), words.level_range(figure, is_rate)]

    def _notes(self) -> list[str]:
        tolerance, candidates = 100 * self.manifest["options"]["tolerance"], len(self.tables["candidates"])
        unit = "point" if tolerance == 1 else "points"
        notes = [
            f"On target is within {tolerance:g} {unit} of a rate, or {tolerance:g}% of a mean.",
            f"These figures are from fresh deals (seed {self.summary['seed'].iloc[0]}), which the search never saw.",
            f"{words.counted(candidates, 'candidate')} took {self.games_played:,} games in all. "
            f"A sweep as precise would take about {words.two_figures(self.games_in_a_sweep):,}.",
        ]
        return [*notes, *filter(None, [self._shortfall()])]

    def _shortfall(self) -> str:
        precision = self.manifest["precision"]
        if not precision or ((self.summary["win_hi"] - self.summary["win_lo"]) / 2 <= precision).all():
            return ""
        return self._stopped_short("A finalist")
