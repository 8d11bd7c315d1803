"""The ways in which a character starts: blank, random, ready-made, copied, or as a batch of NPCs."""

import uuid
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from characters.common.errors import Refused
from characters.home.forms import NpcForm, StartForm
from characters.models import Campaign, Character, CreationRoll, Member, Seat
from characters.services import portraits, rates
from characters.services.access import get_access, get_member, get_user
from characters.services.impact import Impact
from characters.services.new_characters import make_once
from characters.services.saving import Change
from characters.services.seats import require_room, seat_tentatively
from characters.ui.pages import render_campaign_page
from rulesets.core import limits
from rulesets.core.evaluation import evaluate
from rulesets.core.game import Game, games
from rulesets.core.ready_made import book_examples
from rulesets.core.words import counted

MOST_OFFERED = 24


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, game_id: str) -> HttpResponse:
    if game_id not in games():
        raise Http404
    return _start_page(request, games()[game_id])


def _start_page(request: HttpRequest, game: Game[Any], campaign: Campaign | None = None, **more: Any) -> HttpResponse:
    character = Character(owner=get_user(request), game_id=game.id)
    if campaign:
        character.seat = Seat(campaign=campaign)
    form = StartForm(character, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if form.cleaned_data["way"] == "random" and not rates.allow(request, "generate"):
            return rates.too_many(request, "generate")
        try:
            if campaign:
                require_room(campaign)
            character = make_once(request, character, form.change())
            return redirect("sheet" if character.finished_at else "resume", character.pk)
        except Refused as refusal:
            form.add_error("way", str(refusal))
    examples = book_examples(game)
    samples = [(slug, examples.get(slug), evaluate(change.document).sheet) for slug, change in form.ready.items()]
    context = {"game": game, "campaign": campaign, "form": form, "samples": samples, **more}
    return render(request, "home/start.html", context, status=400 if form.is_bound else 200)


@require_POST
def copy(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    """The copy stands outside any campaign, and brings along the log of its dice."""
    original = get_access(request, pk, "own").character
    document = original.document.without_campaign().with_answers({"name": f"{str(original)[: limits.LINE - 7]} (copy)"})
    finish = original.finished_at is not None and evaluate(document).legal
    # Its log of dice goes on from the original's, so its revisions have to as well.
    new = Character(owner=original.owner, revision=original.revision, step=original.step, visited=original.visited)
    try:
        with transaction.atomic():
            change = Change(document, by=new.owner, event="Copied", dice=None, finish=finish)
            if make_once(request, new, change) is new:
                throws = original.creation_rolls.values("revision", "key", "label", "faces", "source", "again", "at")
                CreationRoll.objects.bulk_create(CreationRoll(character=new, **throw) for throw in throws)
                portraits.save_portrait(new, portraits.load_portrait(original))
    except Refused as refusal:
        messages.error(request, f"No copy was made. {refusal}")
    return redirect("home")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def add_character(request: HttpRequest, pk: UUID) -> HttpResponse:
    campaign = get_member(request, pk).campaign
    free = get_user(request).characters.filter(game_id=campaign.game_id, deleted_at=None, seat=None)
    offered = []
    for character in free.select_related("seat").defer("undo").order_by("-changed_at")[:MOST_OFFERED]:
        before = character.evaluation
        offered.append(Impact.of(character, before, evaluate(seat_tentatively(character, campaign))))
    return _start_page(request, campaign.game, campaign, offered=offered)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def make_npcs(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk, "gm")
    form = NpcForm(me.campaign, request.POST if request.method == "POST" else None)
    if form.is_valid():
        if not rates.allow(request, "generate"):
            return rates.too_many(request, "generate")
        try:
            return _make_npcs(request, me, form)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render_campaign_page(request, me, "campaigns/npcs.html", 400 if form.is_bound else 200, form=form)


def _make_npcs(request: HttpRequest, me: Member, form: NpcForm) -> HttpResponse:
    blank = request.POST.get("way") == "blank"
    count = 1 if blank else form.cleaned_data["count"]
    require_room(me.campaign, count)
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
