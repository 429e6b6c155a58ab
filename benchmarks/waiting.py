"""The wait from a question to its answer, side by side with the first release."""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

from benchmarks.release import RELEASE, Answer, Session, Version, release, today
from benchmarks.timing import ROUNDS, one_core, target, targets
from simlab.games import NAMES
from simlab.report.tables import Section
from simlab.stats.intervals import gap_interval

BOTS = [
    *(("timestream", "skilled", {"players": players}, 15_000, 2) for players in (1, 2, 3, 4)),
    ("heist", "skilled", {}, 30_000, None),
    ("heist", "skilled", {"idpd_bonus": 1}, 30_000, None),
    *((game, "expert", {}, 200, 2) for game in NAMES),
    *((game, "casual", {}, 30_000, None) for game in NAMES),
    *((game, "random", {}, 100_000, None) for game in NAMES),
]
"""The game, the policy, the settings, the games of one round, and how many times as fast it is to be."""
_SMALL_RUN = ("-m", "simlab", "run", "timestream", "-n", 1000)
_COLD_ROUNDS, _WARM_ROUNDS = 3, 21
_MATTERS = 0.02
"""A change matters if the release finds that it surely moves the win rate, and by this much."""


def bots() -> list[Section]:
    speeds, strengths, ratios = [], [], []
    with one_core(), release().session() as old, today().session() as new:
        for game, policy, settings, games, least in BOTS:
            name = ", ".join([game, policy, *(f"{key}={value}" for key, value in settings.items())])
            asked: dict[str, Any] = {"policy": policy, "settings": settings, "threads": 1, "keep_games": False}
            for side in (old, new):
                side.ask("run", game, games=1, **asked)
            rounds = [
                [side.ask("run", game, games=games, seed=n, **asked) for side in (old, new)] for n in range(ROUNDS)
            ]
            before, after = zip(*rounds, strict=True)
            ratio = statistics.median(first.seconds / second.seconds for first, second in rounds)
            rates = (games / statistics.median(answer.seconds for answer in side) for side in (before, after))
            speeds.append([name, *(f"{rate:,.0f}" for rate in rates), f"{ratio:.2f}"])
            strengths.append([name, *_win_rates(before, after)])
            ratios += [target(f"{name}: games/s, today / {RELEASE}", ratio, least)] if least else []
    note = "Each version plays by its own rules and stand-in cards, so a change to those moves the win rate too."
    return [
        Section("Games a second on one core", ["", RELEASE, "today", "ratio"], speeds, left=(0,)),
        Section("Win rates", ["", "games", RELEASE, "today", "points", "95% interval"], strengths, [note], left=(0,)),
        targets("Targets for the bots", ratios),
    ]


def _win_rates(before: tuple[Answer, ...], after: tuple[Answer, ...]) -> list[str]:
    games = sum(answer.summary[0]["games"] for answer in before)
    old, new = (sum(answer.summary[0]["wins"] for answer in side) for side in (before, after))
    low, high = gap_interval(new, games, old, games)
    change = [f"{100 * (new - old) / games:+.1f}", f"{100 * low:+.1f} to {100 * high:+.1f}"]
    return [f"{games:,}", f"{old / games:.1%}", f"{new / games:.1%}", *change]


def _cold(side: Version) -> float:
    with tempfile.TemporaryDirectory() as cache:
        return side.measure(*_SMALL_RUN, cache=cache)[0]


def start() -> list[Section]:
    today().measure("-c", "import numba, pandas")
    colds = [(_cold(release()), _cold(today())) for _ in range(_COLD_ROUNDS)]
    old_cold, cold = map(statistics.median, zip(*colds, strict=True))
    for side in (release(), today()):
        side.measure(*_SMALL_RUN)
    rounds = [
        (
            today().measure("-c", "import numba, pandas")[0],
            release().measure(*_SMALL_RUN)[0],
            today().measure(*_SMALL_RUN)[0],
        )
        for _ in range(_WARM_ROUNDS)
    ]
    imports, old_warm, warm = map(statistics.median, zip(*rounds, strict=True))
    seconds = [
        ["1,000 games of timestream on an empty cache", f"{old_cold:.1f}", f"{cold:.1f}"],
        ["the same again", f"{old_warm:.2f}", f"{warm:.2f}"],
        ['python -c "import numba, pandas"', f"{imports:.2f}", f"{imports:.2f}"],
    ]
    helps = [today().measure("-m", "simlab", "--help")[0] for _ in range(ROUNDS)]
    rows = [
        target(f"empty cache: today / {RELEASE}", statistics.median(new / old for old, new in colds), most=0.5),
        target("warm command / importing numba and pandas", statistics.median(r[2] / r[0] for r in rounds), most=1.0),
        target("simlab --help, seconds", statistics.median(helps), most=0.3),
    ]
    return [Section("Seconds", ["", RELEASE, "today"], seconds, left=(0,)), targets("Targets for starting", rows)]


def questions() -> list[Section]:
    with release().session() as old, today().session() as new:
        for side in (old, new):
            side.ask("audit", "timestream", games=2, card_sets=0)  # this compiles
        rows, ratios = zip(*_audit(old, new), *_tune(old, new), strict=True)
    return [
        Section("Questions, on all cores", ["", RELEASE, "today"], list(rows), left=(0,)),
        targets("Targets for questions", [ratio for ratio in ratios if ratio]),
    ]


def _audit(old: Session, new: Session) -> Iterator[tuple[list[str], list[str] | None]]:
    before, after = old.ask("audit", "timestream"), new.ask("audit", "timestream")
    ratio = target(f"audit: seconds, today / {RELEASE}", after.seconds / before.seconds, most=0.5)
    yield ["audit timestream: seconds", f"{before.seconds:.1f}", f"{after.seconds:.1f}"], ratio
    yield ["audit: changes tried", str(len(before.summary)), str(len(after.summary))], None
    yield ["audit: games played", f"{before.games:,}", f"{after.games:,}"], None
    now = {row["change"]: row for row in after.summary if row["diff"] is not None}
    matter = [row for row in before.summary if row["clear"] and abs(row["diff"]) >= _MATTERS and row["change"] in now]
    old_width, width = (
        statistics.median(50 * (row["diff_hi"] - row["diff_lo"]) for row in rows)
        for rows in (matter, [now[row["change"]] for row in matter])
    )
    what = f"audit: median margin in points, on the {len(matter)} changes that matter"
    yield (
        [what, f"{old_width:.2f}", f"{width:.2f}"],
        target(f"audit: that margin, today / {RELEASE}", width / old_width, most=1),
    )


def _tune(old: Session, new: Session) -> Iterator[tuple[list[str], list[str] | None]]:
    asked: dict[str, Any] = {"vary": {"machine_health": "1..20"}, "precision": 0.005}
    old_share, share = (
        side.ask("tune", "timestream", target={"win_rate": 0.6}, **asked).games
        / side.ask("sweep", "timestream", keep_games=False, **asked).games
        for side in (old, new)
    )
    what = "tune on a grid of 20: games / those of a sweep to the same precision"
    yield [what, f"{old_share:.2f}", f"{share:.2f}"], target(what, share, most=1)


def _grid(thousands: int) -> list[Any]:
    axes = ["machine_health=1..25", "players=1..4", "repair_cap=1..10", f"max_rounds=41..{40 + thousands}"]
    return ["-m", "simlab", "sweep", "timestream", "-n", 10, *(word for axis in axes for word in ("--vary", axis))]


def cells() -> list[Section]:
    """The release takes too long and too much for the whole grid, so it gets two fifths of it."""
    if sys.platform == "win32":
        return []
    for side in (release(), today()):
        side.measure(*_SMALL_RUN)  # compiling has a peak of its own
    (old_seconds, old_peak), (seconds, peak) = release().measure(*_grid(40)), today().measure(*_grid(100))
    rows = [
        [RELEASE, "40,000", f"{old_seconds:.0f}", f"{old_peak:,.0f}"],
        ["today", "100,000", f"{seconds:.0f}", f"{peak:,.0f}"],
    ]
    return [
        Section("A timestream sweep, 10 games a cell", ["", "cells", "seconds", "peak MB"], rows, left=(0,)),
        targets("Target for memory", [target("100,000 cells, MB", peak, most=1000)]),
    ]
