"""A campaign's content: finding entries, and changing them without changing any character."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from django.http import Http404

from characters.common.errors import Refused
from characters.common.hashing import fingerprint
from characters.models import Campaign, Character, User
from characters.services.party import Save, prepare_for_each
from characters.services.saving import save_entry_copies
from rulesets.core import limits
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.character import CharacterData
from rulesets.core.entries import KEYED_FIELDS, Entry, Kind
from rulesets.core.evaluation import evaluate
from rulesets.core.json_size import count_items
from rulesets.core.library import Library
from rulesets.core.packs import CONTENT_BYTES, pack_to_json
from rulesets.core.rulings import STARTER_CONTENT
from rulesets.core.search import matches_search, name_sort_key

SOURCES = {"campaign": "Campaign", "book": "Book", "starter": "Starter"}


def campaign_library(campaign: Campaign) -> Library:
    rules = CampaignRules(entries=campaign.entries_by_kind(), barred=frozenset(campaign.barred))
    return Library(campaign.game, (), starter=campaign.rulings.get(STARTER_CONTENT.key, True), campaign_rules=rules)


def fingerprint_entries(*entries: Entry | None) -> str:
    """Return a fingerprint that tells whether entries are still what a page showed."""
    return fingerprint([entry and entry.model_dump(mode="json") for entry in entries])


def get_kind_or_404(campaign: Campaign, kind_id: str) -> Kind:
    if kind_id not in campaign.game.kind:
        raise Http404
    return campaign.game.kind[kind_id]


def search_entries(library: Library, query: Mapping[str, Any]) -> list[Entry]:
    """Return the entries that match the query's `kind`, `source` and words in `q`, with the campaign's own first."""
    kinds = [query["kind"]] if query.get("kind") in library.game.kind else library.game.kind
    source = query.get("source")
    search = query.get("q", "")
    found = [
        entry
        for each in kinds
        for entry in library[each].values()
        if (source not in SOURCES or entry.source == source) and (not search or _matches(library, entry, search))
    ]
    return sorted(found, key=lambda entry: (entry.source != "campaign", name_sort_key(entry.name)))


def _matches(library: Library, entry: Entry, search: str) -> bool:
    group = library.game.kind[entry.kind].named(entry, "group")
    return matches_search(search, entry.name, group, entry.detail, entry.text)


def prepare_entries(campaign: Campaign, by: User, saved: Sequence[Entry], deleted: Entry | None = None) -> Save:
    """Return the function that adds, replaces and deletes these entries. Call that with the campaign locked."""
    entries = {entry.key: entry for entry in (*campaign.all_entries(), *saved)}
    if deleted:
        del entries[deleted.key]
    if len(entries) > limits.ENTRIES:
        raise Refused(f"A campaign holds at most {limits.ENTRIES:,} entries of its own.")
    if not deleted:
        _require_exportable(campaign, entries.values())
    save_copies = _prepare_copies(campaign, by, saved, deleted)

    def save() -> None:
        save_copies()
        campaign.store_entries(entries.values())
        if deleted and deleted.key in campaign.barred and deleted.id not in campaign.game.shipped[deleted.kind]:
            campaign.barred.remove(deleted.key)
            campaign.save(update_fields=["barred"])

    return save


def _require_exportable(campaign: Campaign, entries: Iterable[Entry]) -> None:
    """Refuse more content than could be imported again."""
    pack = json.dumps(pack_to_json(campaign.game, entries), ensure_ascii=False).encode()
    if len(pack) > CONTENT_BYTES or count_items(pack) > limits.JSON_ITEMS:
        most = f"{CONTENT_BYTES // 1_000_000} MB and {limits.JSON_ITEMS:,} keys and values"
        raise Refused(f"A campaign's own entries hold at most {most} in all. Shorten or delete some.")


def prepare_deletion(campaign: Campaign, by: User, entry: Entry) -> Save:
    return prepare_entries(campaign, by, [after for _, after in find_dependent_entries(campaign, entry)], entry)


def find_dependent_entries(campaign: Campaign, deleted: Entry) -> Iterator[tuple[Entry, Entry]]:
    """Yield each entry that mentions the deleted one, as it is and as it must be without it."""
    rest = [entry for entry in campaign.all_entries() if entry.key != deleted.key]
    siblings = {entry.id: entry for entry in rest if entry.kind == deleted.kind}
    library = Library(campaign.game, (), campaign_rules=CampaignRules(entries={deleted.kind: siblings}))
    if deleted.id in library[deleted.kind]:
        return  # The Book or Starter entry comes back, and is the one that they mention.
    deleted_keys = {f"{family}:{deleted.id}" for family, kind in campaign.game.families.items() if kind == deleted.kind}
    for entry in rest:
        changes: dict[str, Any] = {
            name: {key: number for key, number in getattr(entry, name).items() if key not in deleted_keys}
            for name in KEYED_FIELDS
        }
        if entry.attack in deleted_keys:
            changes["attack"] = ""
        if (entry.kind, entry.follows) == (deleted.kind, deleted.id):
            changes["follows"] = ""
        if deleted_keys:
            among = campaign.game.kind[entry.kind].choose
            changes["choose"] = {of: min(n, len(library.menu(among[of]).items)) for of, n in entry.choose.items()}
        if any(getattr(entry, name) != value for name, value in changes.items()):
            yield entry, entry.model_copy(update=changes)


def _prepare_copies(campaign: Campaign, by: User, saved: Sequence[Entry], deleted: Entry | None) -> Save:
    """Return the function that brings characters' copies into line with a change of entries.

    One that uses an entry but was last saved before it arrived gets its copy. One that only plans to take an entry
    follows the change, or a plan would keep an old price on offer.
    """
    keys = {entry.key for entry in (*saved, deleted) if entry}

    def prepare(character: Character) -> Save | None:
        carried = {entry.key for entry in character.document.content}
        if character.document.plan and keys & carried:
            document = _renew_planned_copies(character.document, saved, deleted)
            if document.content != character.document.content:
                event = "The plan follows a change of the campaign's content"
                return partial(save_entry_copies, character, document, by=by, event=event)
        if (keys - carried) & {entry.key for entry in character.evaluation.self_contained().content}:
            event = "Kept its copy of the campaign's content"
            return partial(save_entry_copies, character, character.document, by=by, event=event)
        return None

    return prepare_for_each(campaign, prepare)


def _renew_planned_copies(document: CharacterData, saved: Sequence[Entry], deleted: Entry | None) -> CharacterData:
    """Return the character with the new version of each entry that only its plan names. A deleted one is custom."""
    held = {entry.key for entry in evaluate(document.with_plan([])).self_contained().content}
    newer = {entry.key: entry.with_source("campaign") for entry in saved}
    if deleted:
        newer[deleted.key] = deleted.with_source("custom")
    return document.with_content(
        [entry if entry.key in held else newer.get(entry.key, entry) for entry in document.content]
    )
