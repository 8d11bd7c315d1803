"""One character's play page."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.common.errors import Refused
from characters.common.hashing import fingerprint
from characters.common.http import live, nothing_new
from characters.models import PlayRecord
from characters.play import forms
from characters.play.actions import SUCCESS, ActionResult, Actions, FormHelper, run_action, status_of, wants_fragment
from characters.play.recent_activity import get_recent_activity
from characters.services import play
from characters.services.access import Access, get_access
from characters.services.play_state import build_kit, get_play_record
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
    return _show(request, get_access(request, pk, "trusted"))


@never_cache
@require_POST
def action(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    return run_action(request, ACTIONS, name, get_access(request, pk, "trusted"), _show, reverse("play", args=[pk]))


@never_cache
@require_POST
def notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    access, posted = get_access(request, pk, "trusted"), request.POST
    typed, keep = NotesDisplay(posted.get("notes", ""), posted.get("seen", "")), posted.get("keep")
    if keep == "theirs":
        return redirect("play", pk)
    sent, seen, status = typed.text, typed.seen, 200
    if keep:
        theirs, seen = get_play_record(access.character, notes=True).notes, posted.get("theirs", "")
        sent = f"{theirs}\n\n{sent}" if keep == "both" else sent
    try:
        typed.seen = play.save_notes(access, sent, seen)
    except play.NotesClash as clash:
        typed.theirs, status = NotesDisplay(clash.theirs, fingerprint(clash.theirs)), status_of(clash)
    except Refused as refusal:
        typed.refusal, status = str(refusal), status_of(refusal)
    if wants_fragment(request):
        return live(HttpResponse(render_fragment("play/notes_state.jinja", notes=typed), status=status))
    return redirect("play", pk) if status == 200 else _show(request, access, ActionResult(status=status), typed)


def _tag(access: Access, play: PlayRecord) -> str:
    character, seat = access.character, access.seat
    table = seat and (seat.campaign_id, seat.changed_at, seat.campaign.changed_at)
    return fingerprint(str([character.revision, play.version, access.gm and play.secrets, access.role, table]))


def _show(
    request: HttpRequest, access: Access, press: ActionResult = SUCCESS, notes: NotesDisplay | None = None
) -> HttpResponse:
    character, fragment = access.character, wants_fragment(request)
    state = get_play_record(character, notes=not fragment)
    tag = _tag(access, state)
    if request.method == "GET" and request.GET.get("tag") == tag:
        return nothing_new()

    kit, here = build_kit(character, state), reverse("play", args=[character.pk])
    controls = FormHelper(request, here, press, secrets=access.gm and not (access.seat and access.seat.npc))
    notes = None if fragment else notes or NotesDisplay(state.notes, fingerprint(state.notes))
    recent = get_recent_activity(access, kit)
    table = render_fragment(
        "play/character.jinja", forms=controls, tag=tag, access=access, kit=kit, recent=recent, notes=notes
    )
    if fragment:
        return live(HttpResponse(table, status=press.status))
    context = {"character": character, "game": character.game, "here": here, "table": table, "gear": _gear(kit)}
    return render(request, "play/play.html", context, status=press.status)


def _gear(kit: Kit) -> list[str]:
    return [entry.name for entry in kit.gear if not kit.evaluation.library.refusal(entry)][:SUGGESTED_GEAR]
