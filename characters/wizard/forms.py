"""A step's form, and the merge of what it posts with what is saved by now."""

from dataclasses import dataclass, field
from typing import Any

from crispy_forms.helper import FormHelper
from django import forms
from django.http import QueryDict

from characters.common.conflicts import Merge, compare_changes
from characters.wizard.fields import DiceField, QuestionField, field_for
from rulesets.core.questions import Step


@dataclass
class PostedAnswers:
    answers: dict[str, Any] = field(default_factory=dict)
    typed_dice: dict[str, list[int]] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    clashes: dict[str, Any] = field(default_factory=dict)
    """The player's answers to questions that somebody, or another tab, had changed too."""
    behind: set[str] = field(default_factory=set)
    """Posted as the page showed them, but changed elsewhere since."""


class StepForm(forms.Form):
    """Each question posts a fingerprint of the answer that the page showed.

    So the merge can tell what this player changed from what merely was on their screen: two tabs that change
    different answers both win, and a resent form changes nothing.
    """

    use_required_attribute = False
    helper = FormHelper()
    helper.field_template = "wizard/text_field.html"

    def __init__(self, step: Step) -> None:
        super().__init__(auto_id="in-%s", label_suffix="")
        self.questions: dict[str, QuestionField[Any]] = {each.key: field_for(each) for each in step.questions}
        self.fields.update(self.questions)

    def merge(self, data: QueryDict, *, keep: str = "", drop: str = "") -> PostedAnswers:
        """`keep` names a clash that the player has settled their own way, and `drop` input that they gave up."""
        posted = PostedAnswers()
        present = {name.removeprefix("seen:").partition("/")[0] for name in data} - {drop}
        for key, question_field in self.questions.items():
            if key not in present:
                continue
            try:
                answer = question_field.read(data)
            except forms.ValidationError as error:
                posted.errors[key] = error.messages[0]
                continue
            if isinstance(question_field, DiceField):
                posted.typed_dice |= {key: answer} if answer else {}
                continue
            saved = question_field.fingerprint(question_field.saved)
            seen = data.get(f"seen:{key}", saved)
            merge = compare_changes(seen=seen, mine=question_field.fingerprint(answer), saved=saved)
            if merge is Merge.AGREED:
                continue
            if merge is Merge.ONLY_THEIRS:
                posted.behind.add(key)
            elif locked := question_field.question.locked:
                posted.errors[key] = f"{question_field.label} was not changed. {locked}"
            elif merge is Merge.ONLY_MINE or key == keep:
                posted.answers[key] = answer
            else:
                posted.clashes[key] = answer
        return posted
