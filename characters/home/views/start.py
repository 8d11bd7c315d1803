"""The ways in which a character starts: ready-made, from an archetype, blank, random, copied, or as a batch of NPCs."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from characters.common.errors import require_valid
from characters.common.http import get_posted
from characters.home.forms import NpcForm, StartForm
from characters.models import Character, Seat
from characters.services import rates
from characters.services.access import get_access, get_member, get_user
from characters.services.arrival import seat_tentatively
from characters.services.dice import RANDOM
from characters.services.encounters import add_npcs
from characters.services.idempotency import form_key, run_once
from characters.services.impact import Impact
from characters.services.new_characters import copy_character, create_ready_made, start_draft
from characters.services.saving import create_character
from characters.services.seats import require_room
from characters.ui.decorators import form_action, form_page
from characters.ui.pages import render_campaign_page
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.game import games
from rulesets.core.generator import archetypes, fill
from rulesets.core.ready_made import book_examples
from rulesets.core.words import counted

MOST_OFFERED = 24


def _build_character(request: HttpRequest, game_id: str = "", pk: UUID | None = None) -> Character:
    """Return an unsaved character of a game, or one with a seat in the campaign `pk`."""
    character = Character(owner=get_user(request), game_id=game_id)
    if pk:
        character.seat = Seat(campaign=get_member(request, pk).campaign)
        character.game_id = character.seat.campaign.game_id
    if character.game_id not in games():
        raise Http404
    return character


def _save_character(character: Character, document: CharacterData, way: str) -> None:
    if way == "blank":
        create_character(character, document, event="Started")
    else:
        create_character(character, document, event="Generated", finish=evaluate(document).legal)


def _start(request: HttpRequest, **where: Any) -> HttpResponse:
    character = _build_character(request, **where)
    form = StartForm(character, request.POST)
    require_valid(form)
    way, _, slug = form.cleaned_data["way"].partition(" ")
    if way in ("blank", "archetype"):
        character.archetype = slug
        blank = form.build_document(character, "blank")
        return redirect(run_once(form_key(request), lambda: reverse("resume", args=[start_draft(character, blank).pk])))

    is_raised = False
    if way == "random":
        rates.require(request, "generate")
        document = form.build_document(character, way)
    else:
        document = form.build_ready_made(slug)
        if is_raised := form.is_raised(slug, document):
            rates.require(request, "generate")
            document = fill(document, RANDOM)

    def save() -> str:
        if seat := character.current_seat:
            require_room(seat.campaign)
        if way == "random":
            _save_character(character, document, way)
        else:
            create_ready_made(character, document)
        if is_raised:
            messages.info(request, f"We made the extra choices that {character} gets at this start. You can edit them.")
        return reverse("sheet" if character.finished_at else "resume", args=[character.pk])

    return redirect(run_once(form_key(request), save))


@form_page(_start)
def start(request: HttpRequest, **where: Any) -> HttpResponse:
    """Offer the ways to start. In a campaign, also offer the user's characters that could join it."""
    character = _build_character(request, **where)
    game = character.game
    form = StartForm(character, get_posted(request))
    notes = dict(book_examples(game))
    for slug, evaluation in form.ready_mades.items():
        if form.is_raised(slug, evaluation.character):
            notes[slug] = "We raise this one to the campaign's start, and make the extra choices."
    samples = [
        (slug, Character(game_id=game.id, name=evaluation.sheet.name), evaluation.sheet, notes.get(slug))
        for slug, evaluation in form.ready_mades.items()
    ]
    context = {"game": game, "form": form, "samples": samples, "archetypes": archetypes(game)}
    if seat := character.current_seat:
        own = character.owner.characters.filter(game_id=game.id, deleted_at=None).select_related("seat").defer("undo")
        free = own.filter(seat=None).order_by("-changed_at")[:MOST_OFFERED]
        drafts = own.filter(seat__campaign=seat.campaign, seat__npc=False, finished_at=None).order_by("-changed_at")
        context["campaign"] = seat.campaign
        context["drafts"] = [each for each in drafts[:MOST_OFFERED] if not each.is_blank]
        context["offered"] = [
            Impact(each, evaluate(seat_tentatively(each, seat.campaign))) for each in free if not each.is_blank
        ]
    return render(request, "home/start.html", context)


@form_action("home", outcome="No copy was made.")
def copy(request: HttpRequest, pk: UUID) -> HttpResponse:
    copy_character(get_access(request, pk, "own").character)
    return redirect("home")


def _make_npcs(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    form = NpcForm(member.campaign, request.POST)
    require_valid(form)
    rates.require(request, "generate")
    way = request.POST.get("way", "")
    count = 1 if way == "blank" else form.cleaned_data["count"]
    npcs = [Character(owner=member.user, game_id=member.campaign.game_id) for _ in range(count)]
    for npc in npcs:
        npc.seat = Seat(campaign=member.campaign, npc=True)
    documents = [form.build_document(npc, way) for npc in npcs]

    encounter = form.cleaned_data.get("encounter")

    def save() -> str:
        require_room(member.campaign, count)
        for npc, document in zip(npcs, documents, strict=True):
            _save_character(npc, document, way)
        if encounter:
            add_npcs(member, int(encounter), [npc.pk for npc in npcs])
        if way == "blank":
            return reverse("resume", args=[npcs[0].pk])
        messages.success(request, f"Made {counted(count, 'NPC|NPCs')}. Only GMs can see them.")
        return reverse("encounters" if encounter else "roster", args=[pk])

    return redirect(run_once(form_key(request), save))


@form_page(_make_npcs)
def make_npcs(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    form = NpcForm(member.campaign, get_posted(request))
    form.initial["encounter"] = request.GET.get("encounter", "")
    return render_campaign_page(request, member, "campaigns/npcs.html", form=form)
