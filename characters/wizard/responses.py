"""How a POST is answered: with JavaScript by a fragment, and without it by a redirect or the page."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect

from characters.common.errors import Refused
from characters.common.http import fragment_response, is_htmx
from characters.ui.fragments import render_fragment
from characters.wizard.edit import Edit
from characters.wizard.page import WizardPage


def answer_edit(request: HttpRequest, edit: Edit, page: WizardPage) -> HttpResponse:
    """Answer a POST after which the player stays on the page."""
    outcome = edit.outcome
    if is_htmx(request) or edit.refused or outcome.confirmation or (edit.editor and edit.editor.form.is_bound):
        return render_page(request, page)
    if outcome.news:
        messages.info(request, outcome.news)
    return redirect(_build_return_url(request, edit))


def render_page(request: HttpRequest, page: WizardPage) -> HttpResponse:
    wizard = render_fragment(page.fragment, page=page)
    status = Refused.status if page.refused else 200
    if is_htmx(request):
        return fragment_response(wizard, status)
    context = {"page": page, "wizard": wizard, "game": page.evaluation.game}
    return render(request, page.template, context, status=status)


def leave(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if is_htmx(request) else redirect(url)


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
