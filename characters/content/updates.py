"""Updates of entries. A character keeps its copy of an entry, and is offered the campaign's where that differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from characters.content.display import EntryDisplay, entry_differences
from characters.models import Campaign, Character
from characters.services.content import fingerprint_entries
from characters.services.impact import Impact
from characters.services.party import campaign_characters
from rulesets.core.character import CharacterData
from rulesets.core.differences import Difference
from rulesets.core.entries import Entry
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.inventory import OWN_ID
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
    def all_names(self) -> str:
        """The names of its entries, and of the items gained in play that have an update too."""
        items = (each.name for each in self.character.evaluation.item_updates)
        return join_words(dict.fromkeys((*(old.name for old, _ in self.pairs), *items)), most=4)

    @property
    def token(self) -> str:
        return fingerprint_entries(*(entry for pair in self.pairs for entry in pair))

    @cached_property
    def document(self) -> CharacterData:
        newer = {new.key: new for _, new in self.pairs}
        document = self.character.document
        return document.with_content([newer.get(entry.key, entry) for entry in document.content])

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
    return EntryUpdate(character, character.evaluation.updates)


def list_withdrawn(character: Character) -> list[Entry]:
    """Return the entries that the character keeps, though the campaign has deleted them."""
    evaluation = character.evaluation
    # An item that a GM typed in for one character was never on the list.
    items = (each.entry for each in evaluation.holdings.values() if not each.entry.id.startswith(f"{OWN_ID}-"))
    copies = (*evaluation.character.content, *items)
    return list({copy.key: copy for copy in copies if evaluation.library.is_withdrawn(copy)}.values())


def find_campaign_updates(campaign: Campaign) -> list[EntryUpdate]:
    """Return an update for each character to whom anything is on offer, if only for an item gained in play."""
    if not campaign.content_tag:
        return []
    return [find_updates(each) for each in campaign_characters(campaign).defer("undo") if each.evaluation.update_count]


def find_holders(campaign: Campaign, entry: Entry) -> Iterator[tuple[Character, bool]]:
    """Yield the characters that hold the entry, each with whether all that it holds of it is current."""
    for character in campaign_characters(campaign).defer("undo"):
        evaluation = character.evaluation
        items = (each.entry for each in evaluation.holdings.values())
        held = (*evaluation.character.content, *evaluation.used.values(), *items)
        if copies := [copy for copy in held if copy.key == entry.key]:
            yield character, all(copy == entry for copy in copies)
