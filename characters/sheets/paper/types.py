"""The types that a caller passes to be printed, and the PDF that comes back."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from rulesets.core.evaluation import Evaluation
from rulesets.core.sheet import Section

Size = Literal["a4", "letter"]
Part = TypeVar("Part")


@dataclass(frozen=True)
class Paper:
    """The print options."""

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
    """A character to print, with the details that only the web layer knows."""

    evaluation: Evaluation
    portrait: bytes | None = None
    """The portrait is a JPEG."""
    share_url: str = ""
    player: str = ""
    campaign: str = ""
    approval: str = ""
    revision: int | None = None
    date: datetime.date | None = None
    pools: Mapping[str, str] = field(default_factory=dict)
    """This maps a pool's key to what its form field shows. A pool that is not named here starts full."""
    notes: str = ""
    """These play notes are printed on a fillable sheet."""
    dice_note: str = ""
    sections: Sequence[Section] = ()
    """These sections are printed after the game's own."""

    def chosen_sections(self, paper: Paper) -> list[Section]:
        """Return the sections to print. Only this decides whether stories and secrets leave the program."""
        return [
            section
            for section in (*self.evaluation.sheet.sections, *self.sections)
            if (paper.secrets if section.private else paper.story or not section.story)
        ]


@dataclass(frozen=True)
class Pdf:
    data: bytes
    undrawable: str = ""
    """No font has these letters, so each is printed as an empty box."""


@dataclass(frozen=True)
class Typesetter(Generic[Part]):
    """What turns the templates into the parts of a file: WeasyPrint, or HTML for a browser."""

    lay_out: Callable[..., Part]
    """This takes a template's name, the game, the paper, and the template's context as keywords."""
    measure_spare_room: Callable[[Part], float] | None
    """This gives the mm that a front page has left, where that can be known."""


def source_label(source: str) -> str:
    """Return the word that is printed beside an entry that is not the game's own."""
    return "" if source == "book" else source.capitalize()
