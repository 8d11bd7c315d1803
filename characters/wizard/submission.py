"""One POST to the wizard: the portrait, the changed answers, typed dice, and last the button that was pressed."""

from typing import Any

from characters.common.errors import Refused
from characters.services import portraits
from characters.services.earlier_texts import keep_replaced_text
from characters.services.idempotency import run_once
from characters.services.saving import changing_portrait
from characters.services.steps import get_step
from characters.wizard import dice
from characters.wizard.buttons import BUTTONS, Buttons
from characters.wizard.edit import Confirmation, Edit, EditOutcome
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.forms import StepForm, read_stray_text
from rulesets.core.words import quoted


def submit(edit: Edit, receipt_key: str, picture: bytes | None = None, buttons: Buttons = BUTTONS) -> None:
    """Carry out a posted step. Call it in the transaction that locked and read the character."""
    step = get_step(edit.evaluation, edit.step)
    form = StepForm(step.questions if step else [])
    named = edit.argument.partition(" ")[0]
    keep = named if edit.verb == "keep" else ""
    # Rolling gives up whatever was typed for those dice, as "drop" gives up one's own side of a clash.
    drop = named if edit.verb in ("drop", "reroll") else ""
    edit.posted = form.merge(edit.data, keeps=lambda key: key == keep or edit.is_own_answer(key), drop=drop)
    edit.editor = EntryEditor.open(str(edit.data.get("editor", "")), edit.evaluation, edit.data)
    if edit.editor is None and edit.data.get("editor") and edit.verb != "entry-close":
        # Its question is gone, or the campaign has adopted the entry.
        lines = (read_stray_text(edit.data, f"entry-{name}") for name in ("name", "detail", "text"))
        if text := "\n".join(filter(None, lines)):
            edit.posted.stray_texts["entry"] = text
    receipt = run_once(receipt_key, lambda: _carry_out(edit, picture, buttons))
    if receipt and not edit.has_written:
        _replay(edit, receipt)
    if edit.editor and edit.verb != "entry-save":
        edit.editor.form.skip_validation()


def _carry_out(edit: Edit, picture: bytes | None, buttons: Buttons) -> dict[str, Any] | None:
    """Save all that was posted, and return what a resend needs to know, or None if nothing was written."""
    if picture:
        with changing_portrait(edit.character, "New portrait"):
            portraits.save_portrait(edit.character, picture)
        edit.note_change()
    _keep_stray_texts(edit)
    _save_answers(edit)
    for key, faces in edit.posted.typed_dice.items():
        with edit.noting_refusal(key):
            dice.save_typed_dice(edit, key, faces)
    with edit.noting_refusal():
        if edit.verb not in buttons:
            raise Refused(f"This page has no button called {quoted(edit.verb)}.")
        buttons[edit.verb](edit)
    if not edit.has_written:
        return None
    return {"outcome": vars(edit.outcome), "unsaved": edit.unsaved, "editor": edit.editor and edit.editor.address}


def _replay(edit: Edit, receipt: dict[str, Any]) -> None:
    """Answer a resend as the first was answered. Merged with its own outcome, it would seem to clash."""
    posted = edit.posted
    posted.errors = {key: error for key, error in posted.errors.items() if key in receipt["unsaved"]}
    posted.clashes = {key: clash for key, clash in posted.clashes.items() if key in receipt["unsaved"]}
    edit.outcome = EditOutcome(**receipt["outcome"])
    if confirmation := edit.outcome.confirmation:
        edit.outcome.confirmation = Confirmation(*confirmation)
    if receipt["editor"] != edit.data.get("editor"):
        edit.editor = EntryEditor.open(receipt["editor"] or "", edit.evaluation)


def _save_answers(edit: Edit) -> None:
    if answers := edit.posted.answers:
        label = ", ".join(edit.evaluation.questions[key].label for key in answers)
        burst = str(edit.data.get("burst", ""))[:40] if len(answers) == 1 else ""
        with edit.noting_refusal(*answers):
            edit.save(edit.document.with_answers(answers), label, burst=burst and f"{burst} {label}")


def _keep_stray_texts(edit: Edit) -> None:
    """Keep what was written for a question or an entry form that a change elsewhere has taken off the step."""
    for key, text in edit.posted.stray_texts.items():
        keep_replaced_text(edit.character, key, "Not asked any more", text, "", edit.by)
        edit.outcome.refusal = (
            f"You wrote {quoted(text)} for something that no longer applies. "
            "It is kept in History, under Earlier texts."
        )
