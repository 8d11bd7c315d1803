"""Questions with a typed answer."""

from characters.wizard.controls.base import Control
from characters.wizard.fields import LinesField
from rulesets.core.differences import said
from rulesets.core.questions import Lines, Number, Option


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
        if self.sent and isinstance(self.reader, LinesField):
            rows = [row for row in self.reader.cells(self.sent) if any(row)]
        begun = {row[0] for row in rows}
        rows += [[first, *[""] * (len(columns) - 1)] for first in question.offered if first not in begun]
        rows += [[""] * len(columns)] * max(1, question.least - len(rows))
        return [[(*column, cell) for column, cell in zip(columns.items(), row, strict=True)] for row in rows]


class LockedControl(Control):
    """An answer that the GM gives."""

    @property
    def drawn_as(self) -> str:
        return "locked"

    @property
    def answer(self) -> str:
        return said(self.question)
