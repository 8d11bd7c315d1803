from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.forms import BoundField
from django.http import QueryDict

from characters.campaigns.models import Seat
from characters.dice import DiceLog
from characters.wizard.custom import Editor
from characters.wizard.fields import QuestionField
from rulesets.core.entries import Kind


@dataclass
class Control:
    reader: QuestionField[Any]
    bound: BoundField
    seen: str
    dice_log: Callable[[], DiceLog]
    seat: Seat | None
    search: str = ""
    error: str = ""
    sent: QueryDict | None = None
    """What was posted, where it was refused and must not be lost."""
    clash: tuple[str, str] | None = None
    """The saved answer and the player's own, in words."""
    behind: bool = False
    """The saved answer is somebody else's, and newer than the one that was posted."""
    editor: Editor | None = None
    follow_ups: dict[str, list["Control"]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.question = self.reader.question
        self.key = self.question.key
        self.type = type(self.question).__name__.lower()

    @property
    def drawn_as(self) -> str:
        """Its macro, as wizard/question.jinja names it."""
        return self.type

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """Those of which a player may add a custom entry here."""
        return ()

    @property
    def typed(self) -> str:
        return str(self.sent.get(self.key, "")) if self.sent else ""
