"""The pages of play: a character's, the GM's screen, and the log of a campaign's rolls.

Each is a frame around a fragment, which a script polls for and gets back after each action.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx, is_up_to_date
from characters.models import Character, PlayRecord
from characters.play import forms
from characters.services import party_play, play
from characters.services.access import Access, get_access, get_member
from characters.services.idempotency import form_key, run_once
from characters.services.play_state import RecentActivity, build_kit, campaign_rolls, get_play_record
from characters.ui.decorators import form_page, get_refusal, on_refusal, read_only
from characters.ui.fragments import render_fragment
from characters.ui.markup import form_tokens, once_token
from characters.ui.pages import render_campaign_page, render_character_page
from rulesets.core import limits

SUGGESTED_GEAR = 300
SCREEN_ROLLS = 12
SCREEN_NPCS = 24
ROLLS_PER_PAGE = 50

Actions = Mapping[str, tuple[type[forms.ActionForm], Callable[..., object]]]
CHARACTER_ACTIONS: Actions = {
    "pool": (forms.CountForm, play.change_pool),
    "add_pool": (forms.PoolForm, play.add_pool),
    "remove_pool": (forms.KeyForm, play.remove_pool),
    "move": (forms.KeyForm, play.make_move),
    "reset": (forms.KeyForm, play.reset),
    "money": (forms.MoneyForm, play.change_money),
    "item": (forms.CountForm, play.change_item),
    "add_item": (forms.ItemForm, play.add_item),
    "roll": (forms.RollForm, play.roll),
    "chance": (forms.ChanceForm, play.take_chance),
    "undo": (forms.UndoForm, play.undo),
}
SCREEN_ACTIONS: Actions = {
    "pools": (forms.PartyForm, party_play.change_pools),
    "reset": (forms.KeyForm, party_play.reset),
    "roll": (forms.DiceForm, party_play.roll),
    "undo": (forms.BatchForm, party_play.undo),
}


class PlayForms:
    """What every form on a play page needs. The form of a refused `action` is drawn as it was typed."""

    def __init__(self, request: HttpRequest, page_url: str, action: str, *, secret_rolls: bool) -> None:
        self.page_url = page_url
        self.secret_rolls = secret_rolls
        self.refusal = get_refusal(request) if action else ""
        self.refused = action if self.refusal else ""
        self._posted = request.POST
        self.tokens = form_tokens(request) + once_token()

    def typed(self, action: str, field: str) -> str:
        return self._posted.get(field, "") if action == self.refused else ""

    def posted(self, action: str, field: str, value: object) -> bool:
        return action == self.refused and str(value) in self._posted.getlist(field)

    @staticmethod
    def anchor(key: str) -> str:
        """Return an element id for a key. A key that the player named may hold anything, and an id may not."""
        return key if key.isascii() and key.isidentifier() else fingerprint(key)


@dataclass
class NotesDisplay:
    """The play notes as their form shows them. `theirs` were saved elsewhere in the meantime."""

    text: str
    seen: str
    refusal: str = ""
    theirs: "NotesDisplay | None" = None
    longest = limits.STORY


def _run_action(request: HttpRequest, actions: Actions, name: str, actor: Any) -> None:
    if name not in actions:
        raise Http404
    form_class, function = actions[name]
    form = form_class(request.POST)
    require_valid(form)
    run_once(form_key(request), lambda: bool(function(actor, **form.get_arguments())))


def _show_play(request: HttpRequest, pk: UUID, name: str = "") -> HttpResponse:
    return _render_play(request, get_access(request, pk, "owner_or_gm"), name)


play_page = read_only(_show_play)


@never_cache
@require_POST
@on_refusal(_show_play)
def play_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    access.character.evaluation  # noqa: B018  The slow part comes before the lock.
    _run_action(request, CHARACTER_ACTIONS, name, access)
    return _render_play(request, access) if is_htmx(request) else redirect("play", pk)


def _save_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Save the notes. After a clash, `keep` says whose to keep: "mine", "theirs" or "both"."""
    access = get_access(request, pk, "owner_or_gm")
    keep = request.POST.get("keep")
    text = request.POST.get("notes", "")
    if keep == "both":
        text = f"{get_play_record(access.character, notes=True).notes}\n\n{text}"
    if keep != "theirs":
        play.save_notes(access, text, seen=request.POST.get("theirs" if keep else "seen", ""))
    if not is_htmx(request):
        return redirect("play", pk)
    state = NotesDisplay(text, fingerprint(text.replace("\r\n", "\n")))
    return fragment_response(render_fragment("play/notes_state.jinja", notes=state))


@form_page(_save_notes)
def notes_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Show the notes alone. Without JavaScript they are written here, where no other button can lose them."""
    access = get_access(request, pk, "owner_or_gm")
    text = get_play_record(access.character, notes=True).notes
    notes = saved = NotesDisplay(text, fingerprint(text))
    if refusal := get_refusal(request):
        notes = NotesDisplay(request.POST.get("notes", ""), request.POST.get("seen", ""))
        if notes.seen != saved.seen:
            notes.theirs = saved
        elif is_htmx(request):
            notes.refusal = refusal
    if is_htmx(request):
        return fragment_response(render_fragment("play/notes_state.jinja", notes=notes))
    play_forms = PlayForms(request, reverse("play", args=[pk]), "", secret_rolls=False)
    fragment = render_fragment("play/notes.jinja", forms=play_forms, notes=notes, alone=True)
    return render_character_page(request, access, "play/notes.html", fragment=fragment)


def _render_play(request: HttpRequest, access: Access, action: str = "") -> HttpResponse:
    character = access.character
    record = get_play_record(character, notes=not is_htmx(request))
    seat = access.seat and (access.seat.campaign_id, access.seat.changed_at, access.seat.campaign.changed_at)
    tag = fingerprint(str([character.revision, record.version, access.is_gm and record.secrets, access.role, seat]))
    if is_up_to_date(request, tag):
        return fragment_response(status=204)
    kit = build_kit(character, record)
    page_url = reverse("play", args=[character.pk])
    fragment = render_fragment(
        "play/character.jinja",
        forms=PlayForms(request, page_url, action, secret_rolls=access.is_gm and not access.is_npc),
        tag=tag,
        access=access,
        kit=kit,
        recent=RecentActivity(access, kit),
        notes=None if is_htmx(request) else NotesDisplay(record.notes, fingerprint(record.notes)),
    )
    if is_htmx(request):
        return fragment_response(fragment)
    gear = [entry.name for entry in kit.gear if not kit.evaluation.library.refusal(entry)][:SUGGESTED_GEAR]
    context = {"character": character, "game": character.game, "page_url": page_url, "fragment": fragment, "gear": gear}
    return render(request, "play/play.html", context)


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
            key: pool.label if pool.own else kit.label(key) for _, kit in self.cards for key, pool in kit.pools.items()
        }


def _show_screen(request: HttpRequest, pk: UUID, name: str = "") -> HttpResponse:
    member = get_member(request, pk, "gm")
    log = campaign_rolls(member)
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
        campaign=member.campaign,
        screen=Screen(in_play.exclude(pk__in=left_out).select_related("play").defer("play__notes"), len(left_out)),
        batch=party_play.find_latest_batch(member),
        rolls=log.select_related("by")[:SCREEN_ROLLS],
    )
    if is_htmx(request):
        return fragment_response(fragment)
    return render_campaign_page(request, member, "play/screen.html", page_url=page_url, fragment=fragment)


screen = read_only(_show_screen)


@never_cache
@require_POST
@on_refusal(_show_screen)
def screen_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    _run_action(request, SCREEN_ACTIONS, name, get_member(request, pk, "gm"))
    return _show_screen(request, pk) if is_htmx(request) else redirect("screen", pk)


@read_only
def rolls(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    log = campaign_rolls(member)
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
