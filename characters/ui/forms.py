"""The forms and fields that more than one feature shows."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest

from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.models import Character
from characters.services import advancement
from characters.services.access import Access
from characters.ui.decorators import get_unsaved
from rulesets.core import limits
from rulesets.core.character import Adjustment
from rulesets.core.words import signed

Form = TypeVar("Form", bound=forms.Form)


class MultilineField(forms.CharField):
    """An optional text of several lines. A browser sends each line break as two characters, and it counts as one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def build_form_part(form_class: Callable[..., Form], subject: Any, request: HttpRequest, button: str) -> Form:
    """Build one part of a page's form with its unsaved input. It shows errors only if its own button was pressed."""
    form = form_class(subject, get_unsaved(request, button))
    if request.POST.get("do") != button:
        form.errors.clear()
    return form


class AdjustmentForm(forms.Form):
    """Adds an adjustment to a character, or removes one."""

    prefix = "adjust"

    key = forms.ChoiceField(label="Number")
    amount = forms.IntegerField(label="By", min_value=-limits.COUNT, max_value=limits.COUNT)
    label = forms.CharField(label="Why", max_length=limits.LINE)

    def __init__(self, character: Character, data: Any) -> None:
        super().__init__(data)
        self.character = character
        library = character.evaluation.library
        values = character.evaluation.values
        # Any skill can be given, but not a number that this character's body lacks.
        keys = [key for key in library.expand(character.game.adjustable) if ":" in key or key in values]
        self.fields["key"].choices = [(key, library.label(key)) for key in keys]  # type: ignore[attr-defined]

    @staticmethod
    def has_unsaved(request: HttpRequest) -> bool:
        data = get_unsaved(request, "adjust")
        return bool(data and (data.get("adjust-amount") or data.get("adjust-label")))

    def clean_amount(self) -> int:
        if not self.cleaned_data["amount"]:
            raise forms.ValidationError("0 would change nothing.")
        return int(self.cleaned_data["amount"])

    def list_saved(self) -> list[tuple[str, Adjustment, str]]:
        """Return the character's adjustments, each with the key that its Remove button posts and its effect."""
        label = self.character.evaluation.library.label
        return [
            (fingerprint(each.model_dump()), each, f"{signed(each.amount)} {label(each.key)}")
            for each in self.character.document.adjustments
        ]

    def save(self, access: Access) -> str:
        """Remove the adjustment whose button was pressed, or else add the typed one. Return what to tell the user."""
        if "remove" not in self.data:
            require_valid(self)
            adjustment = Adjustment(**self.cleaned_data, source="campaign" if access.is_gm else "custom")
            advancement.add_adjustment(self.character, access.user, adjustment)
            return f"Added the adjustment {adjustment.label}."
        for key, adjustment, _ in self.list_saved():
            if key == self.data["remove"]:
                advancement.remove_adjustment(self.character, access.user, adjustment)
                return f"Removed the adjustment {adjustment.label}."
        return "That adjustment was removed already."
