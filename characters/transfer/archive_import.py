"""Reading an upload, be it one character or an archive, and storing all of it or nothing."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import IO

from django.utils import timezone

from characters.common.errors import describe_first_error
from characters.models import Campaign, Character, KeptNotes, Member, Seat, User
from characters.services.character_import import ParsedCharacter, parse_character, store_character
from characters.services.export_formats import MOST_CHARACTERS, ExportedCampaign, ExportedSeat, Manifest, validate_json
from characters.transfer.archive_export import MANIFEST, SETTINGS
from characters.ui.rules_form import RulesForm
from rulesets.core import limits
from rulesets.core.entries import Entry
from rulesets.core.file import UnreadableError, load, parse_json
from rulesets.core.game import games
from rulesets.core.packs import read_pack
from rulesets.core.words import join_words, quoted

ARCHIVE_BYTES = 60_000_000
UNPACKED_BYTES = 200_000_000
ONE_BY_ONE = "Unzip a larger archive, and import its character files one by one."


@dataclass
class ParsedCampaign:
    campaign: Campaign
    entries: list[Entry]
    seats: list[tuple[ExportedSeat, ParsedCharacter]]
    notes: list[KeptNotes]


@dataclass
class Upload:
    characters: list[ParsedCharacter] = field(default_factory=list)
    binned: list[ParsedCharacter] = field(default_factory=list)
    campaigns: list[ParsedCampaign] = field(default_factory=list)


def read_upload(file: IO[bytes], size: int) -> Upload:
    if size > ARCHIVE_BYTES:
        raise UnreadableError(f"The file is larger than {ARCHIVE_BYTES // 1_000_000} MB. {ONE_BY_ONE}")
    data = file.read()
    upload = Upload()
    if not data.startswith(b"PK"):
        upload.characters.append(parse_character(load(data)))
        return upload
    try:
        with zipfile.ZipFile(file) as archive:
            _ArchiveReader(archive).fill(upload)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
        OSError,
        UnicodeError,
    ) as error:
        raise UnreadableError("The archive is damaged, or locked with a password.") from error
    return upload


@contextmanager
def _inside(name: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(f"{name[-120:]}: {error}") from error


class _ArchiveReader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        # Unzipped and zipped again, an archive gains a folder on top.
        manifests = sorted((name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST), key=len)
        if not manifests:
            raise UnreadableError(f"The archive has no {MANIFEST}, so it is not a Musterbook export.")
        self._top = manifests[0].removesuffix(MANIFEST)
        self._room, self._characters = UNPACKED_BYTES, count(1)
        self._seen: set[str] = set()

    def fill(self, upload: Upload) -> None:
        with _inside(MANIFEST):
            manifest = validate_json(Manifest, parse_json(self._read(MANIFEST)), "the manifest")
        upload.characters = [self._character(path) for path in manifest.characters]
        upload.binned = [self._character(path) for path in manifest.binned]
        upload.campaigns = [self._campaign(saved) for saved in manifest.campaigns]

    def _read(self, path: str) -> bytes:
        if path in self._seen:
            # Or a small upload could ask for thousands of times its own work.
            raise UnreadableError(f"{MANIFEST} names this file twice.")
        self._seen.add(path)
        try:
            member = self._archive.getinfo(self._top + path)
        except KeyError:
            raise UnreadableError("The archive does not have this file.") from None
        self._room -= member.file_size
        if self._room < 0 or member.file_size > limits.EXPORT_BYTES:
            whole, each = UNPACKED_BYTES // 1_000_000, limits.EXPORT_BYTES // 1_000_000
            raise UnreadableError(
                f"An archive unpacks to at most {whole} MB, and each file in it to {each} MB. {ONE_BY_ONE}"
            )
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without bound, whatever size the archive states.
            raise UnreadableError("It is compressed by a method other than ZIP's usual one.")
        with self._archive.open(member) as file:
            return file.read(member.file_size)

    def _character(self, path: str, *, vouched: bool = False) -> ParsedCharacter:
        if next(self._characters) > MOST_CHARACTERS:
            raise UnreadableError(f"An archive holds at most {MOST_CHARACTERS:,} characters.")
        with _inside(path):
            return parse_character(load(self._read(path)), vouched=vouched)

    def _campaign(self, saved: ExportedCampaign) -> ParsedCampaign:
        with _inside(saved.name):
            campaign, entries = _build_campaign(saved), []
            if saved.content:
                reading = read_pack(campaign.game, None, self._read(saved.content))
                if not reading.ok:
                    raise UnreadableError(f"In its content: {reading.faults[0]}")
                entries = list(reading.entries)
        seats = [(seat, self._character(seat.file, vouched=True)) for seat in saved.seats]
        if strangers := [seat.file for seat, arrival in seats if arrival.document.game != saved.game]:
            raise UnreadableError(f"{strangers[0]}: it is not a character of {campaign.game.name}.")
        notes = [KeptNotes(**each.model_dump()) for each in saved.kept_notes]
        return ParsedCampaign(campaign, entries, seats, notes)


def _build_campaign(saved: ExportedCampaign) -> Campaign:
    """Its rules pass through the form that a GM would fill in."""
    if saved.game not in games():
        raise UnreadableError(f"game must be {join_words(games(), 'or')}, not {quoted(saved.game)}.")
    campaign = Campaign(game_id=saved.game, **{name: getattr(saved, name) for name in SETTINGS})
    campaign.themes = [{"name": name, "by": None} for name in saved.themes]
    if unknown := sorted(saved.rulings.keys() - campaign.game.ruling.keys()):
        raise UnreadableError(f"{campaign.game.name} has no ruling {join_words(unknown, 'or', show=quoted)}.")
    form = RulesForm(
        campaign, {each.name: str(each.value()) for each in RulesForm(campaign) if each.value() is not None}
    )
    if not form.is_valid():
        raise UnreadableError(describe_first_error(form))
    return campaign


def store_upload(user: User, upload: Upload) -> list[Character | Campaign]:
    """Save everything as the importer's own. Call it in a transaction."""
    made: list[Character | Campaign] = [store_character(each, Character(owner=user)) for each in upload.characters]
    for each in upload.binned:
        store_character(each, Character(owner=user, deleted_at=timezone.now()))
    for arriving in upload.campaigns:
        campaign = arriving.campaign
        made.append(campaign)
        campaign.save(force_insert=True)
        campaign.members.create(user=user, role=Member.Role.OWNER)
        for notes in arriving.notes:
            notes.campaign = campaign
        KeptNotes.objects.bulk_create(arriving.notes)
        if arriving.entries:
            campaign.store_entries(arriving.entries)
        for seated, arrival in arriving.seats:
            character = Character(owner=user)
            waived = [rule for rule in campaign.game.rules if rule in seated.waived]
            character.seat = Seat(
                campaign=campaign, waived=waived, **seated.model_dump(include={"npc", "standing", "gm_notes"})
            )
            store_character(arrival, character)
    return made
