"""Sweeps with known true rates, of any size and with any names, made without playing."""

import functools
import itertools

import numpy as np
import pandas as pd

import simlab
from simlab.questions.sweep.result import Runs
from simlab.stats.intervals import rate_interval
from tests.conftest import PIG

AWKWARD = ["<b>x</b>", "</script>", "$x$", "$\\frac{$", "_hidden", "時間の流れ", 'שלום & "co"', "W" * 200 + "1"]


@functools.cache
def _manifest():
    return simlab.run(PIG, games=1, threads=1).manifest


def made_up(vary, rate, games=1000, seed=None, caught=0.75, **manifest):
    """`rate` takes a cell's values. With a seed the wins are drawn; without one they are as expected."""
    cells = list(itertools.product(*vary.values()))
    rates = np.array([rate(*cell) for cell in cells])
    wins = np.round(rates * games).astype(int) if seed is None else np.random.default_rng(seed).binomial(games, rates)
    summary = pd.DataFrame({name: [cell[i] for cell in cells] for i, name in enumerate(vary)})
    summary = summary.assign(games=games, wins=wins, win_rate=wins / games, timeouts=0)
    summary["win_lo"], summary["win_hi"] = rate_interval(wins, games)
    summary = summary.assign(mean_length=5 + rates, length_lo=4.9 + rates, length_hi=5.1 + rates)
    first = np.round((games - wins) * caught).astype(int)
    ways = {("win", ""): wins, ("loss", "caught"): first, ("loss", "starved"): games - wins - first}
    variant = np.arange(len(cells))
    endings = pd.concat(
        pd.DataFrame({"variant": variant, "outcome": outcome, "cause": cause, "games": count, "rate": count / games})
        for (outcome, cause), count in ways.items()
    ).query("games > 0")
    endings["lo"], endings["hi"] = rate_interval(endings["games"], games)
    lengths = pd.concat(pd.DataFrame({"variant": variant, "length": n, "games": games // 2}) for n in (5, 6))
    base = _manifest()
    game = base["game"] | {"cooperative": True, "causes": {"caught": "Caught.", "starved": "Starved."}}
    variants = [base["variants"][0] | {"changes": dict(zip(vary, cell, strict=True))} for cell in cells]
    manifest = base | {"kind": "sweep", "varied": list(vary), "variants": variants, "game": game} | manifest
    return Runs(manifest, {"summary": summary, "endings": endings, "lengths": lengths})
