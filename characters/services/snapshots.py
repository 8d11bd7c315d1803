"""The characters that a process has lately read and evaluated, for the pages that show a whole party.

One query tells which of them have changed, and only those are read and evaluated again.
"""

import threading
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from cachetools import TTLCache
from django.db.models import QuerySet

from characters.common.hashing import fingerprint
from characters.models import Campaign, Character
from characters.services.approval import Approval, get_approval
from rulesets.core.play.kit import Kit
from rulesets.core.play.state import PlayState

CACHE_BYTES = 64_000_000
CACHE_SECONDS = 3_600
CHARACTER_BYTES = 100_000
ADVANCE_BYTES = 20_000
ENTRY_BYTES = 100
LETTER_BYTES = 4
"""Roughly what a snapshot takes: by itself, and for each advance, entry of its campaign and letter that is stored."""
CAMPAIGN_COLUMNS = [field.attname for field in Campaign._meta.concrete_fields]


class CharacterStamp(NamedTuple):
    """The columns that tell whether a character has changed. All but the last go into its snapshot."""

    pk: UUID
    name: str
    revision: int
    changed_at: datetime
    belongings: dict[str, Any]
    visited: list[str]
    portrait_tag: str
    owner: int
    seat_changed_at: datetime
    is_npc: bool
    play_state: dict[str, Any]


STAMP_COLUMNS = (
    *("pk", "name", "revision", "changed_at", "belongings", "visited", "portrait_tag", "owner"),
    *("seat__changed_at", "seat__npc", "play__state"),
)


@dataclass
class Snapshot:
    """A character with its seat, campaign and owner. Threads share it, so nothing may change it."""

    character: Character
    tag: str
    """Changes with the character, its seat and its campaign, but not with its play state."""
    size: int
    """Roughly how many bytes of memory it takes."""
    _kit: tuple[dict[str, Any], Kit] | None = None

    @cached_property
    def approval(self) -> Approval | None:
        return get_approval(self.character)

    def build_kit(self, state: dict[str, Any]) -> Kit:
        """Return the character's kit in a play state. The latest one is kept."""
        latest = self._kit
        if latest is None or latest[0] != state:
            latest = self._kit = (state, Kit(self.character.evaluation, PlayState.model_validate(state)))
        return latest[1]

    def copy_character(self) -> Character:
        """Return the character, evaluated, for a caller that may change it."""
        self.character.evaluation  # noqa: B018  The copy then shares it.
        return copy(self.character)


def _estimate_size(character: Character) -> int:
    seat = character.seat
    entries = sum(map(len, seat.campaign.entries_by_kind().values()))
    letters = len(repr([character.file, character.belongings, seat.approved_file, seat.seen_file, seat.gm_notes]))
    size = CHARACTER_BYTES + ADVANCE_BYTES * len(character.file.get("advances", ())) + ENTRY_BYTES * entries
    return min(size + LETTER_BYTES * letters, CACHE_BYTES)


_snapshots: TTLCache[UUID, Snapshot] = TTLCache(CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda snapshot: snapshot.size)
_snapshots_lock = threading.Lock()


def read_stamps(characters: QuerySet[Character]) -> list[CharacterStamp]:
    return [CharacterStamp._make([*row, state or {}]) for *row, state in characters.values_list(*STAMP_COLUMNS)]


def load_snapshots(campaign: Campaign, stamps: Sequence[CharacterStamp]) -> list[tuple[Snapshot, CharacterStamp]]:
    """Return the snapshot of each of a campaign's characters, with its stamp. One that has just left is left out."""
    campaign_tag = fingerprint(repr([getattr(campaign, column) for column in CAMPAIGN_COLUMNS]))
    tags = {stamp.pk: fingerprint(repr((campaign_tag, stamp[:-1]))) for stamp in stamps}
    with _snapshots_lock:
        found = {pk: kept for pk, tag in tags.items() if (kept := _snapshots.get(pk)) and kept.tag == tag}
    if missing := tags.keys() - found.keys():
        # A character that has changed again by now is kept under its older tag, which no later request has.
        characters = Character.objects.filter(pk__in=missing, seat__campaign=campaign)
        own_campaign = copy(campaign)
        for character in characters.select_related("seat", "owner").defer("undo"):
            character.seat.campaign = own_campaign
            found[character.pk] = Snapshot(character, tags[character.pk], _estimate_size(character))
            with _snapshots_lock:
                _snapshots[character.pk] = found[character.pk]
    return [(found[stamp.pk], stamp) for stamp in stamps if stamp.pk in found]


def list_snapshots(campaign: Campaign, characters: QuerySet[Character]) -> list[Snapshot]:
    """Return the snapshots of some of a campaign's characters, in the order of the query."""
    return [snapshot for snapshot, _ in load_snapshots(campaign, read_stamps(characters))]
