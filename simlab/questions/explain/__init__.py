"""`explain`: when a game is decided, and by what."""

from simlab.questions.explain.ask import explain
from simlab.questions.explain.result import Explanation

__all__ = ["Explanation", "explain"]
