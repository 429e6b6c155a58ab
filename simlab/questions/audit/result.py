"""The answer to an audit."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from simlab.questions.common.result import Result
from simlab.report.tables import Section
from simlab.storage.rows import frame_of
from simlab.text import words
from simlab.text.words import estimate_in, percent

if TYPE_CHECKING:
    from simlab.report.canvas import Chart

_TITLES = {
    "ruling": "Rulings: each other reading",
    "knob": "Knobs: one step each way",
    "switch": "Switches: each one off",
    "card": "Cards: the game without each",
}
_CARDS_SHOWN = 12
_INTERVAL = "95%\ninterval"


class Audit(Result):
    """`summary` has the changes, largest first. `tables` also has `baseline`, `skill`, `actions` and `sets`."""

    _KINDS: ClassVar = {"audit": "An audit"}

    @functools.cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game of the game as it stands, played again."""
        return frame_of(list(self._played({0: int(self.tables["baseline"]["games"].iloc[0])}, self.manifest["seed"])))

    def _heading(self) -> list[str]:
        """The manifest names every policy and card set that was played, and the heading only the audited ones."""
        baseline = self.tables["baseline"].to_dict("records")[0]
        return Result({**self.manifest, "policy": baseline["policy"], "cards": baseline["cards"]}, {})._heading()

    def _charts(self) -> Iterator[Chart]:
        from simlab.questions.audit.charts import charts

        return charts(self)

    def _sections(self) -> list[Section]:
        effects = [section for group in _TITLES if (section := self._effects(group)).rows]
        if effects:
            effects[0] = replace(effects[0], notes=[*effects[0].notes, *self._key()])
        rest = [self._actions(), self._skill(), self._unplayable()]
        return effects + [section for section in rest if section.rows]

    def _effects(self, group: str) -> Section:
        rows = self.summary[(self.summary["group"] == group) & (self.summary["problem"] == "")].to_dict("records")
        shown = [row for place, row in enumerate(rows) if group != "card" or row["clear"] or place < _CARDS_SHOWN]
        checked = any(row["sets"] for row in shown)
        header = ["", "win\nrate", "change,\npoints", "interval", "", self.manifest["game"]["length_unit"], "interval"]
        header += ["", "on generated\nsets"] if checked else [""]
        cells = [_effect_cells(row)[: len(header)] for row in shown]
        notes = [f"{len(rows) - len(shown)} more had no clear effect on the win rate: --format csv lists them all."]
        return Section(_TITLES[group], header, cells, notes if len(shown) < len(rows) else [], left=(0, 4, 7, 8))

    def _key(self) -> list[str]:
        games, tried = self.tables["baseline"]["games"].iloc[0], int((self.summary["problem"] == "").sum())
        notes = [
            f"Each change played the same {words.counted(games, 'deal')} as the game as it stands. A * marks a clear "
            f"effect. The intervals are widened for {words.counted(tried, 'change')}, so that all hold at once at 95%."
        ]
        if self.summary["sets"].any():
            notes.append("On generated sets: the verdict, and in how many of them the effect had the same direction.")
        return [*notes, *filter(None, [self._shortfall()])]

    def _shortfall(self) -> str:
        precision = self.manifest["precision"]
        if not precision or not ((self.summary["diff_hi"] - self.summary["diff_lo"]) / 2 > precision).any():
            return ""
        return self._stopped_short("The audit")

    def _actions(self) -> Section:
        header = ["", "uses\na game", _INTERVAL, "of all\ndecisions", "used in\ngames", _INTERVAL]
        header += ["win gap,\npoints", _INTERVAL, ""]
        rows = []
        for row in self.tables["actions"].query("audited").to_dict("records"):
            gap = estimate_in(row, "win_gap")
            gaps = ["-" if math.isnan(gap.value) else words.change(gap, True), words.change_range(gap, True)]
            uses, used = _level(row, "mean_uses", "uses", False), _level(row, "used_rate", "used")
            rows.append([row["action"], *uses, percent(row["decision_share"]), *used, *gaps, row["status"]])
        note = (
            "The win gap is the win rate of games that used the action, less that of the rest. It is an observed "
            "correlation, and no effect: a table in trouble reaches for other actions."
        )
        return Section("Actions: how often each is used", header, rows, [note], left=(0, 8))

    def _skill(self) -> Section:
        skill = self.tables["skill"]
        figures = {"win\nrate": ("win_rate", "win"), "timeouts": ("timeout_rate", "timeout")}
        if skill["impossible_rate"].notna().any():
            figures["impossible\ndeals"] = ("impossible_rate", "impossible")
            figures["wins of\nthe rest"] = ("solvable_win_rate", "solvable_win")
        header = ["", "games", *(name for title in figures for name in (title, _INTERVAL))]
        rows = [
            [row["policy"], f"{row['games']:,}", *(cell for names in figures.values() for cell in _level(row, *names))]
            for row in skill.to_dict("records")
        ]
        seats = "Each policy takes the first seat, against the audited policy in the others."
        return Section("Skill", header, rows, [] if self.manifest["game"]["cooperative"] else [seats], left=(0,))

    def _unplayable(self) -> Section:
        rows = self.summary.query("problem != ''")[["change", "problem"]].to_numpy().tolist()
        for (change, problem), sets in self.tables["sets"].query("problem != ''").groupby(["change", "problem"]):
            where = sets["cards"].iloc[0] if len(sets) == 1 else f"{len(sets)} generated sets"
            rows.append([f"{change} on {where}" if change else where, problem])
        return Section("Could not be played", ["", "why"], rows, left=(0, 1), wrap=True)


def _level(row: Mapping[Any, Any], name: str, stem: str, is_rate: bool = True) -> list[str]:
    figure = estimate_in(row, name, stem)
    return [words.level(figure, is_rate), words.level_range(figure, is_rate)]


def _effect_cells(row: Mapping[Any, Any]) -> list[str]:
    win, length = estimate_in(row, "diff"), estimate_in(row, "length_diff")
    agreeing = f" {row['sets_agree']}/{row['sets']}" if row["clear"] and row["sets"] else ""
    return [
        f"{row['name']}: {row['value']}" if row["group"] == "card" else row["change"],
        percent(row["win_rate"]),
        *(words.change(win, True), words.change_range(win, True), "*" if row["clear"] else ""),
        *(words.change(length, False), words.change_range(length, False), "*" if row["length_clear"] else ""),
        row["across_sets"] + agreeing,
    ]
