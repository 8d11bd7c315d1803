"""My campaigns, making and renaming one, and the log of a campaign's creation rolls."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.campaigns.forms import AboutForm, NewCampaignForm
from characters.common.conflicts import require_unchanged
from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.common.http import get_posted
from characters.models import Campaign, CampaignRoll, Member
from characters.services.access import get_member, get_user
from characters.services.seats import list_memberships
from characters.ui.decorators import form_page, once, read_only
from characters.ui.pages import render_campaign_page

PER_PAGE = 100


@once
def _create_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(request.POST)
    require_valid(form)
    data = form.cleaned_data
    campaign = Campaign(name=data["name"], about=data["about"], game_id=data["game"])
    if start := campaign.game.start:
        campaign.start_least = campaign.start_most = start.usual
    campaign.save(force_insert=True)
    campaign.members.create(user=get_user(request), role=Member.Role.OWNER)
    return redirect(campaign)


@form_page(_create_campaign)
def campaigns(request: HttpRequest) -> HttpResponse:
    memberships = list_memberships(get_user(request))
    context = {
        "memberships": [member for member in memberships if not member.has_notice],
        "removals": [member for member in memberships if member.has_notice],
        "form": NewCampaignForm(get_posted(request)),
    }
    return render(request, "campaigns/list.html", context)


@once
def _save_about(request: HttpRequest, pk: UUID) -> HttpResponse:
    campaign = get_member(request, pk, "gm", lock=True).campaign
    form = AboutForm(request.POST)
    clash = "These were changed elsewhere. Both versions are below: saving again keeps yours."
    require_unchanged(request.POST.get("seen"), fingerprint([campaign.name, campaign.about]), clash)
    require_valid(form)
    campaign.name = form.cleaned_data["name"]
    campaign.about = form.cleaned_data["about"]
    campaign.save(update_fields=["name", "about", "changed_at"])
    messages.success(request, "Saved.")
    return redirect("people", pk)


@form_page(_save_about)
def about(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    campaign = member.campaign
    form = AboutForm(get_posted(request), initial={"name": campaign.name, "about": campaign.about})
    seen = fingerprint([campaign.name, campaign.about])
    return render_campaign_page(request, member, "campaigns/about.html", form=form, seen=seen)


@read_only
def creation_dice(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "gm")
    log = member.campaign.creation_rolls.select_related("character__seat").defer("character__file", "character__undo")
    page = Paginator(log.order_by("-id"), PER_PAGE).get_page(request.GET.get("page"))
    rows = [(roll, *_describe_character(roll)) for roll in page]
    return render_campaign_page(request, member, "campaigns/dice.html", page=page, rows=rows)


def _describe_character(roll: CampaignRoll) -> tuple[str, str]:
    """Return the character's name and status. Once it has left, its later names are not this campaign's to see."""
    character = roll.character
    seat = character.current_seat if character else None
    if character and seat and seat.campaign_id == roll.campaign_id:
        return str(character), "Abandoned" if character.deleted_at else "" if character.finished_at else "Draft"
    return roll.character_name or "Unnamed", "Left" if character or roll.has_left else "Abandoned"
