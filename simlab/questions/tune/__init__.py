"""`tune`: the settings that come nearest to some targets."""

from simlab.questions.tune.ask import tune
from simlab.questions.tune.result import Tuning

__all__ = ["Tuning", "tune"]
