"""Monte Carlo balance analysis for board games.

The names here, `simlab.kit`, and the `state` and `moves` modules of each built-in game are the public interface.
"""

import importlib
from typing import TYPE_CHECKING, Any

from simlab.errors import SimlabError

__version__ = "0.1.0"

if TYPE_CHECKING:
    from simlab.analysis.audit import audit
    from simlab.analysis.compare import compare
    from simlab.analysis.tune import tune
    from simlab.runs.cardsets import check_cards, export_cards
    from simlab.runs.contract import check
    from simlab.runs.describe import describe
    from simlab.runs.load import load
    from simlab.runs.replay import replay
    from simlab.runs.sweep import run, sweep

# Each is imported on first use, so that `simlab --help` waits for neither pandas nor numba.
_HOMES = {
    "audit": "analysis.audit",
    "check": "runs.contract",
    "check_cards": "runs.cardsets",
    "compare": "analysis.compare",
    "describe": "runs.describe",
    "export_cards": "runs.cardsets",
    "load": "runs.load",
    "replay": "runs.replay",
    "run": "runs.sweep",
    "sweep": "runs.sweep",
    "tune": "analysis.tune",
}
__all__ = [
    "SimlabError",
    "audit",
    "check",
    "check_cards",
    "compare",
    "describe",
    "export_cards",
    "load",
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
