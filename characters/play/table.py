"""A campaign's pages for play: the GM's screen, and the log of rolls."""

from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.models import Member
from characters.digests import digest
from characters.live import live, nothing_new
from characters.models import Character
from characters.play import forms, party
from characters.play.answers import DIE_SIDES, Acts, answer, wants_fragment
from characters.play.models import Act, Play
from characters.play.reading import kit_of, rolls_of
from rulesets.core.play.kit import Kit, Pool

SCREEN_ROLLS = 12
LOG_PAGE = 50
SCREEN_NPCS = 24
ACTS: Acts = {
    "pools": (forms.PartyForm, party.change_pools),
    "reset": (forms.KeyForm, party.reset),
    "roll": (forms.DiceForm, party.roll),
    "undo": (forms.BatchForm, party.undo),
}


class Card(NamedTuple):
    character: Character
    kit: Kit

    @property
    def pools(self) -> list[Pool]:
        return [pool for pool in self.kit.pools.values() if not (pool.score and pool.full)]


@never_cache
@require_safe
def screen(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _show_screen(request, membership(request, pk, "gm"))


@never_cache
@require_POST
def screen_act(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    return answer(request, ACTS, name, membership(request, pk, "gm"), _show_screen, reverse("screen", args=[pk]))


@never_cache
@require_safe
def rolls(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk)
    log, before = rolls_of(me), request.GET.get("before", "")
    if older := before.isdecimal() and len(before) < 19:
        log = log.filter(pk__lt=int(before))
    tag = digest(_marks(log, LOG_PAGE))
    if request.GET.get("tag") == tag:
        return nothing_new()
    shown = list(log.select_related("by")[: LOG_PAGE + 1])
    context: dict[str, Any] = {"tag": tag, "log": shown[:LOG_PAGE], "older": older, "more": len(shown) > LOG_PAGE}
    if wants_fragment(request):
        return live(campaign_page(request, me, "play/rolls_live.html", **context))
    return campaign_page(request, me, "play/rolls.html", **context)


def _marks(log: QuerySet[Act], most: int) -> list[tuple[int, bool]]:
    return list(log.values_list("pk", "undone")[:most])


def _show_screen(request: HttpRequest, me: Member, status: int = 200, **context: Any) -> HttpResponse:
    log = rolls_of(me)
    watched = list(party.in_play(me).values_list("pk", "seat__npc", "revision", "portrait_tag", "play__version"))
    tag = digest(str([me.campaign.changed_at, watched, _marks(log, SCREEN_ROLLS)]))
    if request.method == "GET" and request.GET.get("tag") == tag:
        return nothing_new()

    npcs = [pk for pk, npc, *_ in watched if npc]
    left_out = npcs[:-SCREEN_NPCS]
    characters = party.in_play(me).exclude(pk__in=left_out).select_related("play").defer("play__notes")
    cards = [Card(each, kit_of(each, getattr(each, "play", None) or Play())) for each in characters]
    context |= {
        "here": reverse("screen", args=[me.campaign_id]),
        "tag": tag,
        "party": [card for card in cards if not card.character.seat.npc],
        "npcs": [card for card in cards if card.character.seat.npc],
        "left_out": len(left_out),
        "pools": _pool_names(cards),
        "resets": {reset.key: reset for card in cards for reset in card.kit.resets}.values(),
        "batch": party.latest_batch(me),
        "log": log.select_related("by")[:SCREEN_ROLLS],
        "die_sides": DIE_SIDES,
    }
    if wants_fragment(request):
        return live(campaign_page(request, me, "play/screen_live.html", status, **context))
    return campaign_page(request, me, "play/screen.html", status, **context)


def _pool_names(cards: list[Card]) -> dict[str, str]:
    """By the game's name for each, since one character may have its own."""
    return {
        key: pool.label if pool.own else card.kit.label(key) for card in cards for key, pool in card.kit.pools.items()
    }
