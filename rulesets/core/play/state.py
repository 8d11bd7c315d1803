"""What play has done to a character. It lives beside the file, and holds only differences from the sheet."""

from decimal import Decimal
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, ValidationError

from rulesets.core import limits
from rulesets.core.entries import Line, Name

MOST_POOLS = 30
"""Of the player's own."""
MOST_ITEMS = 300
MOST_MONEY = 1_000 * limits.AMOUNT

Model = TypeVar("Model", bound=BaseModel)


class Disallowed(Exception):
    """The message tells the player why."""


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it may not hold a null character")
    return text


STORABLE = AfterValidator(_storable)
Label = Annotated[Name, STORABLE]
Remark = Annotated[Line, STORABLE]
Key = Annotated[str, Field(min_length=1, max_length=4 * limits.LINE), STORABLE]
Change = Annotated[int, Strict(), Field(ge=-2 * limits.AMOUNT, le=2 * limits.AMOUNT)]
Money = Annotated[Decimal, Field(ge=-MOST_MONEY, le=MOST_MONEY, decimal_places=4)]


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def checked(model: type[Model], **fields: Any) -> Model:
    try:
        return model(**fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Disallowed(f"{str(fault['loc'][0]).capitalize()}: {fault['msg']}.") from None


class OwnPool(Data):
    name: Label
    size: Annotated[int, Strict(), Field(ge=1, le=limits.AMOUNT)]


class Item(Data):
    name: Label
    detail: Remark = ""
    count: Change
    """How many more, or fewer, than the character started with."""


class Payment(Data):
    label: Label
    amount: Money


class Notes(Data):
    notes: Annotated[str, Field(max_length=limits.STORY), STORABLE] = ""


class Effect(Data):
    """What one act adds to the state. It is relative, so that acts from several people all count."""

    spent: dict[str, int] = {}
    marks: dict[str, bool] = {}
    """Only those that it flips."""
    money: Decimal = Decimal(0)
    items: dict[str, Item] = {}
    added: dict[str, OwnPool] = {}
    removed: dict[str, OwnPool] = {}

    def opposite(self) -> "Effect":
        return Effect(
            spent={key: -amount for key, amount in self.spent.items()},
            marks={key: not on for key, on in self.marks.items()},
            money=-self.money,
            items={key: item.model_copy(update={"count": -item.count}) for key, item in self.items.items()},
            added=self.removed,
            removed=self.added,
        )


class PlayState(Data):
    spent: Annotated[dict[Key, Change], Field(max_length=200)] = {}
    """Damage taken or points spent, by pool. Below 0 for points awarded above a pool's size."""
    marks: Annotated[list[Key], Field(max_length=limits.LINES)] = []
    money: Money = Decimal(0)
    """Gained less spent."""
    items: Annotated[dict[Key, Item], Field(max_length=MOST_ITEMS)] = {}
    pools: Annotated[dict[Annotated[Key, Field(pattern="^own:")], OwnPool], Field(max_length=MOST_POOLS)] = {}

    def after(self, effect: Effect) -> "PlayState":
        spent = self.spent | {key: self.spent.get(key, 0) + amount for key, amount in effect.spent.items()}
        items = dict(self.items)
        for key, item in effect.items.items():
            items[key] = item.model_copy(update={"count": item.count + (items[key].count if key in items else 0)})
        return checked(
            PlayState,
            spent={key: amount for key, amount in spent.items() if amount},
            marks=[key for key, on in (dict.fromkeys(self.marks, True) | effect.marks).items() if on],
            money=self.money + effect.money,
            items={key: item for key, item in items.items() if item.count},
            pools={key: pool for key, pool in (self.pools | effect.added).items() if key not in effect.removed},
        )
