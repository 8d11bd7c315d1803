from django import forms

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
    token = forms.UUIDField(widget=forms.HiddenInput)
    """Becomes the campaign's id, so that a double click makes one campaign."""

    field_order = ["name", "game", "about"]


class NoteForm(forms.Form):
    text = forms.CharField(required=False, max_length=limits.STORY)
