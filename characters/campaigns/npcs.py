"""A batch of NPCs in one step."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.accounts import rates
from characters.campaigns.access import campaign_page, membership
from characters.campaigns.models import Campaign, Member, Seat
from characters.campaigns.seating import check_room
from characters.models import Character
from characters.refusal import Refused
from characters.shelf.starting import make_once
from characters.shelf.wishes import WishForm
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.words import counted

MOST_AT_ONCE = 20


class NpcForm(WishForm):
    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(campaign.game, data, CampaignRules(rulings=campaign.rulings))
        count = forms.IntegerField(label="How many", min_value=1, max_value=MOST_AT_ONCE, initial=5)
        self.fields = {"count": count, **self.fields}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def make_npcs(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk, "gm")
    form = NpcForm(me.campaign, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if not rates.allow(request, "generate"):
            return rates.too_many(request, "generate")
        try:
            return _make(request, me, form)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return campaign_page(request, me, "campaigns/npcs.html", 400 if form.is_bound else 200, form=form)


def _make(request: HttpRequest, me: Member, form: NpcForm) -> HttpResponse:
    blank = request.POST.get("way") == "blank"
    count = 1 if blank else form.cleaned_data["count"]
    check_room(me.campaign, count)
    characters = [Character(owner=me.user, game_id=me.campaign.game_id) for _ in range(count)]
    for character in characters:
        character.seat = Seat(campaign=me.campaign, npc=True)
    # Generating is the slow part, so it is done before the database is locked.
    changes = [form.blank(each) if blank else form.random(each) for each in characters]
    with transaction.atomic():
        made = [make_once(request, *pair, number) for number, pair in enumerate(zip(characters, changes, strict=True))]
    if blank:
        return redirect("resume", made[0].pk)
    messages.success(request, f"Made {counted(count, 'NPC|NPCs')}. Only GMs can see them.")
    return redirect(me.campaign)
