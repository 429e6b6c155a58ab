"""python -m benchmarks [PART ...]. Run it on a machine that is doing nothing else."""

import subprocess
import sys

from benchmarks import house_rules, processes, search, throughput
from simlab.report.tables import sections_text

PARTS = {
    "speed": throughput.one_core_speeds,
    "scaling": throughput.scaling,
    "search": search.search_targets,
    "house-rules": house_rules.house_rule_targets,
    "tuning": house_rules.tuning_targets,
    "start": processes.start_up,
    "memory": processes.memory,
}

if __name__ == "__main__":
    asked = sys.argv[1:] or list(PARTS)
    if not set(asked) <= set(PARTS):
        sys.exit(f"The parts are: {', '.join(PARTS)}.")
    if len(asked) == 1:
        print(sections_text([], [], PARTS[asked[0]]()), end="\n\n", flush=True)
    else:
        # Each in a process of its own: a child's peak memory starts from its parent's.
        for part in asked:
            subprocess.run([sys.executable, "-m", "benchmarks", part], check=True)
