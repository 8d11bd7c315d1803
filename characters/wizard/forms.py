"""A step's form, and the merge of what it posts with what is saved by now."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.http import QueryDict

from characters.common.conflicts import Merge, compare_changes
from characters.wizard.fields import TEXT_MARK, DiceField, QuestionField, build_field, clean_text, mark_text
from rulesets.core import limits
from rulesets.core.questions import Question

QUESTION_KEY = re.compile(r"[\w.-]{1,300}")
"""It has no colon, so a form cannot write among the earlier texts of play notes or GM notes."""


@dataclass
class PostedAnswers:
    answers: dict[str, Any] = field(default_factory=dict)
    typed_dice: dict[str, list[int]] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    clashes: dict[str, Any] = field(default_factory=dict)
    """The player's answers to questions that somebody, or another tab, had changed too."""
    marks: dict[str, str] = field(default_factory=dict)
    """The mark of each answer as it was posted, for inputs that go on showing it."""
    stray_texts: dict[str, str] = field(default_factory=dict)
    """What the player wrote for questions that the step no longer asks."""


def read_stray_text(data: QueryDict, name: str) -> str:
    """Read a text that no field is left to check, cut down to what can be stored."""
    return clean_text(str(data.get(name, "")))[: limits.STORY].replace("\x00", "")


class StepForm:
    """The questions of one step. Each posts `seen:<key>`, the mark of the answer that the page showed.

    So the merge can tell what this player changed from what merely was on their screen, and two tabs that change
    different answers, or different options of one list, both win.
    """

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions: dict[str, QuestionField[Any]] = {each.key: build_field(each) for each in questions}

    def merge(self, data: QueryDict, *, keeps: Callable[[str], bool], drop: str = "") -> PostedAnswers:
        """Read a POST. `keeps` says where the player's answer wins a clash, and `drop` names input to leave out."""
        posted = PostedAnswers()
        present = {name.removeprefix("seen:").partition("/")[0] for name in data} - {drop}
        for key, question_field in self.questions.items():
            if key in present:
                try:
                    self._merge_answer(posted, question_field, data, keeps)
                except forms.ValidationError as error:
                    posted.errors[key] = error.messages[0]
        for key in sorted(filter(QUESTION_KEY.fullmatch, present - self.questions.keys())):
            text = read_stray_text(data, key)
            seen = str(data.get(f"seen:{key}", ""))
            if text and seen.startswith(TEXT_MARK) and seen != mark_text(text):
                posted.stray_texts[key] = text
        return posted

    @staticmethod
    def _merge_answer(
        posted: PostedAnswers, question_field: QuestionField[Any], data: QueryDict, keeps: Callable[[str], bool]
    ) -> None:
        key = question_field.question.key
        answer = question_field.read(data)
        if isinstance(question_field, DiceField):
            posted.typed_dice |= {key: answer} if answer else {}
            return
        saved = question_field.mark(question_field.saved)
        seen = str(data.get(f"seen:{key}", saved))
        posted.marks[key] = question_field.mark(answer)
        merge = compare_changes(seen=seen, mine=posted.marks[key], saved=saved)
        if merge in (Merge.AGREED, Merge.ONLY_THEIRS):
            return
        if locked := question_field.question.locked:
            raise forms.ValidationError(f"{question_field.label} was not changed. {locked}")
        clashes = merge is Merge.CLASH
        if clashes:
            answer, clashes = question_field.combine(seen, answer)
        if clashes and not keeps(key):
            posted.clashes[key] = answer
        elif question_field.mark(answer) != saved:
            posted.answers[key] = answer
