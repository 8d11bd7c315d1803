"""What passes between a player and the GM about one character: approval, asks, waivers, notes and standing.

Call these in the transaction that locked and read the character. A GM's decision changes the seat, and returns what
the history says of it, or "" if it changed nothing.
"""

from characters.common.errors import Refused, Stale
from characters.models import Character, Member, Seat, User
from characters.services.access import Access
from characters.services.approval import REROLL_ANSWERS, Approval, get_approval
from characters.services.campaign_policy import apply_starting_level
from characters.services.earlier_texts import GM_NOTES, keep_replaced_text, leave_texts_with_giver
from characters.services.history import record_event
from characters.services.saving import apply_grant, finish_character
from rulesets.core.search import name_sort_key


def submit_character(approval: Approval, by: User) -> None:
    character = approval.character
    if errors := character.evaluation.errors:
        raise Refused(f"Only a legal character can be submitted. {errors[0].message}")
    if approval.can_submit:
        approval.seat.review = Seat.Review.SUBMITTED
        approval.seat.save()
        finish_character(character, by=by, event="Submitted to the GM")


def approve(character: Character, comment: str) -> str:
    approval = _require_approval(character)
    if not character.evaluation.legal:
        raise Refused(f"Only a legal character can be approved. {character.evaluation.errors[0].message}")
    if approval.is_draft:
        raise Refused(f"{character} is still a draft. You can approve it once its player has finished it.")
    seat = approval.seat
    if approval.state == "approved" and seat.approved_revision == character.revision and not approval.unanswered:
        return ""
    seat.consents |= {problem.ask: True for problem, _ in approval.asks}
    seat.review = ""
    seat.comment = comment
    mark_as_seen(character)
    return f"Approved revision {character.revision}"


def mark_as_seen(character: Character) -> None:
    """Make the present revision of an approved character the one that later changes are compared with."""
    seat = character.seat
    seat.approved_file = character.file
    seat.approved_revision = character.revision
    seat.seen_file = None


def send_back(character: Character, comment: str) -> str:
    seat = _require_approval(character).seat
    if not comment:
        raise Refused("Say what the player should change.")
    if (seat.review, seat.comment) == (Seat.Review.RETURNED, comment):
        return ""
    seat.review = Seat.Review.RETURNED
    seat.comment = comment
    return "Returned to the player"


def answer_ask(character: Character, ask: str, *, allowed: bool, was_open: bool) -> str:
    """Allow or refuse an ask by its id, or a reroll by the key of its dice.

    `was_open` says that the GM saw it unanswered, and so does not mean to overrule another GM.
    """
    seat = character.seat
    approval = Approval(character, seat)
    if seat.consents.get(ask) == allowed or seat.rerolls.get(ask) == REROLL_ANSWERS[allowed]:
        return ""
    if was_open and (ask in seat.consents or seat.rerolls.get(ask) in REROLL_ANSWERS.values()):
        raise Stale(f"Another GM has {'refused' if allowed else 'allowed'} that since you opened this page.")
    verdict = "Allowed" if allowed else "Refused"
    for question, _ in approval.rerolls:
        if question.key == ask:
            seat.rerolls[ask] = REROLL_ANSWERS[allowed]
            return f"{verdict} a reroll of {question.label}"
    for problem, _ in approval.asks:
        if problem.ask == ask:
            seat.consents[ask] = allowed
            return f"{verdict}: {problem.subject}"
    raise Stale("The player no longer asks for that, or has changed it.")


def change_waivers(character: Character, *, waive: set[str], enforce: set[str]) -> str:
    rules = character.game.rules
    before = set(character.seat.waived)
    after = (before - enforce) | waive
    character.seat.waived = [key for key in rules if key in after]
    waived = [f"Waived: {rules[key]}" for key in rules if key in after - before]
    enforced = [f"In force again: {rules[key]}" for key in rules if key in before - after]
    return ". ".join(waived + enforced)


def change_notes(access: Access, notes: str) -> None:
    seat = access.character.seat
    keep_replaced_text(access.character, f"{GM_NOTES}{seat.campaign_id}", "GM notes", seat.gm_notes, notes, access.user)
    seat.gm_notes = notes


def list_recipients(access: Access) -> list[Member]:
    """Return the members to whom this GM could give the character, which must be the GM's own."""
    seat = access.character.seat
    if seat.npc or not access.is_owner:
        return []
    members = seat.campaign.members.exclude(role=Member.Role.REMOVED).exclude(user=access.user)
    return sorted(members.select_related("user"), key=name_sort_key)


def give_character(access: Access, member_pk: str) -> str:
    member = next((each for each in list_recipients(access) if str(each.pk) == member_pk), None)
    if member is None:
        raise Refused("You can give only a character of your own, and only to somebody in the campaign.")
    character = access.character
    leave_texts_with_giver(character)
    character.seat.awaited_player = ""
    character.owner = member.user
    character.share_token = None
    character.undo = []
    character.save(update_fields=["owner", "share_token", "undo"])
    return f"Given to {member}"


def change_standing(access: Access, standing: str) -> None:
    """Mark a character as active, retired or dead."""
    character = access.character
    seat = character.seat
    if standing not in Seat.Standing.values:
        raise Refused("A character is active, retired or dead.")
    if standing == seat.standing:
        return
    if seat.standing == Seat.Standing.DEAD and not access.is_gm:
        raise Refused("Only a GM brings a character back from the dead.")
    seat.standing = standing
    seat.save()
    document = character.document
    if standing == Seat.Standing.ACTIVE and not seat.npc:
        # The starting level may have changed while it was away.
        document = apply_starting_level(character, seat.campaign)
    if document.advances == character.document.advances:
        record_event(character, access.user, f"Marked as {standing}")
    else:
        apply_grant(character, document, by=access.user, event=f"Marked as {standing}")


def _require_approval(character: Character) -> Approval:
    approval = get_approval(character)
    if approval is None:
        raise Refused("An NPC needs no approval.")
    return approval
