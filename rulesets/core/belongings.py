"""The money and gear that a character has gained or lost since creation.

They are stored beside the file, as differences from what creation bought, and `evaluate` reads both.
"""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field, Strict

from rulesets.core import limits
from rulesets.core.entries import Entry, Name, ShortText
from rulesets.core.validation import FrozenModel

MOST_ITEMS = 300
MOST_MONEY = 1_000 * limits.AMOUNT


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it may not hold a null character")
    return text


STORABLE = AfterValidator(_storable)
Label = Annotated[Name, STORABLE]
Remark = Annotated[ShortText, STORABLE]
Key = Annotated[str, Field(min_length=1, max_length=4 * limits.LINE), STORABLE]
Delta = Annotated[int, Strict(), Field(ge=-2 * limits.AMOUNT, le=2 * limits.AMOUNT)]
Money = Annotated[Decimal, Field(ge=-MOST_MONEY, le=MOST_MONEY, decimal_places=4)]


class Item(FrozenModel):
    """What play has changed of one line of the inventory."""

    name: Label
    detail: Remark = ""
    count: Delta = 0
    """How many more, or fewer, than the character started with."""
    in_use: Delta = 0
    """How many more, or fewer, are worn or in use. All that creation bought starts in use."""
    entry: Entry | None = None
    """A copy of what it is. Without one, it is looked up in the table's list by its key or its name."""


class Belongings(FrozenModel):
    """All that play has changed of the purse and the inventory."""

    money: Money = Decimal(0)
    """The money gained in play, less the money spent."""
    items: Annotated[dict[Key, Item], Field(max_length=MOST_ITEMS)] = {}

    @property
    def has_gains(self) -> bool:
        return self.has_gains_since(NO_BELONGINGS)

    def has_gains_since(self, earlier: "Belongings") -> bool:
        """Tell whether there is more money than earlier, more of any item, or an item that is no longer the same."""
        for key, item in self.items.items():
            before = earlier.items.get(key)
            if item.count > (before.count if before else 0):
                return True
            if before and item.count > 0 and (item.detail, item.entry) != (before.detail, before.entry):
                return True
        is_loss_undone = any(item.count < 0 and key not in self.items for key, item in earlier.items.items())
        return is_loss_undone or self.money > earlier.money

    def merge_items(self, changes: Mapping[str, Item]) -> dict[str, Item]:
        """Return the items with these changes added to them."""
        items = dict(self.items)
        for key, change in changes.items():
            before = items.get(key, Item(name=change.name))
            sums = {"count": before.count + change.count, "in_use": before.in_use + change.in_use}
            items[key] = change.model_copy(update=sums)
        return {key: item for key, item in items.items() if item.count or item.in_use}

    def without_campaign(self) -> "Belongings":
        """Return the belongings with a campaign's entries as custom ones."""
        items = dict(self.items)
        for key, item in self.items.items():
            if item.entry and item.entry.source == "campaign":
                items[key] = item.model_copy(update={"entry": item.entry.with_source("custom")})
        return self.model_copy(update={"items": items})


NO_BELONGINGS = Belongings()


class Holding(NamedTuple):
    """One line of today's inventory."""

    key: str
    entry: Entry
    number: int
    in_use: int
    started: int
    """How many creation bought."""
    is_armor: bool = False
    is_refused: bool = False
    """The GM has not allowed its bonuses, so it gives none."""

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def can_be_worn(self) -> bool:
        """Whether wearing or using it makes any difference."""
        return self.is_armor or bool(self.entry.bonuses or self.entry.roll_bonuses)

    @property
    def state(self) -> str:
        if not self.can_be_worn:
            return ""
        if self.is_refused:
            return "Bonus refused"
        if not self.number:
            return "None left, but still counted"
        if self.is_armor:
            return "Worn" if self.in_use else "Not worn"
        if 0 < self.in_use < self.number:
            return f"{self.in_use} in use"
        return "In use" if self.in_use else "Not in use"
