"""The picks that a career asks for at set points, and how they follow a ruling that moves those points."""

from collections.abc import Iterable
from typing import Any

from rulesets.core.career import get_name
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.questions import Picks, Question


def carry_picks(before: CharacterData, after: CharacterData) -> CharacterData:
    """Return `after`, with the picks that its rulings ask for at another point of the career moved there.

    A ruling may move the moment at which a milestone is reached. What the player chose for it goes along.
    """
    if before.rulings == after.rulings or not before.advances:
        return after
    old = list_milestones(evaluate(before).questions.values())
    if any(before.answer(each.key) != after.answer(each.key) for each in old):
        return after
    moved = after
    # A pick can change later prices, and so move a later milestone in its turn.
    for _ in range(len(old)):
        new = list_milestones(evaluate(moved).questions.values())
        answers: dict[str, Any] = {}
        for name in dict.fromkeys(get_name(each) for each in old):
            answers |= _deal_picks(*([each for each in side if get_name(each) == name] for side in (old, new)))
        dealt = after.with_answers(answers)
        if dealt == moved:
            break
        moved = dealt
    return moved


def list_milestones(questions: Iterable[Question]) -> list[Picks]:
    """Return the questions that ask for an exact number of picks."""
    picks = (each for each in questions if isinstance(each, Picks) and not each.about)
    return [each for each in picks if each.least and each.least == each.most]


def _deal_picks(old: list[Picks], new: list[Picks]) -> dict[str, Any]:
    """Return the answers that hand the old questions' picks to the new ones, in order."""
    if [(each.key, each.least) for each in old] == [(each.key, each.least) for each in new]:
        return {}
    picks = [pick for each in old for pick in each.answer]
    room = sum(each.least for each in new)
    answers: dict[str, Any] = {}
    for each in old:
        # Picks for which there is no room stay where they are, and count again if the ruling is taken back.
        if room > 0:
            answers[each.key] = None
        room -= len(each.answer)
    for each in new:
        if picks:
            answers[each.key] = picks[: each.least]
            del picks[: each.least]
    return answers
