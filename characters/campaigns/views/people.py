"""Who is in a campaign, leaving it, and deleting it."""

from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from characters.campaigns.forms import AboutForm
from characters.campaigns.views.invitations import build_invitation_url
from characters.models import Member
from characters.services.access import get_member
from characters.services.members import disband_campaign, reassign_characters, remove_member
from characters.ui.pages import render_campaign_page

Role = Member.Role


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def people(request: HttpRequest, pk: UUID) -> HttpResponse:
    posted = request.method == "POST"
    me = get_member(request, pk, "gm" if posted else "member")
    campaign = me.campaign
    form = AboutForm(request.POST if posted else None, initial={"name": campaign.name, "about": campaign.about})
    if form.is_valid():
        vars(campaign).update(form.cleaned_data)
        campaign.save(update_fields=["name", "about", "changed_at"])
        messages.success(request, "Saved.")
        return redirect("people", pk)
    members = campaign.members.select_related("user").order_by("joined_at")
    rows = [(member, _allowed_moves(me, member)) for member in members if me.is_gm or member.role != Role.REMOVED]
    url = build_invitation_url(request, campaign) if me.is_gm else ""
    return render_campaign_page(
        request, me, "campaigns/people.html", 400 if posted else 200, members=rows, form=form, invitation_url=url
    )


@require_POST
def delete_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    kept, asked = get_member(request, pk, "gm").campaign.kept_notes, request.POST.get("notes")
    for notes in kept.only("campaign", "name"):
        if str(notes.pk) == asked:
            notes.delete()
            messages.success(request, f"Your notes on {notes} are deleted.")
    return redirect("people", pk)


def _allowed_moves(me: Member, other: Member) -> dict[str, str]:
    """What `me` may do to another member. The page offers these, and the view accepts no other."""
    if other.pk == me.pk or not me.is_gm or other.is_owner:
        return {}
    if other.role == Role.REMOVED:
        return {"readmit": "Let back in"}
    if not me.is_owner:
        return {} if other.is_gm else {"remove": "Remove"}
    rank = {"demote": "Make a player"} if other.is_gm else {"promote": "Make co-GM"}
    return rank | {"hand-over": "Hand over", "remove": "Remove"}


@require_POST
@transaction.atomic
def change_member(request: HttpRequest, pk: UUID, member_pk: int) -> HttpResponse:
    me = get_member(request, pk, "gm", lock=True)
    other = get_object_or_404(me.campaign.members.select_related("user"), pk=member_pk)
    move = request.POST.get("move", "")
    if move not in _allowed_moves(me, other):
        messages.error(request, f"You cannot do that to {other} as things stand.")
        return redirect("people", pk)
    if move == "hand-over":
        me.role = Role.GM
        me.save()
    other.role = {"promote": Role.GM, "hand-over": Role.OWNER, "remove": Role.REMOVED}.get(move, Role.PLAYER)
    other.save()
    reassign_characters(other, by=me)
    return redirect("people", pk)


@require_POST
@transaction.atomic
def leave(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk, lock=True)
    if me.is_owner:
        messages.error(request, "Hand the campaign over to somebody first, or delete it.")
        return redirect("people", pk)
    remove_member(me)
    messages.success(request, f"You have left {me.campaign}. Your characters came with you.")
    return redirect("campaigns")


@require_POST
@transaction.atomic
def delete_campaign(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk, "owner", lock=True)
    campaign = me.campaign
    if request.POST.get("name", "").strip().casefold() != campaign.name.casefold():
        messages.error(request, "Nothing was deleted: the name that you typed is not the campaign's.")
        return redirect("people", pk)
    disband_campaign(me)
    messages.success(request, f"{campaign} is deleted. Everybody keeps their characters.")
    return redirect("campaigns")
