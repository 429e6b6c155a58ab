"""`run` and `sweep`: the figures of one configuration, or of a grid of them."""

from simlab.questions.sweep.ask import run, run_so_far, sweep
from simlab.questions.sweep.result import Runs

__all__ = ["Runs", "run", "run_so_far", "sweep"]
