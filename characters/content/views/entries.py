"""The GM's pages for one entry: adding, editing and deleting it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.common.errors import Refused
from characters.content.display import EntryDisplay, entry_differences
from characters.content.updates import find_holders
from characters.models import Member
from characters.services.access import get_member
from characters.services.content import (
    campaign_library,
    delete_entry,
    find_dependent_entries,
    fingerprint_entries,
    get_kind_or_404,
    save_entries,
)
from characters.ui.entry_form import EntryForm
from characters.ui.pages import render_campaign_page
from rulesets.core.entries import Entry
from rulesets.core.words import join_words


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def edit_entry(request: HttpRequest, pk: UUID, kind_id: str, entry_id: str = "") -> HttpResponse:
    """Without an id it adds an entry, and with a Starter entry's it replaces that."""
    if request.method != "POST":
        return _edit(request, get_member(request, pk, "gm"), kind_id, entry_id)
    with transaction.atomic():
        return _edit(request, get_member(request, pk, "gm", lock=True), kind_id, entry_id)


def _edit(request: HttpRequest, me: Member, kind_id: str, entry_id: str) -> HttpResponse:
    campaign, posted = me.campaign, request.method == "POST"
    kind, library = get_kind_or_404(campaign, kind_id), campaign_library(campaign)
    entry = library[kind.id].get(entry_id)
    vanished = bool(entry_id) and entry is None
    if (entry and entry.source == "book") or (vanished and not (posted and "seen" in request.POST)):
        raise Http404
    form = EntryForm(request.POST if posted else None, kind, library, entry, "campaign")
    status, refusal, theirs = 400 if posted else 200, "", None
    if vanished:
        status, refusal = 409, "This entry was deleted in the meantime. Saving again adds yours as a new one."
    elif form.is_valid() and entry and form.entry == entry:
        messages.info(request, "Nothing was changed.")
        return _to_list(me, entry)
    elif posted and entry and request.POST.get("seen") != fingerprint_entries(entry):
        status, theirs = 409, EntryDisplay(entry, library)
        refusal = "This entry was changed elsewhere. Both versions are below: saving again keeps yours."
    elif form.is_valid():
        try:
            with transaction.atomic():
                save_entries(campaign, me.user, [form.entry])
        except Refused as error:
            status, refusal = 409, str(error)
        else:
            messages.success(request, _saved(me, form.entry, library[kind.id].get(form.entry.id)))
            again = "another" in request.POST
            return redirect("add_entry", campaign.pk, kind.id) if again else _to_list(me, form.entry)
    context: dict[str, Any] = {"kind": kind, "entry": entry, "form": form, "refusal": refusal, "theirs": theirs}
    if entry:
        context |= {"seen": fingerprint_entries(entry), "holders": list(find_holders(campaign, entry))}
    return render_campaign_page(request, me, "content/entry.html", status, **context)


def _saved(me: Member, entry: Entry, replaced: Entry | None) -> str:
    place = ", in place of the Starter entry" if replaced and replaced.source == "starter" else ""
    behind = join_words(str(character) for character, current in find_holders(me.campaign, entry) if not current)
    return f"Saved {entry.name}{place}." + (f" The update is on offer to {behind}." if behind else "")


def _to_list(me: Member, entry: Entry) -> HttpResponse:
    return redirect(reverse("content", args=[me.campaign.pk], query={"kind": entry.kind}))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def delete_entry_page(request: HttpRequest, pk: UUID, kind_id: str, entry_id: str) -> HttpResponse:
    posted = request.method == "POST"
    me = get_member(request, pk, "gm", lock=posted)
    campaign, library = me.campaign, campaign_library(me.campaign)
    entry = library[get_kind_or_404(campaign, kind_id).id].get(entry_id)
    if entry is None or entry.source != "campaign":
        raise Http404
    leaning = list(find_dependent_entries(campaign, entry))
    seen, refusal = fingerprint_entries(entry, *(before for before, _ in leaning)), ""
    if posted:
        try:
            if request.POST.get("seen") != seen:
                raise Refused("This entry, or one that mentions it, was changed elsewhere. Look it over again.")
            with transaction.atomic():
                delete_entry(campaign, me.user, entry)
            messages.success(request, f"Deleted {entry.name}.")
            return _to_list(me, entry)
        except Refused as error:
            refusal = str(error)
    return render_campaign_page(
        request,
        me,
        "content/delete.html",
        409 if refusal else 200,
        shown=EntryDisplay(entry, library),
        starter=campaign.game.shipped[entry.kind].get(entry.id),
        leaning=[
            (old, entry_differences(EntryDisplay(old, library), EntryDisplay(new, library)))
            for old, new in leaning[:20]
        ],
        more_leaning=len(leaning[20:]),
        holders=list(find_holders(campaign, entry)),
        seen=seen,
        refusal=refusal,
    )
