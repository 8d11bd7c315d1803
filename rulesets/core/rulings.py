"""Places where a chapter is unclear, and the table decides."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rulesets.core.words import join_words, quoted

Decision = str | int | bool


@dataclass(frozen=True)
class Ruling:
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


STARTER_CONTENT = Ruling(
    "starter_content",
    "Starter content",
    "The book's full lists are not in Musterbook, so we wrote entries of our own to fill the gaps.",
    default=True,
    options={True: "Offered", False: "Switched off"},
)
