"""Pools and rolls. Changes are relative, so they need no revision: all of several at once count."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Router
from ninja.pagination import paginate
from pydantic import BaseModel, ConfigDict, Field

from characters.api.schemas import Paging, list_of, responses
from characters.common.errors import Refused
from characters.models import PlayEvent
from characters.services import play
from characters.services.access import Access, get_access, get_member
from characters.services.idempotency import api_key, run_once
from characters.services.play_state import build_kit, campaign_rolls, character_events
from rulesets.core import limits
from rulesets.core.words import as_json_number

router = Router(tags=["Play"])
MOST_EXTRAS = 10
Short = Annotated[str, Field(max_length=limits.LINE)]


class TokenIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    token: Short = Field("", description="Send the same one again after a lost answer, and it counts once.")

    def run(self, access: Access, operation: Callable[[], PlayEvent | None]) -> PlayEvent | None:
        """Carry out the operation once for this token, and return the event that it made."""

        access.character.evaluation  # noqa: B018  The slow part comes before the lock.

        def save() -> int | None:
            event = operation()
            return event.pk if event else None

        pk = run_once(api_key(access.user, access.character, self.token), save, expires=False)
        return PlayEvent.objects.filter(pk=pk).first() if pk else None


class PoolChangeIn(TokenIn):
    pool: Short
    amount: int = Field(ge=-limits.AMOUNT, le=limits.AMOUNT, description="Below 0 for damage or spending.")


class RollIn(TokenIn):
    roll: Short = Field("", description="One of the character's rolls. Without it, give dice.")
    extras: Annotated[list[Short], Field(max_length=MOST_EXTRAS)] = []
    dice: Short = Field("", description="Such as 2d6+1.")
    label: Short = ""
    secret: bool = False


class PoolOut(BaseModel):
    key: str
    label: str
    size: int
    left: int


class RollOptionOut(BaseModel):
    key: str
    label: str
    formula: str
    extras: list[str]


class PlayOut(BaseModel):
    pools: list[PoolOut]
    money: int | float | None
    alerts: list[str]
    rolls: list[RollOptionOut]


class RollOut(BaseModel):
    character: str
    label: str
    dice: str
    faces: list[int]
    total: int
    secret: bool
    undone: bool
    at: datetime


def _describe_play(access: Access) -> PlayOut:
    kit = build_kit(access.character)
    offered = [(roll, [extra.key for extra in extras]) for roll, extras in kit.offered()]
    return PlayOut(
        pools=[PoolOut(key=key, label=p.label, size=p.size, left=p.size - p.spent) for key, p in kit.pools.items()],
        money=as_json_number(kit.money) if kit.account else None,
        alerts=[alert.title for alert in kit.alerts],
        rolls=[
            RollOptionOut(key=roll.key, label=roll.label, formula=roll.formula, extras=extras)
            for roll, extras in offered
        ],
    )


def _describe_roll(event: PlayEvent | None) -> RollOut:
    if event is None or event.result is None:
        raise Refused("That token was used for something other than a roll.")
    result = event.result
    return RollOut(
        character=event.name,
        label=result.label,
        dice=str(result.dice),
        faces=result.faces,
        total=result.total,
        secret=event.secret,
        undone=event.undone,
        at=event.at,
    )


ROLLS = list_of(RollOut, _describe_roll)


@router.get(
    "/characters/{pk}/play", response=responses(PlayOut, 404), summary="Read pools, money and the rolls on offer"
)
def read_play(request: HttpRequest, pk: UUID) -> Any:
    return _describe_play(get_access(request, pk, "owner_or_gm"))


@router.post("/characters/{pk}/pools", response=responses(PlayOut, 404), summary="Change a pool")
def change_pool(request: HttpRequest, pk: UUID, change: PoolChangeIn) -> Any:
    access = get_access(request, pk, "owner_or_gm")
    change.run(access, lambda: play.change_pool(access, change.pool, change.amount))
    return _describe_play(access)


@router.post("/characters/{pk}/rolls", response=responses(RollOut, 404), summary="Roll")
def make_roll(request: HttpRequest, pk: UUID, asked: RollIn) -> Any:
    access = get_access(request, pk, "owner_or_gm")
    return _describe_roll(
        asked.run(access, lambda: play.roll(access, asked.roll, asked.extras, asked.dice, asked.label, asked.secret))
    )


@router.get("/characters/{pk}/rolls", response=responses(ROLLS, 404), summary="List a character's rolls")
@paginate(Paging)
def list_character_rolls(request: HttpRequest, pk: UUID) -> Any:
    return character_events(get_access(request, pk, "owner_or_gm")).filter(roll__isnull=False)


@router.get("/campaigns/{pk}/rolls", response=responses(ROLLS, 404), summary="List a campaign's rolls")
@paginate(Paging)
def list_campaign_rolls(request: HttpRequest, pk: UUID) -> Any:
    """The newest come first. Only GMs get the secret ones."""
    return campaign_rolls(get_member(request, pk))
