"""The win chance of a position, or any other expected figure, by playing on from it many times."""

from simlab.engine.forecast.forecaster import Forecaster, Split
from simlab.engine.forecast.hint import Hint, hint

__all__ = ["Forecaster", "Hint", "Split", "hint"]
