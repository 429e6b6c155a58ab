"""The answer to a comparison."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from simlab.questions.common.result import Result
from simlab.questions.compare.findings import side_labels
from simlab.report.tables import Section
from simlab.storage.rows import frame_of
from simlab.text import words

if TYPE_CHECKING:
    from simlab.report.canvas import Chart
    from simlab.report.page import Example

SIDES = ("a", "b")
_FLIPS_SHOWN = 3


class Comparison(Result):
    """`summary` has the differences in win rate and length, and `tables["details"]` those in everything else."""

    _KINDS: ClassVar = {"compare": "A comparison"}

    @property
    def verdict(self) -> str:
        return self.findings[0]

    @property
    def labels(self) -> tuple[str, str]:
        """What a and b are."""
        return side_labels(self.tables["variants"].to_dict("records"), self.manifest["varied"])

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """A row for each deal, played again: `index`, then each column of a run's games as `a_NAME` and `b_NAME`."""
        sides = [dict.fromkeys(range(len(SIDES)), self._win["games"])]
        if "game" in self.manifest["variants"][1]:  # their columns may differ
            sides = [{number: games} for number, games in sides[0].items()]
        played = (table for games in sides for table in self._played(games, self.manifest["seed"]))
        frames = [frame_of([table]).set_index("index") for table in played]
        return pd.concat([f.add_prefix(f"{s}_") for s, f in zip(SIDES, frames, strict=True)], axis=1).reset_index()

    def _charts(self) -> Iterator[Chart]:
        from simlab.questions.compare.charts import charts

        return charts(self, *self.labels)

    def _examples(self) -> Iterator[Example]:
        """Also one deal under both variants, flipped the way that most were."""
        from simlab.questions.replay import playthrough
        from simlab.report.page import Example

        yield from self._typical_games([1, 0], self.manifest["seed"])
        flips, better = self.tables["flips"], "b" if self._win["diff"] >= 0 else "a"
        for index in flips["index"][flips["won_in"] == better].head(1):
            for number, side in enumerate(SIDES):
                why = f"Game {index} starts from the same deal in both, and was won only in {better}."
                yield Example(f"A game that flipped, as played in {side}", why, playthrough(self.replay(index, number)))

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
        return self._stopped_short("The comparison")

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
