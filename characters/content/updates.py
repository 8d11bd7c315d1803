"""A character keeps its copy of an entry. Where the table's differs, it is offered that one."""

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
    """One update, or several taken together."""

    character: Character
    swaps: Sequence[tuple[Entry, Entry]]
    """The character's copy, and the table's entry."""

    def __str__(self) -> str:
        return join_words((old.name for old, _ in self.swaps), most=4)

    @property
    def token(self) -> str:
        return fingerprint_entries(*(entry for swap in self.swaps for entry in swap))

    @cached_property
    def document(self) -> CharacterData:
        newer, document = {(new.kind, new.id): new for _, new in self.swaps}, self.character.document
        return document.with_content([newer.get((entry.kind, entry.id), entry) for entry in document.content])

    @cached_property
    def _after(self) -> Evaluation:
        return evaluate(self.document)

    @cached_property
    def impact(self) -> Impact:
        return Impact.of(self.character, self.character.evaluation, self._after)

    @property
    def differences(self) -> list[Difference]:
        was, now = self.character.evaluation.library, self._after.library
        return [
            each
            for old, new in self.swaps
            for each in entry_differences(EntryDisplay(old, was), EntryDisplay(new, now))
        ]

    def one_by_one(self) -> list["EntryUpdate"]:
        return [EntryUpdate(self.character, [swap]) for swap in self.swaps]


def find_updates(character: Character) -> EntryUpdate:
    table = character.document.campaign_rules.entries
    pairs = ((copy, table.get(copy.kind, {}).get(copy.id, copy)) for copy in character.document.content)
    return EntryUpdate(character, [(copy, current) for copy, current in pairs if copy != current])


def find_campaign_updates(campaign: Campaign) -> list[EntryUpdate]:
    return [offer for offer in map(find_updates, campaign_characters(campaign).defer("undo")) if offer.swaps]


def find_holders(campaign: Campaign, entry: Entry) -> Iterator[tuple[Character, bool]]:
    """Those with a copy, and whether it is the current one."""
    for character in campaign_characters(campaign).defer("undo"):
        for copy in character.document.content:
            if (copy.kind, copy.id) == (entry.kind, entry.id):
                yield character, copy == entry
