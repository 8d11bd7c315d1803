"""The wizard's list of steps, and how each one stands."""

from dataclasses import dataclass, replace

from django.urls import reverse

from characters.models import Character
from rulesets.core import career
from rulesets.core.evaluation import Evaluation
from rulesets.core.problems import Problem
from rulesets.core.questions import Step
from rulesets.core.repairs import find_pitfalls
from rulesets.core.rulings_step import RULINGS_STEP
from rulesets.core.words import counted

REVIEW = "review"


def get_step(evaluation: Evaluation, key: str) -> Step | None:
    """Return one of the game's steps, or the review that closes the wizard."""
    if key == REVIEW:
        return Step(REVIEW, "Review", "One last look before you take this character to the table.")
    return evaluation.steps.get(key)


def build_step_url(character: Character, key: str) -> str:
    """Return the step's address or, if this character has no such step, that of the first with something to do."""
    evaluation = character.evaluation
    step = get_step(evaluation, key)
    if step is None:
        step = evaluation.steps[evaluation.errors[0].step if evaluation.errors else next(iter(evaluation.steps))]
    if step.advance is None:
        return reverse("step", args=[character.pk, step.key])
    return reverse("spend", args=[character.pk, step.advance + 1])


@dataclass
class NavItem:
    """A step as the list shows it."""

    key: str
    title: str
    number: int
    state: str
    """One of "broken", "open" (left with answers missing), "done" or "new"."""
    note: str
    errors: list[Problem]


def list_nav_items(character: Character, evaluation: Evaluation) -> list[NavItem]:
    """List the steps in order, then the review, and last the rulings."""
    steps = [step for step in evaluation.steps.values() if step.advance is None]
    steps[-1:-1] = _merge_advances(character, career.list_steps(evaluation))
    items = [_nav_item(character, step, number) for number, step in enumerate(steps, 1)]
    rulings = items.pop()
    state = "done" if character.is_finished else "new"
    return [
        *items,
        NavItem(REVIEW, "Review", len(items) + 1, state, _describe_review(character, evaluation), []),
        rulings,
    ]


def _describe_review(character: Character, evaluation: Evaluation) -> str:
    if not evaluation.legal:
        return ""
    if pitfalls := find_pitfalls(evaluation):
        return counted(len(pitfalls), "warning|warnings")
    return "Finished" if character.is_finished else "Ready"


def _merge_advances(character: Character, advances: list[Step]) -> list[Step]:
    """Return one step that stands for all advances and leads to their page, if the wizard has to pass through there."""
    faulty = [step for step in advances if any(problem.severity == "error" for problem in step.problems)]
    if not faulty and (character.finished_at or not advances):
        return []
    first = faulty[0] if faulty else advances[-1]
    problems = [problem for step in faulty for problem in step.problems]
    return [
        replace(
            first, title="Levels" if character.game.levelled else "Advances", summary=first.title, problems=problems
        )
    ]


def _nav_item(character: Character, step: Step, number: int) -> NavItem:
    errors = [problem for problem in step.problems if problem.severity == "error"]
    visited = step.key in character.visited or character.finished_at is not None
    if broken := sum(problem.broken for problem in errors):
        state = "broken"
        note = f"{counted(broken, 'thing|things')} to fix"
    elif errors and visited:
        state = "open"
        note = "Not complete"
    else:
        answered = visited or any(character.document.answer(question.key) for question in step.questions)
        state = "done" if answered and not errors and step.key != RULINGS_STEP else "new"
        note = step.summary
    return NavItem(step.key, step.title, number, state, note, errors)
