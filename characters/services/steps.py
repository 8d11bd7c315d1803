"""The wizard's list of steps, and how each one stands."""

from dataclasses import dataclass

from characters.models import Character
from rulesets.core.evaluation import RULINGS_STEP, Evaluation
from rulesets.core.problems import Problem
from rulesets.core.questions import Step
from rulesets.core.repairs import find_pitfalls
from rulesets.core.words import counted

REVIEW = "review"
FEW = 3
FOLD_FROM = 10
"""From this many advances on, the list leaves some out."""


def get_step(evaluation: Evaluation, key: str) -> Step | None:
    """Return one of the game's steps, or the review that closes the wizard."""
    if key == REVIEW:
        return Step(REVIEW, "Review", "One last look before you take this character to the table.")
    return evaluation.steps.get(key)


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
    is_advance: bool = False


def list_steps(character: Character, evaluation: Evaluation) -> list[NavItem]:
    """List the steps in order, then the review, and last the rulings."""
    items = [_nav_item(character, step, number) for number, step in enumerate(evaluation.steps.values(), 1)]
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


def shorten_steps(items: list[NavItem], current: NavItem) -> list[NavItem]:
    """Shorten a long career to the advances around this one, the latest, and the first that need work."""
    advances = [item for item in items if item.is_advance]
    if len(advances) < FOLD_FROM:
        return items
    kept = {item.key for item in (*advances[-FEW:], *[item for item in advances if item.errors][:FEW])}
    return [item for item in items if not item.is_advance or item.key in kept or abs(item.number - current.number) <= 1]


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
    return NavItem(step.key, step.title, number, state, note, errors, step.advance is not None)
