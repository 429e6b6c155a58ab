"""The answer to a run or a sweep."""

from __future__ import annotations

import functools
import textwrap
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from simlab.errors import SimlabError
from simlab.questions.common.result import MOST_GAMES_IN_A_FRAME, Result
from simlab.report.tables import Section
from simlab.storage import manifest as manifests
from simlab.storage.blocks import block_path, read_block, read_parquet, stored_blocks
from simlab.storage.journal import JOURNAL, Journal
from simlab.storage.rows import RowFormat, frame_of
from simlab.text.words import decimals_for, percent, percent_range, show

if TYPE_CHECKING:
    from simlab.report.canvas import Chart
    from simlab.report.page import Example


class Runs(Result):
    """`summary` has a row for each variant, and `tables` also has `endings`, `seats`, `lengths` and `measures`."""

    _KINDS: ClassVar = {"run": "A run", "sweep": "A sweep"}

    _rows: Mapping[int, list[np.ndarray]] = {}

    @property
    def findings(self) -> list[str]:
        """The answer in sentences."""
        from simlab.questions.sweep.findings import findings

        return findings(self)

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game. Rows that were not kept are played again, with the same results."""
        total = int(self.summary["games"].sum())
        if total > MOST_GAMES_IN_A_FRAME:
            raise SimlabError(
                f"{total:,} games are too many for one frame. Save the run with out=, and read the Parquet files in "
                "its folder `games` in parts: pandas.read_parquet takes `columns` and `filters`."
            )
        if self.folder and self.manifest["options"]["keep_games"]:
            return frame_of(list(self._stored(total)))
        games = dict(enumerate(self.summary["games"].tolist()))
        return frame_of(list(self._kept() if self._rows else self._played(games, self.manifest["seed"])))

    def _stored(self, total: int) -> Iterator[pa.Table]:
        assert self.folder is not None
        for block in stored_blocks(Journal(self.folder / JOURNAL)):
            if (content := read_block(self.folder, *block)) is None:
                raise manifests.damaged(block_path(self.folder, *block), self.manifest, self.folder)
            table = read_parquet(content)
            total -= table.num_rows
            yield table
        if total < 0:
            raise SimlabError(
                f"{self.folder} has been taken on to more games since this result was made. Load it again."
            )
        if total:
            raise manifests.damaged(self.folder / JOURNAL, self.manifest, self.folder)

    def _kept(self) -> Iterator[pa.Table]:
        variants = [self._playable(number)[0] for number in range(len(self.summary))]
        layout = RowFormat(variants, self.manifest["varied"])
        return (layout.table(v, 0, np.concatenate(self._rows[number])) for number, v in enumerate(variants))

    def _charts(self) -> Iterator[Chart]:
        from simlab.questions.sweep.charts import charts

        return charts(self)

    def _examples(self) -> Iterator[Example]:
        """The closest contest has the most to show."""
        closest_first = (self.summary["win_rate"] - 0.5).abs().to_numpy().argsort(kind="stable")
        return self._typical_games(closest_first.tolist(), self.manifest["seed"])

    def _sections(self) -> list[Section]:
        sections = [self._win_rates()]
        if len(self.summary) == 1:
            sections += [self._seats(), self._measures()]
        return [section for section in sections if section.rows]

    def _win_rates(self) -> Section:
        summary, varied, game = self.summary, self.manifest["varied"], self.manifest["game"]
        endings = self.tables["endings"].query("outcome != 'win'")
        ways = list(dict.fromkeys(sorted(zip(endings["outcome"], endings["cause"], strict=True), key=_losses_first)))
        rates = endings.set_index(["variant", "outcome", "cause"])["rate"].to_dict()
        decimals = decimals_for(float((summary["win_hi"] - summary["win_lo"]).max()) / 2)
        header = [*varied, "games", "win\nrate", "95%\ninterval", f"{game['length_unit']}:\nmean", "median"]
        header += ["10th-\n90th", *(_ending_header(*way) for way in ways)]
        rows = [
            [
                *(show(row[name]) for name in varied),
                f"{row['games']:,}",
                percent(row["win_rate"], decimals),
                percent_range(row["win_lo"], row["win_hi"], decimals),
                f"{row['mean_length']:.2f}",
                str(row["median_length"]),
                f"{row['p10_length']}-{row['p90_length']}",
                *(percent(rates.get((number, *way), 0.0)) for way in ways),
            ]
            for number, row in enumerate(summary.to_dict("records"))
        ]
        notes = [
            self._margins(endings),
            *(f"{c.replace('_', ' ')}: {game['causes'][c]}" for c in dict.fromkeys(c for _, c in ways) if c),
        ]
        if not game["cooperative"]:
            notes.insert(0, "Wins and losses are the first seat's.")
        return Section("", header, rows, [note for note in (*notes, self._shortfall()) if note])

    def _margins(self, endings: pd.DataFrame) -> str:
        margins = []
        if not np.isnan(length := (self.summary["length_hi"] - self.summary["mean_length"]).max()):
            margins.append(f"each mean length is within {np.ceil(length * 100) / 100:.2f}")
        if len(endings):
            share = max((endings["hi"] - endings["rate"]).max(), (endings["rate"] - endings["lo"]).max())
            margins.append(f"each ending's share of all games is within {np.ceil(share * 1000) / 10:.1f} points")
        return f"At 95%, {', and '.join(margins)}." if margins else ""

    def _shortfall(self) -> str:
        precision = self.manifest["precision"]
        short = int(((self.summary["win_hi"] - self.summary["win_lo"]) / 2 > precision).sum()) if precision else 0
        if not short:
            return ""
        which = "The run" if len(self.summary) == 1 else f"{short} of the configurations"
        return self._stopped_short(which)

    def _seats(self) -> Section:
        seats = self.tables["seats"]
        apart = (seats["wins"] != self.summary["wins"].iloc[0]).any()
        rows = [[str(r["seat"]), percent(r["rate"]), percent_range(r["lo"], r["hi"])] for r in seats.to_dict("records")]
        return Section("Each seat", ["seat", "win rate", "95% interval"], rows if apart else [])

    def _measures(self) -> Section:
        meanings = {"decisions": "Calls to a policy."} | self.manifest["game"]["measures"]
        rows = [
            [r["measure"], f"{r['mean']:.3f}", _range(r["lo"], r["hi"]), meanings.get(r["measure"], "")]
            for r in self.tables["measures"].query("measure != 'length'").to_dict("records")
        ]
        return Section("In an average game", ["measure", "mean", "95% interval", ""], rows, left=(0, 3), wrap=True)


def _ending_header(outcome: str, cause: str) -> str:
    if not cause:
        return outcome
    return "\n".join(["lost:" if outcome == "loss" else f"{outcome}:", *textwrap.wrap(cause.replace("_", " "), 10)])


def _losses_first(way: tuple[str, str]) -> Any:
    return way[0] != "loss", way


def _range(low: float, high: float) -> str:
    return "-" if np.isnan(low) else f"{low:.3f} to {high:.3f}"
