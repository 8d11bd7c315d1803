"""The forms of a campaign's pages."""

from django import forms

from characters.common.conflicts import Merge, compare_changes
from characters.common.hashing import fingerprint
from characters.ui.forms import MultilineField
from rulesets.core import limits
from rulesets.core.game import games


class AboutForm(forms.Form):
    name = forms.CharField(label="Campaign name", max_length=limits.LINE)
    about = MultilineField(
        label="A word to your players",
        help_text="Optional. It shows on the invitation and above the roster.",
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

    comment = MultilineField(max_length=limits.STORY)
    gm_notes = MultilineField(label="GM notes", max_length=limits.STORY)

    def compare_notes(self, saved: str) -> Merge:
        if "gm_notes" not in self.data:
            return Merge.AGREED
        mine = self.fields["gm_notes"].to_python(self.data["gm_notes"])
        return compare_changes(seen=self.data.get("seen"), mine=fingerprint(mine), saved=fingerprint(saved))
