"""What a GM has pasted or uploaded, and not yet imported."""

from dataclasses import dataclass
from functools import cached_property

from django.core.cache import cache

from characters.campaigns.models import Campaign, Member
from characters.campaigns.shelves import all_entries
from characters.content.catalogue import fingerprint, library_of
from characters.content.wording import Shown, entry_differences
from rulesets.core.differences import Difference
from rulesets.core.entries import Entry
from rulesets.core.packs import Reading, read_pack, read_pasted
from rulesets.core.packs.vocabulary import Vocabulary

KEPT_SECONDS = 24 * 60 * 60


@dataclass
class Row:
    before: Shown | None
    after: Shown

    @property
    def fate(self) -> str:
        return "new" if self.before is None else "unchanged" if self.before.entry == self.after.entry else "updated"

    @property
    def differences(self) -> list[Difference]:
        return entry_differences(self.before, self.after) if self.before else []


@dataclass
class Draft:
    """It is read anew each time, so that it is always judged against the content as it stands."""

    campaign: Campaign
    kind_id: str
    given: str | bytes

    @cached_property
    def reading(self) -> Reading:
        game, known = self.campaign.game, all_entries(self.campaign)
        if isinstance(self.given, bytes):
            return read_pack(game, self.kind_id, self.given, known)
        return read_pasted(game, self.kind_id, self.given, known)

    @cached_property
    def rows(self) -> list[Row]:
        """Updates first, since they are the ones that overwrite something."""
        was = library_of(self.campaign)
        now = Vocabulary(self.campaign.game, [*all_entries(self.campaign), *self.reading.entries])
        pairs = ((was[entry.kind].get(entry.id), entry) for entry in self.reading.entries)
        rows = [Row(Shown(old, was) if old else None, Shown(new, now)) for old, new in pairs]
        return sorted(rows, key=lambda row: ("updated", "new", "unchanged").index(row.fate))

    @property
    def changes(self) -> list[Entry]:
        return [row.after.entry for row in self.rows if row.fate != "unchanged"]

    @property
    def token(self) -> str:
        """Stands for all that the preview shows."""
        return fingerprint(*(side.entry if side else None for row in self.rows for side in (row.before, row.after)))


# The cache is a table in the database, so every process sees it. One draft for each GM bounds its size.
def keep(me: Member, draft: Draft) -> None:
    cache.set(_key(me), (draft.kind_id, draft.given), KEPT_SECONDS)


def kept(me: Member) -> Draft | None:
    stored = cache.get(_key(me))
    return Draft(me.campaign, *stored) if stored else None


def forget(me: Member) -> None:
    cache.delete(_key(me))


def _key(me: Member) -> str:
    return f"import:{me.campaign_id}:{me.user_id}"
