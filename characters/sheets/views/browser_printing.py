"""The paper layout as pages for the browser's own "Save as PDF". Every way to print leads here without Pango."""

from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString

from characters.models import Character, PrintJob
from characters.services import rates
from characters.services.access import Access, get_access, get_member, get_shared_character
from characters.sheets.context import sheet_context
from characters.sheets.forms import ALL_OPTIONS, BLANK_OPTIONS, PUBLIC_OPTIONS, SIZES, get_requested_paper, make_query
from characters.sheets.paper import Paper, browser
from characters.sheets.paper.stylesheets import build_stylesheet
from characters.sheets.printing import jobs
from characters.sheets.printing.contents import build_printed, restrict_paper
from characters.sheets.views.printing import cannot_print, get_game
from characters.ui.decorators import on_refusal, read_only
from rulesets.core.game import Game


def _render_paper(
    request: HttpRequest, game: Game[Any], paper: Paper, leaves: SafeString, *, title: str, back_url: str
) -> HttpResponse:
    look = make_query(Paper(paper.size, paper.ink_saving, story=False))
    context = {
        "leaves": leaves,
        "title": title,
        "paper": paper,
        "size": SIZES[paper.size],
        "styles_url": reverse("paper_styles", args=[game.id], query=look),
        "back_url": back_url,
    }
    return render(request, "printing/paper.html", context)


@read_only
@on_refusal(cannot_print)
def sheet_paper(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "see")
    return _render_sheet(request, access.character, access, get_requested_paper(request, ALL_OPTIONS))


@login_not_required
@read_only
@on_refusal(cannot_print)
def shared_paper(request: HttpRequest, token: str) -> HttpResponse:
    return _render_sheet(request, get_shared_character(token), None, get_requested_paper(request, PUBLIC_OPTIONS))


def _render_sheet(request: HttpRequest, character: Character, access: Access | None, paper: Paper) -> HttpResponse:
    rates.require(request, "pdf")
    paper = restrict_paper(paper, access)
    leaves = browser.write_sheet(build_printed(request, character, access, paper), paper)
    back_url = sheet_context(character, access)["sheet_url"]
    return _render_paper(request, character.game, paper, leaves, title=str(character), back_url=back_url)


@login_not_required
@read_only
@on_refusal(cannot_print)
def blank_paper(request: HttpRequest, game_id: str) -> HttpResponse:
    game = get_game(game_id)
    paper = get_requested_paper(request, BLANK_OPTIONS)
    leaves = browser.write_blank(game, paper)
    title = f"{game.name} blank sheet"
    return _render_paper(request, game, paper, leaves, title=title, back_url=reverse("blank_sheets"))


def _back_to_the_list(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    return render(request, "printing/refused.html", {"back_url": reverse("campaign_print", args=[pk])})


@read_only
@on_refusal(_back_to_the_list)
def campaign_paper(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    """Show the party or the cards. The browser does the slow part, so this needs no job."""
    member = get_member(request, pk, "gm")
    if kind not in PrintJob.FileKind.values:
        raise Http404
    paper = get_requested_paper(request, ALL_OPTIONS)
    characters = jobs.get_ticked_characters(member, kind, request.GET)
    rates.require(request, "pdf")
    printed = jobs.build_copies(request, member, characters, paper)
    title = jobs.make_title(member, kind)
    is_party = kind == PrintJob.FileKind.PARTY
    leaves = browser.write_party(printed, paper, title) if is_party else browser.write_cards(printed, paper)
    back_url = reverse("campaign_print", args=[pk])
    return _render_paper(request, member.campaign.game, paper, leaves, title=title, back_url=back_url)


@login_not_required
@read_only
@on_refusal(cannot_print)
def paper_styles(request: HttpRequest, game_id: str) -> HttpResponse:
    paper = get_requested_paper(request, ("size", "ink_saving"))
    return HttpResponse(build_stylesheet(get_game(game_id), paper, for_browser=True), "text/css; charset=utf-8")
