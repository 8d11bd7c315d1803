"""One character's play page."""

from dataclasses import dataclass
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.access import Access, character_for
from characters.digests import digest
from characters.fragments import draw
from characters.live import live, nothing_new
from characters.play import acts, forms
from characters.play.answers import UNREFUSED, Acts, Forms, Press, answer, status_of, wants_fragment
from characters.play.lately import lately
from characters.play.models import Play
from characters.play.reading import kit_of, play_of
from characters.refusal import Refused
from rulesets.core import limits
from rulesets.core.play.kit import Kit

SUGGESTED_GEAR = 300
ACTS: Acts = {
    "pool": (forms.StepForm, acts.change_pool),
    "add_pool": (forms.PoolForm, acts.add_pool),
    "remove_pool": (forms.KeyForm, acts.remove_pool),
    "move": (forms.KeyForm, acts.make_move),
    "reset": (forms.KeyForm, acts.reset),
    "money": (forms.MoneyForm, acts.change_money),
    "item": (forms.StepForm, acts.change_item),
    "add_item": (forms.ItemForm, acts.add_item),
    "roll": (forms.RollForm, acts.roll),
    "chance": (forms.ChanceForm, acts.take_chance),
    "undo": (forms.UndoForm, acts.undo),
}


@dataclass
class Notes:
    """As their form shows them. `theirs` were saved elsewhere in the meantime."""

    text: str
    seen: str
    refusal: str = ""
    theirs: "Notes | None" = None
    longest = limits.STORY


@never_cache
@require_safe
def play(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _show(request, character_for(request, pk, "trusted"))


@never_cache
@require_POST
def act(request: HttpRequest, pk: UUID, name: str) -> HttpResponse:
    return answer(request, ACTS, name, character_for(request, pk, "trusted"), _show, reverse("play", args=[pk]))


@never_cache
@require_POST
def notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    access, posted = character_for(request, pk, "trusted"), request.POST
    typed, keep = Notes(posted.get("notes", ""), posted.get("seen", "")), posted.get("keep")
    if keep == "theirs":
        return redirect("play", pk)
    sent, seen, status = typed.text, typed.seen, 200
    if keep:
        theirs, seen = play_of(access.character, notes=True).notes, posted.get("theirs", "")
        sent = f"{theirs}\n\n{sent}" if keep == "both" else sent
    try:
        typed.seen = acts.save_notes(access, sent, seen)
    except acts.Clash as clash:
        typed.theirs, status = Notes(clash.theirs, digest(clash.theirs)), status_of(clash)
    except Refused as refusal:
        typed.refusal, status = str(refusal), status_of(refusal)
    if wants_fragment(request):
        return live(HttpResponse(draw("play/things.jinja", "notes_state", typed), status=status))
    return redirect("play", pk) if status == 200 else _show(request, access, Press(status=status), typed)


def _tag(access: Access, play: Play) -> str:
    character, seat = access.character, access.seat
    table = seat and (seat.campaign_id, seat.changed_at, seat.campaign.changed_at)
    return digest(str([character.revision, play.version, access.gm and play.secrets, access.role, table]))


def _show(request: HttpRequest, access: Access, press: Press = UNREFUSED, notes: Notes | None = None) -> HttpResponse:
    character, fragment = access.character, wants_fragment(request)
    state = play_of(character, notes=not fragment)
    tag = _tag(access, state)
    if request.method == "GET" and request.GET.get("tag") == tag:
        return nothing_new()

    kit, here = kit_of(character, state), reverse("play", args=[character.pk])
    controls = Forms(request, here, press, secrets=access.gm and not (access.seat and access.seat.npc))
    notes = None if fragment else notes or Notes(state.notes, digest(state.notes))
    table = draw("play/character.jinja", "table", controls, tag, access, kit, lately(access, kit), notes)
    if fragment:
        return live(HttpResponse(table, status=press.status))
    context = {"character": character, "game": character.game, "here": here, "table": table, "gear": _gear(kit)}
    return render(request, "play/play.html", context, status=press.status)


def _gear(kit: Kit) -> list[str]:
    return [entry.name for entry in kit.gear if not kit.evaluation.library.refusal(entry)][:SUGGESTED_GEAR]
