"""The form for one content entry, built from what its kind allows."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, NamedTuple

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Div, Field, Layout
from django import forms
from django.forms.utils import ErrorDict

from characters.ui.forms import MultilineField
from rulesets.core import limits
from rulesets.core.entries import ALL, POOL_FIELDS, Entry, Kind, Source
from rulesets.core.library import Library
from rulesets.core.packs.cells import fold_name, parse_amount, parse_list
from rulesets.core.packs.names import make_id
from rulesets.core.words import plural


class PairRows(NamedTuple):
    """How the form asks for a field that maps value keys to amounts."""

    key_label: str
    amount_label: str
    offered: int
    """How many rows a new entry has."""


PAIRS = {
    "bonuses": PairRows("Bonus to", "Amount", 3),
    "requires": PairRows("Requires", "At least", 2),
    "roll_bonuses": PairRows("Bonus on rolls of", "Added", 1),
    "spends": PairRows("One use spends", "Spent", 1),
    "restores": PairRows("One use restores", "Restored", 1),
}


class PoolAmountField(forms.CharField):
    """An amount of a pool: a number, "all" or, if `dice` is set, text that the library will judge as dice."""

    def __init__(self, *, dice: bool, **kwargs: Any) -> None:
        widget = forms.TextInput({"placeholder": "2d4 or all" if dice else "2 or all"})
        super().__init__(max_length=limits.LINE, widget=widget, **kwargs)
        self.dice = dice

    def clean(self, value: Any) -> int | str | None:
        if not (text := super().clean(value)):
            return None
        amount = parse_amount(text)
        is_allowed = 1 <= amount <= limits.COUNT if isinstance(amount, int) else self.dice or amount == ALL
        if not is_allowed:
            others = "dice or all" if self.dice else "or all"
            raise forms.ValidationError(f"Write a whole number from 1 to {limits.COUNT}, {others}.")
        return amount


class EntryForm(forms.Form):
    """A form for adding or editing an entry. After `is_valid()`, `entry` is the result."""

    use_required_attribute = False
    entry: Entry

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        kind: Kind,
        library: Library,
        editing: Entry | None = None,
        source: Source = "custom",
    ) -> None:
        super().__init__(data, prefix="entry", initial=editing.model_dump() if editing else None)
        self.kind = kind
        self.library = library
        self.editing = editing
        self.source = source
        self.fields["name"] = forms.CharField(max_length=limits.LINE)
        self.fields["text"] = MultilineField(
            label="What it does", max_length=limits.ENTRY_TEXT, widget=forms.Textarea({"rows": 2})
        )
        short_fields = self._build_short_fields()
        self.fields |= short_fields
        rows = [row for name in PAIRS for row in self._add_pair_rows(name)]
        self.helper = FormHelper()
        self.helper.form_tag = False
        self.helper.disable_csrf = True
        self.helper.layout = Layout("name", "text", Div(*map(Field, short_fields), css_class="field-grid"), *rows)

    def _build_short_fields(self) -> dict[str, forms.Field]:
        kind = self.kind
        fields: dict[str, forms.Field] = {}
        if kind.unit:
            fields["cost"] = forms.DecimalField(
                label=f"Cost in {plural(kind.unit)}",
                required=False,
                initial=kind.default_cost,
                min_value=0,
                max_value=limits.AMOUNT,
                decimal_places=4,
            )
        for name, options in kind.options.items():
            fields[name] = forms.ChoiceField(
                choices=[("", "Choose…" if name in kind.needs else "None"), *options.items()],
                required=name in kind.needs,
            )
        for name, label in (("group", "Group"), ("detail", "Figures, such as damage")):
            if name in kind.extras:
                fields[name] = forms.CharField(label=label, required=False, max_length=limits.LINE)
        if kind.attack:
            attacks = [(key, self.library.label(key)) for key in self.library.expand(kind.attack)]
            fields["attack"] = forms.ChoiceField(
                label="Rolled to hit", choices=[("", "It is not a weapon"), *attacks], required=False
            )
        if "uses" in kind.extras:
            fields["uses"] = forms.IntegerField(
                label="Doses, charges or shots", required=False, min_value=0, max_value=limits.COUNT
            )
            self.initial["uses"] = self.initial.get("uses") or None
        if "carries" in kind.extras:
            fields["carries"] = forms.CharField(
                label="Keyterms that it carries",
                required=False,
                widget=forms.TextInput({"placeholder": "fire, light"}),
            )
            self.initial["carries"] = ", ".join(self.initial.get("carries", ()))
        if "follows" in kind.extras:
            others = [(key, entry.name) for key, entry in self.library[kind.id].items() if entry != self.editing]
            fields["follows"] = forms.ChoiceField(
                label="Comes after", choices=[("", "Nothing"), *others], required=False
            )
        for family in kind.choose:
            fields[f"choose_{family}"] = forms.IntegerField(
                label=f"+1 to how many {family}s of the player's choice",
                required=False,
                initial=self.editing.choose.get(family) if self.editing else None,
                min_value=0,
                max_value=limits.LINES,
            )
        if "keyterm" in kind.extras:
            fields["keyterm"] = forms.BooleanField(label="Takes a keyterm", required=False)
        if self.library.game.awards:
            fields["award_reminder"] = forms.BooleanField(label="Remind the GM of it at each award", required=False)
        return fields

    def _add_pair_rows(self, name: str) -> list[Div]:
        key_label, amount_label, offered = PAIRS[name]
        saved = list(getattr(self.editing, name, {}).items())
        is_unused = name in POOL_FIELDS and name not in self.kind.extras
        allowed = () if is_unused else self.library.allowed_keys(self.kind, name)
        keys = dict.fromkeys([*self.library.expand(allowed), *(key for key, _ in saved)])
        choices = [("", "Nothing"), *((key, self.library.label(key)) for key in keys)]
        rows = []
        for row in range(min(len(keys), max(offered, len(saved) + 1))):
            key, amount = saved[row] if row < len(saved) else ("", None)
            self.fields[f"{name}_{row}"] = forms.ChoiceField(
                label=key_label, choices=choices, required=False, initial=key
            )
            self.fields[f"{name}_{row}_amount"] = _build_amount_field(name, amount_label, amount)
            rows.append(Div(f"{name}_{row}", f"{name}_{row}_amount", css_class="field-pair"))
        return rows

    def skip_validation(self) -> None:
        """Show what has been typed without judging it, since the writer has not asked to save yet."""
        self._errors = ErrorDict()

    def has_changed(self) -> bool:
        """Tell whether there is writing to lose. A new entry's form has none until it has a name or a text."""
        return bool({"name", "text"} & set(self.changed_data)) or (bool(self.editing) and super().has_changed())

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        for other in self.library[self.kind.id].values():
            # A new entry of the campaign's replaces one of ours with its name, so that is no rival.
            is_replacing = self.source == "campaign" and not self.editing
            rivals = (self.source,) if is_replacing else ("book", self.source)
            rival = other.source in rivals and not (self.editing and other.id == self.editing.id)
            if rival and fold_name(other.name) == fold_name(name):
                raise forms.ValidationError(f"There is already a {other.source} entry called {other.name}.")
        return name

    def clean_uses(self) -> int:
        return self.cleaned_data["uses"] or 0

    def clean_carries(self) -> list[str]:
        keyterms = parse_list(self.cleaned_data["carries"])
        if len(keyterms) > limits.LINES or any(len(keyterm) > limits.LINE for keyterm in keyterms):
            raise forms.ValidationError(f"Give at most {limits.LINES} keyterms, of up to {limits.LINE} characters.")
        return keyterms

    def clean(self) -> None:
        data = self.cleaned_data
        pairs = {name: self._clean_pairs(name) for name in PAIRS}
        if self.errors:
            return
        # An imported entry may fill fields that this form does not have.
        fields = dict(self.editing or {}) | {name: data[name] for name in data.keys() & Entry.model_fields.keys()}
        # A file may have ended the lines in another way, which is no change to the entry.
        if self.editing and self.editing.text.splitlines() == data["text"].splitlines():
            fields["text"] = self.editing.text
        entry_id = self.editing.id if self.editing else self._choose_id(data["name"])
        fields |= dict(
            **pairs,
            choose={family: number for family in self.kind.choose if (number := data[f"choose_{family}"])},
            kind=self.kind.id,
            id=entry_id,
            replaces=entry_id if self.library.game.is_in_book(self.kind.id, entry_id) else "",
            source=self.source,
        )
        self.entry = Entry(**fields)
        for name, message in self.library.find_faults(self.entry):
            self.add_error(name if name in self.fields else None, message[0].upper() + message[1:])

    def _clean_pairs(self, name: str) -> dict[str, int | str]:
        pairs: dict[str, int | str] = {}
        for field in [field for field in self.fields if field.startswith(name) and not field.endswith("amount")]:
            key = self.cleaned_data.get(field)
            amount = self.cleaned_data.get(f"{field}_amount")
            if key and amount is None and f"{field}_amount" not in self.errors:
                self.add_error(f"{field}_amount", f"Give a number for {self.library.label(key)}.")
            elif amount and not key:
                self.add_error(field, "Choose what this number applies to.")
            elif key in pairs:
                self.add_error(field, f"{self.library.label(key)} is listed twice.")
            elif key and amount:
                pairs[key] = amount
        return pairs

    def _choose_id(self, name: str) -> str:
        """Return a new entry's id. A campaign's entry takes over that of a Book or Starter entry with the same name."""
        others = self.library[self.kind.id]
        for other in others.values() if self.source == "campaign" else ():
            if other.source in ("book", "starter") and fold_name(other.name) == fold_name(name):
                return other.id
        return make_free_id(name, others)


def _build_amount_field(name: str, label: str, initial: int | str | None) -> forms.Field:
    if name in POOL_FIELDS:
        text = None if initial is None else str(initial)
        return PoolAmountField(dice=name == "restores", label=label, required=False, initial=text)
    most = limits.AMOUNT if name == "requires" else limits.COUNT
    return forms.IntegerField(label=label, required=False, initial=initial, min_value=-most, max_value=most)


def make_free_id(name: str, taken: Iterable[str]) -> str:
    stem = make_id(name)[:80]
    used = set(map(fold_name, taken))
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(candidate for candidate in candidates if fold_name(candidate) not in used)
