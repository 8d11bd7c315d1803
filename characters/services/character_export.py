"""Exporting characters, each as a file that holds all of it that its reader may see."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Expression, F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce, Length
from django.http import Http404
from django.utils import timezone

from characters.common.changes import find_changes
from characters.common.locks import split_by_size
from characters.models import (
    Character,
    CharacterVersion,
    CreationRoll,
    EarlierText,
    PlayEvent,
    PlayRecord,
    Portrait,
    User,
)
from characters.services.access import Access
from characters.services.earlier_texts import GIVER, GM_NOTES, build_text_filter
from characters.services.export_formats import (
    LONG_LISTS,
    MOST_EARLIER_PICTURES,
    MOST_PAYMENTS,
    MOST_ROLLS,
    Crop,
    ExportedEvent,
    ExportedPayment,
    ExportedPicture,
    ExportedPlay,
    ExportedProgress,
    ExportedRoll,
    ExportedState,
    ExportedText,
    ExportedVersion,
    ExportModel,
    ExportRecord,
)
from characters.services.history import find_history_starts
from characters.services.play_state import build_money_entries, filter_payments
from characters.services.portraits import PICTURE_PART
from rulesets.core import limits
from rulesets.core.character import EXPORT_FORMAT
from rulesets.core.file import RECORD
from rulesets.core.json_size import count_items

BATCH_BYTES = 4_000_000
BATCH_CHARACTERS = 100
"""Characters are read together until they reach either of these."""
EVENT_BYTES = 500
SPARE = 1_000
"""So many bytes and items are kept free for the keys around an export's lists."""
OVERFLOW_BYTES = 1_000_000
"""What has no room in an export goes on in files of about this size."""


class Export(NamedTuple):
    """A character's export, and the oldest entries of its lists if it has no room for them."""

    character: Character
    content: bytes
    left_out: int
    overflow: Iterator[bytes]
    """The entries that are left out, as the files that an archive keeps them in. The newest file comes first."""


def export_character(access: Access) -> Export:
    """Return the export for the owner or a GM. It has nothing of the GM's own, as it may be sent on to the player."""
    for export in _export_batch([access.character.pk], access.user, access.role, with_campaign=False):
        return export
    raise Http404


def export_characters(
    characters: QuerySet[Character], user: User, role: str | None, *, with_campaign: bool = False
) -> Iterator[Export]:
    """Yield each character's export, oldest first. `role` is the user's in the campaign of all of them.

    Those that travel `with_campaign` leave their part of its log to it, and have the GM's earlier notes.
    """
    weight = (
        Length("file")
        + _total(CharacterVersion, Sum(Coalesce(Length("file"), Length("changes"))))
        + _total(EarlierText, Sum(Length("pieces")))
        + _total(Portrait, Sum(Length("jpeg")))
        + _total(PlayEvent, Count("id") * EVENT_BYTES)
    )
    weighed = list(characters.order_by("created_at").values_list("pk", weight))
    for batch in split_by_size(weighed, lambda pair: max(pair[1], BATCH_BYTES // BATCH_CHARACTERS), BATCH_BYTES):
        yield from _export_batch([pk for pk, _ in batch], user, role, with_campaign=with_campaign)


def describe_event(event: PlayEvent) -> dict[str, Any]:
    """Return the fields of an `ExportedEvent`."""
    fields = {name: getattr(event, name) for name in ("at", "name", "trade", "undone")}
    return fields | {"by": event.author_name, "text": event.text[: limits.STORY], "roll": event.result}


def _total(model: Any, aggregate: Expression) -> Coalesce:
    rows = model.objects.filter(character=OuterRef("pk")).order_by().values("character")
    return Coalesce(Subquery(rows.annotate(total=aggregate).values("total")), 0)


class _ExportWriter:
    """One character's export while its rows are read. Its lists are filled from the newest, for as long as it has room.

    Each row is encoded as soon as it is read, since as objects they take ten times the memory.
    """

    def __init__(self, access: Access) -> None:
        self.access = access
        self.character = access.character
        self.payments: list[PlayEvent] = []
        self.portraits: list[Portrait] = []
        self.visible_since = timezone.now()
        self._lists: dict[str, list[bytes]] = {}
        self._left_out: dict[str, list[bytes]] = {}
        self._head = b""
        self._bytes = SPARE
        self._items = SPARE
        self._newer_file: dict[str, Any] | None = None

    def write_head(self) -> None:
        """Write all that is never left out."""
        # Each top-level key gets a line, for people. Indenting the history would swell it to several times its size.
        file = _encode_members(self.character.document.as_json() | {"format": EXPORT_FORMAT}, b",\n  ")
        record = _encode_members(self._build_record().model_dump(mode="json", exclude_defaults=True), b", ")
        self._head = b'{\n  %b"%b": {%b' % (file, RECORD.encode(), record)
        self._bytes += len(self._head)
        self._items += count_items(self._head)

    def add(self, key: str, entry: ExportModel) -> None:
        kept = self._lists.setdefault(key, [])
        text = entry.encode()
        size = self._bytes + len(text) + 2
        items = self._items + count_items(text)
        is_full = key in self._left_out or len(kept) == LONG_LISTS[key]
        if is_full or size > limits.EXPORT_BYTES or items > limits.JSON_ITEMS:
            self._left_out.setdefault(key, []).append(text)
            return
        kept.append(text)
        self._bytes = size
        self._items = items

    def add_version(self, version: CharacterVersion) -> None:
        seat = self.access.seat
        entry = ExportedVersion(
            revision=version.revision,
            at=version.at,
            began_at=None if version.began_at == version.at else version.began_at,
            by=version.author_name,
            event=version.event[: limits.STORY],
            topic=version.topic,
            elsewhere=seat is not None and version.campaign != seat.campaign_id,
            file=version.file,
            changes=version.changes,
        )
        if version.file is not None and self._newer_file is not None:
            entry.changes = list(find_changes(self._newer_file, version.file))
            entry.file = None
        self._newer_file = version.file
        self.add("history", entry)

    def add_text(self, text: EarlierText) -> None:
        fields = {name: getattr(text, name) for name in ("key", "label", "pieces", "removed", "at")}
        if text.key.startswith(GM_NOTES):
            fields |= {"key": "", "only_for": "gms"}
        elif text.key.startswith(GIVER):
            fields |= {"key": text.key.split(":", 2)[2], "only_for": "giver"}
        self.add("earlier_texts", ExportedText(by=text.author_name, **fields))

    def add_earlier_pictures(self) -> None:
        """Add the latest crop of each picture but the current one."""
        seen = {self.character.portrait_tag[:PICTURE_PART]}
        for portrait in self.portraits if self.access.can_edit else ():
            if portrait.tag[:PICTURE_PART] not in seen and len(seen) <= MOST_EARLIER_PICTURES:
                seen.add(portrait.tag[:PICTURE_PART])
                self.add("earlier_pictures", ExportedPicture(picture=bytes(portrait.jpeg), crop=Crop(**portrait.crop)))

    def finish(self) -> Export:
        left_out = sum(map(len, self._left_out.values()))
        lists = (_encode_list(key, kept) for key, kept in self._lists.items())
        content = b'%b"history_left_out": %b}\n}\n' % (self._head, b",".join((b"%d" % left_out, *lists)))
        return Export(self.character, content, left_out, self._list_overflow())

    def _list_overflow(self) -> Iterator[bytes]:
        for key, texts in self._left_out.items():
            for part in split_by_size(texts, lambda text: max(len(text), OVERFLOW_BYTES // MOST_ROLLS), OVERFLOW_BYTES):
                yield b'{"%b": {%b}}\n' % (RECORD.encode(), _encode_list(key, part))

    def _build_record(self) -> ExportRecord:
        character = self.character
        seat = self.access.seat
        portrait = next((each for each in self.portraits if each.tag == character.portrait_tag), None)
        progress = ExportedProgress.model_validate(character, from_attributes=True)
        return ExportRecord(
            finished=character.finished_at is not None,
            revision=character.revision,
            created_at=character.created_at,
            changed_at=character.changed_at,
            deleted_at=character.deleted_at,
            wizard=progress if self.access.can_edit else progress.model_copy(update={"card_answers": {}}),
            waived=seat.waived if seat else character.imported_waivers,
            portrait=bytes(portrait.jpeg) if portrait else None,
            crop=Crop(**portrait.crop) if portrait else Crop(),
            played=hasattr(character, "play"),
            play=self._build_play(),
        )

    def _build_play(self) -> ExportedPlay:
        """Return the play state. As on the ledger's page, a GM gets only the sum of what came before it joined."""
        ledger = [
            ExportedPayment(label=label, amount=amount, at=at, by=event.author_name if event else "")
            for label, amount, at, event in build_money_entries(self.character, self.payments[::-1])
        ]
        if not self.access.is_owner:
            ledger = _sum_up_before(self.visible_since, ledger)
        play = _get_play(self.character)
        state = ExportedState(**play.state, **self.character.belongings)
        return ExportedPlay(state=state, notes=play.notes, ledger=ledger)


def _export_batch(pks: list[UUID], user: User, role: str | None, *, with_campaign: bool) -> Iterator[Export]:
    """Yield the exports of several characters, with one query for each table."""
    writers = _read_characters(pks, user, role)
    for portrait in Portrait.objects.filter(character__in=writers).order_by("-used_at", "-pk"):
        writers[portrait.character_id].portraits.append(portrait)
    starts = find_history_starts([writer.access for writer in writers.values()])
    versions = CharacterVersion.objects.filter(character__in=starts).order_by("-id")
    for pk, character, began_at in versions.values_list("pk", "character", "began_at") if role else ():
        if pk >= starts[character]:
            writers[character].visible_since = began_at
    for writer in writers.values():
        writer.write_head()
    for roll in CreationRoll.objects.filter(character__in=writers).reverse().iterator():
        writers[roll.character_id].add("dice_log", ExportedRoll.model_validate(roll, from_attributes=True))
    for version in versions.select_related("by").iterator(20):
        if version.pk >= starts[version.character_id]:
            writers[version.character_id].add_version(version)
    _add_texts(writers, with_campaign=with_campaign)
    _add_logs(writers, starts, with_campaign=with_campaign)
    for writer in writers.values():
        writer.add_earlier_pictures()
        writer.character.forget_evaluation()
        yield writer.finish()


def _read_characters(pks: list[UUID], user: User, role: str | None) -> dict[UUID, _ExportWriter]:
    """Read characters with their payments, which must be of one moment.

    They are read again after a change. That needs no lock, which a read may not take.
    """
    rows = Character.objects.filter(pk__in=pks).order_by("created_at")
    while True:
        characters = rows.select_related("seat__campaign", "play").defer("undo")
        writers = {each.pk: _ExportWriter(Access(each, user, role)) for each in characters}
        for event in filter_payments(PlayEvent.objects.filter(character__in=writers)).iterator():
            # The ledger's first line sums up the older ones.
            if event.character_id and len(payments := writers[event.character_id].payments) < MOST_PAYMENTS - 1:
                payments.append(event)
        read = {pk: _get_play(writer.character).version for pk, writer in writers.items()}
        if read == dict(rows.values_list("pk", Coalesce("play__version", 0))):
            return writers


def _add_texts(writers: Mapping[UUID, _ExportWriter], *, with_campaign: bool) -> None:
    visible = Q(pk__in=[])
    for pk in EarlierText.objects.filter(character__in=writers).values_list("character", flat=True).distinct():
        visible |= build_text_filter(writers[pk].access, writers[pk].visible_since)
    texts = EarlierText.objects.filter(visible).select_related("by").order_by("-id")
    for text in (texts if with_campaign else texts.exclude(key__startswith=GM_NOTES)).iterator(20):
        writers[text.character_id].add_text(text)


def _add_logs(writers: Mapping[UUID, _ExportWriter], starts: Mapping[UUID, int], *, with_campaign: bool) -> None:
    """Add what the character's own sheet shows of its play, without the GM's secret rolls for a player's character.

    A reader whose history `starts` at the very beginning also gets its play from before it joined.
    """
    shown = Q(campaign=None, secret=False, character__in=[pk for pk, start in starts.items() if not start])
    if not with_campaign:
        here = Q(campaign=F("character__seat__campaign")) & (Q(secret=False) | Q(character__seat__npc=True))
        shown |= Q(character__in=writers) & (here | Q(campaign=None, character__seat=None, secret=False))
    for event in PlayEvent.objects.filter(shown).select_related("by").order_by("-id").iterator():
        if event.character_id:
            writers[event.character_id].add("log", ExportedEvent.model_construct(**describe_event(event)))


def _get_play(character: Character) -> PlayRecord:
    return getattr(character, "play", None) or PlayRecord()


def _sum_up_before(joined: datetime, ledger: list[ExportedPayment]) -> list[ExportedPayment]:
    later = [entry for entry in ledger if entry.at >= joined]
    if earlier := sum(entry.amount for entry in ledger if entry.at < joined):
        at = joined - timedelta(seconds=1)
        later.insert(0, ExportedPayment.model_construct(label="Brought forward", amount=earlier, at=at))
    return later


def _encode(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _encode_list(key: str, newest_first: list[bytes]) -> bytes:
    return b'\n    "%b": [%b]' % (key.encode(), b",\n".join(newest_first[::-1]))


def _encode_members(mapping: dict[str, Any], ending: bytes) -> bytes:
    return b"".join(b"%b: %b%b" % (_encode(key), _encode(value), ending) for key, value in mapping.items())
