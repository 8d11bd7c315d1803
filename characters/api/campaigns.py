"""A user's campaigns, with their rosters and content."""

from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest
from ninja import Router
from ninja.pagination import paginate
from pydantic import BaseModel

from characters.api.schemas import SUMMARIES, Paging, list_of, responses
from characters.models import Member
from characters.services.access import get_member, get_user
from characters.services.party import visible_characters
from rulesets.core.entries import Entry

router = Router(tags=["Campaigns"])


class CampaignOut(BaseModel):
    id: UUID
    name: str
    game: str
    role: Literal["owner", "gm", "player"]
    rulings: dict[str, bool | int | str]


def _describe_campaign(member: Member) -> dict[str, Any]:
    campaign = member.campaign
    return {
        "id": campaign.pk,
        "name": campaign.name,
        "game": campaign.game_id,
        "role": member.role,
        "rulings": campaign.rulings,
    }


@router.get("/campaigns", response=responses(list_of(CampaignOut, _describe_campaign)), summary="List your campaigns")
@paginate(Paging)
def list_campaigns(request: HttpRequest) -> Any:
    memberships = get_user(request).memberships.exclude(role=Member.Role.REMOVED)
    return memberships.select_related("campaign").order_by("pk")


@router.get("/campaigns/{pk}/roster", response=responses(SUMMARIES, 404), summary="List a campaign's characters")
@paginate(Paging)
def list_roster(request: HttpRequest, pk: UUID) -> Any:
    """Only GMs get the NPCs."""
    return visible_characters(get_member(request, pk)).defer("undo")


@router.get(
    "/campaigns/{pk}/content",
    response=responses(list[Entry], 404),
    exclude_defaults=True,
    summary="List a campaign's own entries",
)
@paginate(Paging)
def list_content(request: HttpRequest, pk: UUID) -> Any:
    """Players get those that the GM allows."""
    member = get_member(request, pk)
    barred = set() if member.is_gm else set(member.campaign.barred)
    return [entry for entry in member.campaign.all_entries() if entry.key not in barred]
