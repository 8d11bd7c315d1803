"""One POST to the wizard: the changed answers first, then the button that was pressed, then one write."""

from django.http import QueryDict

from characters.common.errors import Refused
from characters.models import Character
from characters.services.access import Access
from characters.services.idempotency import request_id
from characters.services.saving import write
from characters.services.steps import get_step
from characters.wizard import dice
from characters.wizard.buttons import BUTTONS, REPEATABLE
from characters.wizard.edit import Edit
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.forms import StepForm
from rulesets.core.questions import Text
from rulesets.core.words import quoted


def submit(access: Access, key: str, data: QueryDict) -> Edit:
    """Call it in the transaction that read the character."""
    character = access.character
    edit = Edit(character, access.user, key, str(data.get("do", "")))
    step = get_step(edit.evaluation, key)
    if step is None:
        return edit
    named = edit.argument.partition(" ")[0]
    # A reroll gives up whatever was typed for those dice, as "drop" gives up one's own side of a clash.
    keep, drop = (named if edit.verb in verbs else "" for verbs in (("keep",), ("drop", "reroll")))
    edit.posted = StepForm(step).merge(data, keep=keep, drop=drop)
    edit.editor = EntryEditor.at(str(data.get("editor", "")), edit.evaluation, data)

    fingerprint = request_id(data)
    receipts = {first: unsaved for first, *unsaved in map(str.split, character.requests)}
    if fingerprint in receipts:
        _answer_again(edit, receipts[fingerprint])
    else:
        _take_answers(edit)
        _press(edit)
        edit.change.request = fingerprint and " ".join([fingerprint, *edit.unsaved])
        _save(edit)
    if edit.editor and edit.verb != "entry-save":
        edit.editor.form.hold()
    return edit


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
        edit.change.typing = all(isinstance(questions[key], Text) for key in answers)
    for key, faces in edit.posted.typed_dice.items():
        try:
            dice.take_typed(edit, key, faces)
        except Refused as refusal:
            edit.posted.errors[key] = str(refusal)


def _press(edit: Edit) -> None:
    if edit.verb in BUTTONS:
        try:
            BUTTONS[edit.verb](edit)
        except Refused as refusal:
            edit.refusal = str(refusal)
    elif edit.verb not in ("", "keep", "drop"):
        edit.refusal = f"The wizard has no button called {quoted(edit.verb)}."


def _save(edit: Edit) -> None:
    character = edit.character
    if edit.document is not character.document or edit.change.finish:
        try:
            evaluation = write(character, edit.change, edit.step, **edit.columns)
        except Refused as refusal:
            edit.refusal, edit.news, edit.go = str(refusal), "", ""
            edit.replace(character.document)
        else:
            edit.replace(character.document, evaluation=evaluation)
    elif edit.columns:
        Character.objects.filter(pk=character.pk).update(**edit.columns)
