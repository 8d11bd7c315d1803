"""The GM's choice of which entries may be taken."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.impact import enact, impacts
from characters.content.catalogue import key_of, library_of, search
from characters.digests import digest
from rulesets.core.library import Library
from rulesets.core.words import counted


@require_POST
@transaction.atomic
def allow(request: HttpRequest, pk: UUID) -> HttpResponse:
    """The query is that of the list which the GM was looking at."""
    me = membership(request, pk, "gm", lock=True)
    campaign, before = me.campaign, set(me.campaign.barred)
    back = reverse("content", args=[pk], query=request.GET)
    to_bar, to_allow = _asked(request, library_of(campaign))
    to_bar, to_allow = to_bar - before, to_allow & before
    if not (to_bar or to_allow):
        messages.info(request, "Nothing was changed.")
        return redirect(back)
    campaign.barred = sorted((before | to_bar) - to_allow)
    proposal = digest(campaign.barred)
    if request.POST.get("confirm") != proposal and (affected := list(impacts(campaign))):
        resent = [
            (name, value)
            for name in ("all", "was_allowed", "was_barred", "allowed")
            for value in request.POST.getlist(name)
        ]
        return campaign_page(
            request, me, "content/allow.html", impacts=affected, proposal=proposal, resent=resent, back=back
        )
    enact(campaign, me.user)
    done = (("Barred", to_bar), ("Allowed", to_allow))
    messages.success(request, " ".join(f"{verb} {counted(len(keys), 'entry|entries')}." for verb, keys in done if keys))
    return redirect(back)


def _asked(request: HttpRequest, library: Library) -> tuple[set[str], set[str]]:
    """What to bar and to allow. Only ticks that were changed count, so an old page undoes nothing of a co-GM's."""
    if (everything := request.POST.get("all")) in ("bar", "allow"):
        found = set(map(key_of, search(library, request.GET)))
        return (found, set()) if everything == "bar" else (set(), found)
    ticked, was_allowed, was_barred = (
        set(request.POST.getlist(name)) for name in ("allowed", "was_allowed", "was_barred")
    )
    return (was_allowed - ticked) & set(map(key_of, search(library, {}))), was_barred & ticked
