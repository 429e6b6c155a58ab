"""`tune`: the settings that come nearest to some targets."""

from simlab.analysis.tune.ask import tune
from simlab.analysis.tune.result import Tuning

__all__ = ["Tuning", "tune"]
