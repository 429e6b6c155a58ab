"""`audit`: what in a game matters."""

from simlab.questions.audit.ask import audit
from simlab.questions.audit.result import Audit

__all__ = ["Audit", "audit"]
