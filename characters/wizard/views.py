from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRedirect

from characters.common.errors import Refused
from characters.common.http import fragment_response, is_htmx
from characters.models import Character
from characters.services import portraits
from characters.services.access import get_access
from characters.services.idempotency import form_key
from characters.services.steps import get_step
from characters.ui.fragments import render_fragment
from characters.wizard.edit import Edit
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.page import WizardPage
from characters.wizard.submission import submit
from rulesets.core.evaluation import evaluate


@require_safe
def resume(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "edit").character
    return redirect(_step_url(character, character.step))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def step(request: HttpRequest, pk: UUID, key: str) -> HttpResponse:
    if request.method == "POST":
        return _save(request, pk, key)
    character = get_access(request, pk, "edit").character
    character.evaluation = evaluation = evaluate(character.document, key)
    shown = get_step(evaluation, key)
    if shown is None:
        return redirect(_step_url(character, key))
    editor = EntryEditor.at(request.GET.get("editor", ""), evaluation)
    return _render(request, WizardPage(character, evaluation, shown, request.GET, editor=editor))


def _save(request: HttpRequest, pk: UUID, key: str) -> HttpResponse:
    jpeg, portrait_error = None, ""
    if upload := request.FILES.get("portrait"):
        # Decoding a photo takes too long to do while the database is locked.
        get_access(request, pk, "edit")
        try:
            jpeg = portraits.shrink_portrait(upload)
        except ValidationError as error:
            portrait_error = error.messages[0]
    receipt_key = form_key(request)
    with transaction.atomic():
        access = get_access(request, pk, "edit", lock=True)
        character = access.character
        edit = submit(access, key, request.POST, receipt_key)
        if jpeg or "remove-portrait" in request.POST:
            portraits.save_portrait(character, jpeg)
    character.evaluation = edit.evaluation

    shown = get_step(edit.evaluation, key)
    if shown is None:
        if not edit.go:
            messages.warning(request, "That step no longer applies to this character.")
        return _leave(request, _step_url(character, edit.go or key))
    refused = edit.refused or bool(portrait_error)
    if edit.verb == "finish" and character.is_finished and not refused:
        return _leave(request, character.get_absolute_url())
    if edit.go and not refused:
        return _leave(request, _step_url(character, edit.go))
    if is_htmx(request) or refused or (edit.editor and edit.editor.form.is_bound):
        page = WizardPage(
            character, edit.evaluation, shown, request.POST, edit.posted, edit.editor, edit.refusal, edit.news
        )
        page.portrait_error, page.refused = portrait_error, refused
        return _render(request, page)
    if edit.news:
        messages.info(request, edit.news)
    return redirect(_where_the_player_was(request, edit))


def _render(request: HttpRequest, page: WizardPage) -> HttpResponse:
    wizard = render_fragment("wizard/wizard.jinja", page=page)
    status = Refused.status if page.refused else 200
    if is_htmx(request):
        return fragment_response(wizard, status)
    context = {"page": page, "wizard": wizard, "game": page.evaluation.game}
    return render(request, "wizard/page.html", context, status=status)


def _leave(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


def _step_url(character: Character, key: str) -> str:
    """The step's address or, if this character has no such step, that of the first with something to do."""
    evaluation = character.evaluation
    if get_step(evaluation, key) is None:
        key = evaluation.errors[0].step if evaluation.errors else next(iter(evaluation.steps))
    return reverse("step", args=[character.pk, key])


def _where_the_player_was(request: HttpRequest, edit: Edit) -> str:
    """Without JavaScript each save loads a page, which should keep its searches and its place."""
    query = {name: text for name, text in request.POST.items() if name.startswith("find:") and text}
    pressed = next((name.removesuffix("/set") for name in request.POST if name.endswith("/set")), "")
    anchor = f"row-{pressed}" if "/" in pressed else f"q-{pressed or edit.argument.partition(' ')[0]}"
    if edit.editor:
        query["editor"], anchor = edit.editor.address, "editor"
    return request.path + (f"?{urlencode(query)}" if query else "") + ("" if anchor == "q-" else f"#{anchor}")
