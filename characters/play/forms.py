"""The forms of play. They only parse: the rules judge the bounds, so that the API meets the same limits."""

from typing import Any
from uuid import UUID

from django import forms

from rulesets.core import limits


class ActionForm(forms.Form):
    """A form whose fields are the arguments of a function in `services.play` or `services.party_play`."""

    token = forms.CharField()

    def get_arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "token"}


class KeyForm(ActionForm):
    key = forms.CharField(label="Choice", strip=False)


class SignedForm(ActionForm):
    sign = forms.TypedChoiceField(choices=[(-1, "Less"), (1, "More")], coerce=int)
    amount: forms.Field = forms.IntegerField(required=False, min_value=1)

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        data["amount"] = data.pop("sign") * (1 if data["amount"] is None else data["amount"])
        return data


class CountForm(KeyForm, SignedForm):
    pass


class MoneyForm(SignedForm):
    amount = forms.DecimalField(min_value=0, max_digits=14, decimal_places=4)
    label = forms.CharField(label="What for")


class PoolForm(ActionForm):
    name = forms.CharField()
    size = forms.IntegerField()


class ItemForm(ActionForm):
    name = forms.CharField()
    detail = forms.CharField(required=False)
    count = forms.IntegerField(required=False)

    def clean_count(self) -> int:
        count: int | None = self.cleaned_data["count"]
        return 1 if count is None else count


class DiceForm(ActionForm):
    dice = forms.CharField(required=False)
    die = forms.CharField(required=False, help_text="A button for one die, which overrides the box.")
    label = forms.CharField(required=False)
    secret = forms.BooleanField(required=False)

    def get_arguments(self) -> dict[str, Any]:
        data = super().get_arguments()
        data["dice"] = data.pop("die") or data["dice"]
        return data


class RollForm(DiceForm):
    key = forms.CharField(required=False, strip=False)
    extras = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_extras(self) -> list[str]:
        return [extra for extra in self.cleaned_data["extras"] or () if extra]


class UndoForm(ActionForm):
    event_id = forms.IntegerField(min_value=1, max_value=2**63 - 1)


class ChanceForm(UndoForm, KeyForm):
    pass


class PartyForm(CountForm):
    characters = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_characters(self) -> list[UUID | None]:
        return [forms.UUIDField().clean(value) for value in self.cleaned_data["characters"] or ()]


class BatchForm(ActionForm):
    batch = forms.CharField(max_length=limits.LINE)
