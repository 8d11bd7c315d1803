"""One character between its player and the GM: submitting, approving, asks, waivers and notes."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from characters.campaigns.forms import NoteForm
from characters.common.errors import Refused, describe_first_error
from characters.common.hashing import fingerprint
from characters.models import CampaignRoll, Member, Seat
from characters.services.access import Access, get_access
from characters.services.approval import Approval, get_approval
from characters.services.campaign_policy import raise_to_starting_level
from characters.services.history import record_event
from characters.services.saving import Change, write
from characters.services.seats import release_characters
from characters.ui.forms import AdjustmentForm
from characters.ui.pages import render_character_page
from rulesets.core import limits

REROLL_ANSWERS = {True: "granted", False: "refused"}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def review(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Asks, comment and notes are one form, so that pressing a button for one loses nothing typed in another."""
    refusal, unsent = "", f"comment:{pk}"
    if request.method == "POST":
        try:
            with transaction.atomic():
                access = get_access(request, pk, "gm", lock=True)
                decide = _answer if "answer" in request.POST else GM_DECISIONS.get(request.POST.get("do", ""))
                if decide is None:
                    raise Refused("That is not something that a GM can do here.")
                _note(access, request.POST)
                event = decide(access, request.POST)
                access.character.seat.save()
                if event:
                    record_event(access.character, access.user, event)
            if decide not in (_approve, _return) and request.POST.get("comment"):
                request.session[unsent] = request.POST["comment"][: limits.STORY].replace("\x00", "")
            messages.success(request, f"{event or 'Saved'}.")
            return redirect("review", pk)
        except Refused as error:
            refusal = str(error)
    access = get_access(request, pk, "gm")
    character, seat = access.character, access.character.seat
    log, notes = CampaignRoll.objects.filter(campaign=seat.campaign), _edited_notes(request.POST)
    others = log.filter(player=str(character.owner)).exclude(character=character)
    context: dict[str, Any] = {
        "seat": seat,
        "approval": get_approval(character),
        "rules": [(key, name, key in seat.waived) for key, name in character.game.rules.items()],
        "adjustment_form": AdjustmentForm(character),
        "witnessed": log.filter(character=character).order_by("revision", "id"),
        "other_throws": 0 if seat.npc else others.count(),
        "notes": seat.gm_notes if notes is None else notes,
        "notes_clash": notes is not None and request.POST.get("seen") != fingerprint(seat.gm_notes),
        "notes_seen": fingerprint(seat.gm_notes),
        "recipients": _recipients(access),
        "refusal": refusal,
        "comment": request.POST.get("comment", request.session.pop(unsent, "")),
    }
    return render_character_page(request, access, "campaigns/review.html", 409 if refusal else 200, **context)


def _approval(access: Access) -> Approval:
    approval = get_approval(access.character)
    if approval is None:
        raise Refused("An NPC needs no approval.")
    return approval


def _text(data: QueryDict, name: str) -> str:
    form = NoteForm({"text": data.get(name, "")})
    if not form.is_valid():
        raise Refused(describe_first_error(form))
    return str(form.cleaned_data["text"]).replace("\r\n", "\n")


def _approve(access: Access, data: QueryDict) -> str:
    character, approval = access.character, _approval(access)
    if data.get("revision") != str(character.revision):
        raise Refused(f"{character} has changed since you opened this page. Look it over, and approve again.")
    if not character.evaluation.legal:
        raise Refused(f"Only a legal character can be approved. {character.evaluation.errors[0].message}")
    seat = approval.seat
    if approval.state == "approved" and seat.approved_revision == character.revision and not approval.unanswered:
        return ""
    seat.consents |= {problem.ask: True for problem, _ in approval.asks}
    seat.review, seat.comment = "", _text(data, "comment")
    seat.approved_file, seat.approved_revision = character.file, character.revision
    return f"Approved revision {character.revision}"


def _return(access: Access, data: QueryDict) -> str:
    seat, comment = _approval(access).seat, _text(data, "comment")
    if not comment:
        raise Refused("Say what the player should change.")
    if (seat.review, seat.comment) == (Seat.Review.RETURNED, comment):
        return ""
    seat.review, seat.comment = Seat.Review.RETURNED, comment
    return "Returned to the player"


def _answer(access: Access, data: QueryDict) -> str:
    approval = Approval(access.character, access.character.seat)
    verdict, _, ask = str(data.get("answer", "")).partition(" ")
    if verdict not in ("yes", "no"):
        raise Refused("An ask is either allowed or refused.")
    allowed = verdict == "yes"
    if approval.seat.consents.get(ask) == allowed or approval.seat.rerolls.get(ask) == REROLL_ANSWERS[allowed]:
        return ""
    for question in approval.reroll_requests:
        if question.key == ask:
            approval.seat.rerolls[ask] = REROLL_ANSWERS[allowed]
            return f"{'Allowed' if allowed else 'Refused'} a reroll of {question.label}"
    for problem, _answered in approval.asks:
        if problem.ask == ask:
            approval.seat.consents[ask] = allowed
            return f"{'Allowed' if allowed else 'Refused'}: {problem.subject}"
    raise Refused("The player no longer asks for that, or has changed it.")


def _waive(access: Access, data: QueryDict) -> str:
    seat, rules = access.character.seat, access.character.game.rules
    # Only boxes that this GM changed count, so an old page leaves a co-GM's waiver alone.
    ticked, shown = set(data.getlist("waived")), set(data.getlist("was_waived"))
    waived = (set(seat.waived) - (shown - ticked)) | (ticked - shown)
    before, seat.waived = seat.waived, [key for key in rules if key in waived]
    lifted = [f"Waived: {rules[key]}" for key in seat.waived if key not in before]
    return ". ".join(
        lifted + [f"In force again: {rules[key]}" for key in rules if key in before and key not in seat.waived]
    )


def _edited_notes(data: QueryDict) -> str | None:
    """None if they are as the page showed them, and so must not overwrite a co-GM's newer ones."""
    notes = str(data.get("gm_notes", "")).replace("\r\n", "\n").strip()
    return notes if "gm_notes" in data and fingerprint(notes) != data.get("seen") else None


def _note(access: Access, data: QueryDict) -> None:
    if _edited_notes(data) is None:
        return
    seat, notes = access.character.seat, _text(data, "gm_notes")
    if data.get("seen") != fingerprint(seat.gm_notes) and notes != seat.gm_notes:
        raise Refused("The notes were changed elsewhere. Both versions are below: saving again keeps yours.")
    seat.gm_notes = notes


def _hand_over(access: Access, data: QueryDict) -> str:
    """For ready-made parties, and for the players' characters of an imported campaign."""
    character = access.character
    member = next((each for each in _recipients(access) if str(each.pk) == data.get("member")), None)
    if member is None:
        raise Refused("You can give only a character of your own, and only to somebody in the campaign.")
    character.owner, character.share_token, character.undo = member.user, None, []
    character.save(update_fields=["owner", "share_token", "undo"])
    return f"Given to {member}"


def _recipients(access: Access) -> list[Member]:
    seat = access.character.seat
    if seat.npc or not access.owns:
        return []
    return list(
        seat.campaign.members.exclude(role=Member.Role.REMOVED).exclude(user=access.user).select_related("user")
    )


GM_DECISIONS: dict[str, Callable[[Access, QueryDict], str]] = {
    "approve": _approve,
    "return": _return,
    "waive": _waive,
    "note": lambda _access, _data: "",
    "give": _hand_over,
}
"""Each changes the seat, and returns what the history should say of it. Edited notes are saved with any of them."""


@require_POST
@transaction.atomic
def submit(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "own", lock=True)
    character, approval = access.character, get_approval(access.character)
    if approval is None:
        raise Http404
    if approval.can_submit:
        approval.seat.review = Seat.Review.SUBMITTED
        approval.seat.save()
        write(character, Change(character.document, by=access.user, finish=True, event="Submitted to the GM"))
    elif errors := character.evaluation.errors:
        messages.error(request, f"Only a legal character can be submitted. {errors[0].message}")
    return redirect(character)


@require_POST
@transaction.atomic
def change_standing(request: HttpRequest, pk: UUID) -> HttpResponse:
    access = get_access(request, pk, "trusted", lock=True)
    character, seat, standing = access.character, access.character.current_seat, request.POST.get("standing", "")
    if seat is None:
        raise Http404
    if standing == "gone":
        release_characters([character], access.user)
        messages.success(request, f"{character} has left {seat.campaign}, with the same numbers.")
        return redirect(character if access.owns else seat.campaign)
    if standing not in Seat.Standing.values:
        messages.error(request, "A character is active, retired or dead.")
    elif standing != seat.standing and seat.standing == Seat.Standing.DEAD and not access.gm:
        messages.error(request, "Only a GM brings a character back from the dead.")
    elif standing != seat.standing:
        seat.standing, document, event = standing, character.document, f"Marked as {standing}"
        seat.save()
        if standing == Seat.Standing.ACTIVE and not seat.npc:
            # The starting level may have changed while it was away.
            document = raise_to_starting_level(document, seat.campaign)
        if document.advances != character.document.advances:
            write(character, Change(document, by=access.user, as_gm=True, event=event))
        else:
            record_event(character, access.user, event)
    return redirect(character)
