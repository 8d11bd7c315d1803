"""Tells spending what was gained in play from any other change that a player makes to a build."""

from collections import Counter
from enum import Enum, auto
from typing import Any

from rulesets.core.career import is_closed
from rulesets.core.differences import is_prose
from rulesets.core.entries import Entry
from rulesets.core.evaluation import RULINGS_STEP, Evaluation
from rulesets.core.problems import WAITING
from rulesets.core.questions import Question, Shortcuts


class BuildChange(Enum):
    NONE = auto()
    """Only words have changed, or what the GM decides: awards, adjustments, rulings and the campaign's entries."""
    SPENDING = auto()
    """Choices were added where something gained in play waited for them, and none was taken back."""
    REBUILD = auto()


def classify_change(before: Evaluation, after: Evaluation) -> BuildChange:
    """Say what kind of change a player in a campaign has made between two versions."""
    if any(_is_rewritten(before.used.get(key, entry), entry) for key, entry in after.used.items()):
        return BuildChange.REBUILD
    waiting = {problem.key for problem in before.problems if problem.code == WAITING}
    waiting |= {problem.key for problem in before.open_choices}
    change = BuildChange.NONE
    for key, question in (before.questions | after.questions).items():
        old = _get_answer(before, key)
        new = _get_answer(after, key)
        step = after.step_of.get(key) or before.step_of[key]
        if old == new or step.key == RULINGS_STEP or isinstance(question, Shortcuts) or is_prose(question):
            continue
        if step.advance is not None and key.rpartition(".")[2] in after.game.awards:
            continue
        is_open = step.advance is not None and not is_closed(before.character, step.advance)
        if not (is_open or _get_subject(question) in waiting) or not _extends(old, new):
            return BuildChange.REBUILD
        change = BuildChange.SPENDING
    return change


def _is_rewritten(old: Entry, new: Entry) -> bool:
    """Tell whether the player changed an entry. Going back to ours from a deleted replacement is the GM's doing."""
    is_restored = old.source == "campaign" and new.source in ("book", "starter")
    return old != new and new.source != "campaign" and not is_restored


def _get_answer(evaluation: Evaluation, key: str) -> Any:
    question = evaluation.questions.get(key)
    return (question and question.answer) or None


def _get_subject(question: Question) -> str:
    """Return the question's key or, for a follow-up such as a keyterm, that of the choice that it follows."""
    return question.about[0] if question.about else question.key


def _extends(old: Any, new: Any) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return Counter(old) <= Counter(new)
    if isinstance(old, int) and isinstance(new, int):
        return old <= new
    return old is None
