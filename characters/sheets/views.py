import json
import secrets
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.access import Access, character_for, shared_character
from characters.adjustments import AdjustmentForm
from characters.campaigns.approval import approval_of
from characters.dice import DiceLog
from characters.downloads import download
from characters.links import for_others
from characters.models import Character
from characters.portraits import images
from characters.sheets import pango, paper


@never_cache
@require_safe
def sheet(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = character_for(request, pk, "see")
    character = access.character
    links = {"pdf_url": reverse("pdf", args=[pk]), "portrait_url": character.portrait_url}
    return _page(
        request, character, links | {"share_url": _share_url(request, character) if access.owns else ""}, access
    )


@login_not_required
@never_cache
@require_safe
def shared_sheet(request: HttpRequest, token: str) -> HttpResponse:
    character = shared_character(token)
    portrait_url = reverse("shared_portrait", args=[token]) if character.portrait_tag else ""
    links = {"pdf_url": reverse("shared_pdf", args=[token]), "portrait_url": portrait_url}
    return _page(request, character, links, None)


def _page(request: HttpRequest, character: Character, links: dict[str, str], access: Access | None) -> HttpResponse:
    """`access` is None for a visitor by the share link."""
    evaluation, trusted = character.evaluation, access is not None and access.trusted
    context = {
        "character": character,
        "game": evaluation.game,
        "sheet": evaluation.sheet,
        "sections": [section for section in evaluation.sheet.sections if trusted or not section.private],
        # A message may quote the answer that it is about, which could be a private one.
        "remarks": [problem for problem in evaluation.problems if problem.severity != "notice"] if trusted else [],
        "dice_log": DiceLog(character.throws.all()),
        "access": access,
        "approval": approval_of(character) if trusted else None,
        "adjustment_form": AdjustmentForm(character) if access and access.grants and not access.seat else None,
    }
    return render(request, "sheets/sheet.html", context | links)


@require_POST
def share(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = character_for(request, pk, "own").character
    match request.POST.get("share"):
        case "on":
            character.share_token = character.share_token or secrets.token_urlsafe(18)
        case "off":
            character.share_token = None
            messages.success(request, "The link is revoked. A new one will have another address.")
        case _:
            messages.error(request, "Sharing can only be turned on or off, so nothing was changed.")
    character.save(update_fields=["share_token"])
    return redirect(character)


def _share_url(request: HttpRequest, character: Character) -> str:
    return for_others(request, reverse("shared", args=[character.share_token])) if character.share_token else ""


@never_cache
@require_safe
def pdf(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _pdf(request, character_for(request, pk, "see").character)


@login_not_required
@never_cache
@require_safe
def shared_pdf(request: HttpRequest, token: str) -> HttpResponse:
    return _pdf(request, shared_character(token))


def _pdf(request: HttpRequest, character: Character) -> HttpResponse:
    if advice := pango.missing():
        return render(request, "sheets/no_pango.html", {"advice": advice})
    printed = paper.Printed(
        character.evaluation,
        portrait=images.load(character),
        share_url=_share_url(request, character),
        revision=character.revision,
        date=timezone.localdate(character.changed_at),
        dice_note=DiceLog(character.throws.all()).summary,
    )
    return download(paper.render([printed], paper.Paper()).data, "application/pdf", str(character), "pdf")


@never_cache
@require_safe
def file(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = character_for(request, pk, "trusted").character
    return download(
        json.dumps(character.file, ensure_ascii=False, indent=2), "application/json", str(character), "json"
    )
