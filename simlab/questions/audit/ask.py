"""From a designer's question to the tables of the answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import pandas as pd

from simlab.engine.settings import read_whole
from simlab.engine.variant import Variant
from simlab.errors import SimlabError
from simlab.inputs import commands, values
from simlab.inputs.options import GameChoice, Options, with_options
from simlab.questions.audit import budget
from simlab.questions.audit.changes import Change, changes_of
from simlab.questions.audit.effects import METRICS, audit_z, effect_row, effects_frame
from simlab.questions.audit.findings import findings
from simlab.questions.audit.ladder import climb, ladder_of
from simlab.questions.audit.result import Audit
from simlab.questions.audit.sets import FEWEST_SETS, GeneratedSet, check_on_sets, generated_sets
from simlab.questions.common.pairs import Pairing, paired_games
from simlab.questions.common.precision import read_size, size_options
from simlab.questions.common.study import Study, open_study, setup_of
from simlab.questions.common.summary import detail_frames, summary_frame
from simlab.stats.estimate import Estimate
from simlab.storage.manifest import Question
from simlab.text.findings import Finding
from simlab.text.words import estimate_in

DEFAULT_SETS = 16
MOST_SETS = 1000


@with_options
def audit(
    game: GameChoice,
    *,
    card_sets: int | str | None = None,
    **options: Unpack[Options],
) -> Audit:
    """Try each other ruling, each knob a step each way, and the game without each action and card.

    games: for each change. By default, as many as make the whole audit about a minute's work on two cores.
    precision: play until every change in the win rate is known to within this.
    card_sets: with stand-in cards, on how many generated sets to check the findings (16; 0 for none).
    """
    base = setup_of(game, options).variant()
    seed, card_sets = values.read_seed(options.get("seed")), _read_sets(card_sets)
    given = options.get("games"), options.get("precision")
    size = None if given == (None, None) else read_size(*given)
    changes, ladder, sets = changes_of(base), ladder_of(base), generated_sets(base, card_sets)
    playable = {change: change.variant for change in changes if isinstance(change.variant, Variant)}
    checks = len(sets) * (1 + sum(change.group != "card" for change in playable))
    games, precision = size or (budget.default_games(base, len(playable), ladder, checks), None)
    words = [*commands.choices(base), *size_options(games, seed, precision), "--card-sets", card_sets]
    variants = list(dict.fromkeys([base, *ladder, *playable.values()]))
    command = commands.command("audit", base, *words)
    question = Question("audit", variants, seed, command, (), games, precision, {"card_sets": len(sets)}, derived=True)
    with open_study(question, options, paired_games) as study:
        tables = _play(study, changes, playable, ladder, sets)
        return study.finish(Audit, tables, list(map(Finding, findings(base, tables))))


def _read_sets(given: Any) -> int:
    count = read_whole(DEFAULT_SETS if given is None else given, "The number of card sets", 0, MOST_SETS)
    if 0 < count < FEWEST_SETS:
        raise SimlabError(f"{count} card sets are too few to judge by. Give {FEWEST_SETS} or more, or 0 for none.")
    return count


def _play(
    study: Study,
    changes: Sequence[Change],
    playable: Mapping[Change, Variant],
    ladder: Sequence[Variant],
    sets: Sequence[GeneratedSet],
) -> dict[str, pd.DataFrame]:
    question, progress, z = study.question, study.scheduler.progress, audit_z(len(playable))
    base, cap = question.variants[0], question.games or 0

    progress.stage = f"Trying {len(playable)} changes"
    pairing = Pairing(study, base, list(playable.values()), question.seed, METRICS)
    progress.expected = 0 if question.precision else (1 + len(playable)) * (cap - pairing.base.games)
    games = pairing.play(cap, question.precision, z).base.games
    figures = {change: effect_row(pair, z) for change, pair in zip(playable, pairing.pairs, strict=True)}

    progress.stage, progress.expected = "Climbing the ladder", 0
    habits = climb(study, ladder, [budget.rung_games(games, rung, base) for rung in ladder])

    progress.stage = f"Checking on {len(sets)} generated sets"
    by_set, verdicts = check_on_sets(study, sets, _worth_checking(figures), budget.set_games(games))
    return {
        "summary": effects_frame(question.variants, changes, {c: f | verdicts.get(c, {}) for c, f in figures.items()}),
        "baseline": summary_frame([base], (), [pairing.base]),
        **habits,
        "sets": by_set,
        **detail_frames([base], [pairing.base]),
    }


def _worth_checking(figures: Mapping[Change, Mapping[str, Any]]) -> dict[Change, Estimate]:
    """Every setting, since one that does nothing here may matter on other cards; and the cards that matter most."""
    effects = {change: estimate_in(row, "diff") for change, row in figures.items()}
    cards = [change for change, effect in effects.items() if change.group == "card" and effect.sign]
    cards = sorted(cards, key=lambda change: -abs(effects[change].value))[: budget.CARDS_CHECKED]
    return {change: effect for change, effect in effects.items() if change.group != "card" or change in cards}
