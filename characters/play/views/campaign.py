"""A campaign's pages for play: the GM's screen, and the log of rolls."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx, is_up_to_date
from characters.models import Character, PlayEvent, PlayRecord
from characters.play import forms
from characters.play.actions import Actions, PlayForms, run_action
from characters.services import party_play
from characters.services.access import get_member
from characters.services.play_state import build_kit, campaign_rolls
from characters.ui.decorators import on_refusal
from characters.ui.fragments import render_fragment
from characters.ui.pages import render_campaign_page
from rulesets.core.play.kit import Kit

SCREEN_ROLLS = 12
LOG_PAGE = 50
SCREEN_NPCS = 24
ACTIONS: Actions = {
    "pools": (forms.PartyForm, party_play.change_pools),
    "reset": (forms.KeyForm, party_play.reset),
    "roll": (forms.DiceForm, party_play.roll),
    "undo": (forms.BatchForm, party_play.undo),
}


class ScreenCard(NamedTuple):
    character: Character
    kit: Kit


class Screen:
    """Those on the screen, and what the GM can do to them."""

    def __init__(self, cards: list[ScreenCard], left_out: int) -> None:
        self.cards, self.left_out = cards, left_out
        self.party = [card for card in cards if not card.character.seat.npc]
        self.npcs = [card for card in cards if card.character.seat.npc]
        self.resets = {reset.key: reset for _, kit in cards for reset in kit.resets}.values()
        # By the game's name for each, since one character may have its own.
        self.pool_names = {
            key: pool.label if pool.own else kit.label(key) for _, kit in cards for key, pool in kit.pools.items()
        }


@never_cache
@require_safe
def screen(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _render_screen(request, pk)


@never_cache
@require_safe
def rolls(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk)
    log, before = campaign_rolls(me), request.GET.get("before", "")
    if older := before.isdecimal() and len(before) < 19:
        log = log.filter(pk__lt=int(before))
    tag = fingerprint(_marks(log, LOG_PAGE))
    if is_up_to_date(request, tag):
        return fragment_response(status=204)
    shown = list(log.select_related("by")[: LOG_PAGE + 1])
    table = render_fragment(
        "play/rolls.jinja", tag=tag, events=shown[:LOG_PAGE], path=request.path, older=older, more=len(shown) > LOG_PAGE
    )
    if is_htmx(request):
        return fragment_response(table)
    return render_campaign_page(request, me, "play/rolls.html", older=older, table=table)


def _marks(log: QuerySet[PlayEvent], most: int) -> list[tuple[int, bool]]:
    return list(log.values_list("pk", "undone")[:most])


def _render_screen(request: HttpRequest, pk: UUID, name: str = "") -> HttpResponse:
    me = get_member(request, pk, "gm")
    log = campaign_rolls(me)
    in_play = party_play.characters_in_play(me)
    watched = list(in_play.values_list("pk", "seat__npc", "revision", "portrait_tag", "play__version"))
    tag = fingerprint(str([me.campaign.changed_at, watched, _marks(log, SCREEN_ROLLS)]))
    if is_up_to_date(request, tag):
        return fragment_response(status=204)
    npcs = [character for character, npc, *_ in watched if npc]
    left_out = npcs[:-SCREEN_NPCS]
    characters = in_play.exclude(pk__in=left_out).select_related("play").defer("play__notes")
    cards = [ScreenCard(each, build_kit(each, getattr(each, "play", None) or PlayRecord())) for each in characters]
    here = reverse("screen", args=[pk])
    batch = party_play.latest_batch(me)
    controls = PlayForms(request, here, name, secrets=True)
    shown = log.select_related("by")[:SCREEN_ROLLS]
    table = render_fragment(
        "play/screen.jinja",
        forms=controls,
        tag=tag,
        campaign=me.campaign,
        screen=Screen(cards, len(left_out)),
        batch=batch,
        rolls=shown,
    )
    if is_htmx(request):
        return fragment_response(table)
    return render_campaign_page(request, me, "play/screen.html", here=here, table=table)


@never_cache
@require_POST
@on_refusal(_render_screen)
def screen_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    run_action(request, ACTIONS, name, get_member(request, pk, "gm"))
    return _render_screen(request, pk) if is_htmx(request) else redirect("screen", pk)
