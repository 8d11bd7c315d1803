"""What a caller asks to have printed, and what comes back."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rulesets.core.evaluation import Evaluation
from rulesets.core.sheet import Section

Size = Literal["a4", "letter"]


@dataclass(frozen=True)
class Paper:
    size: Size = "a4"
    ink_saving: bool = False
    fillable: bool = False
    """Pools and notes are form fields."""
    story: bool = True
    secrets: bool = False
    """Private sections are printed only on request."""
    working: bool = False
    """An appendix gives the sum behind each number."""


@dataclass(frozen=True)
class Printed:
    """A character, with what only the web layer knows of it."""

    evaluation: Evaluation
    portrait: bytes | None = None
    """A JPEG."""
    share_url: str = ""
    player: str = ""
    campaign: str = ""
    approval: str = ""
    revision: int | None = None
    date: datetime.date | None = None
    pools: Mapping[str, str] = field(default_factory=dict)
    """Value key to what is left, as its form field shows it. A pool that is not named here starts full."""
    notes: str = ""
    """Play notes, for a fillable sheet."""
    dice_note: str = ""
    sections: Sequence[Section] = ()
    """Printed after the game's own."""

    def chosen_sections(self, paper: Paper) -> list[Section]:
        """The one place that decides whether stories and secrets leave the program."""
        return [
            section
            for section in (*self.evaluation.sheet.sections, *self.sections)
            if (paper.secrets if section.private else paper.story or not section.story)
        ]


@dataclass(frozen=True)
class Pdf:
    data: bytes
    undrawable: str = ""
    """The characters that no font has. Each is printed as an empty box."""


def mark(source: str) -> str:
    """What stands beside an entry that is not the game's own."""
    return "" if source == "book" else source.capitalize()
