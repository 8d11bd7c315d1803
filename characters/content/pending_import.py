"""What a GM has pasted or uploaded, and not yet imported."""

from dataclasses import dataclass
from functools import cached_property

from django.core.cache import cache

from characters.content.display import EntryDisplay, entry_differences
from characters.models import Campaign, Member
from characters.services.content import campaign_library, fingerprint_entries
from rulesets.core.differences import Difference
from rulesets.core.entries import Entry
from rulesets.core.packs import PackResult, read_pack, read_pasted
from rulesets.core.packs.names import PackLibrary

KEPT_SECONDS = 24 * 60 * 60


@dataclass
class PreviewRow:
    before: EntryDisplay | None
    after: EntryDisplay

    @property
    def change(self) -> str:
        return "new" if self.before is None else "unchanged" if self.before.entry == self.after.entry else "updated"

    @property
    def differences(self) -> list[Difference]:
        return entry_differences(self.before, self.after) if self.before else []


@dataclass
class PendingImport:
    """It is read anew each time, so that it is always judged against the content as it stands."""

    campaign: Campaign
    kind_id: str
    given: str | bytes

    @cached_property
    def result(self) -> PackResult:
        game, known = self.campaign.game, self.campaign.all_entries()
        if isinstance(self.given, bytes):
            return read_pack(game, self.kind_id, self.given, known)
        return read_pasted(game, self.kind_id, self.given, known)

    @cached_property
    def rows(self) -> list[PreviewRow]:
        """Updates first, since they are the ones that overwrite something."""
        was = campaign_library(self.campaign)
        now = PackLibrary(self.campaign.game, [*self.campaign.all_entries(), *self.result.entries])
        pairs = ((was[entry.kind].get(entry.id), entry) for entry in self.result.entries)
        rows = [PreviewRow(EntryDisplay(old, was) if old else None, EntryDisplay(new, now)) for old, new in pairs]
        return sorted(rows, key=lambda row: ("updated", "new", "unchanged").index(row.change))

    @property
    def changes(self) -> list[Entry]:
        return [row.after.entry for row in self.rows if row.change != "unchanged"]

    @property
    def token(self) -> str:
        """Stands for all that the preview shows."""
        return fingerprint_entries(
            *(side.entry if side else None for row in self.rows for side in (row.before, row.after))
        )


# The cache is a table in the database, so every process sees it. One pending for each GM bounds its size.
def save_pending(member: Member, pending: PendingImport) -> None:
    cache.set(_key(member), (pending.kind_id, pending.given), KEPT_SECONDS)


def load_pending(member: Member) -> PendingImport | None:
    stored = cache.get(_key(member))
    return PendingImport(member.campaign, *stored) if stored else None


def delete_pending(member: Member) -> None:
    cache.delete(_key(member))


def _key(member: Member) -> str:
    return f"import:{member.campaign_id}:{member.user_id}"
