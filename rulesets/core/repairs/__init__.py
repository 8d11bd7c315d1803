"""One-click fixes for a problem. Candidates are guessed from the questions, and judged by the real rules."""

from rulesets.core.repairs.search import Repair, repairs

__all__ = ["Repair", "repairs"]
