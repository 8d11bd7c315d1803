from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel

from characters.api.schemas import CharacterSummaryOut, PageOut, Paging, responses, summarize_character
from characters.models import Member
from characters.services.access import get_member, get_user
from characters.services.content import entry_key
from characters.services.seats import visible_characters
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


@router.get("/campaigns", response=responses(PageOut[CampaignOut]), summary="List your campaigns")
def list_campaigns(request: HttpRequest, paging: Query[Paging]) -> Any:
    memberships = get_user(request).memberships.exclude(role=Member.Role.REMOVED)
    return paging.of(memberships.select_related("campaign").order_by("pk"), _described)


@router.get(
    "/campaigns/{pk}/roster",
    response=responses(PageOut[CharacterSummaryOut], 404),
    summary="List a campaign's characters",
)
def roster(request: HttpRequest, pk: UUID, paging: Query[Paging]) -> Any:
    """Only GMs get the NPCs."""
    return paging.of(visible_characters(get_member(request, pk)).defer("undo"), summarize_character)


@router.get(
    "/campaigns/{pk}/content",
    response=responses(PageOut[Entry], 404),
    exclude_defaults=True,
    summary="List a campaign's own entries",
)
def content(request: HttpRequest, pk: UUID, paging: Query[Paging]) -> Any:
    """Players get those that the GM allows."""
    me = get_member(request, pk)
    barred = set() if me.is_gm else set(me.campaign.barred)
    entries = [entry for entry in me.campaign.all_entries() if entry_key(entry) not in barred]
    return paging.of(entries, lambda entry: entry)
