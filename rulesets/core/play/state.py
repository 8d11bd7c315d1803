"""What play has done to a character. It is stored apart from the file, and holds only differences from the sheet."""

from decimal import Decimal
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, Field, Strict, ValidationError

from rulesets.core import limits
from rulesets.core.entries import Line, Name
from rulesets.core.validation import FrozenModel, explain_error

MOST_POOLS = 30
"""This counts only the pools that the player adds."""
MOST_ITEMS = 300
MOST_MONEY = 1_000 * limits.AMOUNT

Model = TypeVar("Model", bound=BaseModel)


class PlayError(Exception):
    """An action in play is not allowed. The message tells the player why."""


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it may not hold a null character")
    return text


def _own_key(key: str) -> str:
    if not key.startswith("own:"):
        raise ValueError('it must begin with "own:"')
    return key


STORABLE = AfterValidator(_storable)
Label = Annotated[Name, STORABLE]
Remark = Annotated[Line, STORABLE]
Key = Annotated[str, Field(min_length=1, max_length=4 * limits.LINE), STORABLE]
Delta = Annotated[int, Strict(), Field(ge=-2 * limits.AMOUNT, le=2 * limits.AMOUNT)]
Money = Annotated[Decimal, Field(ge=-MOST_MONEY, le=MOST_MONEY, decimal_places=4)]


def validate_fields(model: type[Model], **fields: Any) -> Model:
    """Make a model from a player's input, or raise an error that names the field at fault."""
    try:
        return model(**fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise PlayError(f"{str(fault['loc'][0]).capitalize()} {explain_error(fault)}.") from None


class OwnPool(FrozenModel):
    name: Label
    size: Annotated[int, Strict(), Field(ge=1, le=limits.AMOUNT)]


class Item(FrozenModel):
    name: Label
    detail: Remark = ""
    count: Delta
    """How many more, or fewer, than the character started with."""


class Payment(FrozenModel):
    label: Label
    amount: Money


class PlayNotes(FrozenModel):
    notes: Annotated[str, Field(max_length=limits.STORY), STORABLE] = ""


class Effect(FrozenModel):
    """What one action adds to the state. It is relative, so that actions from several people all count."""

    spent: dict[str, int] = {}
    marks: dict[str, bool] = {}
    """It holds only the marks that the action flips."""
    money: Decimal = Decimal(0)
    items: dict[str, Item] = {}
    added: dict[str, OwnPool] = {}
    removed: dict[str, OwnPool] = {}


class PlayState(FrozenModel):
    spent: Annotated[dict[Key, Delta], Field(max_length=200)] = {}
    """Damage taken or points spent, by pool. Below 0 for points awarded above a pool's size."""
    marks: Annotated[list[Key], Field(max_length=limits.LINES)] = []
    money: Money = Decimal(0)
    """The money gained in play, less the money spent."""
    items: Annotated[dict[Key, Item], Field(max_length=MOST_ITEMS)] = {}
    pools: Annotated[dict[Annotated[Key, AfterValidator(_own_key)], OwnPool], Field(max_length=MOST_POOLS)] = {}

    def after(self, effect: Effect) -> "PlayState":
        spent = self.spent | {key: self.spent.get(key, 0) + amount for key, amount in effect.spent.items()}
        items = dict(self.items)
        for key, item in effect.items.items():
            items[key] = item.model_copy(update={"count": item.count + (items[key].count if key in items else 0)})
        return validate_fields(
            PlayState,
            spent={key: amount for key, amount in spent.items() if amount},
            marks=[key for key, on in (dict.fromkeys(self.marks, True) | effect.marks).items() if on],
            money=self.money + effect.money,
            items={key: item for key, item in items.items() if item.count},
            pools={key: pool for key, pool in (self.pools | effect.added).items() if key not in effect.removed},
        )
