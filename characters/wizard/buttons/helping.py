"""Answers that the player does not have to work out: samples, fixes, the generator's, and earlier ones."""

from characters import undo
from characters.dice import CHANCE
from characters.refusal import Refused
from characters.wizard.buttons.leaving import leave
from characters.wizard.edit import OUT_OF_DATE, Edit
from characters.wizard.steps import REVIEW
from rulesets.core.generator import fill
from rulesets.core.questions import Shortcuts
from rulesets.core.repairs import repairs


def use(edit: Edit) -> None:
    key, _, chosen = edit.argument.partition(" ")
    option = next((option for option in edit.question(key, Shortcuts).options if option.id == chosen), None)
    if option is None or option.closed:
        raise Refused(f"{option.closed}." if option else OUT_OF_DATE)
    edit.answer(option.fills, option.name)


def fix(edit: Edit) -> None:
    """The repair is looked up afresh by its label, so an old page cannot put back old answers."""
    key, _, label = edit.argument.partition(" ")
    problems = [problem for problem in edit.evaluation.problems if problem.key == key and problem.broken]
    offers = (repair for problem in problems for repair in repairs(edit.evaluation, problem))
    if repair := next((repair for repair in offers if repair.label == label), None):
        edit.answer(repair.answers, label)
    elif problems:
        raise Refused(OUT_OF_DATE)


def fill_in(edit: Edit) -> None:
    everything = edit.argument == "all"
    filled = fill(edit.document, CHANCE, steps=None if everything else [edit.step])
    if filled == edit.document:
        edit.news = "There was nothing to add without changing what you chose."
        return
    edit.replace(filled, "Finish it for me" if everything else "Fill this step")
    if everything:
        leave(edit, REVIEW, visited=list(edit.evaluation.steps))


def take_back(edit: Edit) -> None:
    if edit.posted.answers:
        # Without JavaScript, the last change is the one that came with this very request.
        edit.answer({key: edit.character.document.answer(key) for key in edit.posted.answers})
        edit.change.label = ""
    elif stack := edit.character.undo:
        edit.replace(undo.undone(edit.document, stack))
        edit.columns["undo"] = stack[:-1]
        edit.news = f"Undone: {stack[-1]['label']}."
