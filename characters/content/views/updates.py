"""Entries passing between a campaign and a character: accepting an update, and adopting a custom entry."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, Stale, require_valid
from characters.common.http import get_posted
from characters.common.locks import lock_rows
from characters.content.display import EntryDisplay
from characters.content.forms import AdoptionForm
from characters.content.updates import find_updates, list_withdrawn
from characters.models import Campaign
from characters.services.access import get_access, get_member
from characters.services.content import fingerprint_entries, get_kind_or_404, prepare_entries
from characters.services.party import campaign_characters
from characters.services.saving import apply_grant, save_player_edit
from characters.ui.decorators import form_page, once
from characters.ui.pages import render_campaign_page, render_character_page
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.words import join_words

PER_PAGE = 10


@once
def _accept_update(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "edit", lock=True)
    all_updates = find_updates(access.character)
    offered = {each.token: each for each in (all_updates, *all_updates.split()) if each.pairs}
    update = offered.get(request.POST.get("accept", ""))
    if update is None:
        raise Stale("That update was accepted already, or the GM has changed it since. This is what is on offer now.")
    event = f"Updated {update}"
    save_player_edit(access.character, update.document, by=access.user, label=f"Update {update}", event=event)
    messages.success(request, f"{event}.")
    return redirect(access.character)


@form_page(_accept_update)
def updates(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    if access.seat is None:
        raise Http404
    all_updates = find_updates(access.character)
    page = Paginator(all_updates.split(), PER_PAGE).get_page(request.GET.get("page"))
    context = {"all_updates": all_updates, "page": page, "withdrawn": list_withdrawn(access.character)}
    return render_character_page(request, access, "content/updates.html", **context)


def _build_adoption_form(
    request: HttpRequest, campaign: Campaign, character_pk: UUID, kind_id: str, entry_id: str
) -> AdoptionForm | None:
    """Return None if the character has no such custom entry."""
    character = get_object_or_404(campaign_characters(campaign), pk=character_pk)
    entry = character.evaluation.library[get_kind_or_404(campaign, kind_id).id].get(entry_id)
    if entry is None or entry.source != "custom":
        return None
    return AdoptionForm(campaign, character, entry, get_posted(request))


@once
def _adopt(request: HttpRequest, pk: UUID, character_pk: UUID, kind_id: str, entry_id: str) -> HttpResponse:
    member = get_member(request, pk, "gm", lock=True)
    lock_rows(campaign_characters(member.campaign, binned=True))
    form = _build_adoption_form(request, member.campaign, character_pk, kind_id, entry_id)
    if form is None:
        messages.info(request, "The character no longer has that as a custom entry.")
        return redirect("review", character_pk)
    clash = "The player has changed this since you opened the page. Look it over again."
    require_unchanged(request.POST.get("seen"), fingerprint_entries(*form.entries), clash)
    require_valid(form)
    document, added = form.build_result()
    if _alters_character(form.character.evaluation, evaluate(document)):
        raise Refused(f"Adopting it would alter {form.character}. Ask the player to write it under another name.")
    prepare_entries(member.campaign, member.user, added)()
    event = f"The campaign adopted {join_words((entry.name for entry in form.entries), most=4)}"
    apply_grant(campaign_characters(member.campaign).get(pk=character_pk), document, by=member.user, event=event)
    messages.success(request, f"{event}.")
    return redirect("review", character_pk)


def _alters_character(before: Evaluation, after: Evaluation) -> bool:
    # Numbers are compared without their keys, which change with an id.
    old, new = (Counter(filter(None, side.values.totals.values())) for side in (before, after))
    return len(after.errors) > len(before.errors) or bool(new - old)


@form_page(_adopt)
def adopt(request: HttpRequest, pk: UUID, character_pk: UUID, kind_id: str, entry_id: str) -> HttpResponse:
    member = get_member(request, pk, "gm")
    form = _build_adoption_form(request, member.campaign, character_pk, kind_id, entry_id)
    if form is None:
        raise Http404
    context = {
        "character": form.character,
        "entries": [EntryDisplay(each, form.character.evaluation.library) for each in form.entries],
        "form": form,
        "seen": fingerprint_entries(*form.entries),
    }
    return render_campaign_page(request, member, "content/adopt.html", **context)
