"""The wizard's pages. With JavaScript a POST is answered by a fragment, and without it by a redirect or the page."""

from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from characters.common.errors import Refused
from characters.common.http import fragment_response, is_htmx
from characters.models import Character
from characters.services import portraits
from characters.services.access import get_access
from characters.services.idempotency import form_key
from characters.services.steps import get_step
from characters.ui.decorators import form_page
from characters.ui.fragments import render_fragment
from characters.wizard.edit import Edit
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.page import WizardPage
from characters.wizard.submission import submit
from rulesets.core.evaluation import evaluate


@require_safe
def resume(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "edit").character
    return redirect(_build_step_url(character, character.step))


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
    character.evaluation = evaluate(character.document, key)
    shown = get_step(character.evaluation, key)
    if shown is None:
        return redirect(_build_step_url(character, key))
    editor = EntryEditor.open(request.GET.get("editor", ""), character.evaluation)
    return _render(request, WizardPage(character, shown, request.GET, editor=editor))


def _answer(request: HttpRequest, edit: Edit) -> HttpResponse:
    character = edit.character
    outcome = edit.outcome
    shown = get_step(edit.evaluation, edit.step)
    if shown is None:
        if not outcome.go:
            messages.warning(request, f"That step no longer applies to this character. {outcome.refusal}".strip())
        return _leave(request, _build_step_url(character, outcome.go or edit.step))
    if outcome.go and not edit.refused:
        is_done = edit.verb == "finish"
        return _leave(request, character.get_absolute_url() if is_done else _build_step_url(character, outcome.go))
    if is_htmx(request) or edit.refused or outcome.confirmation or (edit.editor and edit.editor.form.is_bound):
        page = WizardPage(character, shown, request.POST, edit.posted, edit.editor, outcome, edit.refused)
        return _render(request, page)
    if outcome.news:
        messages.info(request, outcome.news)
    return redirect(_build_return_url(request, edit))


def _render(request: HttpRequest, page: WizardPage) -> HttpResponse:
    wizard = render_fragment("wizard/wizard.jinja", page=page)
    status = Refused.status if page.refused else 200
    if is_htmx(request):
        return fragment_response(wizard, status)
    context = {"page": page, "wizard": wizard, "game": page.evaluation.game}
    return render(request, "wizard/page.html", context, status=status)


def _leave(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def _build_step_url(character: Character, key: str) -> str:
    """Return the step's address or, if this character has no such step, that of the first with something to do."""
    evaluation = character.evaluation
    if get_step(evaluation, key) is None:
        key = evaluation.errors[0].step if evaluation.errors else next(iter(evaluation.steps))
    return reverse("step", args=[character.pk, key])


def _build_return_url(request: HttpRequest, edit: Edit) -> str:
    """Return the step's address with the player's searches and place, for a browser without JavaScript."""
    query = {name: text for name, text in request.POST.items() if name.startswith("find:") and text}
    pressed = next((name.removesuffix("/set") for name in request.POST if name.endswith("/set")), "")
    anchor = f"row-{pressed}" if "/" in pressed else f"q-{pressed or edit.argument.partition(' ')[0]}"
    if edit.verb in ("undo", "redo"):
        anchor = "step-foot"
    if edit.editor:
        query["editor"] = edit.editor.address
        anchor = "editor"
    return request.path + (f"?{urlencode(query)}" if query else "") + ("" if anchor == "q-" else f"#{anchor}")
