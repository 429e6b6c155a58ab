"""`run` and `sweep`: the figures of one configuration, or of a grid of them."""

from simlab.questions.sweep.ask import run, sweep
from simlab.questions.sweep.result import Runs

__all__ = ["Runs", "run", "sweep"]
