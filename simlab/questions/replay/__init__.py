"""`replay`: one game of a run, move by move, on the same compiled rules."""

from simlab.questions.replay.ask import CutShortError, play_again, replay
from simlab.questions.replay.result import Replay, playthrough

__all__ = ["CutShortError", "Replay", "play_again", "playthrough", "replay"]
