"""Updates of entries. A character keeps its copy of an entry, and is offered the campaign's where that differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from characters.content.display import EntryDisplay, entry_differences
from characters.models import Campaign, Character
from characters.services.content import fingerprint_entries
from characters.services.impact import Impact
from characters.services.seats import campaign_characters
from rulesets.core.character import CharacterData
from rulesets.core.differences import Difference
from rulesets.core.entries import Entry
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.words import join_words


@dataclass
class EntryUpdate:
    """An update of one entry for one character, or of several together."""

    character: Character
    pairs: Sequence[tuple[Entry, Entry]]
    """Each pair is the character's copy and the campaign's entry."""

    def __str__(self) -> str:
        return join_words((old.name for old, _ in self.pairs), most=4)

    @property
    def token(self) -> str:
        return fingerprint_entries(*(entry for pair in self.pairs for entry in pair))

    @cached_property
    def document(self) -> CharacterData:
        newer = {(new.kind, new.id): new for _, new in self.pairs}
        document = self.character.document
        return document.with_content([newer.get((entry.kind, entry.id), entry) for entry in document.content])

    @cached_property
    def _after(self) -> Evaluation:
        return evaluate(self.document)

    @cached_property
    def impact(self) -> Impact:
        return Impact(self.character, self._after)

    @property
    def differences(self) -> list[Difference]:
        """What differs in the first entry. Pages show it for an update of one entry alone."""
        old, new = self.pairs[0]
        before = EntryDisplay(old, self.character.evaluation.library)
        return entry_differences(before, EntryDisplay(new, self._after.library))

    def split(self) -> list["EntryUpdate"]:
        return [EntryUpdate(self.character, [pair]) for pair in self.pairs]


def find_updates(character: Character) -> EntryUpdate:
    entries = character.document.campaign_rules.entries
    pairs = ((copy, entries.get(copy.kind, {}).get(copy.id, copy)) for copy in character.document.content)
    return EntryUpdate(character, [(copy, current) for copy, current in pairs if copy != current])


def find_campaign_updates(campaign: Campaign) -> list[EntryUpdate]:
    return [update for update in map(find_updates, campaign_characters(campaign).defer("undo")) if update.pairs]


def find_holders(campaign: Campaign, entry: Entry) -> Iterator[tuple[Character, bool]]:
    """Yield the characters that hold a copy of the entry, each with whether its copy is current."""
    for character in campaign_characters(campaign).defer("undo"):
        for copy in character.document.content:
            if (copy.kind, copy.id) == (entry.kind, entry.id):
                yield character, copy == entry
