"""Speed and memory, as ratios within one run. `make bench` runs them, and docs/speed.md explains the method."""
