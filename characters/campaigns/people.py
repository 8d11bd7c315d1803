"""Who is in a campaign, its invitation, and its end."""

from uuid import UUID

import segno
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.forms import AboutForm
from characters.campaigns.models import Campaign, Member, new_invitation
from characters.campaigns.seating import release, seated
from characters.links import for_others
from characters.models import Character

Role = Member.Role


def invitation_url(request: HttpRequest, campaign: Campaign) -> str:
    return for_others(request, reverse("invitation", args=[campaign.invitation])) if campaign.invitation else ""


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def people(request: HttpRequest, pk: UUID) -> HttpResponse:
    posted = request.method == "POST"
    me = membership(request, pk, "gm" if posted else "member")
    campaign = me.campaign
    form = AboutForm(request.POST if posted else None, initial={"name": campaign.name, "about": campaign.about})
    if form.is_valid():
        vars(campaign).update(form.cleaned_data)
        campaign.save(update_fields=["name", "about", "changed_at"])
        messages.success(request, "Saved.")
        return redirect("people", pk)
    members = campaign.members.select_related("user").order_by("joined_at")
    rows = [(member, _moves(me, member)) for member in members if me.is_gm or member.role != Role.REMOVED]
    url = invitation_url(request, campaign) if me.is_gm else ""
    return campaign_page(
        request, me, "campaigns/people.html", 400 if posted else 200, members=rows, form=form, invitation_url=url
    )


@require_POST
def delete_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    kept, asked = membership(request, pk, "gm").campaign.kept_notes, request.POST.get("notes")
    for notes in kept.only("campaign", "name"):
        if str(notes.pk) == asked:
            notes.delete()
            messages.success(request, f"Your notes on {notes} are deleted.")
    return redirect("people", pk)


def _moves(me: Member, other: Member) -> dict[str, str]:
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
    me = membership(request, pk, "gm", lock=True)
    other = get_object_or_404(me.campaign.members.select_related("user"), pk=member_pk)
    move = request.POST.get("move", "")
    if move not in _moves(me, other):
        messages.error(request, f"You cannot do that to {other} as things stand.")
        return redirect("people", pk)
    if move == "hand-over":
        me.role = Role.GM
        me.save()
    other.role = {"promote": Role.GM, "hand-over": Role.OWNER, "remove": Role.REMOVED}.get(move, Role.PLAYER)
    other.save()
    _settle_characters(other, by=me)
    return redirect("people", pk)


@require_POST
@transaction.atomic
def leave(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk, lock=True)
    if me.is_owner:
        messages.error(request, "Hand the campaign over to somebody first, or delete it.")
        return redirect("people", pk)
    quit_campaign(me)
    messages.success(request, f"You have left {me.campaign}. Your characters came with you.")
    return redirect("campaigns")


def quit_campaign(member: Member) -> None:
    member.role = Role.REMOVED
    _settle_characters(member, by=member)
    member.delete()


def _settle_characters(member: Member, by: Member) -> None:
    """After a change of role: NPCs stay with the campaign's GM, and a player's characters go where the player goes."""
    campaign = member.campaign
    if not member.is_gm:
        owner = campaign.members.get(role=Role.OWNER).user_id
        npcs = Character.objects.filter(seat__campaign=campaign, seat__npc=True, owner=member.user)
        npcs.update(owner=owner, share_token=None)
    if member.role == Role.REMOVED:
        release(seated(campaign, lock=True, binned=True).filter(owner=member.user), by.user)
    campaign.save(update_fields=["changed_at"])


@require_POST
@transaction.atomic
def change_invitation(request: HttpRequest, pk: UUID) -> HttpResponse:
    campaign = membership(request, pk, "gm", lock=True).campaign
    campaign.invitation = new_invitation() if request.POST.get("invitation") == "new" else None
    campaign.save(update_fields=["invitation", "changed_at"])
    return redirect("people", pk)


@never_cache
@require_safe
def invitation_code(request: HttpRequest, pk: UUID) -> HttpResponse:
    url = invitation_url(request, membership(request, pk, "gm").campaign)
    if not url:
        raise Http404
    response = HttpResponse(content_type="image/svg+xml")
    segno.make(url, micro=False).save(response, kind="svg", light="white", omitsize=True)  # type: ignore[arg-type]
    return response


@require_POST
@transaction.atomic
def delete_campaign(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = membership(request, pk, "owner", lock=True)
    campaign = me.campaign
    if request.POST.get("name", "").strip().casefold() != campaign.name.casefold():
        messages.error(request, "Nothing was deleted: the name that you typed is not the campaign's.")
        return redirect("people", pk)
    disband(me)
    messages.success(request, f"{campaign} is deleted. Everybody keeps their characters.")
    return redirect("campaigns")


def disband(owner: Member) -> None:
    release(seated(owner.campaign, lock=True, binned=True), owner.user)
    owner.campaign.delete()
