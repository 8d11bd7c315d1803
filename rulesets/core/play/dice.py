"""A roll that is on offer, and how one came out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from rulesets.core.dice import Dice as Dice  # Games written for the first release import it from here.
from rulesets.core.dice import Face
from rulesets.core.validation import FrozenModel
from rulesets.core.words import signed

Terms = tuple[tuple[str, int], ...]


class Target(NamedTuple):
    """The total that a roll must reach, with the words for reaching it and for missing it."""

    least: int
    success: str
    failure: str


@dataclass(frozen=True, slots=True)
class Roll:
    """A roll that a character can make: its dice, what it adds and what it costs."""

    key: str
    label: str
    dice: Dice | None
    """It is None where the rules leave the dice to the player."""
    terms: Terms = ()
    short: str = ""
    """What its button says beside the number, where a row has several, such as "Damage"."""
    tags: tuple[str, ...] = ()
    """Which extras and second chances it can take."""
    target: Target | None = None
    cost: Mapping[str, int] = field(default_factory=dict)
    heals: str = ""
    """The pool that gains its total."""
    usual: bool = False
    """It is the usual roll of its row, and is highlighted."""
    is_check: bool = False
    """Its dice are the game's usual ones, so they go without saying."""
    once_a_round: str = ""
    """The name of something in it that is allowed only once a round."""
    refunds: int = 0
    """How many of its `Kit.refunds` an enemy may take for surviving it."""

    @property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.terms)

    @property
    def formula(self) -> str:
        return str(self.dice._replace(plus=self.dice.plus + self.bonus)) if self.dice else signed(self.bonus)

    @property
    def caption(self) -> str:
        """What its button shows: the bonus of a check, and the whole formula of anything else."""
        return signed(self.bonus) if self.is_check else self.formula

    def plus(self, label: str, amount: int) -> "Roll":
        return replace(self, terms=(*self.terms, (label, amount)))

    def costing(self, pool: str, amount: int) -> "Roll":
        return replace(self, cost={**self.cost, pool: self.cost.get(pool, 0) + amount})


class Result(FrozenModel):
    """A roll that has been made, as the log stores it."""

    label: str
    dice: Dice
    faces: list[int]
    terms: Terms = ()
    tags: tuple[str, ...] = ()
    target: Target | None = None
    chances: tuple[str, ...] = ()
    """The second chances taken so far."""
    typed: bool = False
    """The player chose the dice."""
    real: bool = False
    """The player threw real dice, and entered their faces."""
    refunds: int = 0

    @cached_property
    def shown(self) -> list[Face]:
        return self.dice.sort_out(self.faces)

    def has_tag(self, tag: str) -> bool:
        """Tell whether the roll has a tag. Any roll that keeps one die has that die's, such as "d20"."""
        first = self.dice.groups[0]
        is_one_die = (abs(first.keep) or first.number) == 1
        return tag in self.tags or (is_one_die and tag == f"d{first.sides}")

    @property
    def added(self) -> Terms:
        return (("", self.dice.plus), *self.terms) if self.dice.plus else self.terms

    @property
    def total(self) -> int:
        return sum(face.sign * face.shown for face in self.shown if face.counts) + sum(
            amount for _, amount in self.added
        )

    def without_sources(self) -> "Result":
        """Return the result with its terms as one sum, which gives away none of an NPC's own numbers."""
        bonus = sum(amount for _, amount in self.terms)
        return Result.model_validate(self.model_dump() | {"terms": (("", bonus),) if bonus else ()})

    @property
    def verdict(self) -> str:
        if self.target is None:
            return ""
        least, success, failure = self.target
        return f"Against {least}: {success if self.total >= least else failure}"
