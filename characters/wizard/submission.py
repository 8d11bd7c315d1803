"""One POST to the wizard: the changed answers first, then the button that was pressed, then one write."""

from django.http import QueryDict

from characters.services.access import Access
from characters.services.idempotency import run_once
from characters.services.saving import finish_character, save_player_edit
from characters.services.steps import get_step
from characters.wizard import dice
from characters.wizard.buttons import BUTTONS, REPEATABLE
from characters.wizard.edit import Edit
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.forms import StepForm
from rulesets.core.questions import Text
from rulesets.core.words import quoted


def submit(access: Access, key: str, data: QueryDict, receipt_key: str) -> Edit:
    """Carry out a posted step. Call it in the transaction that locked and read the character."""
    edit = Edit(access.character, access.user, key, str(data.get("do", "")))
    step = get_step(edit.evaluation, key)
    if step is None:
        return edit
    named = edit.argument.partition(" ")[0]
    keep = named if edit.verb == "keep" else ""
    # A reroll gives up whatever was typed for those dice, as "drop" gives up one's own side of a clash.
    drop = named if edit.verb in ("drop", "reroll") else ""
    edit.posted = StepForm(step).merge(data, keep=keep, drop=drop)
    edit.editor = EntryEditor.at(str(data.get("editor", "")), edit.evaluation, data)
    unsaved = run_once(receipt_key, lambda: _carry_out(edit))
    if edit.is_resend:
        _answer_again(edit, unsaved or [])
    if edit.editor and edit.verb != "entry-save":
        edit.editor.form.skip_validation()
    return edit


def _carry_out(edit: Edit) -> list[str] | None:
    """Return the questions whose input was turned down, or None if nothing was written."""
    edit.is_resend = False
    revision = edit.character.revision
    _take_answers(edit)
    _press(edit)
    _save(edit)
    return None if edit.character.revision == revision else edit.unsaved


def _answer_again(edit: Edit, unsaved: list[str]) -> None:
    """Judged against its own outcome, a resent request would seem to clash. Only what failed at first still does."""
    posted = edit.posted
    posted.errors = {key: error for key, error in posted.errors.items() if key in unsaved}
    posted.clashes = {key: clash for key, clash in posted.clashes.items() if key in unsaved}
    if edit.verb in REPEATABLE:
        _press(edit)
    elif edit.verb.startswith("entry-") and "editor" not in unsaved:
        edit.editor = None
    elif (edit.verb, edit.argument) == ("fill", "all"):
        edit.go = edit.character.step


def _take_answers(edit: Edit) -> None:
    questions = edit.evaluation.questions
    if answers := edit.posted.answers:
        edit.answer(answers, ", ".join(questions[key].label for key in answers))
        edit.typing = all(isinstance(questions[key], Text) for key in answers)
    for key, faces in edit.posted.typed_dice.items():
        with edit.noting_refusal(key):
            dice.take_typed(edit, key, faces)


def _press(edit: Edit) -> None:
    if edit.verb in BUTTONS:
        with edit.noting_refusal():
            BUTTONS[edit.verb](edit)
    elif edit.verb not in ("", "keep", "drop"):
        edit.refusal = f"The wizard has no button called {quoted(edit.verb)}."


def _save(edit: Edit) -> None:
    character = edit.character
    if edit.document is not character.document:
        stack = character.undo
        with edit.noting_refusal():
            character.undo = stack[:-1] if edit.undone else stack
            save_player_edit(
                character,
                edit.document,
                by=edit.by,
                label=edit.label,
                typing=edit.typing,
                dice=edit.dice,
                step=edit.step,
                event=edit.event,
            )
            edit.replace(character.document, evaluation=character.evaluation)
        if edit.document is not character.document:
            character.undo = stack
            edit.news = edit.go = ""
            edit.replace(character.document)
            return
    if edit.finish:
        finish_character(character, by=edit.by)
    if edit.visited:
        character.step = edit.go
        character.visited = sorted({*character.visited, *edit.visited})
        character.save(update_fields=["step", "visited"])
