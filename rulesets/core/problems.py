"""What the rules report about a character."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from rulesets.core.budget import Budget
from rulesets.core.character import SECTIONS
from rulesets.core.words import Amount

Severity = Literal["error", "ask", "notice"]
WAITING = "waiting"
"""The code of a notice that something gained in play has not been used yet."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A broken rule, a missing answer, a request for the GM's consent or a notice."""

    key: str
    """The question that it belongs to."""
    step: str
    severity: Severity
    message: str = field(compare=False)
    """It is only for people to read. Code reads the other fields."""
    code: str = ""
    """The kind of problem, such as "overspent". It tells apart the problems of one question."""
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
    """An ask's `subject` is what is asked for, and its `detail` gives the particulars."""
    is_moot: bool = False
    """It is an ask with no GM to answer it. A check of the file reports it, and no page does."""
    budget: Budget | None = field(default=None, compare=False)
    """The budget that is overspent."""

    @property
    def broken(self) -> bool:
        return self.severity == "error" and not self.todo

    @property
    def is_fault(self) -> bool:
        """Whether something that the player chose is wrong, or will be unless they make up for it."""
        return self.severity == "error" and (self.broken or bool(self.blame))

    def as_json(self) -> dict[str, str]:
        top = self.key.partition(".")[0]
        return {"at": self.key if top in SECTIONS else top, "severity": self.severity, "message": self.message}


def subtract_problems(problems: Iterable[Problem], known: Iterable[Problem]) -> list[Problem]:
    """Return the problems that are not known. A known one accounts for one of its like, and no more."""
    return list((Counter(problems) - Counter(known)).elements())
