"""Importing an upload, be it one character or an archive. One character at a time is in memory."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import IO
from uuid import UUID

from django.utils import timezone

from characters.common.errors import describe_first_error
from characters.common.locks import Write, write_in_turns
from characters.models import Campaign, Character, KeptNotes, Member, Seat
from characters.models.fights import MOST_ON_SCREEN
from characters.services.character_import import parse_character, plan_inserts, plan_writes
from characters.services.combatants import change_fight
from characters.services.export_formats import (
    MOST_CHARACTERS,
    ExportedCampaign,
    ExportedEncounter,
    ExportedSession,
    Manifest,
    validate_json,
)
from characters.services.staging import Staging
from characters.transfer.archive_export import MANIFEST, SETTINGS
from characters.ui.rules_form import RulesForm
from rulesets.core import limits
from rulesets.core.file import UnreadableError, parse_json
from rulesets.core.game import games
from rulesets.core.packs import read_pack
from rulesets.core.words import join_words, quoted

ARCHIVE_BYTES = 60_000_000
UNPACKED_BYTES = 200_000_000
MOST_FILES = 20_000
ONE_BY_ONE = "Unzip a larger archive, and import its character files one by one."
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, UnicodeError)


@dataclass
class Imported:
    characters: int = 0
    binned: int = 0
    campaigns: int = 0
    only: Character | Campaign | None = None
    """What the upload held outside the bin, if that was just one character or campaign."""


def stage_upload(file: IO[bytes], size: int, staging: Staging) -> Imported:
    """Judge and store an upload, ready to be handed over, or raise `UnreadableError`."""
    if size > ARCHIVE_BYTES:
        raise UnreadableError(f"The file is larger than {ARCHIVE_BYTES // 1_000_000} MB. {ONE_BY_ONE}")
    is_archive = file.read(2) == b"PK"
    file.seek(0)
    if is_archive:
        return _ArchiveImport(_Archive(file), staging).run()
    character = Character(owner=staging.importer)
    write_in_turns(plan_writes(parse_character(file.read(limits.EXPORT_BYTES + 1)), character, staging.holder))
    return Imported(characters=1, only=character)


@contextmanager
def _naming_file(name: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(f"{name[-120:]}: {error}") from error


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UnreadableError("The archive is damaged, or locked with a password.") from error


class _Archive:
    """The files of an uploaded archive, within the limits on their number and size."""

    def __init__(self, file: IO[bytes]) -> None:
        # `zipfile` reads the whole list of files into memory. Each entry of that list starts with these bytes.
        if sum(block.count(b"PK\x01\x02") for block in iter(partial(file.read, 2**20), b"")) > MOST_FILES:
            raise UnreadableError(f"An archive holds at most {MOST_FILES:,} files.")
        with _reporting_damage():
            self._zip = zipfile.ZipFile(file)
        # Unzipped and zipped again, an archive gains a folder on top.
        manifests = [name for name in self._zip.namelist() if name.rpartition("/")[2] == MANIFEST]
        if not manifests:
            raise UnreadableError(f"The archive has no {MANIFEST}, so it is not a Musterbook export.")
        self._top = min(manifests, key=len).removesuffix(MANIFEST)
        self._unpacked = 0
        self._seen: set[str] = set()

    def check(self, path: str) -> None:
        """Count a file towards the limits, without unpacking it."""
        if path in self._seen:
            # Or a small upload could ask for thousands of times its own work.
            raise UnreadableError(f"{MANIFEST} names this file twice.")
        self._seen.add(path)
        try:
            member = self._zip.getinfo(self._top + path)
        except KeyError:
            raise UnreadableError("The archive does not have this file.") from None
        self._unpacked += member.file_size
        if self._unpacked > UNPACKED_BYTES or member.file_size > limits.EXPORT_BYTES:
            raise UnreadableError(
                f"An archive unpacks to at most {UNPACKED_BYTES // 1_000_000} MB, "
                f"and each file in it to {limits.EXPORT_BYTES // 1_000_000} MB. {ONE_BY_ONE}"
            )
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without bound, whatever size the archive states.
            raise UnreadableError("It is compressed by a method other than ZIP's usual one.")

    def read(self, path: str) -> bytes:
        """Unpack a file that has been checked."""
        member = self._zip.getinfo(self._top + path)
        with _reporting_damage(), self._zip.open(member) as file:
            return file.read(member.file_size)


def _read_manifest(archive: _Archive) -> Manifest:
    """Read the manifest and check every file that it names, so that an archive past a limit is refused at once."""
    with _naming_file(MANIFEST):
        archive.check(MANIFEST)
        manifest = validate_json(Manifest, parse_json(archive.read(MANIFEST)), "the manifest")
    seated = [seat.file for campaign in manifest.campaigns for seat in campaign.seats]
    characters = [*manifest.characters, *manifest.binned, *seated]
    if len(characters) > MOST_CHARACTERS:
        raise UnreadableError(f"An archive holds at most {MOST_CHARACTERS:,} characters.")
    records = [path for campaign in manifest.campaigns for path in (*campaign.encounters, *campaign.sessions)]
    for path in (*characters, *records, *(campaign.content for campaign in manifest.campaigns if campaign.content)):
        with _naming_file(path):
            archive.check(path)
    return manifest


@dataclass
class _ArchiveImport:
    archive: _Archive
    staging: Staging
    last: Character | Campaign | None = None
    npcs: dict[tuple[UUID, str], UUID] = field(default_factory=dict)
    """The id of each NPC, by its campaign and its path."""

    def run(self) -> Imported:
        manifest = _read_manifest(self.archive)
        write_in_turns(self._plan_characters(manifest))
        for saved in manifest.campaigns:
            with _naming_file(saved.name):
                campaign = _build_campaign(saved)
                # The content is stored first, because the characters are judged against it.
                write_in_turns(self._plan_campaign(campaign, saved))
            write_in_turns(self._plan_seats(campaign, saved))
            write_in_turns(self._plan_encounters(campaign, saved))
            write_in_turns(self._plan_sessions(campaign, saved))
            self.last = campaign
        only = self.last if len(manifest.characters) + len(manifest.campaigns) == 1 else None
        return Imported(len(manifest.characters), len(manifest.binned), len(manifest.campaigns), only)

    def _plan_characters(self, manifest: Manifest) -> Iterator[Write]:
        for path in manifest.characters:
            self.last = Character(owner=self.staging.importer)
            yield from self._plan_character(path, self.last)
        for path in manifest.binned:
            yield from self._plan_character(path, Character(owner=self.staging.importer, deleted_at=timezone.now()))

    def _plan_character(self, path: str, character: Character) -> Iterator[Write]:
        seat = character.current_seat
        with _naming_file(path):
            parsed = parse_character(self.archive.read(path), with_campaign=seat is not None)
            if seat and parsed.document.game != seat.campaign.game_id:
                raise UnreadableError(f"it is not a character of {seat.campaign.game.name}.")
            yield from plan_writes(parsed, character, self.staging.holder)

    def _plan_campaign(self, campaign: Campaign, saved: ExportedCampaign) -> Iterator[Write]:
        def store() -> None:
            campaign.save(force_insert=True)
            campaign.members.create(user=self.staging.holder, role=Member.Role.OWNER)

        yield Write(store)
        notes = (KeptNotes(campaign=campaign, **dict(each)) for each in saved.kept_notes)
        yield from plan_inserts(notes, lambda each: len(each.text))
        if saved.content:
            reading = read_pack(campaign.game, None, self.archive.read(saved.content))
            if not reading.ok:
                raise UnreadableError(f"In its content: {reading.faults[0]}")
            if reading.entries:
                yield Write(partial(campaign.store_entries, reading.entries))

    def _plan_seats(self, campaign: Campaign, saved: ExportedCampaign) -> Iterator[Write]:
        for seated in saved.seats:
            character = Character(owner=self.staging.importer)
            waived = [rule for rule in campaign.game.rules if rule in seated.waived]
            character.seat = Seat(
                campaign=campaign, waived=waived, **seated.model_dump(include={"npc", "standing", "gm_notes"})
            )
            if seated.npc:
                self.npcs[campaign.pk, seated.file] = character.pk
            yield from self._plan_character(seated.file, character)

    def _plan_encounters(self, campaign: Campaign, saved: ExportedCampaign) -> Iterator[Write]:
        def store(read: ExportedEncounter, npcs: list[UUID]) -> None:
            has_room = campaign.encounters.filter(on_screen=True).count() < MOST_ON_SCREEN
            with change_fight(campaign):
                encounter = campaign.encounters.create(name=read.name, on_screen=read.on_screen and has_room)
                encounter.npcs.set(Character.objects.filter(pk__in=npcs).only("pk"))
                for block in read.blocks:
                    states = {str(number): state.as_json() for number, state in block.states.items()}
                    encounter.blocks.create(data=block.stats.as_json(), states=states)

        for path in saved.encounters:
            with _naming_file(path):
                content = self.archive.read(path)
                read = validate_json(ExportedEncounter, parse_json(content), "the encounter")
                if unknown := [each for each in read.npcs if (campaign.pk, each) not in self.npcs]:
                    raise UnreadableError(f"{quoted(unknown[0])} is no NPC of this campaign.")
            yield Write(partial(store, read, [self.npcs[campaign.pk, each] for each in read.npcs]), len(content))

    def _plan_sessions(self, campaign: Campaign, saved: ExportedCampaign) -> Iterator[Write]:
        def store(read: ExportedSession, *, is_latest: bool) -> None:
            with change_fight(campaign):
                campaign.sessions.create(**read.model_dump(), digest_from=timezone.now() if is_latest else None)

        number = 0
        for path in saved.sessions:
            with _naming_file(path):
                content = self.archive.read(path)
                read = validate_json(ExportedSession, parse_json(content), "the session")
                if read.number <= number:
                    raise UnreadableError("Each session must have a higher number than the one before it.")
            number = read.number
            yield Write(partial(store, read, is_latest=path == saved.sessions[-1]), len(content))


def _build_campaign(saved: ExportedCampaign) -> Campaign:
    """Build an unsaved campaign. Its rules must pass the form that a GM would fill in."""
    if saved.game not in games():
        raise UnreadableError(f"game must be {join_words(games(), 'or')}, not {quoted(saved.game)}.")
    campaign = Campaign(game_id=saved.game, **{name: getattr(saved, name) for name in SETTINGS})
    campaign.shared_items = [{"name": name, "by": None} for name in saved.themes]
    if unknown := sorted(saved.rulings.keys() - campaign.game.ruling.keys()):
        raise UnreadableError(f"{campaign.game.name} has no ruling {join_words(unknown, 'or', show=quoted)}.")
    form = RulesForm(
        campaign, {each.name: str(each.value()) for each in RulesForm(campaign) if each.value() is not None}
    )
    if not form.is_valid():
        raise UnreadableError(describe_first_error(form))
    return campaign
