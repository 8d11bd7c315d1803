"""The page on which a character's editor accepts updates."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.access import character_for, character_page
from characters.content.offers import on_offer
from characters.refusal import Refused
from characters.writing import Change, write

PER_PAGE = 10


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def updates(request: HttpRequest, pk: UUID) -> HttpResponse:
    refusal = ""
    if request.method == "POST":
        try:
            return _accept(request, pk)
        except Refused as error:
            refusal = str(error)
    access = character_for(request, pk, "trusted")
    if access.seat is None:
        raise Http404
    everything = on_offer(access.character)
    page = Paginator(everything.one_by_one(), PER_PAGE).get_page(request.GET.get("page"))
    status = 409 if refusal else 200
    return character_page(
        request, access, "content/updates.html", status, everything=everything, page=page, refusal=refusal
    )


@transaction.atomic
def _accept(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = character_for(request, pk, "edit", lock=True)
    everything, token = on_offer(access.character), request.POST.get("accept")
    offer = next((each for each in (everything, *everything.one_by_one()) if each.swaps and each.token == token), None)
    if offer is None:
        raise Refused("That update was accepted already, or the GM has changed it since. This is what is on offer now.")
    write(access.character, Change(offer.document, f"Update {offer}", access.user, event=f"Updated {offer}"))
    messages.success(request, f"Updated {offer}.")
    return redirect(access.character)
