"""The wizard's pages."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_safe
from django_htmx.http import push_url

from characters.common.http import fragment_response, is_htmx, is_up_to_date
from characters.common.streams import EventStream, make_topic, wants_stream
from characters.models import Character
from characters.services import portraits
from characters.services.access import get_access
from characters.services.approval import fingerprint_answers
from characters.services.idempotency import form_key
from characters.services.steps import REVIEW, build_step_url, get_step
from characters.ui.decorators import form_page
from characters.wizard.edit import Edit
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.page import WizardPage
from characters.wizard.responses import answer_edit, leave, render_page
from characters.wizard.submission import submit
from rulesets.core.evaluation import evaluate
from rulesets.core.questions import ADVANCE_STEP


@require_safe
def resume(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "edit").character
    # An advance has a page of its own, which is no place to resume the wizard at.
    return redirect(build_step_url(character, REVIEW if character.step.startswith(ADVANCE_STEP) else character.step))


def _save_step(request: HttpRequest, pk: UUID, key: str) -> HttpResponse:
    picture = None
    portrait_error = ""
    if upload := request.FILES.get("portrait"):
        # Decoding a photo takes too long to do while the database is locked.
        get_access(request, pk, "edit")
        try:
            picture = portraits.shrink_portrait(upload)
        except ValidationError as error:
            portrait_error = error.messages[0]
    receipt_key = form_key(request)
    with transaction.atomic():
        access = get_access(request, pk, "edit", lock=True)
        edit = Edit(access.character, access.user, key, request.POST)
        submit(edit, receipt_key, picture)
    if portrait_error:
        edit.posted.errors["portrait"] = portrait_error
    return _answer(request, edit)


@form_page(_save_step)
def step(request: HttpRequest, pk: UUID, key: str) -> HttpResponse:
    character = get_access(request, pk, "edit").character
    if wants_stream(request):
        return EventStream(request, fingerprint_answers(character), [make_topic("character", pk)])
    if is_htmx(request) and "tag" in request.GET:
        # The page only asks whether the GM has answered, and then fetches itself as after any change.
        return fragment_response(status=204 if is_up_to_date(request, fingerprint_answers(character)) else 200)
    character.evaluation = evaluate(character.document, key)
    shown = get_step(character.evaluation, key)
    if shown is None or shown.advance is not None:
        return redirect(build_step_url(character, key))
    editor = EntryEditor.open(request.GET.get("editor", ""), character.evaluation)
    return render_page(request, WizardPage(character, shown, request.GET, editor=editor))


def _show_next_step(request: HttpRequest, character: Character, key: str) -> HttpResponse | None:
    """Answer a script with the step that it asks for, which spares a page load. Return None for an advance."""
    character.evaluation = evaluate(character.document, key)
    shown = get_step(character.evaluation, key)
    if shown is None or shown.advance is not None:
        return None
    return push_url(render_page(request, WizardPage(character, shown, QueryDict())), build_step_url(character, key))


def _answer(request: HttpRequest, edit: Edit) -> HttpResponse:
    character = edit.character
    outcome = edit.outcome
    shown = get_step(edit.evaluation, edit.step)
    if shown is None:
        if not outcome.go:
            messages.warning(request, f"That step no longer applies to this character. {outcome.refusal}".strip())
        return leave(request, build_step_url(character, outcome.go or edit.step))
    if shown.advance is not None:
        return leave(request, build_step_url(character, shown.key))
    if outcome.go and not edit.refused:
        if edit.verb == "go" and is_htmx(request) and (response := _show_next_step(request, character, outcome.go)):
            return response
        is_done = edit.verb == "finish"
        return leave(request, character.get_absolute_url() if is_done else build_step_url(character, outcome.go))
    page = WizardPage(character, shown, request.POST, edit.posted, edit.editor, outcome, edit.refused)
    return answer_edit(request, edit, page)
