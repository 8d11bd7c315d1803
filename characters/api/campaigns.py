from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel

from characters.access import signed_in
from characters.api.schemas import Page, Paging, Summary, answers, summary
from characters.campaigns.access import membership
from characters.campaigns.models import Member
from characters.campaigns.roster import visible
from characters.campaigns.shelves import all_entries
from characters.content.catalogue import key_of
from rulesets.core.entries import Entry

router = Router(tags=["Campaigns"])


class CampaignOut(BaseModel):
    id: UUID
    name: str
    game: str
    role: Literal["owner", "gm", "player"]
    rulings: dict[str, bool | int | str]


def _described(me: Member) -> dict[str, Any]:
    campaign = me.campaign
    return {
        "id": campaign.pk,
        "name": campaign.name,
        "game": campaign.game_id,
        "role": me.role,
        "rulings": campaign.rulings,
    }


@router.get("/campaigns", response=answers(Page[CampaignOut]), summary="List your campaigns")
def list_campaigns(request: HttpRequest, paging: Query[Paging]) -> Any:
    memberships = signed_in(request).memberships.exclude(role=Member.Role.REMOVED)
    return paging.of(memberships.select_related("campaign").order_by("pk"), _described)


@router.get("/campaigns/{pk}/roster", response=answers(Page[Summary], 404), summary="List a campaign's characters")
def roster(request: HttpRequest, pk: UUID, paging: Query[Paging]) -> Any:
    """Only GMs get the NPCs."""
    return paging.of(visible(membership(request, pk)).defer("undo"), summary)


@router.get(
    "/campaigns/{pk}/content",
    response=answers(Page[Entry], 404),
    exclude_defaults=True,
    summary="List a campaign's own entries",
)
def content(request: HttpRequest, pk: UUID, paging: Query[Paging]) -> Any:
    """Players get those that the GM allows."""
    me = membership(request, pk)
    barred = set() if me.is_gm else set(me.campaign.barred)
    entries = [entry for entry in all_entries(me.campaign) if key_of(entry) not in barred]
    return paging.of(entries, lambda entry: entry)
