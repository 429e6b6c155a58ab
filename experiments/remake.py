"""Remakes results/: a summary and a figure for each experiment here, and for an audit of each game.

python experiments/remake.py [NAME ...]
"""

import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import simlab
from simlab.games import NAMES

HERE = Path(__file__).parent
RESULTS = HERE.parent / "results"
STUDIES: dict[str, Callable[..., object]] = {
    **{file.stem: partial(simlab.sweep, file, keep_games=False) for file in sorted(HERE.glob("*.toml"))},
    **{f"{game}_audit": partial(simlab.audit, game) for game in NAMES},
    # At the rulebook's settings `skilled` nearly always wins the heist, which leaves an audit little to find.
    "heist_hard_audit": partial(simlab.audit, "heist", settings={"idpd_bonus": 1}),
}


def remake(name: str) -> None:
    print(name, file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        result = STUDIES[name](out=folder)
        RESULTS.mkdir(exist_ok=True)
        (RESULTS / f"{name}.txt").write_text(f"{result}\n", encoding="utf-8", newline="\n")
        shutil.copyfile(Path(folder, "summary.csv"), RESULTS / f"{name}.csv")
        shutil.copyfile(Path(folder, "figure.png"), RESULTS / f"{name}.png")


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(STUDIES):
        sys.exit(f"There is no study {min(unknown)}. Choose from: {', '.join(STUDIES)}.")
    for name in sys.argv[1:] or STUDIES:
        remake(name)
