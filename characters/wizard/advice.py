"""The warnings that a page of the wizard shows, and the button that applies a fix."""

from dataclasses import dataclass

from characters.common.errors import Refused
from characters.models import Character
from characters.services.steps import REVIEW
from characters.wizard import dice
from characters.wizard.edit import OUT_OF_DATE, Edit
from rulesets.core.questions import Step
from rulesets.core.repairs import Pitfall, Repair, find_pitfalls, list_fixes, repairs


@dataclass
class PitfallDisplay:
    pitfall: Pitfall
    fixes: list[Repair]
    elsewhere: Step | None
    """The step that it belongs to, if that is not the one shown."""


def list_warnings(character: Character, step: Step, *, with_fixes: bool) -> list[PitfallDisplay]:
    """Return all pitfalls for the review, and for another step those that it should show."""
    evaluation = character.evaluation
    displays = []
    for pitfall in find_pitfalls(evaluation):
        home = evaluation.step_of[pitfall.key]
        has_been_through = home.key in character.visited or (character.finished_at and home.advance is None)
        is_due = has_been_through or not pitfall.early
        if step.key == REVIEW or (is_due and step.key in (home.key, *pitfall.steps)):
            elsewhere = None if home.key == step.key else home
            displays.append(PitfallDisplay(pitfall, list_fixes(evaluation, pitfall) if with_fixes else [], elsewhere))
    return displays


def apply_repair(edit: Edit) -> None:
    """Look a repair up afresh by its id, so that an old page cannot put back old answers."""
    key, _, repair_id = edit.argument.partition(" ")
    evaluation = edit.evaluation
    problems = [problem for problem in evaluation.problems if problem.key == key and problem.broken]
    offers = (repair for problem in problems for repair in repairs(evaluation, problem))
    if repair := next((repair for repair in offers if repair.id == repair_id), None):
        edit.save_answers(repair.answers, repair.label)
    elif problems:
        raise Refused(OUT_OF_DATE)


def heed_warning(edit: Edit) -> None:
    """Apply a pitfall's fix, which is looked up as a repair is."""
    key, code, fix_id, *_ = [*edit.argument.split(), "", "", ""]
    pitfall = next((each for each in find_pitfalls(edit.evaluation) if (each.key, each.code) == (key, code)), None)
    if pitfall is None:
        return
    fix = next((each for each in list_fixes(edit.evaluation, pitfall) if each.id == fix_id), None)
    if fix is None:
        raise Refused(OUT_OF_DATE)
    edit.save_answers(fix.answers, fix.label)
    rolled = dice.roll_missing(edit, fix.rolls)
    results = [f"{each.label}: {each.result}." for each in rolled]
    edit.outcome.news = " ".join([f"Done: {fix.label}.", *results])
