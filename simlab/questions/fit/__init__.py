"""Models of a designer's own playtest groups."""

from simlab.questions.fit.ask import fit
from simlab.questions.fit.result import Fit

__all__ = ["Fit", "fit"]
