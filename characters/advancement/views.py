"""Advancement: one character's career and adjustments, and the page on which a GM grants to the party."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from characters.advancement.career_list import build_entries, list_advances
from characters.advancement.forms import GrantForm
from characters.advancement.preview import AdvancePreview
from characters.common.errors import Refused, naming_refusal, require_valid
from characters.common.http import get_posted
from characters.models import Character, Member
from characters.services import advancement
from characters.services.access import Need, get_access, get_member, require_revision
from characters.services.party import Save, active_party, prepare_for_each
from characters.services.snapshots import list_snapshots
from characters.services.steps import build_step_url
from characters.ui.decorators import Commit, changes_campaign, form_page, get_unsaved, once, read_only
from characters.ui.forms import AdjustmentForm, build_form_part
from characters.ui.pages import render_campaign_page, render_character_page
from rulesets.core import career
from rulesets.core.game import games
from rulesets.core.planning.projection import list_parts
from rulesets.core.problems import WAITING
from rulesets.core.words import join_words

PER_PAGE = 20
NEEDS: dict[str, Need] = {"grant": "grant", "undo": "grant", "unspend": "edit", "adjust": "grant"}


@read_only
def advance(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Lead a player to what waits for them, and anybody else to the career."""
    access = get_access(request, pk, "owner_or_gm")
    character = access.character
    if access.can_edit and advancement.describe_waiting(character):
        if number := advancement.find_number_to_spend_in(character):
            return redirect("spend", pk, number)
        waiting = next(problem for problem in character.evaluation.problems if problem.code == WAITING)
        return redirect(build_step_url(character, waiting.step))
    return redirect("career", pk)


@once
def _save_advance(request: HttpRequest, pk: UUID) -> HttpResponse:
    verb = "adjust" if "remove" in request.POST else request.POST.get("do", "")
    access = get_access(request, pk, NEEDS.get(verb, "owner_or_gm"), lock=True)
    character = access.character
    if verb not in NEEDS:
        raise Refused("This page has no such button.")
    if verb == "grant":
        form = GrantForm(character.game, request.POST)
        require_valid(form)
        advancement.grant_advance(character, access.user, form.awards, reason=form.cleaned_data["reason"])
        if access.can_edit:
            number = advancement.find_number_to_spend_in(character) or len(character.document.advances)
            return redirect("spend", pk, number)
        messages.success(request, "Granted.")
    elif verb == "adjust":
        messages.success(request, AdjustmentForm(character, request.POST).save(access))
    else:
        require_revision(character, request.POST.get("revision"), "undo")
        take_back = advancement.undo_advance if verb == "undo" else advancement.undo_spending
        take_back(character, access.user)
        messages.success(request, "Undone. The history still has the version before.")
    return redirect("career", pk)


def _has_unsaved(request: HttpRequest) -> bool:
    grant = get_unsaved(request, "grant")
    names = ["reason", *(key for game in games().values() for key in game.awards)]
    return bool(grant and any(map(grant.get, names))) or AdjustmentForm.has_unsaved(request)


@form_page(_save_advance, "Nothing was changed.", has_unsaved=_has_unsaved)
def career_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    character = access.character
    evaluation = character.evaluation
    context: dict[str, Any] = {}
    if character.game.advance:
        page = Paginator(list_advances(evaluation), PER_PAGE).get_page(request.GET.get("page"))
        parts = list_parts(character.document) if character.document.plan else []
        context = {
            "form": build_form_part(GrantForm, character.game, request, "grant"),
            "preview": AdvancePreview(evaluation),
            "unspent": advancement.describe_waiting(character),
            "spending_number": advancement.find_number_to_spend_in(character),
            "broken_part": next((part for part in parts if part.fault), None),
            "to_undo": advancement.find_latest_advance(character) if access.can_grant else None,
            "to_unspend": advancement.find_latest_spending(character) if access.can_edit else None,
            "items": page,
            "entries": build_entries(access, list(page)),
        }
    if access.can_grant:
        context["adjustment_form"] = build_form_part(AdjustmentForm, character, request, "adjust")
    return render_character_page(request, access, "advancement/advance.html", **context)


@changes_campaign
def _grant_to_party(request: HttpRequest, member: Member) -> Commit:
    campaign = member.campaign
    form = GrantForm(campaign.game, request.POST)
    require_valid(form)
    ticked = set(request.POST.getlist("to"))
    if not ticked:
        raise Refused("Tick at least one character.")

    def list_chosen() -> list[Character]:
        party = active_party(campaign).select_related(None).only("name")
        chosen = [character for character in party if str(character.pk) in ticked]
        if len(chosen) < len(ticked):
            raise Refused("One of those characters is no longer in the party.")
        return chosen

    def prepare(character: Character) -> Save | None:
        if str(character.pk) not in ticked:
            return None
        with naming_refusal(character):
            return advancement.prepare_advance(character, member.user, form.awards, reason=form.cleaned_data["reason"])

    granted = career.describe_awards(form.game, form.awards) or "a level"
    message = f"Granted {granted} to {join_words(list_chosen())}."
    save_advances = prepare_for_each(campaign, prepare)

    def save() -> None:
        save_advances()
        list_chosen()  # One may have left since they were judged.

    return Commit(save, message, reverse("grants", args=[campaign.pk]))


@form_page(_grant_to_party, "Nothing was granted.")
def grants(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    form = GrantForm(member.campaign.game, get_posted(request))
    party = [
        {
            "character": snapshot.character,
            "ticked": not form.is_bound or str(snapshot.character.pk) in request.POST.getlist("to"),
            "preview": AdvancePreview(snapshot.character.evaluation),
        }
        for snapshot in list_snapshots(member.campaign, active_party(member.campaign))
    ]
    return render_campaign_page(request, member, "advancement/grants.html", form=form, party=party)
