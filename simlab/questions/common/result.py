"""What every answer has: its frames, its findings, and ways to show, plot and replay it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from simlab.cards.text import csv_text
from simlab.engine.program import Program
from simlab.engine.settings import read_whole
from simlab.engine.variant import Variant
from simlab.errors import SimlabError
from simlab.execution.chunks import Span
from simlab.execution.scheduler import Scheduler
from simlab.execution.threads import Threads
from simlab.inputs import values
from simlab.report.tables import Section, sections_html, sections_text
from simlab.storage.manifest import Manifest
from simlab.storage.rows import RowFormat
from simlab.text.words import show

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from simlab.questions.replay.ask import Replay

MOST_GAMES_IN_A_FRAME = 50_000_000
STANDIN_NOTE = "Stand-in cards are in play. They are made up for simlab, so the printed game may play otherwise."


class Result:
    """The answer to a run, a sweep, a comparison, a tuning or an audit."""

    def __init__(
        self,
        manifest: Manifest,
        tables: dict[str, pd.DataFrame],
        folder: Path | None = None,
        variants: Sequence[Variant] = (),
        program: Program | None = None,
    ) -> None:
        self.manifest = manifest
        """What was asked: the game, the settings, the seed, the policy, the cards and the command."""
        self.tables = tables
        """Every frame by name, `summary` included."""
        self.folder = folder
        """Where it is saved, or None."""
        self._variants = dict(enumerate(variants))
        self._program = program

    @property
    def summary(self) -> pd.DataFrame:
        """The rows that `--format json` gives."""
        return self.tables["summary"]

    @property
    def findings(self) -> list[str]:
        """The answer in sentences."""
        return list(self.manifest["findings"])

    def plot(self) -> Figure:
        """The main figure."""
        from simlab.report.figures import main_figure

        return main_figure(self)

    def report(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Write the HTML report, by default into the result's folder, and give its path."""
        from simlab.report.page import write_report

        return write_report(self, path)

    def replay(self, index: int, variant: int = 0) -> Replay:
        """One of the games, move by move. In a sweep, `variant` is its row of the summary."""
        from simlab.questions.replay.ask import play_again

        chosen, program = self._playable(variant)
        return play_again(chosen, self.manifest["seed"], index, program)

    def to_json(self) -> str:
        return json.dumps(self._records(), indent=1, ensure_ascii=False, allow_nan=False) + "\n"

    def to_csv(self) -> str:
        return csv_text(list(self.summary.columns), [list(row.values()) for row in self._records()])

    def _records(self) -> list[dict[Any, Any]]:
        return self.summary.astype(object).where(self.summary.notna(), None).to_dict("records")

    def _playable(self, number: int = 0) -> tuple[Variant, Program]:
        """A variant of the result, made again if it was loaded. Raises `SimlabError` if its code has changed since."""
        from simlab.storage.restore import restore

        number = read_whole(number, "The variant", 0, len(self.manifest["variants"]) - 1)
        if number not in self._variants or self._program is None:
            assert self.folder is not None
            self._variants[number], self._program = restore(self.folder, self.manifest, number, self._program)
        variant = self._variants[number]
        if self._program.has_users_code(variant):  # a notebook may have changed a global since
            if Program(variant.game).fingerprint(variant) != self.manifest["variants"][number]["code"]:
                raise SimlabError(
                    "Your game or policy has changed since this result was made. Run it again to replay it."
                )
        return variant, self._program

    def _played(self, games: Mapping[int, int], seed: int) -> Iterator[pa.Table]:
        """The rows of some variants, played again: for each number, this many games."""
        if (total := sum(games.values())) > MOST_GAMES_IN_A_FRAME:
            raise SimlabError(
                f"{total:,} games are too many for one frame. Ask again with fewer games and the same seed: "
                "they will be the first of these."
            )
        spans = [Span(self._playable(number)[0], seed, 0, stop) for number, stop in games.items()]
        layout, program = RowFormat([span.variant for span in spans], self.manifest["varied"]), self._playable()[1]
        scheduler = Scheduler(program, Threads(program, values.read_threads(None)))
        try:
            yield from (layout.table(span.variant, 0, rows) for span, rows in scheduler.play(spans))
        finally:
            scheduler.close()

    def _sections(self) -> list[Section]:
        """The tables that a reader sees, on a terminal, in a notebook and in the report alike."""
        raise NotImplementedError

    def _heading(self) -> list[str]:
        """The lines that say what the figures are of."""
        manifest = self.manifest
        game = manifest["game"]
        given = {k: v for k, v in manifest["variants"][0]["given"].items() if k not in manifest["varied"]}
        facts = [f"policy {manifest['policy']}", f"cards {manifest['cards']}", f"seed {manifest['seed']}"]
        facts = [fact for fact in facts if fact != "cards none"] + [f"{k}={show(v)}" for k, v in given.items()]
        title = f"{game['title']} ({game['name']}, rules version {manifest['rules_version']})"
        return [title, ", ".join(facts), *([STANDIN_NOTE] if manifest["standin"] else [])]

    def __repr__(self) -> str:
        return sections_text(self._heading(), self.manifest["findings"], self._sections())

    def _repr_html_(self) -> str:
        return sections_html(self._heading(), self.manifest["findings"], self._sections())
