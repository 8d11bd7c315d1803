"""What play has done to a character's pools. It is stored apart from the file, as differences from the sheet."""

from decimal import Decimal
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, Field, Strict, ValidationError

from rulesets.core import limits
from rulesets.core.belongings import STORABLE, Belongings, Delta, Item, Key, Label, Money
from rulesets.core.validation import FrozenModel, explain_error

MOST_POOLS = 30
"""This counts only the pools that the player adds."""
MOST_SPENT = 600
"""The pools that are not full: the game's, the player's own and those of items."""

Model = TypeVar("Model", bound=BaseModel)


class PlayError(Exception):
    """An action in play is not allowed. The message tells the player why."""


def _own_key(key: str) -> str:
    if not key.startswith("own:"):
        raise ValueError('it must begin with "own:"')
    return key


def validate_fields(model: type[Model], **fields: Any) -> Model:
    """Make a model from a player's input, or raise an error that names the field at fault."""
    try:
        return model(**fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise PlayError(f"{str(fault['loc'][0]).capitalize()} {explain_error(fault)}.") from None


class OwnPool(FrozenModel):
    """A pool that the player has added."""

    name: Label
    size: Annotated[int, Strict(), Field(ge=1, le=limits.AMOUNT)]


class Payment(FrozenModel):
    """One line of a character's money ledger."""

    label: Label
    amount: Money


class PlayNotes(FrozenModel):
    notes: Annotated[str, Field(max_length=limits.STORY), STORABLE] = ""


class Effect(FrozenModel):
    """What one action adds to the pools and belongings. It is relative, so actions from several people all count."""

    spent: dict[str, int] = {}
    marks: dict[str, bool] = {}
    """It holds only the marks that the action flips."""
    money: Decimal = Decimal(0)
    items: dict[str, Item] = {}
    added: dict[str, OwnPool] = {}
    removed: dict[str, OwnPool] = {}

    @property
    def touched(self) -> set[tuple[str, str]]:
        """All that it changes. An effect is built on by any later one that touches the same."""
        return {
            *(("pool", key) for key in (*self.spent, *self.added, *self.removed)),
            *(("pool", uses_key(key)) for key in self.items),
            *(("mark", key) for key in self.marks),
            *([("money", "")] if self.money else ()),
        }

    def reverse(self) -> "Effect":
        return Effect(
            spent={key: -amount for key, amount in self.spent.items()},
            marks={key: not on for key, on in self.marks.items()},
            money=-self.money,
            items={
                key: item.model_copy(update={"count": -item.count, "in_use": -item.in_use})
                for key, item in self.items.items()
            },
            added=self.removed,
            removed=self.added,
        )

    def apply_to(self, belongings: Belongings) -> Belongings:
        if not (self.money or self.items):
            return belongings
        return validate_fields(
            Belongings, money=belongings.money + self.money, items=belongings.merge_items(self.items)
        )


class PlayState(FrozenModel):
    """What has been spent and marked in play. It never holds a current value, so sizes may change."""

    spent: Annotated[dict[Key, Delta], Field(max_length=MOST_SPENT)] = {}
    """Damage taken or points spent, by pool. Below 0 for points awarded above a pool's size."""
    marks: Annotated[list[Key], Field(max_length=limits.LINES)] = []
    pools: Annotated[dict[Annotated[Key, AfterValidator(_own_key)], OwnPool], Field(max_length=MOST_POOLS)] = {}

    def after(self, effect: Effect) -> "PlayState":
        spent = self.spent | {key: self.spent.get(key, 0) + amount for key, amount in effect.spent.items()}
        return validate_fields(
            PlayState,
            spent={key: amount for key, amount in spent.items() if amount},
            marks=[key for key, on in (dict.fromkeys(self.marks, True) | effect.marks).items() if on],
            pools={key: pool for key, pool in (self.pools | effect.added).items() if key not in effect.removed},
        )


def uses_key(item_key: str) -> str:
    """Return the key of the pool that holds an item's doses, charges or shots."""
    return f"uses:{item_key}"
