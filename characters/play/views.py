"""The GM's screen, and the log of a campaign's rolls.

Each is a frame around a fragment, which a script polls for and gets back after each action.
"""

from collections.abc import Iterable
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx, is_up_to_date
from characters.models import Character, PlayEvent, PlayRecord
from characters.play import forms
from characters.services import party_play
from characters.services.access import get_member
from characters.services.play_state import build_kit, campaign_log
from characters.ui.decorators import on_refusal, read_only
from characters.ui.fragments import render_fragment
from characters.ui.pages import render_campaign_page
from characters.ui.play_forms import Actions, DiceForm, KeyForm, PlayForms, run_action

SCREEN_ROLLS = 12
SCREEN_NPCS = 24
ROLLS_PER_PAGE = 50

SCREEN_ACTIONS: Actions = {
    "pools": (forms.PartyForm, party_play.change_pools),
    "reset": (KeyForm, party_play.reset),
    "roll": (DiceForm, party_play.roll),
    "undo": (forms.BatchForm, party_play.undo),
}


class Screen:
    """The characters on the GM's screen, each with its kit, and the resets and pools that any of them has."""

    def __init__(self, characters: Iterable[Character], left_out: int) -> None:
        self.cards = [(each, build_kit(each, getattr(each, "play", None) or PlayRecord())) for each in characters]
        self.left_out = left_out
        self.party = [(character, kit) for character, kit in self.cards if not character.seat.npc]
        self.npcs = [(character, kit) for character, kit in self.cards if character.seat.npc]
        self.resets = {reset.key: reset for _, kit in self.cards for reset in kit.resets}.values()
        # A pool goes by the game's name for it, since one character may have a name of its own.
        self.pool_names = {
            key: pool.label if pool.own or pool.track else kit.label(key)
            for _, kit in self.cards
            for key, pool in kit.pools.items()
            if not pool.item
        }


def _show_screen(request: HttpRequest, pk: UUID, name: str = "", done: str = "") -> HttpResponse:
    member = get_member(request, pk, "gm")
    log = campaign_log(member)
    in_play = party_play.characters_in_play(member)
    versions = list(in_play.values_list("pk", "seat__npc", "revision", "portrait_tag", "play__version"))
    tag = fingerprint(str([member.campaign.changed_at, versions, list(log.values_list("pk", "undone")[:SCREEN_ROLLS])]))
    if is_up_to_date(request, tag):
        return fragment_response(status=204)
    left_out = [character for character, npc, *_ in versions if npc][:-SCREEN_NPCS]
    page_url = reverse("screen", args=[pk])
    fragment = render_fragment(
        "play/screen.jinja",
        forms=PlayForms(request, page_url, name, secret_rolls=True),
        tag=tag,
        done=done,
        campaign=member.campaign,
        screen=Screen(in_play.exclude(pk__in=left_out).select_related("play").defer("play__notes"), len(left_out)),
        batch=party_play.find_latest_batch(member),
        rolls=log.select_related("by")[:SCREEN_ROLLS],
    )
    if is_htmx(request):
        return fragment_response(fragment)
    return render_campaign_page(request, member, "play/screen.html", page_url=page_url, fragment=fragment)


screen = read_only(_show_screen)


def _get_batch(result: PlayEvent | list[PlayEvent]) -> str:
    return result[0].batch if isinstance(result, list) and result else ""


@never_cache
@require_POST
@on_refusal(_show_screen)
def screen_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    done = run_action(request, SCREEN_ACTIONS, name, get_member(request, pk, "gm"), _get_batch)
    return _show_screen(request, pk, done=done) if is_htmx(request) else redirect("screen", pk)


@read_only
def rolls(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    log = campaign_log(member)
    before = request.GET.get("before", "")
    if older := before.isdecimal() and len(before) < 19:
        log = log.filter(pk__lt=int(before))
    tag = fingerprint(list(log.values_list("pk", "undone")[:ROLLS_PER_PAGE]))
    if is_up_to_date(request, tag):
        return fragment_response(status=204)
    events = list(log.select_related("by")[: ROLLS_PER_PAGE + 1])
    more = len(events) > ROLLS_PER_PAGE
    fragment = render_fragment(
        "play/rolls.jinja", tag=tag, events=events[:ROLLS_PER_PAGE], path=request.path, older=older, more=more
    )
    if is_htmx(request):
        return fragment_response(fragment)
    return render_campaign_page(request, member, "play/rolls.html", older=older, fragment=fragment)
