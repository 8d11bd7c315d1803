"""Content entries (a species, a trait, a piece of gear) and the kinds that a game sorts them into."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    PlainSerializer,
    Strict,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    WrapValidator,
    field_serializer,
    field_validator,
)

from rulesets.core import limits
from rulesets.core.stat_lines import StatedDice, read_stat_line
from rulesets.core.validation import FrozenModel
from rulesets.core.words import Amount, as_json_number

Source = Literal["book", "starter", "campaign", "custom"]

Id = Annotated[str, StringConstraints(pattern=r"^[\w-]+$", max_length=limits.LINE)]
ShortText = Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.LINE)]
Name = Annotated[ShortText, StringConstraints(min_length=1)]
Price = Annotated[Decimal, Field(ge=0, le=limits.AMOUNT, decimal_places=4), PlainSerializer(as_json_number)]
Bonus = Annotated[int, Strict(), Field(ge=-limits.COUNT, le=limits.COUNT)]
Minimum = Annotated[int, Strict(), Field(ge=-limits.AMOUNT, le=limits.AMOUNT)]
Points = Annotated[int, Strict(), Field(ge=1, le=limits.COUNT)]

ANY_POOL = "any"
"""In `spends` and `restores`, one of the game's pools, which the player chooses."""
ALL = "all"
"""In `spends`, whatever is left in the pool. In `restores`, whatever it lacks."""
REPLACEMENT = "-replacement"
"""In a file, this ends the id of an entry that replaces a Book entry."""
KEYED_FIELDS = ("bonuses", "requires", "roll_bonuses")
"""These fields map value keys to numbers. With `attack`, they are all that can name an entry of another kind."""
POOL_FIELDS = ("spends", "restores")
"""These fields map pools to amounts, which need not be numbers."""
USE_FIELDS = ("spends", "restores", "uses", "roll_bonuses", "attack", "carries")
"""The fields that say how an entry is used in play. They change no value, and older copies of an entry lack them."""


def _require(expected: str) -> WrapValidator:
    """Return a validator that reports one error for a union, where pydantic would report one for each member."""

    def validate(value: Any, handler: Callable[[Any], Any]) -> Any:
        try:
            return handler(value)
        except ValidationError as error:
            raise ValueError(f"it must be {expected}") from error

    return WrapValidator(validate)


Keyterm = Annotated[
    Name,
    StringConstraints(pattern=r"^[^,;\n]*$"),
    _require(f"1 to {limits.LINE} characters, with no comma or semicolon"),
]
Spent = Annotated[Points | Literal["all"], _require(f'a whole number from 1 to {limits.COUNT}, or "all"')]
Restored = Annotated[Points | Name, _require(f'a whole number from 1 to {limits.COUNT}, "all" or dice')]


class Entry(FrozenModel):
    """One piece of content. It is plain data, and never holds a formula."""

    kind: Id
    replaces: Annotated[str, StringConstraints(pattern=r"^[\w-]*$", max_length=limits.LINE)] = ""
    """The id of the Book entry whose place it takes.

    No entry in a file may have a Book entry's id, so a replacement is written with one of its own. Once it is read it
    has the Book entry's, which is the one that answers, rules and other entries know it by.
    """
    id: Id
    name: Name
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.ENTRY_TEXT)] = ""
    detail: ShortText = ""
    """A short stat line, such as a weapon's damage."""
    cost: Price | None = None
    group: ShortText = ""
    difficulty: ShortText = ""
    attribute: ShortText = ""
    bonuses: dict[ShortText, Bonus] = {}
    requires: dict[ShortText, Minimum] = {}
    choose: dict[Id, Annotated[int, Field(ge=1, le=limits.LINES)]] = {}
    """The player gives +1 to this many different values of a family."""
    keyterm: bool = False
    follows: ShortText = ""
    award_reminder: bool = False
    """The GM is shown the entry's text whenever they make an award to a character who has it."""
    spends: dict[ShortText, Spent] = {}
    """What one use takes from each pool."""
    restores: dict[ShortText, Restored] = {}
    """What one use gives back to each pool: a number, "all", or dice such as "2d4"."""
    uses: Annotated[int, Strict(), Field(ge=0, le=limits.COUNT)] = 0
    """The doses, charges or shots in one such item, which give it a pool of its own."""
    roll_bonuses: dict[ShortText, Bonus] = {}
    """What is added to rolls of each value while the entry is in use. The values themselves do not change."""
    attack: ShortText = ""
    """For a weapon, the key of the value that is rolled to hit."""
    carries: Annotated[list[Keyterm], Field(max_length=limits.LINES)] = []
    """The keyterms that it carries, such as "healing". An entry that takes that keyterm applies to it."""
    source: Source = "custom"

    @field_validator("id")
    @classmethod
    def _take_replaced_id(cls, own_id: str, info: ValidationInfo) -> str:
        return info.data.get("replaces") or own_id

    @field_serializer("id")
    def _write_own_id(self, entry_id: str) -> str:
        return f"{entry_id[: limits.LINE - len(REPLACEMENT)]}{REPLACEMENT}" if self.replaces else entry_id

    @property
    def key(self) -> str:
        """Its kind and id as one text, such as "gear:medkit"."""
        return f"{self.kind}:{self.id}"

    def with_source(self, source: Source) -> "Entry":
        return self.model_copy(update={"source": source})

    @property
    def stated_dice(self) -> tuple[StatedDice, ...]:
        return read_stat_line(self.detail, is_weapon=bool(self.attack))

    @property
    def is_weapon(self) -> bool:
        """Whether it has an attack, or damage in its stat line."""
        return bool(self.attack) or any(each.purpose == "damage" for each in self.stated_dice)

    def find_unmet(self, totals: Mapping[str, Amount]) -> dict[str, int]:
        """Return the part of `requires` that these totals do not meet."""
        return {key: least for key, least in self.requires.items() if totals.get(key, 0) < least}

    def is_copy_of(self, original: "Entry") -> bool:
        """Tell whether this says nothing that the original does not. It may lack some of the original's use fields."""
        lacking = {name: getattr(original, name) for name in USE_FIELDS if not getattr(self, name)}
        return self.model_copy(update=lacking | {"source": original.source}) == original


@dataclass(frozen=True)
class Kind:
    """A kind of entry, which says which fields its entries use and what those may hold.

    A value key that ends in ":" stands for a family: "skill:" is every skill.
    """

    id: str
    name: str
    unit: str = ""
    """What `cost` is paid in. A kind without a unit has no cost."""
    default_cost: int = 0
    fractional_cost: bool = False
    options: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For `group`, `difficulty` and `attribute`: the allowed values and their names."""
    needs: tuple[str, ...] = ()
    """Those of `options` that may not be left out."""
    bonuses: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    choose: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    extras: tuple[str, ...] = ()
    """Further fields in use: `detail`, `keyterm`, `carries`, `follows`, `spends`, `restores`, `uses`, or a free-text
    `group`."""
    roll_bonuses: tuple[str, ...] = ()
    attack: tuple[str, ...] = ()
    """The values that a weapon of this kind may roll to hit."""

    def price(self, entry: Entry) -> Amount:
        if entry.cost is None:
            return self.default_cost
        return entry.cost if self.fractional_cost else int(entry.cost)

    def named(self, entry: Entry, field_name: str) -> str:
        value: str = getattr(entry, field_name)
        return self.options.get(field_name, {}).get(value, value)
