"""One character's PDF, its print options and its stat blocks, and blank sheets."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from characters.models import Character
from characters.services.access import Access, get_access, get_shared_character
from characters.sheets.context import sheet_context
from characters.sheets.paper import Printed, blocks
from characters.sheets.printing import pdfs
from characters.sheets.printing.answers import deliver, explained
from characters.sheets.printing.choices import EVERY, PUBLIC, PaperForm, as_query, asked, remember, remembered
from characters.sheets.printing.particulars import known_link
from rulesets.core.game import games

BLANK = ("size", "ink_saving", "fillable", "story")


@never_cache
@require_safe
@explained
def pdf(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "see")
    return deliver(request, pdfs.character_pdf(request, access, asked(request, EVERY)), str(access.character))


@login_not_required
@never_cache
@require_safe
@explained
def shared_pdf(request: HttpRequest, token: str) -> HttpResponse:
    character = get_shared_character(token)
    return deliver(request, pdfs.visitor_pdf(request, character, asked(request, PUBLIC)), str(character))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@explained
def options(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Only the owner and GMs post, to have their choices remembered. Others' go straight into the PDF's address."""
    if request.method == "POST":
        get_access(request, pk, "owner_or_gm")
        paper = PaperForm(EVERY, remembered(request), request.POST).paper()
        remember(request, paper)
        return redirect(reverse("pdf", args=[pk], query=as_query(paper)))
    access = get_access(request, pk, "see")
    return _render_options(request, sheet_context(access.character, access), EVERY if access.is_owner_or_gm else PUBLIC)


@login_not_required
@never_cache
@require_safe
def shared_options(request: HttpRequest, token: str) -> HttpResponse:
    return _render_options(request, sheet_context(get_shared_character(token), None), PUBLIC)


def _render_options(request: HttpRequest, context: dict[str, Any], offered: tuple[str, ...]) -> HttpResponse:
    return render(request, "printing/options.html", context | {"form": PaperForm(offered, remembered(request))})


@login_not_required
@require_safe
def blank_sheets(request: HttpRequest) -> HttpResponse:
    context = {"games": games().values(), "form": PaperForm(BLANK, remembered(request))}
    return render(request, "printing/blank.html", context)


@login_not_required
@never_cache
@require_safe
@explained
def blank_pdf(request: HttpRequest, game_id: str) -> HttpResponse:
    if (game := games().get(game_id)) is None:
        raise Http404
    return deliver(request, pdfs.blank_pdf(request, game, asked(request, BLANK)), f"{game.name} blank sheet")


@never_cache
@require_safe
@explained
def text(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "see")
    return _render_text(request, access.character, access)


@login_not_required
@never_cache
@require_safe
@explained
def shared_text(request: HttpRequest, token: str) -> HttpResponse:
    return _render_text(request, get_shared_character(token), None)


def _render_text(request: HttpRequest, character: Character, access: Access | None) -> HttpResponse:
    form = PaperForm(
        ("story", "secrets") if access and access.is_owner_or_gm else ("story",), blocks.BRIEF, request.GET
    )
    paper, printed = form.paper(), Printed(character.evaluation, share_url=known_link(request, character, access))
    texts = {"Plain text": blocks.plain_text(printed, paper), "Markdown": blocks.markdown(printed, paper)}
    return render(request, "printing/text.html", sheet_context(character, access) | {"form": form, "texts": texts})
