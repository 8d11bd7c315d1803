"""The forms that more than one feature shows."""

from typing import Any

from django import forms

from characters.common.errors import require_valid
from characters.common.hashing import fingerprint
from characters.models import Character
from characters.services import advancement
from characters.services.access import Access
from rulesets.core import limits
from rulesets.core.character import Adjustment
from rulesets.core.words import signed


class AdjustmentForm(forms.Form):
    key = forms.ChoiceField(label="Number")
    amount = forms.IntegerField(label="By", min_value=-limits.COUNT, max_value=limits.COUNT)
    label = forms.CharField(label="Why", max_length=limits.LINE)

    def __init__(self, character: Character, data: Any = None) -> None:
        super().__init__(data, prefix="adjust")
        self.character = character
        evaluation = character.evaluation
        # Any skill can be given, but not a number that this character's body lacks.
        keys = [
            key
            for key in evaluation.library.expand(character.game.adjustable)
            if ":" in key or key in evaluation.values
        ]
        self.fields["key"].choices = [(key, evaluation.library.label(key)) for key in keys]  # type: ignore[attr-defined]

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

    def save(self, access: Access) -> None:
        """Remove the adjustment whose button was pressed, or else add the one that was typed."""
        if "remove" in self.data:
            pressed = (each for key, each, _ in self.list_saved() if key == self.data["remove"])
            if adjustment := next(pressed, None):
                advancement.remove_adjustment(self.character, access.user, adjustment)
            return
        require_valid(self)
        adjustment = Adjustment(**self.cleaned_data, source="campaign" if access.is_gm else "custom")
        advancement.add_adjustment(self.character, access.user, adjustment)
