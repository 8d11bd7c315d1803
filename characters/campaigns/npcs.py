"""A batch of NPCs in one step."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from characters.accounts import rates
from characters.campaigns.access import membership
from characters.campaigns.models import Campaign, Seat
from characters.campaigns.seating import check_room
from characters.models import Character
from characters.refusal import Refused, first_error
from characters.shelf.starting import make_once
from characters.shelf.wishes import WishForm
from rulesets.core.table import Table
from rulesets.core.words import counted

MOST_AT_ONCE = 20


class NpcForm(WishForm):
    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(campaign.game, data, Table(rulings=campaign.rulings))
        count = forms.IntegerField(label="How many", min_value=1, max_value=MOST_AT_ONCE, initial=5)
        self.fields = {"count": count, **self.fields}


@require_POST
def make_npcs(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk, "gm")
    if not rates.allow(request, "generate"):
        return rates.too_many(request, "generate")
    form = NpcForm(me.campaign, request.POST)

    def newcomer() -> Character:
        character = Character(owner=me.user, game_id=me.campaign.game_id)
        character.seat = Seat(campaign=me.campaign, npc=True)
        return character

    try:
        if not form.is_valid():
            raise Refused(first_error(form))
        blank = request.POST.get("way") == "blank"
        characters = [newcomer() for _ in range(1 if blank else form.cleaned_data["count"])]
        check_room(me.campaign, len(characters))
        # Generating is the slow part, so it is done before the database is locked.
        changes = [form.blank(each) if blank else form.random(each) for each in characters]
        with transaction.atomic():
            made = [
                make_once(request, *pair, number) for number, pair in enumerate(zip(characters, changes, strict=True))
            ]
    except Refused as refusal:
        messages.error(request, f"No NPCs were made. {refusal}")
        return redirect(me.campaign)
    if blank:
        return redirect("resume", made[0].pk)
    messages.success(request, f"Made {counted(len(made), 'NPC|NPCs')}. Only GMs can see them.")
    return redirect(me.campaign)
