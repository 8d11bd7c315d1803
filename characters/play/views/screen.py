"""The GM's screen, and the log of a campaign's rolls.

Each is a frame around a fragment, which a script fetches when it has changed and gets back after each action.
"""

from collections.abc import Sequence
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx
from characters.common.streams import answer_live_request, make_topic
from characters.models import Member, PlayEvent
from characters.play.display import ScreenDisplay
from characters.play.forms import LOOT_ROWS, SCREEN_ACTIONS, describe_block_form
from characters.services import party_play
from characters.services.access import get_member
from characters.services.combatants import get_fight, read_stamps_on_screen
from characters.services.game_sessions import divide_log, group_digest, list_sessions
from characters.services.play_state import campaign_log, screen_log
from characters.services.topics import list_campaign_topics
from characters.ui.decorators import on_refusal, read_only
from characters.ui.fragments import ShownElements, render_fragment
from characters.ui.pages import render_campaign_page
from characters.ui.play_forms import PlayForms, run_action

SCREEN_EVENTS = 20
SCREEN_NPCS = 24
"""The screen shows so many generated NPCs, beside any in the turn order."""
ROLLS_PER_PAGE = 50


def _show_screen(request: HttpRequest, pk: UUID, name: str = "") -> HttpResponse:
    return _render_screen(request, get_member(request, pk, "gm"), refused=name)


def _render_screen(request: HttpRequest, member: Member, *, refused: str = "", done: str = "") -> HttpResponse:
    """Render the screen, or for a script its live part. `done` is what Undo would post to take an action back."""
    campaign = member.campaign
    fight = get_fight(campaign)
    events = list(screen_log(member).select_related("by")[:SCREEN_EVENTS])
    stamps = read_stamps_on_screen(campaign)
    tag = fingerprint(str([campaign.changed_at, fight.version, stamps, [(each.pk, each.undone) for each in events]]))
    if answer := answer_live_request(request, tag, lambda: list_campaign_topics(campaign.pk)):
        return answer
    ordered = set(fight.keys)
    left_out = set([each.pk for each in stamps if each.is_npc and str(each.pk) not in ordered][:-SCREEN_NPCS])
    display = ScreenDisplay(member, fight, [each for each in stamps if each.pk not in left_out], events)
    ended = display.session if display.session and display.session.ended_at and not fight.token else None
    page_url = reverse("screen", args=[campaign.pk])
    forms = PlayForms(request, page_url, refused, secret_rolls=True)
    fragment = render_fragment(
        "play/screen.jinja",
        forms=forms,
        shown=ShownElements(request, forms.tokens),
        tag=tag,
        done=done,
        screen=display,
        left_out=len(left_out),
        latest=next((event for event in events if event.by_id == member.user_id or event.result), None),
        batch=_find_batch(events, done) or party_play.find_latest_batch(member),
        digest=group_digest(ended, member) if ended else None,
        block_form=describe_block_form(campaign),
        loot_rows=LOOT_ROWS,
    )
    if is_htmx(request):
        return fragment_response(fragment)
    return render_campaign_page(request, member, "play/screen.html", page_url=page_url, fragment=fragment)


screen = read_only(_show_screen)


def _find_batch(events: Sequence[PlayEvent], batch: str) -> list[PlayEvent]:
    """Return what Undo would take back of a batch that has just been made, if the end of the log has all of it."""
    if not batch or not events or events[-1].batch == batch:
        return []
    return [event for event in reversed(events) if event.batch == batch and event.touched]


def _get_batch(result: object) -> str:
    return result[0].batch if isinstance(result, list) and result else ""


@never_cache
@require_POST
@on_refusal(_show_screen)
def screen_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    member = get_member(request, pk, "gm")
    done = run_action(request, SCREEN_ACTIONS, name, member, _get_batch)
    return _render_screen(request, member, done=done) if is_htmx(request) else redirect("screen", pk)


@read_only
def rolls(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    log = campaign_log(member)
    before = request.GET.get("before", "")
    if older := before.isdecimal() and len(before) < 19:
        log = log.filter(pk__lt=int(before))
    sessions = list_sessions(member.campaign)
    spans = [(each.number, each.started_at, each.ended_at) for each in sessions]
    tag = fingerprint(str([list(log.values_list("pk", "undone")[:ROLLS_PER_PAGE]), spans]))
    if answer := answer_live_request(request, tag, lambda: [make_topic("campaign", pk)]):
        return answer
    events = list(log.select_related("by")[: ROLLS_PER_PAGE + 1])
    fragment = render_fragment(
        "play/rolls.jinja",
        tag=tag,
        events=events[:ROLLS_PER_PAGE],
        headings=divide_log(events, sessions),
        path=request.path,
        older=older,
        more=len(events) > ROLLS_PER_PAGE,
    )
    if is_htmx(request):
        return fragment_response(fragment)
    return render_campaign_page(request, member, "play/rolls.html", older=older, fragment=fragment)
