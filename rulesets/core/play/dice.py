"""Dice as players write them, a roll that is on offer, and how one came out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from rulesets.core import limits
from rulesets.core.play.state import PlayError
from rulesets.core.validation import FrozenModel
from rulesets.core.words import quoted, signed

MOST_DICE = 100
MOST_SIDES = 1_000
WRITTEN = re.compile(r"\b([0-9]{0,7})d([0-9]{1,7})(?: ?([-+]) ?([0-9]{1,7}))?\b", re.IGNORECASE)

Terms = tuple[tuple[str, int], ...]


class Dice(NamedTuple):
    number: int
    sides: int
    plus: int = 0
    best: bool = False
    """Only the highest die counts."""

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}{signed(self.plus) if self.plus else ''}"

    @classmethod
    def read(cls, text: str) -> "Dice":
        if not (match := WRITTEN.fullmatch(text.strip())):
            given = f", not {quoted(text)}" if text.strip() else ""
            raise PlayError(f"Write the dice like d20, 3d6 or 2d8+1{given}.")
        dice = cls(int(match[1] or 1), int(match[2]), int(match[3] + match[4]) if match[3] else 0)
        if not (1 <= dice.number <= MOST_DICE and 2 <= dice.sides <= MOST_SIDES and abs(dice.plus) <= limits.COUNT):
            raise PlayError(
                f"A roll has 1 to {MOST_DICE} dice of 2 to {MOST_SIDES:,} sides, and adds at most {limits.COUNT}."
            )
        return dice

    @classmethod
    def within(cls, text: str) -> "Dice | None":
        """Find the dice in a stat line such as "9mm, 2d6"."""
        match = WRITTEN.search(text)
        try:
            return cls.read(match[0]) if match else None
        except PlayError:
            return None

    def thrown(self, chance: Random) -> list[int]:
        return [chance.randint(1, self.sides) for _ in range(self.number)]


class Target(NamedTuple):
    least: int
    success: str
    failure: str


@dataclass(frozen=True, slots=True)
class Roll:
    key: str
    label: str
    dice: Dice | None
    """It is None where the rules leave the dice to the player."""
    terms: Terms = ()
    short: str = ""
    """A shorter label for a button under a heading, such as "Melee" under "Attacks"."""
    tags: tuple[str, ...] = ()
    """Which second chances it can take."""
    target: Target | None = None
    cost: Mapping[str, int] = field(default_factory=dict)
    heals: str = ""
    """The pool that gains its total."""
    usual: bool = False
    """It is the usual roll of its row, and is highlighted."""

    @property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.terms)

    @property
    def formula(self) -> str:
        return str(self.dice._replace(plus=self.dice.plus + self.bonus)) if self.dice else signed(self.bonus)

    def plus(self, label: str, amount: int) -> "Roll":
        return replace(self, terms=(*self.terms, (label, amount)))

    def costing(self, pool: str, amount: int) -> "Roll":
        return replace(self, cost={**self.cost, pool: self.cost.get(pool, 0) + amount})


class Result(FrozenModel):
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

    @property
    def shown(self) -> list[tuple[int, bool]]:
        """Each face, and whether it counts."""
        best = self.faces.index(max(self.faces))
        return [(face, not self.dice.best or index == best) for index, face in enumerate(self.faces)]

    @property
    def added(self) -> Terms:
        return (("", self.dice.plus), *self.terms) if self.dice.plus else self.terms

    @property
    def total(self) -> int:
        return sum(face for face, counts in self.shown if counts) + sum(amount for _, amount in self.added)

    @property
    def verdict(self) -> str:
        if self.target is None:
            return ""
        least, success, failure = self.target
        return f"Against {least}: {success if self.total >= least else failure}"
