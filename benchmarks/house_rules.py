"""Whether the bots of `heist` play new dice and formulas well, on the same deals and rolls, and how finely it tunes."""

import contextlib
import functools
import io
import itertools
import time
from collections.abc import Iterator

import numpy as np

import simlab
from benchmarks.timing import target, targets
from simlab.report.tables import Section

GAMES = {"skilled": 10_000, "expert": 500}
EVER_KINDER = [
    ("idpd_die", ["2/2/3/3/4/4", "1/2/3/3/3/4", "1/2/2/3/3/4", "1/2/2/3/3/3", "1/1/2/2/3/3"]),
    ("idpd_die", ["d6", "d4", "d4-1"]),
    ("idpd_die", ["2d3", "2d3-1", "2d2-1"]),
    ("idpd_die", ["1/1/1/1/2/6", "0/0/1/1/1/6"]),
    ("idpd_bonus", ["pool//2", "pool//3", "pool//5"]),
    ("idpd_bonus", ["1+IF(crystals>0,1,0)", "MOD(pool,2)", "IF(MOD(pool,4)=1,1,0)"]),
    ("idpd_bonus", ["IF(pool<5,1,0)+3*crystals", "IF(crystals>0,1,0)"]),
    ("shield_uses", [0, 1, 2, 3, 5]),
    ("glitch_uses", [0, 1, 3, 4]),
    ("detector_uses", [0, 1, 2]),
]
"""A setting, and values of it from the hardest to the easiest."""
BESIDE = {"glitch_uses": {"idpd_die": "d4"}, "detector_uses": {"idpd_die": "d4"}}
"""With the rulebook's die, a team hardly needs these abilities."""


def house_rule_targets() -> list[Section]:
    with contextlib.redirect_stderr(io.StringIO()):
        return [
            targets("heist: expert less skilled, in points", list(_expert_over_skilled())),
            targets("heist: kinder rules less harder ones, in points", list(_kinder_over_harder())),
        ]


@functools.cache
def _wins(policy: str, name: str, value: str | int) -> np.ndarray:
    games = simlab.run(
        "heist", settings={name: value, **BESIDE.get(name, {})}, policy=policy, games=GAMES[policy]
    ).games
    return 100.0 * (games["outcome"] == "win").to_numpy()


def _gain(what: str, before: np.ndarray, after: np.ndarray) -> list[str]:
    gain = after - before[: len(after)]
    margin = 1.96 * gain.std(ddof=1) / len(gain) ** 0.5
    return target(f"{what}: {after.mean() - gain.mean():.1f}% to {after.mean():.1f}%, ±{margin:.1f}", gain.mean(), -2)


def _expert_over_skilled() -> Iterator[list[str]]:
    for name, values in EVER_KINDER:
        for value in values:
            yield _gain(f"{name}={value}", _wins("skilled", name, value), _wins("expert", name, value))


def _kinder_over_harder() -> Iterator[list[str]]:
    for policy, (name, values) in itertools.product(GAMES, EVER_KINDER):
        for harder, kinder in itertools.pairwise(values):
            what = f"{policy}, {name}={harder} to {kinder}"
            yield _gain(what, _wins(policy, name, harder), _wins(policy, name, kinder))


def tuning_targets() -> list[Section]:
    """Six sides leave gaps between the win rates, so a target that they miss is tried with eight, and then ten."""
    rows = []
    with contextlib.redirect_stderr(io.StringIO()):
        simlab.run("heist", games=10)  # compiles
        for wanted in range(20, 95, 5):
            for sides in (6, 8, 10):
                answer, won, seconds = _tuned(wanted, sides)
                if abs(won - wanted) <= 2:
                    break
            rows.append(target(f"{wanted}%: {answer} wins {won:.1f}%; points off", abs(won - wanted), most=2))
            rows.append(target(f"{wanted}%: seconds to tune over {sides} sides", seconds, most=30))
    return [targets("heist: tuned by its die and crystal bonus", rows)]


def _tuned(wanted: int, sides: int) -> tuple[str, float, float]:
    """The answer, the percentage that it wins on another seed, and the seconds that it took to find."""
    vary, began = {"idpd_die": f"faces:{sides}:1..4", "crystal_bonus": "0..2"}, time.perf_counter()
    best = simlab.tune("heist", target=f"win_rate={wanted}%", vary=vary, threads=2).summary.iloc[0]
    seconds = time.perf_counter() - began
    answer = {"idpd_die": best["idpd_die"], "crystal_bonus": int(best["crystal_bonus"])}
    won = 100 * simlab.run("heist", settings=answer, games=40_000, seed=1).summary["win_rate"][0]
    return " ".join(f"{name}={value}" for name, value in answer.items()), won, seconds
