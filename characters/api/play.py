"""Pools, rolls, money and gear. Changes are relative, so they need no revision: all of several at once count."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest
from ninja import Router
from ninja.pagination import paginate
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from characters.api.schemas import Paging, list_of, responses
from characters.common.errors import Refused, Stale
from characters.common.hashing import fingerprint
from characters.models import PlayEvent
from characters.services import play, trade
from characters.services.access import Access, get_access, get_member
from characters.services.idempotency import api_key, run_once
from characters.services.play_state import build_kit, campaign_rolls, character_events
from rulesets.core import limits
from rulesets.core.belongings import Money
from rulesets.core.play.trade import MOST_BONUSES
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

        request = fingerprint([type(self).__name__, self.model_dump(mode="json", exclude_defaults=True)])

        def save() -> tuple[int | None, str | None]:
            event = operation()
            return event.pk if event else None, request

        pk, first_request = run_once(api_key(access.user, access.character, self.token), save, expires=False)
        # A receipt from the first release does not say what was asked.
        if first_request not in (request, None):
            raise Stale("That token was used for another request, so nothing was done. Send a new token.")
        return PlayEvent.objects.filter(pk=pk).first() if pk else None


class PoolChangeIn(TokenIn):
    pool: Short
    amount: int = Field(ge=-limits.AMOUNT, le=limits.AMOUNT, description="Below 0 for damage or spending.")
    direct: bool = Field(False, description="Reach this very pool, though another shields it as a vessel does a brain.")


class MoneyIn(TokenIn):
    amount: Money = Field(description="Below 0 for spending.")
    label: Short = Field(description="What the ledger says.")


class ItemIn(TokenIn):
    entry: Short = Field(
        "", description="The id of an entry on the table's list, or the key of an item that is carried."
    )
    name: Short = Field("", description="Without an entry, the name of any item.")
    detail: Short = Field("", description="A named item's stat line, such as 1d8.")
    bonuses: Annotated[
        dict[Short, int], Field(max_length=MOST_BONUSES, description="A named item's. It is an ask.")
    ] = {}
    count: int = Field(1, description="Below 0 to part with items, and 0 only to put one on or take it off.")
    pay: StrictBool | Money = Field(False, description="true for the list's price, or the sum that changes hands.")
    worn: bool = False

    def carry_out(self, access: Access) -> PlayEvent | None:
        if bool(self.entry) == bool(self.name):
            raise Refused("Give either an entry or a name.")
        if self.entry and (self.detail or self.bonuses):
            raise Refused("An entry has its own figures. For other ones, give a name.")
        if self.count > 0:
            typed = self.model_dump(include={"name", "detail", "bonuses"})
            return trade.add_item(access, entry=self.entry, count=self.count, pay=self.pay, worn=self.worn, **typed)
        key = self._find_key(access)
        if self.count == 0:
            return trade.wear_item(access, key, self.worn)
        if not self.pay:
            return trade.lose_item(access, key, -self.count)
        return trade.sell_item(access, key, -self.count, None if self.pay is True else self.pay)

    def _find_key(self, access: Access) -> str:
        holdings = access.character.evaluation.holdings
        if self.entry in holdings:
            return self.entry
        name = self.name.strip().casefold()
        keys = [key for key, each in holdings.items() if each.entry.id == self.entry or each.name.casefold() == name]
        if len(keys) != 1:
            raise Refused(
                "Several such items are carried, so give the key of one." if keys else "That item is not carried."
            )
        return keys[0]


class RollIn(TokenIn):
    roll: Short = Field("", description="One of the character's rolls. Without it, give dice.")
    extras: Annotated[list[Short], Field(max_length=MOST_EXTRAS)] = []
    dice: Short = Field("", description="Such as 2d6+1.")
    label: Short = ""
    secret: bool = False
    faces: Annotated[list[int], Field(max_length=limits.DICE, description="Of real dice, if the table allows.")] = []


class ItemOut(BaseModel):
    key: str
    name: str
    detail: str
    count: int
    worn: bool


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
    items: list[ItemOut]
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
    imported: bool = Field(description="It came from a file, and was not rolled by this server.")
    at: datetime


def _describe_play(access: Access) -> PlayOut:
    kit = build_kit(access.character)
    offered = [(roll, [extra.key for extra in extras if extra.fits(roll)]) for roll, extras in kit.offered()]
    return PlayOut(
        pools=[PoolOut(key=key, label=p.label, size=p.size, left=p.current) for key, p in kit.pools.items()],
        money=as_json_number(kit.evaluation.money) if kit.game.money else None,
        items=[
            ItemOut(key=key, name=each.name, detail=each.entry.detail, count=each.number, worn=each.in_use > 0)
            for key, each in kit.holdings.items()
        ],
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
        imported=event.imported,
        at=event.at,
    )


ROLLS = list_of(RollOut, _describe_roll)


@router.get(
    "/characters/{pk}/play", response=responses(PlayOut, 404), summary="Read pools, money, gear and the rolls on offer"
)
def read_play(request: HttpRequest, pk: UUID) -> Any:
    return _describe_play(get_access(request, pk, "owner_or_gm"))


@router.post("/characters/{pk}/pools", response=responses(PlayOut, 404, 409), summary="Change a pool")
def change_pool(request: HttpRequest, pk: UUID, change: PoolChangeIn) -> Any:
    access = get_access(request, pk, "owner_or_gm")
    change.run(access, lambda: play.change_pool(access, change.pool, change.amount, change.direct))
    return _describe_play(access)


@router.post("/characters/{pk}/money", response=responses(PlayOut, 404, 409), summary="Gain or spend money")
def change_money(request: HttpRequest, pk: UUID, change: MoneyIn) -> Any:
    access = get_access(request, pk, "owner_or_gm")
    change.run(access, lambda: trade.change_money(access, change.amount, change.label))
    return _describe_play(access)


@router.post("/characters/{pk}/items", response=responses(PlayOut, 404, 409), summary="Gain, wear or part with gear")
def change_items(request: HttpRequest, pk: UUID, change: ItemIn) -> Any:
    access = get_access(request, pk, "owner_or_gm")
    change.run(access, lambda: change.carry_out(access))
    return _describe_play(access)


@router.post("/characters/{pk}/rolls", response=responses(RollOut, 404, 409), summary="Roll")
def make_roll(request: HttpRequest, pk: UUID, asked: RollIn) -> Any:
    access = get_access(request, pk, "owner_or_gm")
    options = asked.model_dump(include={"extras", "dice", "label", "secret"})
    faces = " ".join(map(str, asked.faces))
    return _describe_roll(asked.run(access, lambda: play.roll(access, asked.roll, faces=faces, **options)))


@router.get("/characters/{pk}/rolls", response=responses(ROLLS, 404), summary="List a character's rolls")
@paginate(Paging)
def list_character_rolls(request: HttpRequest, pk: UUID) -> Any:
    return character_events(get_access(request, pk, "owner_or_gm")).filter(roll__isnull=False)


@router.get("/campaigns/{pk}/rolls", response=responses(ROLLS, 404), summary="List a campaign's rolls")
@paginate(Paging)
def list_campaign_rolls(request: HttpRequest, pk: UUID) -> Any:
    """The newest come first. Only GMs get the secret ones."""
    return campaign_rolls(get_member(request, pk))
