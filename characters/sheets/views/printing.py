"""One character's PDF, its print options and its stat blocks, and blank sheets."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from characters.common.http import download_response
from characters.models import Character
from characters.services.access import Access, get_access, get_shared_character
from characters.sheets import pango
from characters.sheets.context import missing_letters_context, sheet_context
from characters.sheets.forms import (
    ALL_OPTIONS,
    BLANK_OPTIONS,
    PUBLIC_OPTIONS,
    PaperForm,
    get_requested_paper,
    load_preference,
    make_query,
    save_preference,
)
from characters.sheets.paper import Pdf, Printed, blocks
from characters.sheets.printing.contents import get_share_url
from characters.sheets.printing.pdfs import blank_sheet_pdf, character_pdf, render_sheet
from characters.ui.decorators import form_page, on_refusal, read_only
from rulesets.core.game import Game, games


def cannot_print(request: HttpRequest, **arguments: Any) -> HttpResponse:
    return render(request, "printing/refused.html")


def get_game(game_id: str) -> Game[Any]:
    if (game := games().get(game_id)) is None:
        raise Http404
    return game


def _pdf_response(request: HttpRequest, make_pdf: Callable[[], Pdf], name: str, paper_url: str) -> HttpResponse:
    """Answer with the file, or first with a warning if it has letters that no font can draw.

    Without Pango, go to `paper_url`, where the browser prints the same layout.
    """
    if pango.find_fault():
        return redirect(paper_url)
    pdf = make_pdf()
    if pdf.undrawable and "anyway" not in request.GET:
        context = {"name": name, "paper_url": paper_url, **missing_letters_context(pdf.undrawable)}
        return render(request, "printing/undrawable.html", context)
    return download_response(pdf.data, "application/pdf", name, "pdf")


@read_only
@on_refusal(cannot_print)
def pdf(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "see")
    paper = get_requested_paper(request, ALL_OPTIONS)
    paper_url = reverse("paper", args=[pk], query=make_query(paper))
    return _pdf_response(request, lambda: character_pdf(request, access, paper), str(access.character), paper_url)


@login_not_required
@read_only
@on_refusal(cannot_print)
def shared_pdf(request: HttpRequest, token: str) -> HttpResponse:
    character = get_shared_character(token)
    paper = get_requested_paper(request, PUBLIC_OPTIONS)
    paper_url = reverse("shared_paper", args=[token], query=make_query(paper))
    return _pdf_response(request, lambda: render_sheet(request, character, None, paper), str(character), paper_url)


def _save_options(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Remember an owner's or GM's options. Other readers' forms go straight to the PDF's address."""
    get_access(request, pk, "owner_or_gm")
    paper = PaperForm(ALL_OPTIONS, load_preference(request), request.POST).get_paper()
    save_preference(request, paper)
    return redirect(reverse("paper" if "in_browser" in request.POST else "pdf", args=[pk], query=make_query(paper)))


@form_page(_save_options)
def options(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "see")
    offered = ALL_OPTIONS if access.is_owner_or_gm else PUBLIC_OPTIONS
    return _render_options(request, access.character, access, offered)


@login_not_required
@read_only
def shared_options(request: HttpRequest, token: str) -> HttpResponse:
    return _render_options(request, get_shared_character(token), None, PUBLIC_OPTIONS)


def _render_options(
    request: HttpRequest, character: Character, access: Access | None, offered: tuple[str, ...]
) -> HttpResponse:
    context = sheet_context(character, access) | {"share_url": get_share_url(request, character, access)}
    return render(request, "printing/options.html", context | {"form": PaperForm(offered, load_preference(request))})


@login_not_required
@require_safe
def blank_sheets(request: HttpRequest) -> HttpResponse:
    context = {"games": games().values(), "form": PaperForm(BLANK_OPTIONS, load_preference(request))}
    return render(request, "printing/blank.html", context)


@login_not_required
@read_only
@on_refusal(cannot_print)
def blank_pdf(request: HttpRequest, game_id: str) -> HttpResponse:
    game = get_game(game_id)
    paper = get_requested_paper(request, BLANK_OPTIONS)
    paper_url = reverse("blank_paper", args=[game_id], query=make_query(paper))
    return _pdf_response(request, lambda: blank_sheet_pdf(request, game, paper), f"{game.name} blank sheet", paper_url)


@read_only
@on_refusal(cannot_print)
def text(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "see")
    return _render_text(request, access.character, access)


@login_not_required
@read_only
@on_refusal(cannot_print)
def shared_text(request: HttpRequest, token: str) -> HttpResponse:
    return _render_text(request, get_shared_character(token), None)


def _render_text(request: HttpRequest, character: Character, access: Access | None) -> HttpResponse:
    offered = ("story", "secrets") if access and access.is_owner_or_gm else ("story",)
    form = PaperForm(offered, blocks.BRIEF, request.GET)
    paper = form.get_paper()
    printed = Printed(character.evaluation, share_url=get_share_url(request, character, access))
    texts = {"Plain text": blocks.plain_text(printed, paper), "Markdown": blocks.markdown(printed, paper)}
    context = {"form": form, "texts": texts, "share_url": printed.share_url}
    return render(request, "printing/text.html", sheet_context(character, access) | context)
