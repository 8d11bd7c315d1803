"""The ways out of a pitfall. A game guesses them, and only those that the rules accept are offered."""

from collections.abc import Iterator
from itertools import islice

from rulesets.core.character import Answers
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.questions import Choice, DiceQuestion, Option, Ranks
from rulesets.core.repairs.candidates import budget_cuts
from rulesets.core.repairs.labels import list_changes, write_label
from rulesets.core.repairs.proposals import Pitfall, Repair, find_pitfalls
from rulesets.core.repairs.search import OFFERED, find_new_objections, list_objections
from rulesets.core.words import Amount

GUESSES = 12
"""How many of a game's guesses are judged for one pitfall."""
CUTS = 4
"""How many ways to pay are tried for one guess."""


def list_fixes(evaluation: Evaluation, pitfall: Pitfall) -> list[Repair]:
    """Return up to three fixes. Each ends the pitfall, and brings no broken rule, ask or other pitfall."""
    tolerated = list_objections(evaluation)
    others = {(each.key, each.code) for each in find_pitfalls(evaluation)} - {(pitfall.key, pitfall.code)}
    # A pitfall must not be ended by closing its question, or any other that the player has answered.
    choices = (each for each in evaluation.questions.values() if not (each.about or isinstance(each, DiceQuestion)))
    needed = {pitfall.key, *(each.key for each in choices if evaluation.character.answer(each.key) is not None)}
    fixes: dict[str, Repair] = {}
    for guess in islice(pitfall.propose(), GUESSES):
        after = _try_fix(evaluation, guess)
        new = [each for each in find_pitfalls(after) if (each.key, each.code) not in others]
        # A fix may uncover the next thing to do at its question, as gold to spend uncovers the lack of a weapon.
        is_clear = all(each.early and each.key == pitfall.key and each.code != pitfall.code for each in new)
        if is_clear and needed <= after.questions.keys() and not find_new_objections(after, tolerated):
            fix = guess.with_id(evaluation.character)
            fixes.setdefault(fix.id, fix)
            if len(fixes) == OFFERED:
                break
    return list(fixes.values())


def _try_fix(evaluation: Evaluation, fix: Repair) -> Evaluation:
    """Evaluate the character after a fix. Its dice all show 1, so it must work however low they fall."""
    after = evaluate(evaluation.character.with_answers(fix.answers))
    dice = [question for key in fix.rolls if isinstance(question := after.questions.get(key), DiceQuestion)]
    return evaluate(after.character.with_answers({each.key: [1] * each.count for each in dice})) if dice else after


def open_question(evaluation: Evaluation, key: str) -> Choice:
    """Return a question with all of its options, which only the open step describes."""
    step = evaluation.step_of[key].key
    question = (evaluation if evaluation.opened == step else evaluate(evaluation.character, step)).questions[key]
    if not isinstance(question, Choice):
        raise TypeError(f"The question {key} has no options.")
    return question


def list_open_options(question: Choice) -> list[Option]:
    """Return the options that the rules would let the player add or raise, whatever they cost."""
    return [each for each in question.options if not each.closed and (isinstance(question, Ranks) or not each.chosen)]


def pay_for(evaluation: Evaluation, label: str, answers: Answers, at: str, keep: Amount = 0) -> Iterator[Repair]:
    """Yield a fix as it is if the budget of the question `at` covers it, or else once for each cut that pays for it.

    `keep` is how much of the budget must be left afterwards.
    """
    bought = evaluate(evaluation.character.with_answers(answers))
    question = bought.questions.get(at)
    budget = question.budget if isinstance(question, Choice) else None
    if budget is None or budget.waived or budget.left >= keep:
        yield Repair(label, dict(answers))
        return
    for cut in islice(budget_cuts(bought, budget, keep - budget.left, spared=evaluation), CUTS):
        words = write_label(list_changes(bought, evaluate(bought.character.with_answers(cut)), cut))
        yield Repair(f"{words}, and {label[:1].lower()}{label[1:]}", {**answers, **cut})
