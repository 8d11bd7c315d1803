from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from characters.access import Access, character_for, shared_character
from characters.campaigns.approval import approval_of
from characters.dice import DiceLog
from characters.models import Character
from characters.sheets.heading import heading
from characters.sheets.printing.choices import in_words, remembered
from characters.sheets.printing.particulars import allowed
from characters.sheets.sharing import share_url


@never_cache
@require_safe
def sheet(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = character_for(request, pk, "see")
    return _page(request, access.character, access)


@login_not_required
@never_cache
@require_safe
def shared_sheet(request: HttpRequest, token: str) -> HttpResponse:
    return _page(request, shared_character(token), None)


def _page(request: HttpRequest, character: Character, access: Access | None) -> HttpResponse:
    """`access` is None for a visitor by the share link."""
    evaluation, trusted = character.evaluation, access is not None and access.trusted
    context = {
        "sections": [section for section in evaluation.sheet.sections if trusted or not section.private],
        # A message may quote the answer that it is about, which could be a private one.
        "remarks": [problem for problem in evaluation.problems if problem.severity != "notice"] if trusted else [],
        "dice_log": DiceLog(character.throws.all()),
        "share_url": share_url(request, character) if access and access.owns else "",
        "paper_in_words": in_words(allowed(remembered(request), access)),
        "approval": approval_of(character) if trusted else None,
    }
    return render(request, "sheets/sheet.html", context | heading(character, access))
