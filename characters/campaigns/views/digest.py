"""The GM's digest: what has changed in the party since they last looked, and approving it all at once."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from characters.common.errors import Refused
from characters.services import review
from characters.services.access import get_member
from characters.services.approval import Approval
from characters.services.history import record_event
from characters.services.party import active_party
from characters.services.snapshots import list_snapshots
from characters.ui.decorators import form_page, once
from characters.ui.pages import render_campaign_page
from rulesets.core.words import join_words


@once
def _save_digest(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Approve, or mark as seen, each character that is still as the page showed it."""
    member = get_member(request, pk, "gm", lock=True)
    button = request.POST.get("do", "")
    if button not in ("approve", "seen"):
        raise Refused("This page has no such button.")
    shown = dict(mark.partition(" ")[::2] for mark in request.POST.getlist(button))
    done = []
    changed = []
    for character in active_party(member.campaign, lock=True):
        if str(character.pk) not in shown:
            continue
        approval = Approval(character, character.seat)
        if not (approval.needs_only_a_yes if button == "approve" else approval.has_news):
            continue
        if shown[str(character.pk)] != str(character.revision):
            changed.append(character)
            continue
        if button == "approve":
            record_event(character, member.user, review.approve(character, comment=""))
        else:
            review.mark_as_seen(character)
        character.seat.save()
        done.append(character)
    if done:
        messages.success(request, f"{'Approved' if button == 'approve' else 'Marked as seen:'} {join_words(done)}.")
    elif not changed:
        messages.info(request, "None of those waits for that any more.")
    if changed:
        messages.warning(request, f"Look again at {join_words(changed)}: there are changes since you opened the page.")
    return redirect("digest" if changed else "roster", pk)


@form_page(_save_digest)
def digest(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    snapshots = list_snapshots(member.campaign, active_party(member.campaign))
    approvals = [snapshot.approval for snapshot in snapshots if snapshot.approval]
    ready = [each for each in approvals if each.needs_only_a_yes]
    held = [each for each in approvals if (each.is_waiting or each.open_asks) and not each.needs_only_a_yes]
    news = [each for each in approvals if each.has_news]
    return render_campaign_page(request, member, "campaigns/digest.html", ready=ready, held=held, news=news)
