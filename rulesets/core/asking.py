"""Questions with a written, numeric or rolled answer.

Each method states the question, checks the saved answer and returns a safe value.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rulesets.core import limits
from rulesets.core.questions import Dice, Lines, Number, Option, Place, Question, Switch, Text
from rulesets.core.recorder import Recorder
from rulesets.core.words import counted, figure, join_words, quoted, signed


def whole(value: object) -> int | None:
    """The value as a whole number, which some JSON writers spell 3.0."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


class Asking(Recorder):
    def saved(self, question: Question, shape: type, wanted: str) -> Any:
        """The saved answer, or None where it is missing or of another shape."""
        answer = self.character.answer(question.key)
        if answer is None or isinstance(answer, shape):
            return answer
        self.error(question.key, f"{question.label} must be {wanted}, not {quoted(answer)}.")
        return None

    def text(self, key: str, label: str, *, numeric: bool = False, **traits: Any) -> str:
        """`numeric` is for details such as an age, which a file may give as a number."""
        question = self.ask(Text(key=key, label=label, **traits))
        answer = self.character.answer(question.key)
        if not (numeric and type(answer) in (int, float)):
            answer = self.saved(question, str, "text") or ""
        question.answer = text = str(answer).strip()
        most = limits.STORY if question.long else limits.LINE
        if len(text) > most:
            self.error(key, f"{label} has {len(text):,} characters, and the limit is {most:,}.")
        elif question.required and not text:
            self.todo(key, f"{label} is still empty.")
        return text[:most]

    def lines(self, key: str, label: str, rule: str = "", **traits: Any) -> list[Any]:
        question = self.ask(Lines(key=key, label=label, answer=[], **traits))
        rows = self.saved(question, list, "a list") or []
        if len(rows) > limits.LINES:
            self.error(key, f"{label} has {len(rows):,} rows, and the limit is {limits.LINES}.")
        for row in rows[: limits.LINES]:
            cells = [row]
            if question.columns:
                cells = [row.get(column, "") for column in question.columns] if isinstance(row, dict) else [None]
            if not all(isinstance(cell, str) and len(cell) <= limits.LINE for cell in cells):
                shape = f"an object of {join_words(question.columns)}, each text" if question.columns else "text"
                self.error(key, f"{label}: {quoted(row)} must be {shape} of at most {limits.LINE} characters.")
            elif any(cells := [cell.strip() for cell in cells]):
                question.answer.append(
                    dict(zip(question.columns, cells, strict=True)) if question.columns else cells[0]
                )
        short = question.least - len({str(row).casefold() for row in question.answer})
        if short > 0:
            message = f"{counted(short, question.unit)} left to write: you need {question.least} different ones."
            self.todo(key, message, short, rule)
        return list(question.answer)

    def switch(self, key: str, label: str, **traits: Any) -> bool:
        question = self.ask(Switch(key=key, label=label, **traits))
        question.answer = on = bool(self.saved(question, bool, "true or false"))
        return on

    def number(
        self,
        key: str,
        label: str,
        *,
        least: int = 0,
        most: int = limits.COUNT,
        default: int | None = 0,
        suggest: Callable[[], list[Option]] | None = None,
        **traits: Any,
    ) -> int:
        """With no default, an answer is needed."""
        question = self.ask(Number(key=key, label=label, least=least, most=most, default=default, **traits))
        saved = self.character.answer(question.key)
        question.answer = number = default if saved is None else whole(saved)
        if self.advance is not None and key in self.game.awards and self.campaign_rules.grants:
            question.locked = "Your GM makes the awards."
        elif self.advance is None and self.game.start and key == self.game.start.key:
            self._hold_to_start(question, number)
        if suggest and self.is_open:
            question.options = [option for option in suggest() if question.least <= int(option.id) <= question.most]
            for option in question.options:
                option.chosen = option.id == str(number)
        if number is None:
            if saved is None:
                self.todo(key, f"{label} is not set yet.")
            else:
                self.error(key, f"{label} must be a whole number, not {quoted(saved)}.")
            number = least if default is None else default
        safe = min(max(number, least), most)
        if safe != number:
            bound = f"at least {figure(least)}" if number < least else f"at most {figure(most)}"
            self.error(key, f"{label} must be {bound}, not {quoted(number)}.", size=abs(safe - number))
        if question.budget:
            self.charge(question.budget, key, safe)
        return safe

    def _hold_to_start(self, question: Number, number: int | None) -> None:
        """The table's range narrows the control and the verdict, and never the numbers on the sheet."""
        if self.campaign_rules.start is None:
            return
        least, most = self.campaign_rules.start
        if number is not None and not least <= number <= most:
            span = figure(least) if least == most else f"from {figure(least)} to {figure(most)}"
            message = f"{question.label} must be {span} at this table, not {quoted(number)}."
            self.error(question.key, message, size=min(max(least - number, number - most), limits.AMOUNT), rule="start")
        if self.holds("start"):
            question.least, question.most = max(least, question.least), min(most, question.most)

    def dice(self, key: str, label: str, count: int, sides: int, **traits: Any) -> Dice:
        """The question's `answer` holds the faces that count, and may be short of `count`."""
        question = self.ask(Dice(key=f"dice.{key}", label=label, count=count, sides=sides, **traits))
        faces = question.used(self.character.dice.get(key, ()))
        question.answer = [face for face in faces if 1 <= face <= sides]
        if len(question.answer) < len(faces):
            wrong = next(face for face in faces if not 1 <= face <= sides)
            self.error(question.key, f"{label}: a d{sides} cannot show {quoted(wrong)}.")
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
        **traits: Any,
    ) -> dict[str, int]:
        """Puts each score on one of `names`. With `in_order`, no answer leaves them as they were rolled."""
        question = self.ask(Place(key=key, label=label, scores=scores, answer={}, **traits))
        saved = self.saved(question, dict, "an object of scores") or {}
        if in_order and not saved:
            saved = dict(zip(names, scores, strict=True))
        show = signed if question.signed else figure
        unplaced = Counter(scores)
        if unknown := [name for name in saved if name not in names]:
            self.error(key, f"{label}: there is no {join_words(unknown, 'or', show=quoted)}, only {join_words(names)}.")
        for name, title in names.items():
            score = whole(saved.get(name))
            if score is not None and unplaced[score] > 0:
                unplaced[score] -= 1
                question.answer[name] = score
            elif saved.get(name) is not None:
                rolled = join_words(map(show, scores))
                self.error(key, f"{title} cannot be {quoted(saved[name])}: your scores are {rolled}, each used once.")
            question.options.append(Option(name, title, chosen=name in question.answer))
        if empty := [title for name, title in names.items() if saved.get(name) is None]:
            self.todo(key, f"Place a score on {join_words(empty)}.", len(empty))
        return dict(question.answer)
