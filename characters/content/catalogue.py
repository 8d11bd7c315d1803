"""All that a campaign's players could draw on, and finding things in it."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404

from characters.campaigns.models import Campaign
from characters.campaigns.shelves import entries_by_kind
from characters.digests import digest
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.entries import Entry, Kind
from rulesets.core.library import Library
from rulesets.core.rulings import STARTER_CONTENT

SOURCES = {"campaign": "Campaign", "book": "Book", "starter": "Starter"}


def library_of(campaign: Campaign) -> Library:
    table = CampaignRules(entries=entries_by_kind(campaign), barred=frozenset(campaign.barred))
    return Library(campaign.game, (), starter=campaign.rulings.get(STARTER_CONTENT.key, True), campaign_rules=table)


def key_of(entry: Entry) -> str:
    """As `Campaign.barred` spells it."""
    return f"{entry.kind}:{entry.id}"


def fingerprint(*entries: Entry | None) -> str:
    """Tells whether entries are still what a page showed."""
    return digest([entry and entry.model_dump(mode="json") for entry in entries])


def kind_or_404(campaign: Campaign, kind_id: str) -> Kind:
    if kind_id not in campaign.game.kind:
        raise Http404
    return campaign.game.kind[kind_id]


def search(library: Library, query: Mapping[str, Any]) -> list[Entry]:
    """By `kind`, `source` and the words in `q`. The table's own come first."""
    kind, source, words = query.get("kind", ""), query.get("source"), query.get("q", "").casefold().split()[:20]
    kinds = [kind] if kind in library.game.kind else library.game.kind
    found = [
        entry
        for each in kinds
        for entry in library[each].values()
        if (source not in SOURCES or entry.source == source) and (not words or _has_all(library, entry, words))
    ]
    return sorted(found, key=lambda entry: (entry.source != "campaign", entry.name.casefold()))


def _has_all(library: Library, entry: Entry, words: list[str]) -> bool:
    group = library.game.kind[entry.kind].named(entry, "group")
    writing = f"{entry.name} {group} {entry.detail} {entry.text}".casefold()
    return all(word in writing for word in words)
