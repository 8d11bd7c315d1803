"""The GM's pages for one entry: adding, editing and deleting it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, Stale
from characters.common.http import get_posted
from characters.content.display import EntryDisplay, entry_differences
from characters.content.updates import find_holders
from characters.models import Campaign, Member
from characters.services.access import get_member
from characters.services.content import (
    SOURCES,
    campaign_library,
    find_dependent_entries,
    fingerprint_entries,
    get_kind_or_404,
    prepare_deletion,
    prepare_entries,
)
from characters.ui.decorators import Commit, changes_campaign, form_page
from characters.ui.entry_form import EntryForm
from characters.ui.pages import render_campaign_page
from rulesets.core.entries import Entry
from rulesets.core.words import join_words


def _find_entry(request: HttpRequest, campaign: Campaign, kind_id: str, entry_id: str) -> Entry | None:
    """Return the entry to edit. There is none when adding, or when it was deleted under an open form."""
    entry = campaign_library(campaign)[get_kind_or_404(campaign, kind_id).id].get(entry_id)
    if entry_id and entry is None and "seen" not in request.POST:
        raise Http404
    return entry


@changes_campaign
def _save_entry(request: HttpRequest, member: Member, kind_id: str, entry_id: str = "") -> HttpResponse | Commit:
    library = campaign_library(member.campaign)
    entry = _find_entry(request, member.campaign, kind_id, entry_id)
    if entry_id and entry is None:
        raise Stale("This entry was deleted in the meantime. Saving again adds yours as a new one.")
    form = EntryForm(request.POST, member.campaign.game.kind[kind_id], library, entry, "campaign")
    if entry and form.is_valid() and form.entry == entry:
        messages.info(request, "Nothing was changed.")
        return redirect(_build_list_url(member, entry))
    if entry:
        clash = "This entry was changed elsewhere. Both versions are below: saving again keeps yours."
        require_unchanged(request.POST.get("seen"), fingerprint_entries(entry), clash)
    if not form.is_valid():
        raise Refused("Nothing was saved. See the fields marked below.")
    save = prepare_entries(member.campaign, member.user, [form.entry])
    message = _describe_save(member, form.entry, library[kind_id].get(form.entry.id))
    if "another" in request.POST:
        return Commit(save, message, reverse("add_entry", args=[member.campaign_id, kind_id]))
    return Commit(save, message, _build_list_url(member, form.entry))


@form_page(_save_entry)
def edit_entry(request: HttpRequest, pk: UUID, kind_id: str, entry_id: str = "") -> HttpResponse:
    """Add an entry if there is no id, edit the campaign's own, or replace a Book or Starter entry."""
    member = get_member(request, pk, "gm")
    library = campaign_library(member.campaign)
    entry = _find_entry(request, member.campaign, kind_id, entry_id)
    kind = member.campaign.game.kind[kind_id]
    form = EntryForm(get_posted(request), kind, library, entry, "campaign")
    context: dict[str, Any] = {"kind": kind, "entry": entry, "form": form}
    if entry:
        context |= {"seen": fingerprint_entries(entry), "holders": list(find_holders(member.campaign, entry))}
        if form.is_bound and request.POST.get("seen") != context["seen"]:
            context["theirs"] = EntryDisplay(entry, library)
    return render_campaign_page(request, member, "content/entry.html", **context)


def _describe_save(member: Member, entry: Entry, replaced: Entry | None) -> str:
    place = f", in place of the {SOURCES[replaced.source]} entry" if replaced and replaced.source != "campaign" else ""
    behind = join_words(str(character) for character, current in find_holders(member.campaign, entry) if not current)
    return f"Saved {entry.name}{place}." + (f" The update is on offer to {behind}." if behind else "")


def _build_list_url(member: Member, entry: Entry) -> str:
    return reverse("content", args=[member.campaign_id], query={"kind": entry.kind})


def _get_own_entry(campaign: Campaign, kind_id: str, entry_id: str) -> Entry:
    entry = campaign.entries_by_kind().get(kind_id, {}).get(entry_id)
    if entry is None:
        raise Http404
    return entry


def _fingerprint_deletion(campaign: Campaign, entry: Entry) -> str:
    return fingerprint_entries(entry, *(before for before, _ in find_dependent_entries(campaign, entry)))


@changes_campaign
def _delete_entry(request: HttpRequest, member: Member, kind_id: str, entry_id: str) -> HttpResponse | Commit:
    entry = _get_own_entry(member.campaign, kind_id, entry_id)
    clash = "This entry, or one that mentions it, was changed elsewhere. Look it over again."
    require_unchanged(request.POST.get("seen"), _fingerprint_deletion(member.campaign, entry), clash)
    save = prepare_deletion(member.campaign, member.user, entry)
    return Commit(save, f"Deleted {entry.name}.", _build_list_url(member, entry))


@form_page(_delete_entry)
def delete_entry_page(request: HttpRequest, pk: UUID, kind_id: str, entry_id: str) -> HttpResponse:
    member = get_member(request, pk, "gm")
    campaign = member.campaign
    library = campaign_library(campaign)
    entry = _get_own_entry(campaign, kind_id, entry_id)
    dependents = list(find_dependent_entries(campaign, entry))
    context = {
        "display": EntryDisplay(entry, library),
        "replaced": campaign.game.shipped[entry.kind].get(entry.id),
        "dependents": [
            (old, entry_differences(EntryDisplay(old, library), EntryDisplay(new, library)))
            for old, new in dependents[:20]
        ],
        "more_dependents": len(dependents[20:]),
        "holders": list(find_holders(campaign, entry)),
        "seen": _fingerprint_deletion(campaign, entry),
    }
    return render_campaign_page(request, member, "content/delete.html", **context)
