import json
import re
import secrets
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.access import own_character, shared_character
from characters.dice import DiceLog
from characters.models import Character
from characters.portraits import images
from characters.sheets import pango, paper


@never_cache
@require_safe
def sheet(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = own_character(request, pk)
    links = {"pdf_url": reverse("pdf", args=[pk]), "portrait_url": character.portrait_url}
    return _page(request, character, links | {"share_url": _share_url(request, character)}, owned=True)


@login_not_required
@never_cache
@require_safe
def shared_sheet(request: HttpRequest, token: str) -> HttpResponse:
    character = shared_character(token)
    portrait_url = reverse("shared_portrait", args=[token]) if character.portrait_tag else ""
    links = {"pdf_url": reverse("shared_pdf", args=[token]), "portrait_url": portrait_url}
    return _page(request, character, links, owned=False)


def _page(request: HttpRequest, character: Character, links: dict[str, str], *, owned: bool) -> HttpResponse:
    evaluation = character.evaluation
    context = {
        "character": character,
        "game": evaluation.game,
        "sheet": evaluation.sheet,
        "sections": [section for section in evaluation.sheet.sections if owned or not section.private],
        # A message may quote the answer that it is about, which could be a private one.
        "remarks": [problem for problem in evaluation.problems if problem.severity != "notice"] if owned else [],
        "dice_log": DiceLog(character.throws.all()),
        "owned": owned,
    }
    return render(request, "sheets/sheet.html", context | links)


@require_POST
def share(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = own_character(request, pk)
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
    return request.build_absolute_uri(reverse("shared", args=[character.share_token])) if character.share_token else ""


@never_cache
@require_safe
def pdf(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _pdf(request, own_character(request, pk))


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
    character = own_character(request, pk)
    return download(
        json.dumps(character.file, ensure_ascii=False, indent=2), "application/json", str(character), "json"
    )


def download(content: bytes | str, content_type: str, name: str, extension: str) -> HttpResponse:
    """The file's name keeps letters of any script, and nothing that a file system or a header might read."""
    stem = re.sub(r"[^\w]+", "-", name).strip("-")[:60] or "character"
    disposition = content_disposition_header(as_attachment=True, filename=f"{stem}.{extension}")
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})
