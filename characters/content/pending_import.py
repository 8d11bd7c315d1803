"""What a GM has pasted or uploaded, and not yet imported."""

from dataclasses import dataclass
from functools import cached_property

from characters.content.display import EntryDisplay, entry_differences
from characters.models import Campaign
from characters.services.content import campaign_library, fingerprint_entries
from rulesets.core.differences import Difference
from rulesets.core.entries import Entry
from rulesets.core.packs import PackResult, read_pack, read_pasted
from rulesets.core.packs.names import PackLibrary


@dataclass
class PreviewRow:
    """One entry of a pack, beside any that it would overwrite."""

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
    """A pack before its import. It is read anew for each request, and so is judged against the present content."""

    campaign: Campaign
    kind_id: str
    content: bytes
    file_name: str = ""
    """It is empty if the content was pasted."""

    @cached_property
    def result(self) -> PackResult:
        known = self.campaign.all_entries()
        if self.file_name:
            return read_pack(self.campaign.game, self.kind_id, self.content, known, file_name=self.file_name)
        return read_pasted(self.campaign.game, self.kind_id, self.content.decode(), known)

    @cached_property
    def rows(self) -> list[PreviewRow]:
        """The rows of the preview. Updates come first, since they overwrite something."""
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
        """A fingerprint of all that the preview shows."""
        sides = (side for row in self.rows for side in (row.before, row.after))
        return fingerprint_entries(*(side.entry if side else None for side in sides))
