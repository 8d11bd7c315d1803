"""My campaigns, making a new one, and the log of a campaign's creation rolls."""

import uuid
from uuid import UUID

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from characters.campaigns.forms import NewCampaignForm
from characters.models import Campaign, CampaignRoll, Member, Seat
from characters.services.access import get_member, get_user
from characters.ui.pages import render_campaign_page

PAGE = 100


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def campaigns(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    form = NewCampaignForm(request.POST if request.method == "POST" else None, initial={"token": uuid.uuid4()})
    if form.is_valid():
        data = form.cleaned_data
        with transaction.atomic():
            campaign, made = Campaign.objects.get_or_create(
                pk=uuid.uuid5(data["token"], ascii((user.pk, data["name"], data["game"]))),
                defaults={"name": data["name"], "about": data["about"], "game_id": data["game"]},
            )
            if made:
                campaign.members.create(user=user, role=Member.Role.OWNER)
        return redirect(campaign)
    in_party = Q(campaign__seats__npc=False, campaign__seats__character__deleted_at=None)
    memberships = (
        user.memberships.exclude(role=Member.Role.REMOVED)
        .select_related("campaign")
        .annotate(party=Count("campaign__seats", filter=in_party))
        .annotate(
            submitted=Count("campaign__seats", filter=in_party & Q(campaign__seats__review=Seat.Review.SUBMITTED))
        )
        .order_by("-joined_at")
    )
    context = {"memberships": memberships, "form": form}
    return render(request, "campaigns/lobby.html", context, status=400 if form.is_bound else 200)


@never_cache
@require_safe
def creation_dice(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk, "gm")
    log = me.campaign.creation_rolls.select_related("character__seat").defer("character__file", "character__undo")
    page = Paginator(log.order_by("-id"), PAGE).get_page(request.GET.get("page"))
    return render_campaign_page(
        request, me, "campaigns/dice.html", page=page, rows=[(row, *_describe_character(row)) for row in page]
    )


def _describe_character(row: CampaignRoll) -> tuple[str, str]:
    """The character's name, and what became of it. Once it has left, its later names are not this table's to see."""
    character = row.character
    seat = character.current_seat if character else None
    if character and seat and seat.campaign_id == row.campaign_id:
        return str(character), "Abandoned" if character.deleted_at else "" if character.finished_at else "Draft"
    return row.character_name or "Unnamed", "Left" if character else "Abandoned"
