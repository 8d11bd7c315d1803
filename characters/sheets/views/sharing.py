"""Turns a sheet's share link on and off."""

import secrets
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from characters.common.errors import Refused
from characters.services.access import get_access
from characters.ui.decorators import form_action


@form_action("sheet", "pk")
def share(request: HttpRequest, pk: UUID) -> HttpResponse:
    character = get_access(request, pk, "own").character
    match request.POST.get("share"):
        case "on":
            character.share_token = character.share_token or secrets.token_urlsafe(18)
            messages.success(request, "The sheet is shared. Its link is under More, Share.")
        case "off":
            character.share_token = None
            messages.success(request, "The link is revoked. A new one will have another address.")
        case _:
            raise Refused("Sharing can only be turned on or off, so nothing was changed.")
    character.save(update_fields=["share_token"])
    return redirect(character.get_absolute_url() + ("#share" if character.share_token else ""))
