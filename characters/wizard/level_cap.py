"""The two ways out of a level above the highest. At a table, both are the GM's."""

from characters.common.errors import Refused
from characters.services.steps import REVIEW
from characters.wizard.edit import OUT_OF_DATE, Edit
from rulesets.core.career import find_step_over_cap
from rulesets.core.evaluation import Evaluation
from rulesets.core.problems import Problem
from rulesets.core.questions import Step


def list_remedies(evaluation: Evaluation, problem: Problem) -> dict[str, str]:
    step = evaluation.steps[problem.step]
    return _list_offers(evaluation, step) if step.capped_by and problem.key not in evaluation.questions else {}


def _list_offers(evaluation: Evaluation, step: Step) -> dict[str, str]:
    rules = evaluation.character.campaign_rules
    ruling = evaluation.game.ruling[step.capped_by]
    level = _get_level(evaluation)
    offers = {}
    if not rules.grants:
        offers["lower-level"] = f"Go back to level {evaluation.rulings[ruling.key]}"
    if rules.rulings is None and ruling.allows(level):
        offers["raise-cap"] = f"Allow levels up to {level}"
    return offers


def _get_level(evaluation: Evaluation) -> int:
    return len(evaluation.character.advances) + 1


def _get_offer(edit: Edit) -> tuple[Step, str]:
    step = find_step_over_cap(edit.evaluation)
    if step is None or (label := _list_offers(edit.evaluation, step).get(edit.verb)) is None:
        raise Refused(OUT_OF_DATE)
    return step, label


def lower_level(edit: Edit) -> None:
    step, label = _get_offer(edit)
    advances = edit.document.advances[: step.advance]
    edit.save(edit.document.with_advances(advances), label, event=f"Went back to level {len(advances) + 1}")
    edit.outcome.go = REVIEW


def raise_cap(edit: Edit) -> None:
    step, label = _get_offer(edit)
    edit.save_answers({f"rulings.{step.capped_by}": _get_level(edit.evaluation)}, label)
