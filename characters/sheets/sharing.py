"""The link that lets anybody read a sheet."""

import secrets
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.access import character_for
from characters.links import for_others
from characters.models import Character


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


def share_url(request: HttpRequest, character: Character) -> str:
    return for_others(request, reverse("shared", args=[character.share_token])) if character.share_token else ""
