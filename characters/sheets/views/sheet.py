"""The web sheet, and the link that lets anybody read it."""

import secrets
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.common.errors import Refused
from characters.models import Character
from characters.services.access import Access, get_access, get_shared_character
from characters.services.approval import get_approval
from characters.services.dice import DiceLog
from characters.sheets.context import build_share_url, sheet_context
from characters.sheets.forms import describe_paper, load_preference
from characters.sheets.printing.contents import restrict_paper
from characters.ui.decorators import form_action, read_only
from characters.ui.link_previews import preview_character


@read_only
def sheet(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "see")
    return _render_sheet(request, access.character, access)


@login_not_required
@read_only
def shared_sheet(request: HttpRequest, token: str) -> HttpResponse:
    return _render_sheet(request, get_shared_character(token), None)


def _render_sheet(request: HttpRequest, character: Character, access: Access | None) -> HttpResponse:
    """Render the web sheet. `access` is None for a visitor by the share link."""
    evaluation = character.evaluation
    trusted = access is not None and access.is_owner_or_gm
    context = {
        "sections": [section for section in evaluation.sheet.sections if trusted or not section.private],
        # A message may quote the answer that it is about, which could be a private one.
        "remarks": [problem for problem in evaluation.problems if problem.severity != "notice"] if trusted else [],
        "dice_log": DiceLog(character.creation_rolls.all()),
        "share_url": build_share_url(request, character) if access and access.is_owner else "",
        "paper_in_words": describe_paper(restrict_paper(load_preference(request), access)),
        "preview": None if access else preview_character(request, character),
        "approval": get_approval(character) if trusted else None,
    }
    return render(request, "sheets/sheet.html", context | sheet_context(character, access))


@form_action("sheet", "pk")
def share(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "own").character
    match request.POST.get("share"):
        case "on":
            character.share_token = character.share_token or secrets.token_urlsafe(18)
        case "off":
            character.share_token = None
            messages.success(request, "The link is revoked. A new one will have another address.")
        case _:
            raise Refused("Sharing can only be turned on or off, so nothing was changed.")
    character.save(update_fields=["share_token"])
    return redirect(character)
