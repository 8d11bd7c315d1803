"""A player's custom entry becomes the campaign's."""

from collections import Counter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from characters.campaigns.access import campaign_page, membership
from characters.campaigns.models import Campaign, Member
from characters.campaigns.seating import seated
from characters.content.catalogue import fingerprint, key_of, kind_or_404, library_of
from characters.content.forms import free_id
from characters.content.renaming import with_new_id
from characters.content.storing import save_entries
from characters.content.wording import Shown
from characters.locks import lock_rows
from characters.models import Character
from characters.refusal import Refused
from characters.writing import Change, write
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.packs.identity import Register
from rulesets.core.packs.names import folded
from rulesets.core.words import join_words


class AdoptionForm(forms.Form):
    """A name for the entry, and for each that it mentions and the campaign lacks."""

    def __init__(self, campaign: Campaign, character: Character, entry: Entry, data: Any) -> None:
        super().__init__(data)
        self.character, self.table = character, library_of(campaign)
        self.known = Register(each for kind in campaign.game.kind for each in self.table[kind].values())
        self.entries, seen = [entry], {key_of(entry)}
        for each in self.entries:  # It grows as we go.
            for other in character.evaluation.library.mentioned(each):
                if key_of(other) not in seen and (other.source == "custom" or other.id not in self.table[other.kind]):
                    self.entries.append(other)
                    seen.add(key_of(other))
        self.new = {f"name_{n}": each for n, each in enumerate(self.entries) if not self._is_there(each)}
        for name, each in self.new.items():
            rival = self.known.find(each.kind, "name", each.name)
            self.fields[name] = forms.CharField(
                label=f"The campaign's name for {each.name}",
                max_length=limits.LINE,
                initial=f"{each.name} ({character})"[: limits.LINE] if rival else each.name,
                help_text=f"There is already a {rival.source} entry called {rival.name}. It stays." if rival else "",
            )

    def _is_there(self, entry: Entry) -> bool:
        return self.table[entry.kind].get(entry.id) == entry.model_copy(update={"source": "campaign"})

    def clean(self) -> None:
        given = {field: (self.new[field].kind, name) for field, name in self.cleaned_data.items()}
        times = Counter((kind, folded(name)) for kind, name in given.values())
        for field, (kind, name) in given.items():
            if self.known.find(kind, "name", name) or times[kind, folded(name)] > 1:
                self.add_error(field, f"Another entry is called {name}. Give this one a name of its own.")

    def adopted(self) -> tuple[CharacterData, list[Entry]]:
        """The character afterwards, and the entries that are now the campaign's."""
        document, library = self.character.document, self.character.evaluation.library
        changes = {key_of(entry): {"source": "campaign"} for entry in self.entries}
        for field, entry in self.new.items():
            name, key = self.cleaned_data[field], key_of(entry)
            if self.known.find(entry.kind, "id", entry.id):
                new_id = free_id(name, [*library[entry.kind], *(each.id for each in document.content)])
                document = with_new_id(document, entry.kind, entry.id, new_id)
                del changes[key]
                key = f"{entry.kind}:{new_id}"
            changes[key] = {"source": "campaign", "name": name}
        content = [entry.model_copy(update=changes.get(key_of(entry), {})) for entry in document.content]
        # One that the campaign had already stays as it is there.
        joining = [each for each in content if key_of(each) in changes and each.id not in self.table[each.kind]]
        return document.with_content(content), joining


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def adopt(request: HttpRequest, pk: UUID, character_pk: UUID, kind_id: str, entry_id: str) -> HttpResponse:
    posted = request.method == "POST"
    me = membership(request, pk, "gm", lock=posted)
    if posted:
        lock_rows(seated(me.campaign, binned=True))
    character = get_object_or_404(seated(me.campaign), pk=character_pk)
    library = character.evaluation.library
    entry = library[kind_or_404(me.campaign, kind_id).id].get(entry_id)
    if entry is None or entry.source != "custom":
        if not posted:
            raise Http404
        messages.info(request, f"{character} no longer has that as a custom entry.")
        return redirect("review", character.pk)
    form = AdoptionForm(me.campaign, character, entry, request.POST if posted else None)
    seen, refusal = fingerprint(*form.entries), ""
    if posted and request.POST.get("seen") != seen:
        refusal = "The player has changed this since you opened the page. Look it over again."
    elif form.is_valid():
        try:
            messages.success(request, f"{_adopt(me, form)}.")
            return redirect("review", character.pk)
        except Refused as error:
            refusal = str(error)
    return campaign_page(
        request,
        me,
        "content/adopt.html",
        409 if refusal else 400 if posted else 200,
        adoptee=character,
        entries=[Shown(each, library) for each in form.entries],
        form=form,
        seen=seen,
        refusal=refusal,
    )


@transaction.atomic
def _adopt(me: Member, form: AdoptionForm) -> str:
    document, joining = form.adopted()
    before, after = form.character.evaluation, evaluate(document)
    old, new = (Counter(filter(None, side.values.totals.values())) for side in (before, after))
    # Numbers are compared without their keys, which change with an id.
    if len(after.errors) > len(before.errors) or new - old:
        raise Refused(f"Adopting it would alter {form.character}. Ask the player to write it under another name.")
    save_entries(me.campaign, me.user, joining)
    event = f"The campaign adopted {join_words((entry.name for entry in form.entries), most=4)}"
    character = seated(me.campaign).get(pk=form.character.pk)
    write(character, Change(document, by=me.user, as_gm=True, event=event))
    return event
