"""python -m benchmarks [all | PART ...]. Run it on a machine that is doing nothing else."""

import subprocess
import sys

from benchmarks import card_texts, house_rules, processes, search, throughput, waiting
from simlab.report.tables import sections_text

USUAL = {
    "speed": throughput.one_core_speeds,
    "bots": waiting.bots,
    "start": waiting.start,
    "questions": waiting.questions,
    "cells": waiting.cells,
}
"""What runs if no part is named."""
PARTS = USUAL | {
    "scaling": throughput.scaling,
    "search": search.search_targets,
    "house-rules": house_rules.house_rule_targets,
    "tuning": house_rules.tuning_targets,
    "stop": processes.stopping,
    "memory": processes.memory,
    "texts": card_texts.text_targets,
}

if __name__ == "__main__":
    asked = list(PARTS) if sys.argv[1:] == ["all"] else sys.argv[1:] or list(USUAL)
    if not set(asked) <= set(PARTS):
        sys.exit(f"The parts are: {', '.join(PARTS)}. `all` runs them all.")
    if len(asked) == 1:
        print(sections_text([], [], PARTS[asked[0]]()), end="\n\n", flush=True)
    else:
        # Each in a process of its own: a child's peak memory starts from its parent's.
        failed = [part for part in asked if subprocess.run([sys.executable, "-m", "benchmarks", part]).returncode]
        if rest := [part for part in PARTS if part not in asked]:
            print(f'Not run: make bench PARTS="{" ".join(rest)}"')
        sys.exit(f"Failed: {', '.join(failed)}." if failed else 0)
