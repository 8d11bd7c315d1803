"""How somebody likes their paper: the form that asks, and the memory of the answer."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import HttpRequest

from characters.common.errors import Refused, describe_first_error
from characters.models import PrintPreference
from characters.services.access import get_user
from characters.sheets.paper import Paper

SIZES = {"a4": "A4", "letter": "Letter"}
EVERY = tuple(asdict(Paper()))
PUBLIC = tuple(name for name in EVERY if name != "secrets")


class TickBox(forms.CheckboxInput):
    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        return data.get(name, False)


class Tick(forms.BooleanField):
    """Django's own would take `secrets=0` or `secrets=no` for a yes."""

    widget = TickBox

    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def to_python(self, value: Any) -> bool:
        if value not in (False, "on"):
            raise forms.ValidationError("Send “on”, or leave it out.")
        return bool(value)


class PaperForm(forms.Form):
    size = forms.ChoiceField(
        label="Paper",
        choices=list(SIZES.items()),
        widget=forms.RadioSelect,
        error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose A4 or Letter."),
    )
    ink_saving = Tick("Ink-saving", "Lines and letters only, with no filled areas.")
    fillable = Tick("Fillable", "Pools, money and notes are fields to type in.")
    story = Tick("Story", "The appearance and the story.")
    secrets = Tick("Secrets", "The private notes. Mind who sees the copy.")
    working = Tick("Working", "An appendix with the sum behind each number.")

    def __init__(self, offered: Collection[str], start: Paper, data: Any = None) -> None:
        super().__init__(data, initial=asdict(start))
        self.fields = {name: field for name, field in self.fields.items() if name in offered}
        self._start = start

    def paper(self) -> Paper:
        """What was not offered is as in a plain `Paper`, so it has no secrets."""
        if not self.is_bound:
            return Paper(**{name: getattr(self._start, name) for name in self.fields})
        if not self.is_valid():
            raise Refused(describe_first_error(self))
        return Paper(**self.cleaned_data)


def remembered(request: HttpRequest) -> Paper:
    rows = PrintPreference.objects.filter(pk=request.user.pk) if request.user.is_authenticated else ()
    return next((replace(Paper(), **row.paper) for row in rows), Paper())


def remember(request: HttpRequest, paper: Paper) -> None:
    PrintPreference.objects.update_or_create(user=get_user(request), defaults={"paper": asdict(paper)})


def asked(request: HttpRequest, offered: Collection[str]) -> Paper:
    """The choices in the address, or if it has none, the remembered ones."""
    if any(name in request.GET for name in EVERY):
        return PaperForm(offered, Paper(), request.GET).paper()
    return PaperForm(offered, remembered(request)).paper()


def as_query(paper: Paper) -> dict[str, str]:
    return {name: "on" if value is True else value for name, value in asdict(paper).items() if value}


def in_words(paper: Paper) -> str:
    """So that nobody is surprised by what one click gives."""
    said = {
        "ink-saving": paper.ink_saving,
        "fillable": paper.fillable,
        "no story": not paper.story,
        "with secrets": paper.secrets,
        "with working": paper.working,
    }
    return ", ".join([SIZES[paper.size], *(words for words, true in said.items() if true)])
