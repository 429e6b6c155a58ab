"""The win chance of a position, or any other expected figure, by playing on from it many times."""

from simlab.engine.forecast.forecaster import FACE_DOWN, PLAY, Forecaster, Split, compile_forecasts, sees_hidden
from simlab.engine.forecast.hint import Hint, hint, seat_results

__all__ = [
    "FACE_DOWN",
    "PLAY",
    "Forecaster",
    "Hint",
    "Split",
    "compile_forecasts",
    "hint",
    "seat_results",
    "sees_hidden",
]
