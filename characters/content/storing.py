"""Changing a campaign's content without changing any character. Call these with the campaign locked."""

from collections.abc import Iterator, Sequence
from typing import Any

from characters.accounts.models import User
from characters.campaigns.models import Campaign
from characters.campaigns.seating import seated
from characters.campaigns.shelves import all_entries, store_entries
from characters.content.catalogue import key_of
from characters.refusal import Refused
from characters.writing import Change, write
from rulesets.core import limits
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.entries import Entry
from rulesets.core.library import Library


def save_entries(campaign: Campaign, by: User, saved: Sequence[Entry], deleted: Entry | None = None) -> None:
    entries = {key_of(entry): entry for entry in (*all_entries(campaign), *saved)}
    if deleted:
        del entries[key_of(deleted)]
    if len(entries) > limits.ENTRIES:
        raise Refused(f"A campaign holds at most {limits.ENTRIES:,} entries of its own.")
    _leave_copies(campaign, by, {key_of(entry) for entry in (*saved, deleted) if entry})
    store_entries(campaign, entries.values())


def delete_entry(campaign: Campaign, by: User, entry: Entry) -> None:
    save_entries(campaign, by, [after for _, after in left_behind(campaign, entry)], entry)
    if key_of(entry) in campaign.barred and entry.id not in campaign.game.shipped[entry.kind]:
        campaign.barred.remove(key_of(entry))
        campaign.save(update_fields=["barred"])


def left_behind(campaign: Campaign, deleted: Entry) -> Iterator[tuple[Entry, Entry]]:
    """The entries that lean on this one, as they are and as they must be without it."""
    rest = [entry for entry in all_entries(campaign) if key_of(entry) != key_of(deleted)]
    siblings = {entry.id: entry for entry in rest if entry.kind == deleted.kind}
    library = Library(campaign.game, (), campaign_rules=CampaignRules(entries={deleted.kind: siblings}))
    if deleted.id in library[deleted.kind]:
        return  # The Starter entry comes back, and is the one that they mention.
    gone = {f"{family}:{deleted.id}" for family, kind in campaign.game.families.items() if kind == deleted.kind}
    for entry in rest:
        changes: dict[str, Any] = {
            name: {key: number for key, number in getattr(entry, name).items() if key not in gone}
            for name in ("bonuses", "requires")
        }
        if (entry.kind, entry.follows) == (deleted.kind, deleted.id):
            changes["follows"] = ""
        if gone:
            among = campaign.game.kind[entry.kind].choose
            changes["choose"] = {of: min(n, len(library.menu(among[of]).items)) for of, n in entry.choose.items()}
        if any(getattr(entry, name) != value for name, value in changes.items()):
            yield entry, entry.model_copy(update=changes)


def _leave_copies(campaign: Campaign, by: User, keys: set[str]) -> None:
    """A character takes its copies when it is written, so it may lack one that has arrived since."""
    for character in seated(campaign, lock=True, binned=True):
        carried = set(map(key_of, character.document.content))
        if (keys - carried) & set(map(key_of, character.evaluation.self_contained().content)):
            write(character, Change(character.document, by=by, event="Kept its copy of the campaign's content"))
