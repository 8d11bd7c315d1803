"""The calls of `Build` that ask for text, numbers and dice.

Each one states the question, checks the saved answer and returns a safe value. The keywords that a call passes
on are fields of its question, whose class gives their defaults.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Unpack

from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build_base import BaseBuild
from rulesets.core.character import as_whole_number
from rulesets.core.questions import DiceQuestion, Display, Lines, Number, Option, Place, Question, Switch, Text
from rulesets.core.words import counted, figure, join_words, quoted


class TextKeywords(Display, total=False):
    required: bool
    long: bool
    private: bool
    story: bool
    example: str


class LinesKeywords(Display, total=False):
    least: int
    unit: str
    columns: Mapping[str, str]
    offered: Sequence[str]


class DiceKeywords(Display, total=False):
    required: bool
    different: bool
    once: bool
    resets: tuple[str, ...]
    captions: Sequence[str]


class BuildWithInputs(BaseBuild):
    """Adds the calls that ask for texts, numbers and dice."""

    def _read_answer(self, question: Question, shape: type, wanted: str) -> Any:
        """Return the saved answer, or None where it is missing or of another type."""
        answer = self.character.answer(question.key)
        if answer is None or isinstance(answer, shape):
            return answer
        self.error(question.key, f"{question.label} must be {wanted}, not {quoted(answer)}.", code="wrong-type")
        return None

    def text(self, key: str, label: str, *, numeric: bool = False, **keywords: Unpack[TextKeywords]) -> str:
        """Ask for a line of text, or with `long` for paragraphs that get a section on the sheet.

        A `private` answer is not shared, and a `story` may be left off paper. `numeric` also accepts a number from
        a file, as for an age. `example` is the placeholder.
        """
        question = self.ask(Text(key, label, **keywords))
        answer = self.character.answer(question.key)
        if not (numeric and type(answer) in (int, float)):
            answer = self._read_answer(question, str, "text") or ""
        question.answer = text = str(answer).strip()
        most = limits.STORY if question.long else limits.LINE
        if len(text) > most:
            self.error(key, f"{label} has {len(text):,} characters, and the limit is {most:,}.", code="too-long")
        elif question.required and not text:
            self.todo(key, f"{label} is still empty.")
        return text[:most]

    def lines(self, key: str, label: str, rule: str = "", **keywords: Unpack[LinesKeywords]) -> list[Any]:
        """Ask for at least `least` different rows, counted in `unit`. A GM can waive that under `rule`.

        With `columns`, from key to heading, each row is a dict. `offered` gives the first cells of rows to complete.
        """
        question = self.ask(Lines(key, label, answer=[], **keywords))
        columns = question.columns
        rows = self._read_answer(question, list, "a list") or []
        if len(rows) > limits.LINES:
            self.error(key, f"{label} has {len(rows):,} rows, and the limit is {limits.LINES}.", code="too-many")
        for row in rows[: limits.LINES]:
            cells = [row]
            if columns:
                cells = [row.get(column, "") for column in columns] if isinstance(row, dict) else [None]
            if not all(isinstance(cell, str) and len(cell) <= limits.LINE for cell in cells):
                shape = f"an object of {join_words(columns)}, each text" if columns else "text"
                message = f"{label}: {quoted(row)} must be {shape} of at most {limits.LINE} characters."
                self.error(key, message, code="wrong-row")
            elif any(cells := [cell.strip() for cell in cells]):
                question.answer.append(dict(zip(columns, cells, strict=True)) if columns else cells[0])
        short = question.least - len({str(row).casefold() for row in question.answer})
        if short > 0:
            message = f"{counted(short, question.unit)} left to write: you need {question.least} different ones."
            self.todo(key, message, short, rule)
        return list(question.answer)

    def switch(self, key: str, label: str, **display: Unpack[Display]) -> bool:
        """Ask for a yes or a no. No answer is a no."""
        question = self.ask(Switch(key, label, **display))
        question.answer = on = bool(self._read_answer(question, bool, "true or false"))
        return on

    def number(
        self,
        key: str,
        label: str,
        *,
        least: int = 0,
        most: int = limits.COUNT,
        default: int | None = 0,
        budget: Budget | None = None,
        suggest: Callable[[], list[Option]] | None = None,
        **display: Unpack[Display],
    ) -> int:
        """Ask for a whole number, which is required if `default` is None.

        The number is charged to `budget`. `suggest` gives ready answers, each with its number as its id.
        """
        question = self.ask(Number(key, label, least=least, most=most, default=default, budget=budget, **display))
        saved = self.character.answer(question.key)
        question.answer = number = default if saved is None else as_whole_number(saved)
        if self.advance is not None and key in self.game.awards and self.campaign_rules.grants:
            question.locked = "Your GM makes the awards."
        elif self.advance is None and self.game.start and key == self.game.start.key:
            self._check_start_range(question, number)
        if suggest and self.is_open:
            question.options = [option for option in suggest() if question.least <= int(option.id) <= question.most]
            for option in question.options:
                option.chosen = option.id == str(number)
        if number is None:
            if saved is None:
                self.todo(key, f"{label} is not set yet.")
            else:
                self.error(key, f"{label} must be a whole number, not {quoted(saved)}.", code="wrong-type")
            number = least if default is None else default
        safe = min(max(number, least), most)
        if safe != number:
            bound = f"at least {figure(least)}" if number < least else f"at most {figure(most)}"
            message = f"{label} must be {bound}, not {quoted(number)}."
            self.error(key, message, code="out-of-range", size=abs(safe - number))
        if budget:
            self.charge(budget, key, safe)
        return safe

    def _check_start_range(self, question: Number, number: int | None) -> None:
        """Apply the campaign's starting range to the control and the verdict, but never to the sheet's numbers."""
        if self.campaign_rules.start is None:
            return
        least, most = self.campaign_rules.start
        if number is not None and not least <= number <= most:
            span = figure(least) if least == most else f"from {figure(least)} to {figure(most)}"
            message = f"{question.label} must be {span} at this table, not {quoted(number)}."
            size = min(max(least - number, number - most), limits.AMOUNT)
            self.error(question.key, message, code="out-of-range", size=size, rule="start")
        if self.holds("start"):
            question.least = max(least, question.least)
            question.most = min(most, question.most)

    def dice(self, key: str, label: str, count: int, sides: int, **keywords: Unpack[DiceKeywords]) -> DiceQuestion:
        """Ask for a throw. The result's `answer` holds the faces that count, and may be short of `count`.

        It is `required` by default. `different` throws until `count` different faces show, and `once` forbids a second
        throw. A new throw clears the answers in `resets`. `captions` names each die.
        """
        question = self.ask(DiceQuestion(f"dice.{key}", label, count=count, sides=sides, **keywords))
        faces = question.used(self.character.dice.get(key, ()))
        question.answer = [face for face in faces if 1 <= face <= sides]
        if len(question.answer) < len(faces):
            wrong = next(face for face in faces if not 1 <= face <= sides)
            self.error(question.key, f"{label}: a d{sides} cannot show {quoted(wrong)}.", code="out-of-range")
        elif (missing := question.missing(faces)) and question.required:
            self.todo(question.key, f"{label}: roll {missing}d{sides}{' more' if faces else ''}.", missing)
        return question

    def place(
        self,
        key: str,
        label: str,
        names: Mapping[str, str],
        scores: Sequence[int],
        *,
        in_order: bool = False,
        signed: bool = False,
        **display: Unpack[Display],
    ) -> dict[str, int]:
        """Ask which of `names` gets each score.

        With `in_order`, no answer leaves the scores as they were rolled. `signed` shows 2 as +2.
        """
        question = self.ask(Place(key, label, scores=scores, signed=signed, answer={}, **display))
        saved = self._read_answer(question, dict, "an object of scores") or {}
        if in_order and not saved:
            saved = dict(zip(names, scores, strict=True))
        show = question.format_score
        unplaced = Counter(scores)
        if unknown := [name for name in saved if name not in names]:
            message = f"{label}: there is no {join_words(unknown, 'or', show=quoted)}, only {join_words(names)}."
            self.error(key, message, code="unknown")
        for name, title in names.items():
            score = as_whole_number(saved.get(name))
            if score is not None and unplaced[score] > 0:
                unplaced[score] -= 1
                question.answer[name] = score
            elif saved.get(name) is not None:
                rolled = join_words(map(show, scores))
                message = f"{title} cannot be {quoted(saved[name])}: your scores are {rolled}, each used once."
                self.error(key, message, code=f"not-rolled:{name}")
            question.options.append(Option(name, title, chosen=name in question.answer))
        if empty := [title for name, title in names.items() if saved.get(name) is None]:
            self.todo(key, f"Place a score on {join_words(empty)}.", len(empty))
        return dict(question.answer)
