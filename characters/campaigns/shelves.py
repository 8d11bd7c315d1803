"""Storing a campaign's content, and reading it without parsing it on every request."""

import secrets
from collections.abc import Iterable, Mapping
from functools import lru_cache
from uuid import UUID

from characters.campaigns.models import Campaign, Content
from rulesets.core.entries import Entry

ByKind = Mapping[str, Mapping[str, Entry]]


def entries_by_kind(campaign: Campaign) -> ByKind:
    return _parsed(campaign.pk, campaign.content_tag) if campaign.content_tag else {}


def all_entries(campaign: Campaign) -> list[Entry]:
    return [entry for entries in entries_by_kind(campaign).values() for entry in entries.values()]


def store_entries(campaign: Campaign, entries: Iterable[Entry]) -> None:
    """Replaces all of the content. Call it in the transaction that locked the campaign."""
    rows = [entry.model_dump(mode="json", exclude_defaults=True, exclude={"source"}) for entry in entries]
    Content.objects.update_or_create(campaign=campaign, defaults={"entries": rows})
    campaign.content_tag = secrets.token_hex(8)
    campaign.save(update_fields=["content_tag", "changed_at"])


@lru_cache(maxsize=32)
def _parsed(campaign: UUID, tag: str) -> ByKind:
    """The tag is in the key, so no process can go on using content that another has replaced."""
    by_kind: dict[str, dict[str, Entry]] = {}
    for rows in Content.objects.filter(campaign=campaign).values_list("entries", flat=True):
        for row in rows:
            by_kind.setdefault(row["kind"], {})[row["id"]] = Entry(**row, source="campaign")
    return by_kind
