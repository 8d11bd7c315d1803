"""What the wizard's buttons do. A button posts `do="<verb> <argument>"`, and its function may raise `Refused`."""

from collections.abc import Callable
from typing import Any

from characters.common.errors import Refused, Stale
from characters.services import portraits
from characters.services.approval import get_approval
from characters.services.review import submit_character
from characters.services.saving import changing_portrait, finish_character, require_legal, reverse_change
from characters.services.steps import REVIEW, get_step
from characters.wizard import advice, cards, dice, guidance, level_cap
from characters.wizard.edit import OUT_OF_DATE, Edit
from characters.wizard.entry_editor import EntryEditor

Buttons = dict[str, Callable[[Any], None]]
"""A page's buttons, by verb. Each function takes that page's kind of `Edit`."""


def go_to_step(edit: Edit) -> None:
    if get_step(edit.evaluation, edit.argument) is None:
        raise Refused(OUT_OF_DATE)
    _leave_step(edit, edit.argument, visited=[edit.step])


def _leave_step(edit: Edit, to: str, visited: list[str]) -> None:
    """Go to another step, unless some input on this one is not saved."""
    if edit.editor and edit.editor.form.has_changed():
        raise Refused(f"Save your {edit.editor.kind.name.lower()} or cancel it before you leave this step.")
    if not edit.refused:
        character = edit.character
        character.step = edit.outcome.go = to if get_step(edit.evaluation, to) else REVIEW
        character.visited = sorted({*character.visited, *(key for key in visited if get_step(edit.evaluation, key))})
        character.save(update_fields=["step", "visited"])


def finish(edit: Edit) -> None:
    """Finish the character. "finish submit" also submits it to its GM."""
    require_legal(edit.evaluation)
    _leave_step(edit, edit.step, visited=[])
    if edit.refused:
        return
    if edit.argument == "submit" and (approval := get_approval(edit.character)):
        submit_character(approval, edit.by)
    if not edit.character.finished_at:
        finish_character(edit.character, by=edit.by)


def fill_in(edit: Edit) -> None:
    if edit.argument != "all":
        guidance.fill_step(edit)
    elif guidance.fill_character(edit):
        _leave_step(edit, REVIEW, visited=list(edit.evaluation.steps))


def undo_or_redo(edit: Edit) -> None:
    """Reverse the change whose id the button holds, and no other."""
    is_redo = edit.verb == "redo"
    changes = {str(each["id"]): each for each in edit.character.undo if each["undone"] == is_redo}
    change = changes.get(edit.argument)
    # Without JavaScript the press brings a change along. It is the one meant if the button names it, or names none.
    brought = changes.get(str(edit.outcome.change_id))
    if brought and (not edit.argument or (change and change["label"] == brought["label"])):
        change = brought
    if change is None and edit.argument:
        done = "redone" if is_redo else "undone"
        raise Stale(f"That cannot be {done} any more, because it has been {done} or changed elsewhere.")
    if change:
        reverse_change(edit.character, change, by=edit.by, origin=edit.origin, step=edit.saved_step)
        edit.note_change()
        edit.outcome.news = f"{'Redone' if is_redo else 'Undone'}: {change['label']}."


def remove_portrait(edit: Edit) -> None:
    with changing_portrait(edit.character, "Remove the portrait"):
        portraits.save_portrait(edit.character, None)
    edit.note_change()
    edit.outcome.news = "The portrait is removed. Undo brings it back."


def open_entry(edit: Edit) -> None:
    if edit.editor and edit.editor.form.has_changed():
        raise Refused(f"Save your {edit.editor.kind.name.lower()} or cancel it before you open another.")
    edit.editor = EntryEditor.open(edit.argument, edit.evaluation)
    if edit.editor is None:
        raise Refused(OUT_OF_DATE)


def close_entry(edit: Edit) -> None:
    edit.editor = None


def save_entry(edit: Edit) -> None:
    editor = edit.editor
    if editor is None or editor.question.key not in edit.evaluation.questions:
        raise Refused(OUT_OF_DATE)
    editor.require_unchanged()
    if editor.form.is_valid():
        name = editor.form.entry.name
        edit.save(editor.add_to(edit.document, edit.step), name)
        edit.outcome.news = f"{name} is saved with this character."
        edit.editor = None


def delete_entry(edit: Edit) -> None:
    if edit.editor and edit.editor.editing:
        edit.editor.require_unchanged()
        edit.save(edit.editor.remove_from(edit.document, edit.evaluation), f"Delete {edit.editor.editing.name}")
        edit.editor = None


def do_nothing(edit: Edit) -> None:
    """Stand for the buttons whose whole effect is on how the answers are merged."""


BUTTONS: Buttons = {
    "": do_nothing,
    "keep": do_nothing,
    "drop": do_nothing,
    "roll": dice.roll,
    "reroll": dice.reroll,
    "ask-reroll": dice.ask_reroll,
    "place": dice.place,
    "use": cards.use_card,
    "fix": advice.apply_repair,
    "heed": advice.heed_warning,
    "lower-level": level_cap.lower_level,
    "raise-cap": level_cap.raise_cap,
    "fill": fill_in,
    "follow": guidance.follow_archetype,
    "take": guidance.take_step_suggestions,
    "idea": guidance.use_idea,
    "undo": undo_or_redo,
    "redo": undo_or_redo,
    "remove-portrait": remove_portrait,
    "entry-open": open_entry,
    "entry-close": close_entry,
    "entry-save": save_entry,
    "entry-delete": delete_entry,
    "go": go_to_step,
    "finish": finish,
}
