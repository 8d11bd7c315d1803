"""The page of stat blocks. Its choices are never remembered: these texts are for pasting in public."""

from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.access import Access, character_for, shared_character
from characters.models import Character
from characters.sheets.heading import heading
from characters.sheets.paper import Printed, blocks
from characters.sheets.printing.answers import explained
from characters.sheets.printing.choices import PaperForm
from characters.sheets.printing.particulars import known_link


@never_cache
@require_safe
@explained
def text(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = character_for(request, pk, "see")
    return _page(request, access.character, access)


@login_not_required
@never_cache
@require_safe
@explained
def shared_text(request: HttpRequest, token: str) -> HttpResponse:
    return _page(request, shared_character(token), None)


def _page(request: HttpRequest, character: Character, access: Access | None) -> HttpResponse:
    form = PaperForm(("story", "secrets") if access and access.trusted else ("story",), blocks.BRIEF, request.GET)
    paper, printed = form.paper(), Printed(character.evaluation, share_url=known_link(request, character, access))
    texts = {"Plain text": blocks.plain_text(printed, paper), "Markdown": blocks.markdown(printed, paper)}
    return render(request, "printing/text.html", heading(character, access) | {"form": form, "texts": texts})
