"""Throwing dice, typing in real ones, and placing the scores."""

from collections import Counter
from collections.abc import Iterable

from characters.common.errors import Refused
from characters.models import Campaign
from characters.services.campaign_policy import may_reroll, may_type_dice
from characters.services.dice import RANDOM, check_reroll
from characters.services.saving import NewDice
from characters.wizard.edit import OUT_OF_DATE, Edit
from characters.wizard.fields import DiceField
from rulesets.core.questions import DiceQuestion, Place
from rulesets.core.words import join_words


def roll(edit: Edit) -> None:
    roll_missing(edit, edit.argument.split())


def roll_missing(edit: Edit, keys: Iterable[str]) -> list[DiceQuestion]:
    """Roll only the dice that are missing, so that a second press changes nothing. Return the questions rolled."""
    questions = [edit.get_question(key, DiceQuestion) for key in dict.fromkeys(keys)]
    rolled = [(each, each.completed(each.answer, RANDOM)) for each in questions if each.missing(each.answer)]
    if rolled:
        _save_dice(edit, rolled, NewDice())
    for question, _ in rolled:
        edit.posted.errors.pop(question.key, None)
    return [edit.get_question(question.key, DiceQuestion) for question, _ in rolled]


def reroll(edit: Edit) -> None:
    """Roll again. The button holds how many rolls its page had seen, so an old page does not roll a third time."""
    key, _, rolls_seen = edit.argument.partition(" ")
    question = edit.get_question(key, DiceQuestion)
    if rolls_seen != str(sum(each.key == key for each in edit.character.logged_rolls)):
        return
    if warning := _find_warning(edit, question, by_server=True):
        edit.ask_first(key, warning, "Yes, reroll", edit.button)
    else:
        _save_dice(edit, [(question, question.completed([], RANDOM))], NewDice(rerolled={key}))


def ask_reroll(edit: Edit) -> None:
    question = edit.get_question(edit.argument, DiceQuestion)
    seat = edit.character.current_seat
    if question.once or seat is None or seat.campaign.rerolls != Campaign.Rerolls.REQUEST:
        raise Refused(OUT_OF_DATE)
    if not may_reroll(seat, question.key):
        seat.rerolls[question.key] = "asked"
        seat.save(update_fields=["rerolls", "changed_at"])


def save_typed_dice(edit: Edit, key: str, faces: list[int]) -> None:
    """Add real dice to those that are missing, or put them in place of all."""
    question = edit.get_question(key, DiceQuestion)
    if DiceField(question).completes(question.answer, faces):
        _save_dice(edit, [(question, [*question.answer, *faces])], NewDice(typed={key}))
    elif warning := _find_warning(edit, question, by_server=False):
        edit.ask_first(key, warning, "Yes, replace the dice", "")
        raise Refused(warning)
    else:
        _save_dice(edit, [(question, faces)], NewDice(typed={key}, rerolled={key}))


def _find_warning(edit: Edit, question: DiceQuestion, *, by_server: bool) -> str:
    """Say what a finished character would lose by new dice, if they are allowed at all."""
    character = edit.character
    seat = character.current_seat
    check_reroll(character, question, by_server=by_server)
    is_allowed = may_reroll(seat, question.key) and (by_server or may_type_dice(seat))
    if edit.confirmed or not character.finished_at or not is_allowed:
        return ""
    questions = edit.evaluation.questions
    cleared = join_words(f"“{questions[key].label}”" for key in question.resets if key in questions)
    effect = f"clear {cleared}" if cleared else "change its numbers"
    return f"{character} is finished. New dice would {effect}, and Undo cannot bring the old ones back."


def _save_dice(edit: Edit, rolls: list[tuple[DiceQuestion, list[int]]], dice: NewDice) -> None:
    edit.save(dice.enter(edit.document, rolls), dice=dice)


def place(edit: Edit) -> None:
    key, target, score, *_ = [*edit.argument.split(), "", "", ""]
    question = edit.get_question(key, Place)
    scores = {str(each): each for each in question.scores}
    names = [option.id for option in question.options]
    if score not in scores or target not in names:
        raise Refused(OUT_OF_DATE)
    placed = {name: held for name, held in question.answer.items() if name != target}
    if Counter(placed.values())[scores[score]] == question.scores.count(scores[score]):
        del placed[next(name for name, held in placed.items() if held == scores[score])]
    placed[target] = scores[score]
    # One score left has only one place to go. This is also what swaps two scores.
    if len(left := list((Counter(question.scores) - Counter(placed.values())).elements())) == 1:
        placed[next(name for name in names if name not in placed)] = left[0]
    edit.save_answers({key: placed}, question.label)
