"""A form field for each type of question: it reads the answer from a POST.

A field refuses only what is no answer at all. An answer that breaks a rule is saved, and the rules report it.
"""

import re
from collections import Counter
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.http import QueryDict

from characters.common.conflicts import Merge, compare_changes
from characters.common.hashing import fingerprint
from rulesets.core import limits
from rulesets.core.questions import Choice, DiceQuestion, Lines, Number, Pick, Picks, Question, Ranks, Switch, Text
from rulesets.core.words import counted, join_words, quoted

Q = TypeVar("Q", bound=Question)
C = TypeVar("C", bound=Choice)


TEXT_MARK = "text-"
ONE_BY_ONE = "Type what each die shows, not the total."


def clean_text(raw: str) -> str:
    return raw.replace("\r\n", "\n").strip()


def mark_text(text: str | None) -> str:
    """Return the mark of a written answer, which can be told from others even when its question is gone."""
    return TEXT_MARK + fingerprint(text or None)


class QuestionField(Generic[Q]):
    """The base of these fields. It also serves the questions that are answered by buttons alone."""

    def __init__(self, question: Q) -> None:
        self.question = question
        self.label = question.label

    @property
    def saved(self) -> Any:
        """The answer as the page shows it."""
        return self.question.answer

    def read(self, data: QueryDict) -> Any:
        """Return the answer that the posted inputs stand for, in the file's shape."""
        return self.question.answer

    def mark(self, answer: Any) -> str:
        """Return a text that is the same for answers that mean the same."""
        return fingerprint(answer or None)

    def combine(self, seen: str, answer: Any) -> tuple[Any, bool]:
        """Lay the player's changes since `seen` over the saved answer. Also return whether any of them clash."""
        return answer, True

    def read_text(self, raw: str, most: int = limits.LINE) -> str:
        text = clean_text(raw)
        if len(text) > most:
            raise forms.ValidationError(f"{self.label} has {len(text):,} characters, and the limit is {most:,}.")
        if "\x00" in text:
            raise forms.ValidationError(
                f"{self.label} contains an invisible null character. Type it again instead of pasting it."
            )
        return text

    def read_number(self, data: QueryDict, name: str, label: str, storable: range, legal: range) -> int | None:
        """Read a stepper's number. Without JavaScript its buttons post the new number beside the input's old one.

        Any `storable` number is taken, and the rules judge it. A refusal names the `legal` ones.
        """
        raw = str(data.get(f"{name}/set", data.get(name, "")))
        try:
            field = forms.IntegerField(required=False, min_value=storable[0], max_value=storable[-1])
            number: int | None = field.clean(raw.strip())
        except forms.ValidationError as error:
            # A limit that is only the program's is no use to the player, unless it is what they ran into.
            is_named = legal.stop < storable.stop or error.error_list[0].code == "max_value"
            span = f"from {legal.start:,} to {legal.stop - 1:,}" if is_named else f"from {legal.start:,} up"
            message = f"{label} must be a whole number {span}, not {quoted(raw)}."
            raise forms.ValidationError(message) from error
        return number


class TextField(QuestionField[Text]):
    def mark(self, answer: Any) -> str:
        return mark_text(answer)

    def read(self, data: QueryDict) -> str | None:
        return (
            self.read_text(str(data.get(self.question.key, "")), limits.STORY if self.question.long else limits.LINE)
            or None
        )


class LinesField(QuestionField[Lines]):
    def read_cells(self, data: QueryDict) -> list[list[str]]:
        key = self.question.key
        names = [f"{key}/{column}" for column in self.question.columns] or [key]
        return [list(row) for row in zip(*map(data.getlist, names), strict=False)]

    def read(self, data: QueryDict) -> list[Any] | None:
        rows = [cells for row in self.read_cells(data) if any(cells := [self.read_text(cell) for cell in row])]
        # A row that the table offered is no answer until the player has added to it.
        rows = [row for row in rows if row[0] not in self.question.offered or any(row[1:])]
        if len(rows) > limits.LINES:
            raise forms.ValidationError(f"{self.label} can have at most {limits.LINES} rows.")
        columns = self.question.columns
        return [dict(zip(columns, row, strict=True)) if columns else row[0] for row in rows] or None


class SwitchField(QuestionField[Switch]):
    def read(self, data: QueryDict) -> bool | None:
        return forms.BooleanField(required=False).clean(data.get(self.question.key)) or None


class NumberField(QuestionField[Number]):
    def read(self, data: QueryDict) -> int | None:
        question = self.question
        storable = range(min(0, question.least), limits.AMOUNT + 1)
        return self.read_number(data, question.key, question.label, storable, range(question.least, question.most + 1))

    def mark(self, answer: Any) -> str:
        return fingerprint(self.question.default if answer is None else answer)


class ChoiceField(QuestionField[C]):
    def __init__(self, question: C) -> None:
        super().__init__(question)
        self.options = {option.id: option for option in question.options}

    def require_option(self, key: str) -> str:
        if key not in self.options:
            raise forms.ValidationError(f"{self.label}: {quoted(key)} is not one of the choices.")
        return key


class PickField(ChoiceField[Pick]):
    def read(self, data: QueryDict) -> Any:
        question = self.question
        if key := str(data.get(question.key, "")):
            return question.stored.get(self.require_option(key), key)
        return (self.read_text(str(data.get(f"{question.key}/written", ""))) if question.written else "") or None

    def mark(self, answer: Any) -> str:
        return fingerprint(answer)


class CountsField(ChoiceField[C]):
    """A list whose options are changed one by one. Its mark holds each option's count, so two changes can merge."""

    def count(self, answer: Any) -> dict[str, int]:
        raise NotImplementedError

    def mark(self, answer: Any) -> str:
        return urlencode(sorted(self.count(answer).items()))

    def combine_counts(self, seen: str, answer: Any) -> tuple[dict[str, int], bool]:
        shown = dict(parse_qsl(seen))
        saved = self.count(self.saved)
        mine = self.count(answer)
        combined = {}
        clashes = False
        for key in saved | mine:
            merge = compare_changes(seen=shown.get(key, "None"), mine=str(mine.get(key)), saved=str(saved.get(key)))
            clashes |= merge is Merge.CLASH
            winner = saved if merge is Merge.ONLY_THEIRS else mine
            if key in winner:
                combined[key] = winner[key]
        return combined, clashes


class PicksField(CountsField[Picks]):
    def read(self, data: QueryDict) -> list[str] | None:
        keys = [self.require_option(key) for key in data.getlist(self.question.key) if key]
        if self.question.repeats:
            return keys or None
        # Checkboxes arrive in the page's order. The file keeps the order of choosing.
        ticked = set(keys)
        return [key for key in dict.fromkeys([*self.question.answer, *keys]) if key in ticked] or None

    def count(self, answer: Any) -> dict[str, int]:
        return Counter(answer or ())

    def combine(self, seen: str, answer: Any) -> tuple[Any, bool]:
        counts, clashes = self.combine_counts(seen, answer)
        combined = list(Counter(counts).elements())
        if self.question.most is not None and len(combined) > self.question.most:
            return answer, True
        return combined or None, clashes


class RanksField(CountsField[Ranks]):
    @property
    def saved(self) -> Any:
        # The question's own answer is cut down to what is legal, so a step back to the limit would seem no change.
        return self.question.store(self.question.ranks)

    def read(self, data: QueryDict) -> Any:
        ranks = self.question.ranks
        prefix = f"{self.question.key}/"
        for name in data:
            if name.startswith(prefix):
                option = self.options[self.require_option(name.removeprefix(prefix).removesuffix("/set"))]
                storable = range(option.floor, limits.COUNT + 1)
                legal = range(option.floor, option.most + 1)
                rank = self.read_number(data, prefix + option.id, option.name, storable, legal)
                ranks[option.id] = option.floor if rank is None else rank
        return self.question.store(ranks) or None

    def count(self, answer: Any) -> dict[str, int]:
        if not self.question.listed:
            return {key: rank for key, rank in (answer or {}).items() if rank != self._floor(key)}
        return {key: self._floor(key) + raises for key, raises in Counter(answer or ()).items()}

    def _floor(self, key: str) -> int:
        return self.options[key].floor if key in self.options else 0

    def combine(self, seen: str, answer: Any) -> tuple[Any, bool]:
        counts, clashes = self.combine_counts(seen, answer)
        return self.question.store({key: counts.get(key, self._floor(key)) for key in self.options}) or None, clashes


class DiceField(QuestionField[DiceQuestion]):
    """The box for real dice. It starts empty, and takes the faces to add or to put in place of all."""

    def read(self, data: QueryDict) -> list[int] | None:
        question = self.question
        words = re.findall(r"[^\s,;+/]+", self.read_text(str(data.get(question.key, "")), 4 * limits.DICE))
        if len(words) == 1 and question.sides < 10:
            words = list(words[0])  # A phone's number pad has no space bar.
        shown = {str(face): face for face in range(1, question.sides + 1)} | ({"0": 10} if question.sides == 10 else {})
        if wrong := [word for word in words if word not in shown]:
            message = f"{self.label}: a d{question.sides} cannot show {quoted(wrong[0])}."
            raise forms.ValidationError(f"{message} {ONE_BY_ONE}" if question.count > 1 else message)
        faces = [shown[word] for word in words]
        if faces and not (self.completes([], faces) or self.completes(question.answer, faces)):
            raise forms.ValidationError(f"{self.label}: {self._explain_mismatch(faces)}")
        return faces or None

    def _explain_mismatch(self, faces: list[int]) -> str:
        """Say why these faces are neither the whole throw nor the rest of it, and what to type."""
        question = self.question
        missing = question.missing(question.answer)
        together = [*question.answer, *faces] if missing else faces
        if question.different and question.missing(together) and len(set(together)) < len(together):
            again = counted(question.missing(together), "more die|more dice")
            return f"a number that repeats counts only once. Roll {again}, and type it after what you have here."
        wanted = counted(question.count, "different number|different numbers" if question.different else "die|dice")
        if 0 < missing < question.count:
            wanted = f"the {counted(missing, 'missing die|missing dice')}, or all {question.count}"
        typed = f"{counted(len(faces), 'number|numbers')} ({join_words(faces)})"
        hint = f" {ONE_BY_ONE}" if len(faces) < (missing or question.count) else ""
        return f"this needs {wanted}, and you typed {typed}.{hint}"

    def completes(self, thrown: list[int], faces: list[int]) -> bool:
        together = [*thrown, *faces]
        return not self.question.missing(together) and self.question.used(together) == together


FIELDS: dict[type[Question], type[QuestionField[Any]]] = {
    Text: TextField,
    Lines: LinesField,
    Switch: SwitchField,
    Number: NumberField,
    Pick: PickField,
    Picks: PicksField,
    Ranks: RanksField,
    DiceQuestion: DiceField,
}


def build_field(question: Question) -> QuestionField[Any]:
    return FIELDS.get(type(question), QuestionField)(question)
