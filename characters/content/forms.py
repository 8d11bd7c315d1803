"""The forms for importing a pack and for adopting a custom entry."""

from collections import Counter
from typing import Any

from django import forms

from characters.content.pending_import import PendingImport
from characters.content.renaming import rename_entry
from characters.models import Campaign, Character
from characters.services.content import campaign_library
from characters.ui.entry_form import make_free_id
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry
from rulesets.core.game import Game
from rulesets.core.packs import PACK_BYTES
from rulesets.core.packs.cells import fold_name
from rulesets.core.packs.names import EntryIndex


class PackImportForm(forms.Form):
    kind = forms.ChoiceField()
    pasted = forms.CharField(
        label="Paste rows from a spreadsheet",
        help_text="Copy them with their row of headings.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "wrap": "off"}),
    )
    file = forms.FileField(
        label="Or choose a file",
        help_text=f"CSV, XLSX, XLS, ODS or a JSON pack, up to {PACK_BYTES // 1_000_000} MB.",
        required=False,
    )

    def __init__(self, game: Game[Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if answer := self.data.get("as_kind"):  # A button has answered the question of which kind.
            self.data = {name: self.data[name] for name in self.data} | {"kind": answer}
        kinds = [("", "Tell from the list"), *((kind.id, kind.name) for kind in game.kinds)]
        self.fields["kind"] = forms.ChoiceField(label="Kind of entry", choices=kinds, required=False)

    def clean(self) -> None:
        if self.errors:
            return
        pasted = self.cleaned_data["pasted"]
        file = self.cleaned_data["file"]
        if pasted.strip() and file:
            raise forms.ValidationError("There are pasted rows and a file. Clear the rows, or untick the file below.")
        if not (pasted.strip() or file):
            raise forms.ValidationError("Paste some rows, or choose a file.")

    def read(self, campaign: Campaign) -> PendingImport:
        """Return the import that this valid form asks for."""
        kind_id = self.cleaned_data["kind"]
        if file := self.cleaned_data["file"]:
            file.seek(0)
            return PendingImport(campaign, kind_id, file.read(PACK_BYTES + 1), file.name)
        return PendingImport(campaign, kind_id, self.cleaned_data["pasted"].encode(errors="replace"))


class AdoptionForm(forms.Form):
    """A form that asks a name for the adopted entry, and for each that it mentions and the campaign lacks."""

    def __init__(self, campaign: Campaign, character: Character, entry: Entry, data: Any) -> None:
        super().__init__(data)
        self.character = character
        self.library = campaign_library(campaign)
        self.index = EntryIndex(each for kind in campaign.game.kind for each in self.library[kind].values())
        self.entries = [entry]
        seen = {entry.key}
        for each in self.entries:  # The list grows during the loop.
            for other in character.evaluation.library.mentioned(each):
                is_missing = other.source == "custom" or other.id not in self.library[other.kind]
                if is_missing and other.key not in seen:
                    self.entries.append(other)
                    seen.add(other.key)
        self.new = {f"name_{n}": each for n, each in enumerate(self.entries) if not self._is_in_campaign(each)}
        for name, each in self.new.items():
            rival = self.index.find(each.kind, "name", each.name)
            self.fields[name] = forms.CharField(
                label=f"The campaign's name for {each.name}",
                max_length=limits.LINE,
                initial=f"{each.name} ({character})"[: limits.LINE] if rival else each.name,
                help_text=f"There is already a {rival.source} entry called {rival.name}. It stays." if rival else "",
            )

    def _is_in_campaign(self, entry: Entry) -> bool:
        return self.library[entry.kind].get(entry.id) == entry.with_source("campaign")

    def clean(self) -> None:
        given = {field: (self.new[field].kind, name) for field, name in self.cleaned_data.items()}
        times = Counter((kind, fold_name(name)) for kind, name in given.values())
        for field, (kind, name) in given.items():
            if self.index.find(kind, "name", name) or times[kind, fold_name(name)] > 1:
                self.add_error(field, f"Another entry is called {name}. Give this one a name of its own.")

    def build_result(self) -> tuple[CharacterData, list[Entry]]:
        """Return the character's file after the adoption, and the entries to add to the campaign."""
        document = self.character.document
        library = self.character.evaluation.library
        changes = {entry.key: {"source": "campaign"} for entry in self.entries}
        for field, entry in self.new.items():
            name = self.cleaned_data[field]
            key = entry.key
            if self.index.find(entry.kind, "id", entry.id):
                new_id = make_free_id(name, [*library[entry.kind], *(each.id for each in document.content)])
                document = rename_entry(document, entry.kind, entry.id, new_id)
                del changes[key]
                key = f"{entry.kind}:{new_id}"
            changes[key] = {"source": "campaign", "name": name}
        content = [entry.model_copy(update=changes.get(entry.key, {})) for entry in document.content]
        # One that the campaign had already stays as it is there.
        added = [each for each in content if each.key in changes and each.id not in self.library[each.kind]]
        return document.with_content(content), added
