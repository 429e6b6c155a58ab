"""Monte Carlo balance analysis for board games.

The names here, `simlab.kit`, and the `state` and `moves` modules of each built-in game are the public interface.
"""

import importlib
from typing import TYPE_CHECKING, Any

from simlab.errors import SimlabError
from simlab.version import __version__ as __version__

if TYPE_CHECKING:
    from simlab.interactive.cardsets import check_cards, export_cards
    from simlab.interactive.check import check
    from simlab.interactive.describe import describe
    from simlab.interactive.explore import explore
    from simlab.interactive.load import load
    from simlab.interactive.play import play
    from simlab.questions.audit import audit
    from simlab.questions.compare import compare
    from simlab.questions.explain import explain
    from simlab.questions.fit import fit
    from simlab.questions.match import match
    from simlab.questions.replay import replay
    from simlab.questions.sweep.ask import run, sweep
    from simlab.questions.tune import tune

# Each is imported on first use, so that `simlab --help` waits for neither pandas nor numba.
_HOMES = {
    "audit": "questions.audit",
    "check": "interactive.check",
    "check_cards": "interactive.cardsets",
    "compare": "questions.compare",
    "describe": "interactive.describe",
    "explain": "questions.explain",
    "explore": "interactive.explore",
    "export_cards": "interactive.cardsets",
    "fit": "questions.fit",
    "load": "interactive.load",
    "match": "questions.match",
    "play": "interactive.play",
    "replay": "questions.replay",
    "run": "questions.sweep",
    "sweep": "questions.sweep",
    "tune": "questions.tune",
}
__all__ = [
    "SimlabError",
    "audit",
    "check",
    "check_cards",
    "compare",
    "describe",
    "explain",
    "explore",
    "export_cards",
    "fit",
    "load",
    "match",
    "play",
    "replay",
    "run",
    "sweep",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'simlab' has no attribute '{name}'")
    return getattr(importlib.import_module(f"simlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
