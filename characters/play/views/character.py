"""One character's play page."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.common.hashing import fingerprint
from characters.common.http import fragment_response, is_htmx, is_up_to_date
from characters.models import PlayRecord
from characters.play import forms
from characters.play.actions import Actions, PlayForms, run_action
from characters.play.recent_activity import get_recent_activity
from characters.services import play
from characters.services.access import Access, get_access
from characters.services.play_state import build_kit, get_play_record
from characters.ui.decorators import get_refusal, on_refusal
from characters.ui.fragments import render_fragment
from rulesets.core import limits
from rulesets.core.play.kit import Kit

SUGGESTED_GEAR = 300
ACTIONS: Actions = {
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


@dataclass
class NotesDisplay:
    """As their form shows them. `theirs` were saved elsewhere in the meantime."""

    text: str
    seen: str
    refusal: str = ""
    theirs: "NotesDisplay | None" = None
    longest = limits.STORY


@never_cache
@require_safe
def play_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _render_play(request, get_access(request, pk, "owner_or_gm"))


def _show_refused_action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    return _render_play(request, get_access(request, pk, "owner_or_gm"), name)


@never_cache
@require_POST
@on_refusal(_show_refused_action)
def action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm")
    access.character.evaluation  # noqa: B018  The slow part comes before the lock.
    run_action(request, ACTIONS, name, access)
    return _render_play(request, access) if is_htmx(request) else redirect("play", pk)


def _show_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Show the notes as they were typed, beside the saved ones if somebody else has changed those."""
    access = get_access(request, pk, "owner_or_gm")
    saved = get_play_record(access.character, notes=True).notes
    typed = NotesDisplay(request.POST.get("notes", ""), request.POST.get("seen", ""))
    if not get_refusal(request):
        typed.seen = fingerprint(typed.text.replace("\r\n", "\n"))
    elif typed.seen != fingerprint(saved):
        typed.theirs = NotesDisplay(saved, fingerprint(saved))
    else:
        typed.refusal = get_refusal(request)
    if is_htmx(request):
        return fragment_response(render_fragment("play/notes_state.jinja", notes=typed))
    return _render_play(request, access, notes=typed)


@never_cache
@require_POST
@on_refusal(_show_notes)
def notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Save the notes. After a clash, `keep` says whose to keep: "mine", "theirs" or "both"."""
    access = get_access(request, pk, "owner_or_gm")
    keep = request.POST.get("keep")
    text = request.POST.get("notes", "")
    if keep == "both":
        text = f"{get_play_record(access.character, notes=True).notes}\n\n{text}"
    if keep != "theirs":
        play.save_notes(access, text, seen=request.POST.get("theirs" if keep else "seen", ""))
    return _show_notes(request, pk) if is_htmx(request) else redirect("play", pk)


def _tag(access: Access, play: PlayRecord) -> str:
    character, seat = access.character, access.seat
    table = seat and (seat.campaign_id, seat.changed_at, seat.campaign.changed_at)
    return fingerprint(str([character.revision, play.version, access.is_gm and play.secrets, access.role, table]))


def _render_play(
    request: HttpRequest, access: Access, action_name: str = "", notes: NotesDisplay | None = None
) -> HttpResponse:
    character = access.character
    record = get_play_record(character, notes=not is_htmx(request))
    tag = _tag(access, record)
    if is_up_to_date(request, tag):
        return fragment_response(status=204)
    kit = build_kit(character, record)
    here = reverse("play", args=[character.pk])
    controls = PlayForms(request, here, action_name, secrets=access.is_gm and not (access.seat and access.seat.npc))
    if not is_htmx(request):
        notes = notes or NotesDisplay(record.notes, fingerprint(record.notes))
    table = render_fragment(
        "play/character.jinja",
        forms=controls,
        tag=tag,
        access=access,
        kit=kit,
        recent=get_recent_activity(access, kit),
        notes=notes,
    )
    if is_htmx(request):
        return fragment_response(table)
    context = {"character": character, "game": character.game, "here": here, "table": table, "gear": _gear(kit)}
    return render(request, "play/play.html", context)


def _gear(kit: Kit) -> list[str]:
    return [entry.name for entry in kit.gear if not kit.evaluation.library.refusal(entry)][:SUGGESTED_GEAR]
