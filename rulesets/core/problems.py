from dataclasses import dataclass
from typing import Literal

from rulesets.core.character import SECTIONS
from rulesets.core.words import Amount

Severity = Literal["error", "ask", "notice"]


@dataclass(frozen=True, slots=True)
class Problem:
    key: str
    """The question that it belongs to."""
    step: str
    severity: Severity
    message: str
    todo: bool = False
    """An error that is only a missing answer: nothing the player chose is wrong."""
    size: Amount = 1
    """How far from legal, in the rule's own unit, so that a repair can tell progress."""
    blame: tuple[str, ...] = ()
    """The options at fault, where the rule can tell."""
    rule: str = ""
    """The id under which a GM can waive it."""
    ask: str = ""
    """The id under which a GM answers it. It changes with the thing asked for, and consent does not carry over."""
    subject: str = ""
    detail: str = ""
    """Of an ask: what is asked for, and its particulars."""

    @property
    def broken(self) -> bool:
        return self.severity == "error" and not self.todo

    def as_json(self) -> dict[str, str]:
        top = self.key.partition(".")[0]
        return {"at": self.key if top in SECTIONS else top, "severity": self.severity, "message": self.message}
