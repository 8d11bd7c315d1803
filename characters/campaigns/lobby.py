"""My campaigns, and making a new one."""

import uuid

from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.access import signed_in
from characters.campaigns.forms import NewCampaignForm
from characters.campaigns.models import Campaign, Member, Seat


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def campaigns(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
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
