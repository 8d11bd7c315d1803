"""Advancement: one character's page, its adjustments, and the page on which a GM grants to the party."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from characters.advancement.forms import GrantForm
from characters.advancement.preview import AdvancePreview
from characters.common.errors import Refused, describe_first_error
from characters.models import Member
from characters.services import advancement
from characters.services.access import Access, Need, get_access, get_member
from characters.services.advancement import grant_advance_to_all
from characters.services.idempotency import mark_done, request_id, require_unchanged, was_done
from characters.services.saving import Change, write
from characters.services.seats import active_party
from characters.ui.forms import AdjustmentForm
from characters.ui.pages import render_campaign_page, render_character_page
from rulesets.core import career, limits
from rulesets.core.character import Adjustment
from rulesets.core.words import join_words

PAGE = 20
NEEDS: dict[str, Need] = {"grant": "grant", "undo": "grant", "spend": "edit", "unspend": "edit"}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def advance(request: HttpRequest, pk: UUID) -> HttpResponse:
    refusal = ""
    if request.method == "POST":
        try:
            with transaction.atomic():
                return _save_advance(request, get_access(request, pk, "trusted", lock=True))
        except Refused as error:
            refusal = f"Nothing was changed. {error}"
    access = get_access(request, pk, "trusted")
    character, evaluation = access.character, access.character.evaluation
    steps = career.list_steps(evaluation)
    context: dict[str, Any] = {"refusal": refusal}
    if character.game.advance:
        context |= {
            "form": GrantForm(character.game, request.POST if request.POST.get("do") == "grant" else None),
            "prospects": AdvancePreview(evaluation),
            "waiting": career.describe_unspent(evaluation),
            "latest": steps[-1] if steps else None,
            "changes": career.list_changes(evaluation, len(steps) - 1) if steps else [],
            "to_undo": advancement.find_latest_advance(character) if access.grants else None,
            "to_unspend": advancement.find_latest_spending(character) if access.edits else None,
            "items": Paginator(steps[::-1], PAGE).get_page(request.GET.get("page")),
        }
    if access.grants:
        context["adjustment_form"] = AdjustmentForm(character)
    return render_character_page(request, access, "advancement/advance.html", 400 if refusal else 200, **context)


def _save_advance(request: HttpRequest, access: Access) -> HttpResponse:
    character, verb, once = access.character, request.POST.get("do", ""), request_id(request.POST)
    if verb not in NEEDS:
        raise Refused("This page has no such button.")
    if not access.allows(NEEDS[verb]):
        raise Http404
    if verb == "spend":
        return redirect("step", character.pk, advancement.begin_spending(character, access.user).key)
    if verb == "grant":
        form = GrantForm(character.game, request.POST)
        if not form.is_valid():
            raise Refused(describe_first_error(form))
        advancement.grant_advance(character, access.user, form.awards, reason=form.cleaned_data["reason"], request=once)
        if access.edits and (steps := career.list_steps(character.evaluation)):
            return redirect("step", character.pk, (advancement.find_step_to_spend_in(character) or steps[-1]).key)
        messages.success(request, "Granted.")
    else:
        require_unchanged(character, request.POST, "undo")
        (advancement.undo_advance if verb == "undo" else advancement.undo_spending)(
            character, access.user, request=once
        )
        messages.success(request, "Undone. The history still has the version before.")
    return redirect("advance", character.pk)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def grants(request: HttpRequest, pk: UUID) -> HttpResponse:
    me, posted, refusal = get_member(request, pk, "gm"), request.method == "POST", ""
    form = GrantForm(me.campaign.game, request.POST if posted else None)
    if posted:
        try:
            with transaction.atomic():
                messages.success(request, _grant_to_party(request, get_member(request, pk, "gm", lock=True), form))
            return redirect("grants", pk)
        except Refused as error:
            refusal = f"Nothing was granted. {error}"
    party = [
        {
            "character": character,
            "ticked": not posted or str(character.pk) in request.POST.getlist("to"),
            "prospects": AdvancePreview(character.evaluation),
        }
        for character in active_party(me.campaign)
    ]
    status = 400 if refusal else 200
    return render_campaign_page(request, me, "advancement/grants.html", status, form=form, party=party, refusal=refusal)


def _grant_to_party(request: HttpRequest, me: Member, form: GrantForm) -> str:
    if not form.is_valid():
        raise Refused(describe_first_error(form))
    wanted = set(request.POST.getlist("to"))
    chosen = [character for character in active_party(me.campaign, lock=True) if str(character.pk) in wanted]
    if not wanted:
        raise Refused("Tick at least one character.")
    if len(chosen) < len(wanted):
        raise Refused("One of those characters is no longer in the party.")
    grant_advance_to_all(
        chosen, me.user, form.awards, reason=form.cleaned_data["reason"], request=request_id(request.POST)
    )
    return f"Granted {career.describe_awards(form.game, form.awards) or 'a level'} to {join_words(chosen)}."


@require_POST
@transaction.atomic
def adjust(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "grant", lock=True)
    character = access.character
    form, adjustments = AdjustmentForm(character, request.POST), list(character.document.adjustments)
    sent = request_id(request.POST)
    try:
        if "remove" in request.POST:
            gone = next((each for mark, each, _ in form.held() if mark == request.POST["remove"]), None)
            event = f"Removed the adjustment {gone.label}" if gone else ""
            if gone:
                adjustments.remove(gone)
        elif not form.is_valid():
            raise Refused(describe_first_error(form))
        elif len(adjustments) >= limits.ADJUSTMENTS:
            raise Refused(f"A character holds at most {limits.ADJUSTMENTS} adjustments.")
        else:
            adjustments.append(Adjustment(**form.cleaned_data, source="campaign" if access.gm else "custom"))
            event = f"Adjusted: {adjustments[-1].label}"
        if event and not was_done(character, sent):
            document = character.document.with_adjustments(adjustments)
            write(character, Change(document, by=access.user, as_gm=True, event=event))
            mark_done(character, sent)
    except Refused as refusal:
        messages.error(request, f"Nothing was adjusted. {refusal}")
    return redirect("review" if access.gm else "sheet", pk)
