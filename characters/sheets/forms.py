"""The form for the print options, and a user's remembered options."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import HttpRequest

from characters.common.errors import require_valid
from characters.models import PrintPreference
from characters.services.access import get_user
from characters.sheets.paper import Paper

SIZES = {"a4": "A4", "letter": "Letter"}
ALL_OPTIONS = tuple(asdict(Paper()))
PUBLIC_OPTIONS = tuple(name for name in ALL_OPTIONS if name != "secrets")
BLANK_OPTIONS = ("size", "ink_saving", "fillable", "story")


class RawCheckboxInput(forms.CheckboxInput):
    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        return data.get(name, False)


class StrictBooleanField(forms.BooleanField):
    """A checkbox that accepts only "on". Django's own would take `secrets=0` or `secrets=no` for a yes."""

    widget = RawCheckboxInput

    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def to_python(self, value: Any) -> bool:
        if value not in (False, "on"):
            raise forms.ValidationError("Send “on”, or leave it out.")
        return bool(value)


class PaperForm(forms.Form):
    """Asks for the print options that are named in `offered`."""

    size = forms.ChoiceField(
        label="Paper",
        choices=list(SIZES.items()),
        widget=forms.RadioSelect,
        error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose A4 or Letter."),
    )
    ink_saving = StrictBooleanField("Ink-saving", "Lines and letters only, with no filled areas.")
    fillable = StrictBooleanField("Fillable", "Pools, money and notes are fields to type in.")
    story = StrictBooleanField("Story", "The appearance and the story.")
    secrets = StrictBooleanField("Secrets", "The private notes. Mind who sees the copy.")
    working = StrictBooleanField("Working", "An appendix with the sum behind each number.")

    def __init__(self, offered: Collection[str], start: Paper, data: Any = None) -> None:
        super().__init__(data, initial=asdict(start))
        self.fields = {name: field for name, field in self.fields.items() if name in offered}
        self._start = start

    def get_paper(self) -> Paper:
        """Return the chosen options. One that was not offered has its default, so secrets are then left out."""
        if not self.is_bound:
            return Paper(**{name: getattr(self._start, name) for name in self.fields})
        require_valid(self)
        return Paper(**self.cleaned_data)


def load_preference(request: HttpRequest) -> Paper:
    rows = PrintPreference.objects.filter(pk=request.user.pk) if request.user.is_authenticated else ()
    return next((replace(Paper(), **row.paper) for row in rows), Paper())


def save_preference(request: HttpRequest, paper: Paper) -> None:
    PrintPreference.objects.update_or_create(user=get_user(request), defaults={"paper": asdict(paper)})


def get_requested_paper(request: HttpRequest, offered: Collection[str]) -> Paper:
    """Return the options in the address, or the remembered ones if it has none."""
    if any(name in request.GET for name in ALL_OPTIONS):
        return PaperForm(offered, Paper(), request.GET).get_paper()
    return PaperForm(offered, load_preference(request)).get_paper()


def make_query(paper: Paper) -> dict[str, str]:
    return {name: "on" if value is True else value for name, value in asdict(paper).items() if value}


def describe_paper(paper: Paper) -> str:
    """Put the options into words, so that nobody is surprised by what one click gives."""
    labels = {
        "ink-saving": paper.ink_saving,
        "fillable": paper.fillable,
        "no story": not paper.story,
        "with secrets": paper.secrets,
        "with working": paper.working,
    }
    return ", ".join([SIZES[paper.size], *(label for label, applies in labels.items() if applies)])
