"""One character's play page."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from characters.access import Access, character_for
from characters.digests import digest
from characters.live import live, nothing_new
from characters.play import acts, forms
from characters.play.answers import DIE_SIDES, Acts, answer, status_of, wants_fragment
from characters.play.models import Act, Play
from characters.play.reading import acts_of, kit_of, play_of, undoable
from characters.refusal import Refused
from rulesets.core import limits
from rulesets.core.play.outcomes import chances_for

RECENT = 8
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
    text, seen, keep = posted.get("notes", ""), posted.get("seen", ""), posted.get("keep")
    if keep == "theirs":
        return redirect("play", pk)
    context: dict[str, Any] = {"notes": text, "seen": seen}
    sent, status = text, 200
    if keep:
        theirs, seen = play_of(access.character, notes=True).notes, posted.get("theirs", "")
        sent = f"{theirs}\n\n{text}" if keep == "both" else text
    try:
        context["seen"] = acts.save_notes(access, sent, seen)
    except acts.Clash as clash:
        context["clash"], status = {"text": clash.theirs, "seen": digest(clash.theirs)}, status_of(clash)
    except Refused as refusal:
        context["notes_refusal"], status = str(refusal), status_of(refusal)
    if wants_fragment(request):
        return live(render(request, "play/notes_state.html", context, status=status))
    return redirect("play", pk) if status == 200 else _show(request, access, status, **context)


def _tag(access: Access, play: Play) -> str:
    character, seat = access.character, access.seat
    table = seat and (seat.campaign_id, seat.changed_at, seat.campaign.changed_at)
    return digest(str([character.revision, play.version, access.gm and play.secrets, access.role, table]))


def _show(request: HttpRequest, access: Access, status: int = 200, **context: Any) -> HttpResponse:
    character, fragment = access.character, wants_fragment(request)
    state = play_of(character, notes=not fragment)
    tag = _tag(access, state)
    if request.method == "GET" and request.GET.get("tag") == tag:
        return nothing_new()

    kit, log = kit_of(character, state), acts_of(access)
    recent = list(log.select_related("by")[:RECENT])
    undo = next((each for each in recent if each.effect and not each.undone), None)
    if undo is None and len(recent) == RECENT:
        undo = undoable(log).first()
    rolled, pools = _roll_in_hand(access, recent), kit.pools.values()
    context = {
        "access": access,
        "character": character,
        "game": character.game,
        "here": reverse("play", args=[character.pk]),
        "tag": tag,
        "kit": kit,
        "pools": [pool for pool in pools if not pool.score],
        "scores": [pool for pool in pools if pool.score],
        "hurt": [pool for pool in pools if pool.score and not pool.full],
        "own_pools": [pool for pool in pools if pool.own],
        "recent": recent,
        "latest": rolled or next(iter(recent), None),
        "chances": chances_for(kit, rolled.result) if rolled and rolled.result else [],
        "undo": undo if undo and acts.may_undo(access, undo) else None,
        "last_dice": next((each.result.dice for each in recent if each.result and each.result.typed), ""),
        "die_sides": DIE_SIDES,
        **context,
    }
    if fragment:
        return live(render(request, "play/live.html", context, status=status))
    gear = kit.evaluation.library[kit.gear_kind].values() if kit.gear_kind else ()
    whole = {
        "whole": True,
        "notes": state.notes,
        "seen": digest(state.notes),
        "longest": limits.STORY,
        "gear": [entry.name for entry in gear if not kit.evaluation.library.refusal(entry)][:SUGGESTED_GEAR],
    }
    return render(request, "play/play.html", whole | context, status=status)


def _roll_in_hand(access: Access, recent: Iterable[Act]) -> Act | None:
    """The latest roll, until the viewer does something else: an award from the GM may be what it is waiting for."""
    for each in recent:
        if each.result and not each.undone:
            return each
        if each.by_id == access.user.pk:
            break
    return None
