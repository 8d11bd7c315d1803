"""Invitation links: managing them, joining by one, and bringing a character along."""

from urllib.parse import urlencode
from uuid import UUID

import segno
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.common.errors import Refused
from characters.common.http import build_public_url
from characters.models import Campaign, Member
from characters.models.campaigns import new_invitation
from characters.services.access import get_access, get_member, get_user
from characters.services.party import UNNAMED_DRAFT, campaign_characters
from characters.services.seats import NO_ROOM, has_room, join_campaign
from characters.ui.decorators import form_action, on_refusal, read_only, redirect_to
from characters.ui.link_previews import build_invitation_card, picture_response, preview_invitation

MOST_MEMBERS = 200


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invitation=token).first()
    if campaign is None:
        return render(request, "campaigns/invitation_gone.html", status=404)
    pressed = request.method == "POST"
    if request.user.is_authenticated:
        # Coming back from sign-up is a GET. The session tells it from a link that was merely followed.
        if pressed or request.session.pop("accepted_invitation", None) == token:
            return _join(request, pk=campaign.pk)
        if member := campaign.members.filter(user=request.user).exclude(role=Member.Role.REMOVED).first():
            return _redirect_member(member)
    elif pressed:
        request.session["accepted_invitation"] = token
        view_name = "account_login" if "sign-in" in request.POST else "account_signup"
        return redirect(f"{reverse(view_name)}?{urlencode({'next': request.path})}")
    gm = campaign.members.select_related("user").get(role=Member.Role.OWNER)
    context = {"campaign": campaign, "game": campaign.game, "gm": gm, "preview": preview_invitation(request, campaign)}
    return render(request, "campaigns/invitation.html", context)


@login_not_required
@read_only
def invitation_picture(request: HttpRequest, token: str) -> HttpResponse:
    return picture_response(build_invitation_card(get_object_or_404(Campaign, invitation=token)))


@on_refusal(redirect_to("campaigns"))
@transaction.atomic
def _join(request: HttpRequest, pk: UUID) -> HttpResponse:
    user = get_user(request)
    campaign = get_object_or_404(Campaign.objects.select_for_update(no_key=True), pk=pk)
    member = campaign.members.filter(user=user).first()
    if member and member.role != Member.Role.REMOVED:
        return _redirect_member(member)
    if member:
        raise Refused("You were removed from this campaign. Its GM can let you back in.")
    if campaign.members.count() >= MOST_MEMBERS:
        raise Refused("This campaign is full.")
    campaign.members.create(user=user)
    campaign.save(update_fields=["changed_at"])
    if not has_room(campaign):
        messages.warning(request, f"You have joined, but there is no room for a character. {NO_ROOM}")
        return redirect(campaign)
    return redirect("add_character", campaign.pk)


def _redirect_member(member: Member) -> HttpResponse:
    """Send somebody who has joined before to the roster, or to the ways to start if they have no character yet."""
    own = campaign_characters(member.campaign).filter(~UNNAMED_DRAFT, owner=member.user_id)
    return redirect("roster" if member.is_gm or own.exists() else "add_character", member.campaign_id)


@form_action("add_character", "pk")
def bring_character(request: HttpRequest, pk: UUID, character_pk: UUID) -> HttpResponse:
    campaign = get_member(request, pk, lock=True).campaign
    character = get_access(request, character_pk, "own", lock=True).character
    seat = character.current_seat
    if character.game_id != campaign.game_id:
        raise Refused(f"This campaign plays {campaign.game.name}, and {character} is for {character.game.name}.")
    if seat and seat.campaign_id != campaign.pk:
        raise Refused(f"{character} is in another campaign. Bring a copy, or leave that one first.")
    if seat is None:
        join_campaign(character, campaign, get_user(request))
    return redirect(character)


def build_invitation_url(request: HttpRequest, campaign: Campaign) -> str:
    return build_public_url(request, reverse("invitation", args=[campaign.invitation])) if campaign.invitation else ""


@form_action("people", "pk")
def change_invitation(request: HttpRequest, pk: UUID) -> HttpResponse:
    campaign = get_member(request, pk, "gm", lock=True).campaign
    campaign.invitation = new_invitation() if request.POST.get("invitation") == "new" else None
    campaign.save(update_fields=["invitation", "changed_at"])
    return redirect("people", pk)


@read_only
def invitation_code(request: HttpRequest, pk: UUID) -> HttpResponse:
    url = build_invitation_url(request, get_member(request, pk, "gm").campaign)
    if not url:
        raise Http404
    response = HttpResponse(content_type="image/svg+xml")
    segno.make(url, micro=False).save(response, kind="svg", light="white", omitsize=True)  # type: ignore[arg-type]
    return response
