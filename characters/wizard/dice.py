"""Throwing dice, typing in real ones, and placing the scores."""

from collections import Counter

from characters.common.errors import Refused
from characters.models import Campaign
from characters.services.campaign_policy import may_reroll
from characters.services.dice import RANDOM, check_reroll
from characters.wizard.edit import OUT_OF_DATE, Edit
from characters.wizard.fields import DiceField
from rulesets.core.questions import DiceQuestion, Place


def roll(edit: Edit) -> None:
    """Only missing dice are thrown, so pressing it twice changes nothing."""
    for question in [edit.question(key, DiceQuestion) for key in dict.fromkeys(edit.argument.split())]:
        if question.missing(question.answer):
            _throw(edit, question, question.completed(question.answer, RANDOM), again=False)
            edit.posted.errors.pop(question.key, None)


def reroll(edit: Edit) -> None:
    key, _, throws_seen = edit.argument.partition(" ")
    question = edit.question(key, DiceQuestion)
    if throws_seen == str(sum(throw.key == key for throw in edit.character.thrown)):
        _throw(edit, question, question.completed([], RANDOM), again=True)


def ask_reroll(edit: Edit) -> None:
    question, seat = edit.question(edit.argument, DiceQuestion), edit.character.current_seat
    if question.once or seat is None or seat.campaign.rerolls != Campaign.Rerolls.REQUEST:
        raise Refused(OUT_OF_DATE)
    if not may_reroll(seat, question.key):
        seat.rerolls[question.key] = "asked"
        seat.save(update_fields=["rerolls", "changed_at"])


def take_typed(edit: Edit, key: str, faces: list[int]) -> None:
    question = edit.question(key, DiceQuestion)
    again = not DiceField(question).completes(question.answer, faces)
    edit.dice.typed.add(key)
    _throw(edit, question, faces if again else [*question.answer, *faces], again=again)


def _throw(edit: Edit, question: DiceQuestion, faces: list[int], *, again: bool) -> None:
    if again:
        # Asked here as well as in the write, so that the answers which came with it are still saved.
        check_reroll(edit.character, question, by_server=question.key not in edit.dice.typed)
        edit.dice.rerolled.add(question.key)
    edit.dice.cleared_choices.update(question.resets)
    edit.answer({question.key: faces, **dict.fromkeys(question.resets)})


def place(edit: Edit) -> None:
    key, target, score, *_ = [*edit.argument.split(), "", "", ""]
    question = edit.question(key, Place)
    scores, names = {str(each): each for each in question.scores}, [option.id for option in question.options]
    if score not in scores or target not in names:
        raise Refused(OUT_OF_DATE)
    placed = {name: held for name, held in question.answer.items() if name != target}
    if Counter(placed.values())[scores[score]] == question.scores.count(scores[score]):
        del placed[next(name for name, held in placed.items() if held == scores[score])]
    placed[target] = scores[score]
    # One score left has only one place to go. This is also what swaps two scores.
    if len(left := list((Counter(question.scores) - Counter(placed.values())).elements())) == 1:
        placed[next(name for name in names if name not in placed)] = left[0]
    edit.answer({key: placed}, question.label)
