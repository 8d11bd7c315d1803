"""The form for an award or a level."""

from typing import Any

from django import forms

from rulesets.core import limits
from rulesets.core.game import Game
from rulesets.core.words import plural


class GrantForm(forms.Form):
    def __init__(self, game: Game[Any], data: Any = None) -> None:
        super().__init__(data)
        self.game = game
        for key, unit in game.awards.items():
            label = plural(unit)[0].upper() + plural(unit)[1:]
            self.fields[key] = forms.IntegerField(label=label, min_value=0, max_value=limits.AMOUNT, required=False)
        self.fields["reason"] = forms.CharField(label="What for (optional)", max_length=limits.LINE, required=False)

    @property
    def awards(self) -> dict[str, int]:
        return {key: self.cleaned_data[key] or 0 for key in self.game.awards}
