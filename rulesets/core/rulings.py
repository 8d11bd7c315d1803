"""Places where a chapter is unclear, and the table decides."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rulesets.core.words import join_words, quoted

Decision = str | int | bool


@dataclass(frozen=True)
class Ruling:
    """A point on which the book is unclear. `why` says so to the table, and `build.rulings[key]` is its decision."""

    key: str
    label: str
    why: str
    default: Decision
    options: Mapping[Any, str] | range
    """Each allowed decision with its name, or a range of numbers."""

    def allows(self, decision: object) -> bool:
        # True == 1 in Python, but not in a file.
        return type(decision) is type(self.default) and decision in self.options

    def named(self, decision: Decision) -> str:
        return str(decision) if isinstance(self.options, range) else self.options[decision]

    @property
    def allowed(self) -> str:
        if isinstance(self.options, range):
            return f"a whole number from {self.options[0]} to {self.options[-1]:,}"
        return join_words(map(quoted, self.options), "or")


UNNAMED_DICE = "unnamed"
ACTION_DICE = Ruling(
    "action_dice",
    "Dice for actions",
    "The book gives no dice for actions. Name your table's, and a tap on the sheet rolls them.",
    default=UNNAMED_DICE,
    options={UNNAMED_DICE: "Typed with each roll"}
    | {dice: dice for dice in ("1d20", "2d6", "3d6", "1d10", "2d10", "1d6", "1d12", "2d8", "2d12", "4d6", "1d100")},
)
"""A game whose book gives no dice lists this among its rulings."""

STARTER_CONTENT = Ruling(
    "starter_content",
    "Starter content",
    "The book's full lists are not in Musterbook, so we wrote entries of our own to fill the gaps.",
    default=True,
    options={True: "Offered", False: "Switched off"},
)
