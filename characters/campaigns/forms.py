"""The forms of a campaign's pages."""

from typing import Any

from django import forms

from characters.common.conflicts import Merge, compare_changes
from characters.common.hashing import fingerprint
from rulesets.core import limits
from rulesets.core.game import games


class AboutForm(forms.Form):
    name = forms.CharField(label="Campaign name", max_length=limits.LINE)
    about = forms.CharField(
        label="A word to your players",
        help_text="Optional. It shows on the invitation and above the roster.",
        required=False,
        max_length=limits.ENTRY_TEXT,
        widget=forms.Textarea({"rows": 2}),
    )


class NewCampaignForm(AboutForm):
    game = forms.ChoiceField(
        choices=lambda: [(game.id, game.name) for game in games().values()], widget=forms.RadioSelect
    )

    field_order = ["name", "game", "about"]


class ReviewForm(forms.Form):
    """The texts on the Review page, which are posted with any of its buttons."""

    comment = forms.CharField(required=False, max_length=limits.STORY)
    gm_notes = forms.CharField(label="GM notes", required=False, max_length=limits.STORY)

    def clean(self) -> dict[str, Any]:
        return {name: text.replace("\r\n", "\n") for name, text in self.cleaned_data.items()}

    def compare_notes(self, saved: str) -> Merge:
        if "gm_notes" not in self.data:
            return Merge.AGREED
        mine = self.data["gm_notes"].replace("\r\n", "\n").strip()
        return compare_changes(seen=self.data.get("seen"), mine=fingerprint(mine), saved=fingerprint(saved))
