"""`audit`: what in a game matters."""

from simlab.analysis.audit.ask import audit
from simlab.analysis.audit.result import Audit

__all__ = ["Audit", "audit"]
