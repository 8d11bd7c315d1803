"""Reads a character's advances as a whole: what the GM gave, what the player spent, and what is left."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from rulesets.core.budget import Budget
from rulesets.core.character import CharacterData
from rulesets.core.differences import Difference, number_differences
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.game import Game, games
from rulesets.core.problems import WAITING
from rulesets.core.questions import ADVANCE_STEP, Question, Step
from rulesets.core.words import Amount, counted, join_words

Advance = Mapping[str, Any]

HEAD_START = "opening"
"""This key marks an advance that only brings a character up to a table's starting level."""


def granted_part(game: Game[Any], advance: Advance) -> dict[str, Any]:
    """Return the part of an advance that the GM gives."""
    return {key: value for key, value in advance.items() if value and (key in game.awards or key == HEAD_START)}


def chosen_part(game: Game[Any], advance: Advance) -> dict[str, Any]:
    """Return the part of an advance that the player chooses."""
    return {key: value for key, value in advance.items() if value and key not in game.awards and key != HEAD_START}


def is_given(game: Game[Any], advance: Advance) -> bool:
    """Return whether the GM gave this advance, which is false if it only spends from the bank."""
    return game.levelled or bool(granted_part(game, advance))


def describe_awards(game: Game[Any], awards: Mapping[str, Amount]) -> str:
    return join_words(counted(awards[key], unit) for key, unit in game.awards.items() if awards.get(key))


def list_steps(evaluation: Evaluation) -> list[Step]:
    return [step for step in evaluation.steps.values() if step.advance is not None]


def get_step_key(index: int) -> str:
    return f"{ADVANCE_STEP}{index + 1}"


def append_advance(character: CharacterData, advance: Advance | None = None) -> CharacterData:
    return character.with_advances([*character.advances, dict(advance or {})])


def ensure_advance(character: CharacterData, index: int) -> CharacterData:
    """Return the character with an empty advance at this index, if that is the next one."""
    return append_advance(character) if index == len(character.advances) else character


def tidy_advance(character: CharacterData, index: int) -> CharacterData:
    """Return the character with no trace of the choices in an advance, if none of them counts any more.

    If nothing was given in it either, and it is the last, the advance goes too.
    """
    if index >= len(character.advances):
        return character
    game = games()[character.game]
    advances = list(character.advances)
    if chosen_part(game, advances[index]):
        step = list_steps(evaluate(character))[index]
        is_answered = any(each.answer for each in step.questions if get_name(each) not in game.awards)
        if is_answered or any(problem.broken for problem in step.problems):
            return character
    advances[index] = granted_part(game, advances[index])
    if index == len(advances) - 1 and not is_given(game, advances[index]):
        advances.pop()
    return character.with_advances(advances)


def find_unspent_advance(character: CharacterData) -> int:
    """Return the index of the latest advance if it is open and nothing is chosen in it, or else that of the next."""
    latest = len(character.advances) - 1
    if latest < 0 or is_closed(character, latest) or chosen_part(games()[character.game], character.advances[latest]):
        return latest + 1
    return latest


def get_name(question: Question) -> str:
    """Return a question's key within its advance: "buy" for "advances.2.buy"."""
    return question.key.split(".", 2)[2] if question.key.startswith("advances.") else question.key


def list_changes(evaluation: Evaluation, index: int) -> list[Difference]:
    """Return the numbers that one advance changed."""
    character = evaluation.character

    def after(count: int) -> Evaluation:
        is_all = count == len(character.advances)
        return evaluation if is_all else evaluate(character.with_advances(character.advances[:count]))

    return number_differences(after(index), after(index + 1))


def count_banked(evaluation: Evaluation) -> dict[str, Amount]:
    """Return what is left to spend on advances, by unit."""
    totals = evaluation.values.totals
    accounts = (account for account in evaluation.game.accounts if not account.money)
    return {account.unit: totals.get(account.income, 0) - totals.get(account.outgo, 0) for account in accounts}


def find_adjustment_time(evaluation: Evaluation) -> int:
    """Return the `from_advance` of an adjustment made now: it follows every choice, and precedes what is unspent."""
    character = evaluation.character
    spent = (number for number, each in enumerate(character.advances, 1) if chosen_part(evaluation.game, each))
    return max([max(spent, default=0) + 1, *(each.from_advance or 0 for each in character.adjustments)])


def is_closed(character: CharacterData, index: int) -> bool:
    """Tell whether an adjustment has been made since an advance, so that what is bought now belongs in a later one."""
    return any((each.from_advance or 0) > index + 1 for each in character.adjustments)


def find_award_budgets(game: Game[Any], step: Step) -> dict[str, Budget]:
    """Return the budgets of an advance that awards pay into, by the award's key."""
    by_unit = {budget.unit: budget for budget in step.budgets}
    return {key: by_unit[unit] for key, unit in game.awards.items() if unit in by_unit}


def describe_unspent(evaluation: Evaluation) -> str:
    """Say what a grant has left for the player to do. Savings that they chose to bank are not mentioned."""
    if choices := evaluation.open_choices:
        return f"{counted(len(choices), 'choice|choices')} to make"
    if words := describe_awards(evaluation.game, _count_unspent_awards(evaluation)):
        return f"{words} to spend"
    return next((problem.message for problem in evaluation.problems if problem.code == WAITING), "")


def _count_unspent_awards(evaluation: Evaluation) -> dict[str, Amount]:
    """Return what is left of each award. One with an account counts only until something is bought after it."""
    game = evaluation.game
    steps = list_steps(evaluation)
    if not steps:
        return {}
    bank = count_banked(evaluation)
    budgets = find_award_budgets(game, steps[-1])
    advances = evaluation.character.advances
    fresh = len(list(takewhile(lambda each: not chosen_part(game, each), reversed(advances))))
    unspent = {}
    for key, unit in game.awards.items():
        first = len(advances) - fresh if unit in bank or key not in budgets else 0
        given = sum(evaluation.questions[f"advances.{index}.{key}"].answer or 0 for index in range(first, len(steps)))
        if given:
            unspent[key] = max(0, bank.get(unit, min(given, budgets[key].left) if key in budgets else given))
    return unspent


def award_reminders(evaluation: Evaluation) -> list[str]:
    """Return what the character's entries say about awards. These are words for the GM, and add nothing."""
    entries = evaluation.used.values() if evaluation.game.awards else ()
    return [f"{entry.name}: {entry.text}" if entry.text else entry.name for entry in entries if entry.award_reminder]


def find_step_over_cap(evaluation: Evaluation) -> Step | None:
    """Return the first level that the rulings do not allow."""
    return next((step for step in evaluation.steps.values() if step.capped_by), None)
