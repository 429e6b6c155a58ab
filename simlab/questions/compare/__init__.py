"""`compare`: two variants on the same deals and rolls."""

from simlab.questions.compare.ask import compare
from simlab.questions.compare.result import Comparison

__all__ = ["Comparison", "compare"]
