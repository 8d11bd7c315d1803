"""What the templates need to draw each question that is not a list. No rule is worked out here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from django.http import QueryDict

from characters.models import Campaign, Seat
from characters.services.campaign_policy import may_reroll, may_type_dice
from characters.services.dice import DiceLog
from characters.wizard.entry_editor import EntryEditor
from characters.wizard.fields import LinesField, QuestionField
from rulesets.core.differences import format_answer
from rulesets.core.entries import Kind
from rulesets.core.generator import Suggestion
from rulesets.core.questions import DiceQuestion, Lines, Number, Option, Place
from rulesets.core.words import figure, signed


@dataclass
class Control:
    form_field: QuestionField[Any]
    seen: str
    seat: Seat | None
    dice_log: Callable[[], DiceLog]
    search: str = ""
    shown_leading: set[str] | None = None
    """The options at the start of the player's list. A tap on the list keeps them, so no row moves under a finger."""
    suggested: dict[str, Suggestion] = field(default_factory=dict)
    """What the archetype suggests, by option id. A number or a switch has "" for the id."""
    ideas: list[str] = field(default_factory=list)
    error: str = ""
    sent: QueryDict | None = None
    """What was posted, where it was refused and must not be lost."""
    clash: tuple[str, str] | None = None
    """The saved answer and the player's own, in words."""
    posted_mark: str | None = None
    """The mark of the answer that was just posted. It is `seen` for inputs that the script leaves as they are."""
    editor: EntryEditor | None = None
    follow_ups: dict[str, list["Control"]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.question = self.form_field.question
        self.key = self.question.key
        self.type = type(self.question).__name__.removesuffix("Question").lower()

    @property
    def macro_name(self) -> str:
        """The name of its macro, as wizard/macros/question.jinja names it."""
        return self.type

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kinds of custom entry that a player may add here."""
        return ()

    @property
    def typed(self) -> str:
        return str(self.sent.get(self.key, "")) if self.sent else ""


class TextControl(Control):
    @property
    def text(self) -> str:
        """What the box holds. Until a clash is settled, the question's answer is the player's own."""
        return self.typed if self.sent else self.question.answer or ""


class NumberControl(Control):
    @property
    def number(self) -> dict[str, str]:
        question: Number = self.question
        now = question.answer
        return {
            "value": self.typed or ("" if now is None else str(now)),
            "lower": str(min(now - 1, question.most)) if now is not None and now > question.least else "",
            "higher": str(question.least if now is None else max(now + 1, question.least)),
            "refusal": question.refusal(Option("", "", cost=1)) or ("At the limit" if now == question.most else ""),
        }


class LinesControl(Control):
    @property
    def lines(self) -> list[list[tuple[str, str, str]]]:
        """Each cell as (input name, label, text), with a blank row to write in."""
        question: Lines = self.question
        columns = {f"{self.key}/{name}": label for name, label in question.columns.items()} or {self.key: ""}
        rows = [list(row.values()) if question.columns else [row] for row in question.answer]
        if self.sent and isinstance(self.form_field, LinesField):
            rows = [row for row in self.form_field.read_cells(self.sent) if any(row)]
        begun = {row[0] for row in rows}
        rows += [[first, *[""] * (len(columns) - 1)] for first in question.offered if first not in begun]
        rows += [[""] * len(columns)] * max(1, question.least - len(rows))
        return [[(*column, cell) for column, cell in zip(columns.items(), row, strict=True)] for row in rows]


class LockedControl(Control):
    """The control for an answer that only the GM gives."""

    @property
    def macro_name(self) -> str:
        return "locked"

    @property
    def answer(self) -> str:
        return format_answer(self.question)


class DiceControl(Control):
    @property
    def dice(self) -> list[tuple[int | None, str, bool]]:
        """Each die as (face, caption, whether it is dropped). None is a die still to throw."""
        question: DiceQuestion = self.question
        faces = [*question.answer, *[None] * question.missing(question.answer)]
        captioned = zip_longest(faces, question.captions)
        return [(face, caption or "", place == question.dropped) for place, (face, caption) in enumerate(captioned)]

    @property
    def missing(self) -> int:
        return int(self.question.missing(self.question.answer))

    @property
    def dice_mark(self) -> str:
        return self.dice_log().describe(self.key) if self.question.answer else ""

    @property
    def can_type(self) -> bool:
        if self.question.once and self.dice_log().rolled_here(self.key):
            return False
        return may_type_dice(self.seat) and (bool(self.missing) or may_reroll(self.seat, self.key))

    @property
    def reroll(self) -> str:
        """One of "free" and "never", or how a request stands: "unasked", "asked" or "refused"."""
        if self.question.once:
            return "never"
        if self.seat is None or may_reroll(self.seat, self.key):
            return "free"
        by_request = self.seat.campaign.rerolls == Campaign.Rerolls.REQUEST
        return str(self.seat.rerolls.get(self.key, "unasked")) if by_request else "never"

    @property
    def is_reroll_allowed(self) -> bool:
        """Whether the GM has granted a request that is still to be used."""
        return self.seat is not None and self.seat.rerolls.get(self.key) == "granted"

    @property
    def rolls_seen(self) -> int:
        return sum(throw.key == self.key for throw in self.dice_log().rolls)


class PlaceControl(Control):
    @property
    def placings(self) -> list[tuple[Option, list[tuple[int, str, str]]]]:
        """For each target, every different score as (score, as shown, "here" | "taken" | "free")."""
        question: Place = self.question
        show = signed if question.signed else figure
        placed = list(question.answer.values())

        def state(target: str, score: int) -> str:
            if question.answer.get(target) == score:
                return "here"
            return "taken" if placed.count(score) >= question.scores.count(score) else "free"

        scores = sorted(set(question.scores), reverse=True)
        return [(each, [(score, show(score), state(each.id, score)) for score in scores]) for each in question.options]
