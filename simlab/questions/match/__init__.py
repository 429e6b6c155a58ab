"""`match`: policies against each other, with the seats rotated."""

from simlab.questions.match.ask import match
from simlab.questions.match.result import Match

__all__ = ["Match", "match"]
