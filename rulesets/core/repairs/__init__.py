"""One-click fixes for a problem or a pitfall. Candidates are guessed, and then judged by the real rules."""

from rulesets.core.repairs.candidates import with_counts
from rulesets.core.repairs.fixes import list_fixes, list_open_options, open_question, pay_for
from rulesets.core.repairs.proposals import Pitfall, Repair, find_pitfalls, was_ever_armed
from rulesets.core.repairs.search import repairs

__all__ = [
    "Pitfall",
    "Repair",
    "find_pitfalls",
    "list_fixes",
    "list_open_options",
    "open_question",
    "pay_for",
    "repairs",
    "was_ever_armed",
    "with_counts",
]
