"""Entries passing between a campaign and a character: accepting an update, and adopting a custom entry."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.common.errors import Refused
from characters.common.locks import lock_rows
from characters.content.display import EntryDisplay
from characters.content.forms import AdoptionForm
from characters.content.updates import find_updates
from characters.models import Member
from characters.services.access import get_access, get_member
from characters.services.content import fingerprint_entries, get_kind_or_404, save_entries
from characters.services.saving import Change, write
from characters.services.seats import campaign_characters
from characters.ui.pages import render_campaign_page, render_character_page
from rulesets.core.evaluation import evaluate
from rulesets.core.words import join_words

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
    access = get_access(request, pk, "trusted")
    if access.seat is None:
        raise Http404
    everything = find_updates(access.character)
    page = Paginator(everything.one_by_one(), PER_PAGE).get_page(request.GET.get("page"))
    status = 409 if refusal else 200
    return render_character_page(
        request, access, "content/updates.html", status, everything=everything, page=page, refusal=refusal
    )


@transaction.atomic
def _accept(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "edit", lock=True)
    everything, token = find_updates(access.character), request.POST.get("accept")
    offer = next((each for each in (everything, *everything.one_by_one()) if each.swaps and each.token == token), None)
    if offer is None:
        raise Refused("That update was accepted already, or the GM has changed it since. This is what is on offer now.")
    write(access.character, Change(offer.document, f"Update {offer}", access.user, event=f"Updated {offer}"))
    messages.success(request, f"Updated {offer}.")
    return redirect(access.character)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def adopt(request: HttpRequest, pk: UUID, character_pk: UUID, kind_id: str, entry_id: str) -> HttpResponse:
    posted = request.method == "POST"
    me = get_member(request, pk, "gm", lock=posted)
    if posted:
        lock_rows(campaign_characters(me.campaign, binned=True))
    character = get_object_or_404(campaign_characters(me.campaign), pk=character_pk)
    library = character.evaluation.library
    entry = library[get_kind_or_404(me.campaign, kind_id).id].get(entry_id)
    if entry is None or entry.source != "custom":
        if not posted:
            raise Http404
        messages.info(request, f"{character} no longer has that as a custom entry.")
        return redirect("review", character.pk)
    form = AdoptionForm(me.campaign, character, entry, request.POST if posted else None)
    seen, refusal = fingerprint_entries(*form.entries), ""
    if posted and request.POST.get("seen") != seen:
        refusal = "The player has changed this since you opened the page. Look it over again."
    elif form.is_valid():
        try:
            messages.success(request, f"{_adopt(me, form)}.")
            return redirect("review", character.pk)
        except Refused as error:
            refusal = str(error)
    return render_campaign_page(
        request,
        me,
        "content/adopt.html",
        409 if refusal else 400 if posted else 200,
        adoptee=character,
        entries=[EntryDisplay(each, library) for each in form.entries],
        form=form,
        seen=seen,
        refusal=refusal,
    )


@transaction.atomic
def _adopt(me: Member, form: AdoptionForm) -> str:
    document, joining = form.adopted()
    before, after = form.character.evaluation, evaluate(document)
    old, new = (Counter(filter(None, side.values.totals.values())) for side in (before, after))
    # Numbers are compared without their keys, which change with an id.
    if len(after.errors) > len(before.errors) or new - old:
        raise Refused(f"Adopting it would alter {form.character}. Ask the player to write it under another name.")
    save_entries(me.campaign, me.user, joining)
    event = f"The campaign adopted {join_words((entry.name for entry in form.entries), most=4)}"
    character = campaign_characters(me.campaign).get(pk=form.character.pk)
    write(character, Change(document, by=me.user, as_gm=True, event=event))
    return event
