"""The Content tab: browsing a campaign's entries, choosing which are allowed, and downloading them."""

import json
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.common.hashing import fingerprint
from characters.common.http import download_response, list_posted
from characters.content.display import EntryDisplay
from characters.content.updates import find_campaign_updates
from characters.models import Member
from characters.services.access import get_member
from characters.services.content import SOURCES, campaign_library, get_kind_or_404, search_entries
from characters.services.impact import prepare_rules, preview_impacts
from characters.ui.decorators import Commit, changes_campaign, on_refusal, read_only, redirect_to
from characters.ui.pages import render_campaign_page
from rulesets.core.library import Library
from rulesets.core.packs import TableFormat, pack_to_json, write_table, write_template
from rulesets.core.words import counted

PER_PAGE = 40
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@read_only
def content(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    campaign = member.campaign
    library = campaign_library(campaign)
    found = [entry for entry in search_entries(library, request.GET) if member.is_gm or not library.refusal(entry)]
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": [(EntryDisplay(entry, library), entry.key, library.refusal(entry)) for entry in page],
        "barred": set(campaign.barred),
        "kind": campaign.game.kind.get(request.GET.get("kind", "")),
        "sources": SOURCES,
        "own_kinds": [kind for kind in campaign.game.kinds if kind.id in campaign.entries_by_kind()],
        "updates": find_campaign_updates(campaign) if member.is_gm else (),
    }
    return render_campaign_page(request, member, "content/list.html", **context)


@require_POST
@on_refusal(redirect_to("content", "pk"))
@changes_campaign
def allow(request: HttpRequest, member: Member) -> HttpResponse | Commit:
    """Save the ticks, and go to the list that the query describes.

    A GM's buttons for searching and turning the page come here too, with `browse`, so that no tick is left behind.
    """
    campaign = member.campaign
    before = set(campaign.barred)
    search = {name: request.POST.get(name, "") for name in ("q", "source") if request.POST.get("browse") == "search"}
    back = reverse("content", args=[campaign.pk], query=request.GET.dict() | search)
    to_bar, to_allow = _read_ticks(request, campaign_library(campaign))
    to_bar -= before
    to_allow &= before
    if not (to_bar or to_allow):
        if "browse" not in request.POST:
            messages.info(request, "Nothing was changed.")
        return redirect(back)
    campaign.barred = sorted((before | to_bar) - to_allow)
    proposal = fingerprint(campaign.barred)
    if request.POST.get("confirm") != proposal and (impacts := list(preview_impacts(campaign))):
        posted = list_posted(request.POST, "confirm")
        context = {"impacts": impacts, "proposal": proposal, "posted": posted, "back": back}
        return render_campaign_page(request, member, "content/allow.html", **context)
    done = (("Barred", to_bar), ("Allowed", to_allow))
    message = " ".join(f"{verb} {counted(len(keys), 'entry|entries')}." for verb, keys in done if keys)
    return Commit(prepare_rules(campaign, member.user), message, back)


def _read_ticks(request: HttpRequest, library: Library) -> tuple[set[str], set[str]]:
    """Return the keys to bar and to allow. Only changed ticks count, so an old page undoes nothing of a co-GM's."""
    if (everything := request.POST.get("all")) in ("bar", "allow"):
        found = {entry.key for entry in search_entries(library, request.GET)}
        return (found, set()) if everything == "bar" else (set(), found)
    ticked = set(request.POST.getlist("allowed"))
    unticked = set(request.POST.getlist("was_allowed")) - ticked
    existing = {entry.key for entry in search_entries(library, {})}
    return unticked & existing, ticked & set(request.POST.getlist("was_barred"))


@read_only
def download_pack(request: HttpRequest, pk: UUID) -> HttpResponse:
    campaign = get_member(request, pk, "gm").campaign
    text = json.dumps(pack_to_json(campaign.game, campaign.all_entries()), ensure_ascii=False, indent=1)
    return download_response(text, "application/json", f"{campaign.name} content", "json")


@read_only
def download_table(
    request: HttpRequest, pk: UUID, kind_id: str, extension: TableFormat, blank: bool = False
) -> HttpResponse:
    campaign = get_member(request, pk, "gm").campaign
    game = campaign.game
    kind = get_kind_or_404(campaign, kind_id)
    if extension not in CONTENT_TYPES:
        raise Http404
    if blank:
        table = write_template(game, kind.id, extension)
        name = f"{game.name} {kind.id} template"
    else:
        table = write_table(game, kind.id, campaign.all_entries(), extension)
        name = f"{campaign} {kind.id}"
    return download_response(table, CONTENT_TYPES[extension], name, extension)
