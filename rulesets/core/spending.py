"""Tells spending what was gained in play from any other change that a player makes to a build."""

from collections import Counter
from enum import Enum, auto
from typing import Any

from rulesets.core.career import is_closed, is_given
from rulesets.core.differences import is_prose
from rulesets.core.entries import Entry
from rulesets.core.evaluation import Evaluation
from rulesets.core.problems import WAITING
from rulesets.core.questions import Question, Shortcuts
from rulesets.core.rulings_step import RULINGS_STEP
from rulesets.core.words import Amount


class BuildChange(Enum):
    """What a player has done to a build, which decides whether its approval holds."""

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
        is_open = step.advance is not None and _may_spend_in(after, step.advance)
        if not (is_open or _get_subject(question) in waiting) or not _extends(old, new):
            return BuildChange.REBUILD
        change = BuildChange.SPENDING
    if change is BuildChange.SPENDING and _sum_overspending(after) > _sum_overspending(before):
        return BuildChange.REBUILD
    return change


def _may_spend_in(evaluation: Evaluation, index: int) -> bool:
    """Tell whether an advance is still open, and follows a gift of the GM's. Points left from creation are none."""
    character = evaluation.character
    has_award = any(is_given(evaluation.game, advance) for advance in character.advances[: index + 1])
    has_bonus = any(each.source == "campaign" and each.amount > 0 for each in character.adjustments)
    return (has_award or has_bonus) and not is_closed(character, index)


def _sum_overspending(evaluation: Evaluation) -> Amount:
    """Return how far the advances exceed their budgets. A waiver makes that legal, but nobody awarded it."""
    overspent = (problem for problem in evaluation.problems if problem.code == "overspent")
    return sum(problem.size for problem in overspent if evaluation.steps[problem.step].advance is not None)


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
