"""The forms of the GM's screen."""

from uuid import UUID

from django import forms

from characters.ui.play_forms import ActionForm, CountForm
from rulesets.core import limits


class PartyForm(CountForm):
    characters = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_characters(self) -> list[UUID | None]:
        return [forms.UUIDField().clean(value) for value in self.cleaned_data["characters"] or ()]


class BatchForm(ActionForm):
    batch = forms.CharField(max_length=limits.LINE)
