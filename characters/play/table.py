"""A campaign's pages for play: the GM's screen, and the log of rolls."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.models import Member
from characters.digests import digest
from characters.fragments import draw
from characters.live import live, nothing_new
from characters.models import Character
from characters.play import forms, party
from characters.play.answers import UNREFUSED, Acts, Forms, Press, answer, wants_fragment
from characters.play.models import Act, Play
from characters.play.reading import kit_of, rolls_of
from rulesets.core.play.kit import Kit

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


class Cast:
    """Those on the screen, and what the GM can do to them."""

    def __init__(self, cards: list[Card], left_out: int) -> None:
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
    table = draw("play/log.jinja", "rolls_page", tag, shown[:LOG_PAGE], request.path, older, len(shown) > LOG_PAGE)
    if wants_fragment(request):
        return live(HttpResponse(table))
    return campaign_page(request, me, "play/rolls.html", older=older, table=table)


def _marks(log: QuerySet[Act], most: int) -> list[tuple[int, bool]]:
    return list(log.values_list("pk", "undone")[:most])


def _show_screen(request: HttpRequest, me: Member, press: Press = UNREFUSED) -> HttpResponse:
    log = rolls_of(me)
    watched = list(party.in_play(me).values_list("pk", "seat__npc", "revision", "portrait_tag", "play__version"))
    tag = digest(str([me.campaign.changed_at, watched, _marks(log, SCREEN_ROLLS)]))
    if request.method == "GET" and request.GET.get("tag") == tag:
        return nothing_new()

    npcs = [pk for pk, npc, *_ in watched if npc]
    left_out = npcs[:-SCREEN_NPCS]
    characters = party.in_play(me).exclude(pk__in=left_out).select_related("play").defer("play__notes")
    cards = [Card(each, kit_of(each, getattr(each, "play", None) or Play())) for each in characters]
    here, batch = reverse("screen", args=[me.campaign_id]), party.latest_batch(me)
    controls, shown = Forms(request, here, press, secrets=True), log.select_related("by")[:SCREEN_ROLLS]
    table = draw("play/screen.jinja", "screen", controls, tag, me.campaign, Cast(cards, len(left_out)), batch, shown)
    if wants_fragment(request):
        return live(HttpResponse(table, status=press.status))
    return campaign_page(request, me, "play/screen.html", press.status, here=here, table=table)
