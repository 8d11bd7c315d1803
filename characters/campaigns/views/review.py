"""The GM's Review page for one character, and the buttons that submit a character and change its standing."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from characters.campaigns.forms import ReviewForm
from characters.common.conflicts import Merge, require_unchanged
from characters.common.errors import Refused, Stale, require_valid
from characters.common.hashing import fingerprint
from characters.models import Seat
from characters.services import review as decisions
from characters.services.access import Access, get_access, require_revision
from characters.services.approval import get_approval
from characters.services.history import GIFT, record_event
from characters.services.seats import leave_campaign
from characters.ui.decorators import form_action, form_page, get_unsaved, once
from characters.ui.forms import AdjustmentForm, build_form_part
from characters.ui.pages import render_character_page


@once
def _save_review(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "gm", lock=True)
    seat = access.character.seat
    form = ReviewForm(request.POST)
    require_valid(form)
    comment = form.cleaned_data["comment"]
    match form.compare_notes(seat.gm_notes):
        case Merge.CLASH:
            raise Stale("The notes were changed elsewhere. Both versions are below: saving again keeps yours.")
        case Merge.ONLY_MINE:
            decisions.change_notes(access, form.cleaned_data["gm_notes"])
    event = _decide(access, request.POST, comment)
    # Notes alone leave `changed_at` as it is, or the player's open pages would hear of them.
    seat.save(update_fields=["gm_notes"] if request.POST.get("do") == "note" and not event else None)
    if event:
        was_given_away = access.is_owner and access.character.owner_id != access.user.pk
        record_event(access.character, access.user, event, topic=GIFT if was_given_away else "")
    if request.POST.get("do") == "adjust" or "remove" in request.POST:
        messages.success(request, AdjustmentForm(access.character, request.POST).save(access))
    else:
        messages.success(request, f"{event or 'Saved'}.")
    return redirect("review", pk)


def _decide(access: Access, data: QueryDict, comment: str) -> str:
    """Carry out the decision whose button was pressed, and return what the history says of it."""
    character = access.character
    button = "adjust" if "remove" in data else str(data.get("answer", data.get("do", "")))
    if button in ("approve", "return") and "verdict" in data:
        clash = "It was submitted, approved or returned since you opened this page. Look it over, and decide again."
        require_unchanged(data["verdict"], _fingerprint_verdict(character.seat), clash)
    match button.split(" ", 1):
        case ["yes" | "no" as answer, ask]:
            was_open = ask in data.getlist("open_ask")
            return decisions.answer_ask(character, ask, allowed=answer == "yes", was_open=was_open)
        case ["approve"]:
            require_revision(character, data.get("revision"), "approve")
            return decisions.approve(character, comment)
        case ["return"]:
            return decisions.send_back(character, comment)
        case ["waive"]:
            waive, enforce = _read_waivers(data)
            return decisions.change_waivers(character, waive=waive, enforce=enforce)
        case ["give"]:
            return decisions.give_character(access, str(data.get("member")))
        case ["note" | "adjust"]:
            return ""
    raise Refused("That is not something that a GM can do here.")


def _fingerprint_verdict(seat: Seat) -> str:
    return fingerprint([seat.review, seat.comment, seat.approved_revision])


def _read_waivers(data: QueryDict | None) -> tuple[set[str], set[str]]:
    """Return the rules to waive and to enforce. Only changed boxes count, so an old page undoes no co-GM's waiver."""
    ticked = set(data.getlist("waived") if data else ())
    shown = set(data.getlist("was_waived") if data else ())
    return ticked - shown, shown - ticked


def _get_unsaved_comment(request: HttpRequest) -> str:
    data = get_unsaved(request, "approve", "return")
    return data.get("comment", "") if data else ""


def _has_unsaved(request: HttpRequest) -> bool:
    waivers = _read_waivers(get_unsaved(request, "waive"))
    return bool(_get_unsaved_comment(request)) or any(waivers) or AdjustmentForm.has_unsaved(request)


@form_page(_save_review, has_unsaved=_has_unsaved)
def review(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "gm")
    character = access.character
    seat = character.seat
    log = seat.campaign.creation_rolls
    other_rolls = log.filter(player=seat.awaited_player or str(character.owner)).exclude(character=character)
    merge = ReviewForm(request.POST).compare_notes(seat.gm_notes)
    waive, enforce = _read_waivers(get_unsaved(request, "waive"))
    context: dict[str, Any] = {
        "seat": seat,
        "approval": get_approval(character),
        "verdict": _fingerprint_verdict(seat),
        "ticked_waivers": set(seat.waived) - enforce | waive,
        "adjustment_form": build_form_part(AdjustmentForm, character, request, "adjust"),
        "rolls": log.filter(character=character).order_by("revision", "id"),
        "other_rolls": 0 if seat.npc else other_rolls.count(),
        "notes": request.POST["gm_notes"] if merge in (Merge.ONLY_MINE, Merge.CLASH) else seat.gm_notes,
        "notes_clash": merge is Merge.CLASH,
        "notes_seen": fingerprint(seat.gm_notes),
        "recipients": decisions.list_recipients(access),
        "comment": _get_unsaved_comment(request),
    }
    return render_character_page(request, access, "campaigns/review.html", **context)


@form_action("sheet", "pk")
def submit(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "own", lock=True)
    approval = get_approval(access.character)
    if approval is None:
        raise Http404
    decisions.submit_character(approval, access.user)
    return redirect(access.character)


@form_action("sheet", "pk")
def change_standing(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "owner_or_gm", lock=True)
    character = access.character
    seat = character.current_seat
    if seat is None:
        raise Http404
    if request.POST.get("standing") == "gone":
        leave_campaign([character], access.user)
        messages.success(request, f"{character} has left {seat.campaign}, with the same numbers.")
        return redirect(character if character.owner_id == access.user.pk else seat.campaign)
    decisions.change_standing(access, request.POST.get("standing", ""))
    return redirect(character)
