"""What the wizard's buttons do. Each function changes the `Edit`, or raises `Refused`."""

from collections.abc import Callable

from characters.common.errors import Refused
from characters.services import undo
from characters.services.dice import RANDOM
from characters.services.saving import require_legal
from characters.services.steps import REVIEW, get_step
from characters.wizard import dice
from characters.wizard.edit import OUT_OF_DATE, Edit
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.level_cap import lower_level, raise_cap
from rulesets.core.generator import fill
from rulesets.core.questions import Shortcuts
from rulesets.core.repairs import repairs


def go_to_step(edit: Edit) -> None:
    if get_step(edit.evaluation, edit.argument) is None:
        raise Refused(OUT_OF_DATE)
    leave_step(edit, edit.argument, visited=[edit.step])


def leave_step(edit: Edit, to: str, visited: list[str]) -> None:
    if edit.editor and edit.editor.form.has_changed():
        raise Refused(f"Save your {edit.editor.kind.name.lower()} or cancel it before you leave this step.")
    if not edit.unsaved:
        edit.go = to
        edit.visited = visited


def finish(edit: Edit) -> None:
    # Asked here as well as in the write, so that the answers which came with the press are still saved.
    require_legal(edit.evaluation)
    edit.finish = not edit.unsaved and not edit.character.finished_at


def use_shortcut(edit: Edit) -> None:
    key, _, chosen = edit.argument.partition(" ")
    option = next((option for option in edit.question(key, Shortcuts).options if option.id == chosen), None)
    if option is None or option.closed:
        raise Refused(f"{option.closed}." if option else OUT_OF_DATE)
    edit.answer(option.fills, option.name)


def apply_fix(edit: Edit) -> None:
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
    filled = fill(edit.document, RANDOM, steps=None if everything else [edit.step])
    if filled == edit.document:
        edit.news = "There was nothing to add without changing what you chose."
        return
    edit.replace(filled, "Finish it for me" if everything else "Fill this step")
    if everything:
        leave_step(edit, REVIEW, visited=list(edit.evaluation.steps))


def undo_change(edit: Edit) -> None:
    if edit.posted.answers:
        # Without JavaScript, the last change is the one that came with this very request.
        edit.answer({key: edit.character.document.answer(key) for key in edit.posted.answers})
        edit.label = ""
    elif stack := edit.character.undo:
        edit.replace(undo.apply_last(edit.document, stack))
        edit.undone = True
        edit.news = f"Undone: {stack[-1]['label']}."


def open_entry(edit: Edit) -> None:
    edit.editor = EntryEditor.at(edit.argument, edit.evaluation)
    if edit.editor is None:
        raise Refused(OUT_OF_DATE)


def close_entry(edit: Edit) -> None:
    edit.editor = None


def save_entry(edit: Edit) -> None:
    editor = edit.editor
    if editor is None or editor.question.key not in edit.evaluation.questions:
        raise Refused(OUT_OF_DATE)
    if editor.form.is_valid():
        name = editor.form.entry.name
        edit.replace(editor.saved(edit.document, edit.step), name)
        edit.news, edit.editor = f"{name} is saved with this character.", None


def delete_entry(edit: Edit) -> None:
    if edit.editor and edit.editor.editing:
        edit.replace(edit.editor.removed(edit.document, edit.evaluation), f"Delete {edit.editor.editing.name}")
        edit.editor = None


BUTTONS: dict[str, Callable[[Edit], None]] = {
    "roll": dice.roll,
    "reroll": dice.reroll,
    "ask-reroll": dice.ask_reroll,
    "place": dice.place,
    "use": use_shortcut,
    "fix": apply_fix,
    "lower-level": lower_level,
    "raise-cap": raise_cap,
    "fill": fill_in,
    "undo": undo_change,
    "entry-open": open_entry,
    "entry-close": close_entry,
    "entry-save": save_entry,
    "entry-delete": delete_entry,
    "go": go_to_step,
    "finish": finish,
}
REPEATABLE = {"go", "entry-open"}
"""These change no answer, and a resent request needs their outcome again."""
