"""Importing an upload, be it one character or an archive. One of its files at a time is in memory."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import IO, Any
from uuid import UUID

from django.db.models import Model
from django.utils import timezone

from characters.common.errors import describe_first_error
from characters.common.locks import TRANSACTION_BYTES, Write, split_by_size, write_in_batches
from characters.models import (
    Campaign,
    CampaignRoll,
    Character,
    Encounter,
    Fight,
    FormerSeat,
    GameSession,
    KeptNotes,
    Member,
    PlayEvent,
    Seat,
    StatBlock,
)
from characters.models.fights import MOST_ON_SCREEN
from characters.models.seats import MOST_SEATS
from characters.services import export_formats
from characters.services.campaign_policy import build_campaign_rolls
from characters.services.character_import import RECORD_NESTING, build_event, build_rows, parse_character
from characters.services.combatants import make_block_key
from characters.services.export_formats import validate_json
from characters.services.history_import import judge_earlier_file
from characters.services.seats import NO_ROOM
from characters.services.staging import ROW_BYTES, Staging, insert_in_batches
from characters.transfer.archive_formats import (
    MANIFEST,
    SETTINGS,
    ExportedCampaign,
    ExportedCampaignEvent,
    ExportedEncounter,
    ExportedFight,
    ExportedLogs,
    ExportedSeat,
    ExportedSeatRecord,
    ExportedSeats,
    ExportedSession,
    Manifest,
)
from characters.transfer.archive_reader import ARCHIVE_BYTES, ASK_THE_HOST, ArchiveReader
from characters.ui.rules_form import RulesForm
from rulesets.core import limits
from rulesets.core.character import FORMAT
from rulesets.core.file import UnreadableError, parse_json
from rulesets.core.game import games
from rulesets.core.packs import read_pack
from rulesets.core.words import counted, join_words, quoted

MOST_CHARACTERS = 5_000
MOST_CAMPAIGNS = 200
TOO_MANY = (
    f"This server takes archives of at most {MOST_CHARACTERS:,} characters and {MOST_CAMPAIGNS} campaigns. "
    + ASK_THE_HOST
)


@dataclass
class Imported:
    characters: int = 0
    """All that arrived: those in campaigns, NPCs and those in the bin too."""
    npcs: int = 0
    binned: int = 0
    awaiting: int = 0
    """The characters that wait to be handed back to their players."""
    left_out: int = 0
    has_overflow: bool = False
    """The entries that are left out are in the archive."""
    campaigns: int = 0
    only: Character | Campaign | None = None
    """What the upload held outside the bin, if that was just one character or campaign."""

    def describe(self) -> str:
        characters = counted(self.characters, "character|characters")
        among = [counted(self.npcs, "NPC|NPCs")] * bool(self.npcs) + [f"{self.binned:,} in the bin"] * bool(self.binned)
        characters += f" (including {join_words(among)})" if among else ""
        if isinstance(self.only, Campaign):
            what = f"{self.only}, with {characters}"
        elif self.only and self.characters == 1:
            what = str(self.only)
        else:
            what = f"{characters} and {counted(self.campaigns, 'campaign|campaigns')}" if self.campaigns else characters
        sentences = [f"Imported {what}."]
        if self.awaiting:
            sentences.append("Once the players have joined, hand their characters back under Settings, People.")
        left_out = counted(self.left_out, "older entry|older entries")
        if self.left_out and self.has_overflow:
            sentences.append(f"An upload has no room for {left_out}, so keep the archive. {ASK_THE_HOST}")
        elif self.left_out:
            sentences.append(f"The export had no room for {left_out}.")
        return " ".join(sentences)


def stage_upload(file: IO[bytes], size: int, staging: Staging, *, unlimited: bool = False) -> Imported:
    """Judge and store an upload, ready to be handed over, or raise `UnreadableError`.

    An archive that the host vouches for is `unlimited`: only each of its files is held to the limits.
    """
    if size > ARCHIVE_BYTES and not unlimited:
        raise UnreadableError(f"This server takes files of at most {ARCHIVE_BYTES // 1_000_000} MB. {ASK_THE_HOST}")
    is_archive = file.read(2) == b"PK"
    file.seek(0)
    if is_archive:
        return _ArchiveImport(ArchiveReader(file, unlimited=unlimited), staging, unlimited=unlimited).run()
    parsed = parse_character(file.read(limits.EXPORT_BYTES + 1))
    character = Character()
    insert_in_batches(build_rows(parsed, character, staging))
    return Imported(characters=1, left_out=parsed.record.history_left_out, only=character)


@contextmanager
def _naming_file(name: str) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(f"{name[-120:]}: {error}") from error


class _ArchiveImport:
    """The import of one archive. All of its characters come first, since any campaign's logs may name any of them."""

    def __init__(self, archive: ArchiveReader, staging: Staging, *, unlimited: bool) -> None:
        self.archive = archive
        self.staging = staging
        self.unlimited = unlimited
        self.imported = Imported()
        self.ids: dict[str, UUID] = {}
        """The id of each character, by its path."""
        self.manifest = self.read(Manifest, MANIFEST, "the manifest")

    def run(self) -> Imported:
        manifest = self.manifest
        self._check_files()
        campaigns = [_CampaignImport(self, saved) for saved in manifest.campaigns]
        insert_in_batches(self._build_own_characters())
        for campaign in campaigns:
            campaign.store_party()
        for campaign in campaigns:
            campaign.store_past()
            self.imported.only = campaign.campaign
        self.imported.campaigns = len(campaigns)
        if len(manifest.characters) + len(campaigns) != 1:
            self.imported.only = None
        return self.imported

    def read(self, model: type[export_formats.Model], path: str, what: str) -> export_formats.Model:
        with _naming_file(path):
            return validate_json(model, parse_json(self.archive.read(path)), what, RECORD_NESTING)

    def build_character(self, path: str, character: Character) -> Iterator[Model]:
        seat = character.current_seat
        self.imported.characters += 1
        self.imported.binned += character.deleted_at is not None
        self._check_counts(self.imported.characters)
        self.ids[path] = character.pk
        with _naming_file(path):
            # A character is in memory whole, so only the host may import one that has outgrown its export.
            overflow = self.manifest.overflow.get(path, [])
            self.imported.has_overflow |= bool(overflow)
            parts = map(self.archive.read, overflow if self.unlimited else ())
            parsed = parse_character(self.archive.read(path), parts, with_campaign=seat is not None)
            if seat and parsed.document.game != seat.campaign.game_id:
                raise UnreadableError(f"it is not a character of {seat.campaign.game.name}.")
            self.imported.left_out += parsed.record.history_left_out
            yield from build_rows(parsed, character, self.staging)

    def is_exporter(self, player: str) -> bool:
        """Tell whether a name is that of the user who made the archive, whose place the importer takes."""
        return player == self.manifest.user

    def _check_files(self) -> None:
        """Check every file that the manifest names, so that most faulty archives are refused before any work."""
        manifest = self.manifest
        paths = [*manifest.characters, *manifest.binned]
        paths += (seat.file for campaign in manifest.campaigns for seat in campaign.seats)
        self._check_counts(len(paths))
        for campaign in manifest.campaigns:
            paths += [*campaign.seat_files, *campaign.logs, *campaign.encounters, *campaign.sessions]
            paths += [campaign.content] * bool(campaign.content)
        for path in paths:
            with _naming_file(path):
                self.archive.check(path)

    def _check_counts(self, characters: int) -> None:
        if not self.unlimited and (characters > MOST_CHARACTERS or len(self.manifest.campaigns) > MOST_CAMPAIGNS):
            raise UnreadableError(TOO_MANY)

    def _build_own_characters(self) -> Iterator[Model]:
        for path in self.manifest.characters:
            self.imported.only = character = Character()
            yield from self.build_character(path, character)
        for path in self.manifest.binned:
            yield from self.build_character(path, Character(deleted_at=timezone.now()))


@dataclass
class _CampaignImport:
    """The import of one campaign of an archive. Its importer becomes its GM, and so may take its word for approvals."""

    whole: _ArchiveImport
    saved: ExportedCampaign
    seated: dict[str, UUID] = field(default_factory=dict)
    npcs: dict[str, UUID] = field(default_factory=dict)
    blocks: dict[str, int] = field(default_factory=dict)
    """These three have ids, by the paths and keys that the archive has for them."""
    roll_ids: dict[int, int] = field(default_factory=dict)
    """The id of each roll in the log, by its number in the archive."""
    unique_rows: set[tuple[object, ...]] = field(default_factory=set)

    def __post_init__(self) -> None:
        with _naming_file(self.saved.name):
            self.campaign = _build_campaign(self.saved)
        self.campaign.shared_items = list(map(self._build_theme, self.saved.themes))

    def store_party(self) -> None:
        """Store the campaign and its content first, because the characters are judged against them."""
        campaign = self.campaign
        insert_in_batches([campaign, Member(campaign=campaign, user=self.whole.staging.holder, role=Member.Role.OWNER)])
        if self.saved.content:
            with _naming_file(self.saved.name):
                reading = read_pack(campaign.game, None, self.whole.archive.read(self.saved.content))
                if not reading.ok:
                    raise UnreadableError(f"In its content: {reading.faults[0]}")
            if reading.entries:
                write_in_batches([Write(lambda: campaign.store_entries(reading.entries))])
        more = (self.whole.read(ExportedSeats, path, "the seats").seats for path in self.saved.seat_files)
        insert_in_batches(self._build_seats(chain(self.saved.seats, chain.from_iterable(more))))

    def store_past(self) -> None:
        write_in_batches(self._plan_encounters())
        insert_in_batches(chain(self._build_sessions(), [self._build_fight(self.saved.fight)]))
        insert_in_batches(self._build_memories(ExportedLogs(kept_notes=self.saved.kept_notes)))
        for path in self.saved.logs:
            logs = self.whole.read(ExportedLogs, path, "the log")
            with _naming_file(path):
                insert_in_batches(self._build_memories(logs))
            self._store_events(logs.events)

    def _build_theme(self, name: str) -> dict[str, Any]:
        player = self.saved.theme_players.get(name)
        if player is None or self.whole.is_exporter(player):
            return {"name": name, "by": None if player is None else self.whole.staging.importer.pk}
        return {"name": name, "by": 0, "player": player}

    def _name_player(self, player: str) -> str:
        return str(self.whole.staging.importer) if self.whole.is_exporter(player) else player

    def _read_seat_record(self, saved: ExportedSeatRecord) -> dict[str, Any]:
        fields = saved.model_dump(include=ExportedSeatRecord.model_fields.keys() - {"file"})
        return fields | {"waived": [rule for rule in self.campaign.game.rules if rule in saved.waived]}

    def _judge_file(self, file: dict[str, Any] | None, where: str) -> dict[str, Any] | None:
        with _naming_file(where):
            return None if file is None else judge_earlier_file(file, self.campaign.game_id)

    def _build_seats(self, seats: Iterable[ExportedSeat]) -> Iterator[Model]:
        imported = self.whole.imported
        taken = 0
        for saved in seats:
            taken += not saved.binned
            if taken > MOST_SEATS:
                raise UnreadableError(f"{self.saved.name}: {NO_ROOM}")
            character = Character(deleted_at=timezone.now() if saved.binned else None)
            character.seat = seat = Seat(
                campaign=self.campaign,
                awaited_player="" if saved.npc or self.whole.is_exporter(saved.player) else saved.player,
                approved_file=self._judge_file(saved.approved_file, f"The approved file of {saved.file}"),
                seen_file=self._judge_file(saved.seen_file, f"The seen file of {saved.file}"),
                **saved.model_dump(include={"npc", "gm_notes", "review", "comment", "approved_revision"}),
                **self._read_seat_record(saved),
            )
            self.seated[saved.file] = character.pk
            if saved.npc:
                self.npcs[saved.file] = character.pk
            imported.npcs += saved.npc and not saved.binned
            imported.awaiting += bool(seat.awaited_player)
            yield from self.whole.build_character(saved.file, character)
            if self.whole.manifest.format == FORMAT and not saved.npc:
                # It has no log of creation dice, so that is made of the characters' own.
                yield from build_campaign_rolls(
                    seat, character.logged_rolls, self._name_player(saved.player), outside=True
                )

    def _plan_encounters(self) -> Iterator[Write]:
        shown = 0
        for path in self.saved.encounters:
            saved = self.whole.read(ExportedEncounter, path, "the encounter")
            if unknown := [each for each in saved.npcs if each not in self.npcs]:
                raise UnreadableError(f"{path[-120:]}: {quoted(unknown[0])} is no NPC of this campaign.")
            shown += saved.on_screen
            saved.on_screen &= shown <= MOST_ON_SCREEN
            yield Write(partial(self._store_encounter, saved), len(saved.encode()))

    def _store_encounter(self, saved: ExportedEncounter) -> None:
        encounter = Encounter.objects.create(campaign=self.campaign, name=saved.name, on_screen=saved.on_screen)
        encounter.npcs.add(*(self.npcs[path] for path in saved.npcs))  # type: ignore[arg-type]
        blocks = StatBlock.objects.bulk_create(
            StatBlock(
                encounter=encounter,
                data=block.stats.as_json(),
                states={str(number): state.as_json() for number, state in block.states.items()},
            )
            for block in saved.blocks
        )
        self.blocks |= {each.key: block.pk for each, block in zip(saved.blocks, blocks, strict=True) if each.key}

    def _build_sessions(self) -> Iterator[GameSession]:
        number = 0
        for path in self.saved.sessions:
            saved = self.whole.read(ExportedSession, path, "the session")
            if saved.number <= number:
                raise UnreadableError(f"{path[-120:]}: Each session must have a higher number than the one before it.")
            number = saved.number
            digest_from = timezone.now() if path == self.saved.sessions[-1] else None
            yield GameSession(campaign=self.campaign, digest_from=digest_from, **saved.model_dump())

    def _build_fight(self, saved: ExportedFight | None) -> Fight:
        keys = {path: str(pk) for path, pk in self.seated.items()}
        keys |= {key: make_block_key(pk) for key, pk in self.blocks.items()}
        scores = {keys[place.who]: place.score for place in saved.order if place.who in keys} if saved else {}
        if not (saved and scores):
            return Fight(campaign=self.campaign)
        order = [{"key": key, "score": score} for key, score in scores.items()]
        turn = keys.get(saved.turn, next(iter(scores)))
        return Fight(campaign=self.campaign, token=saved.token, round=saved.round, order=order, turn=turn)

    def _build_memories(self, logs: ExportedLogs) -> Iterator[Model]:
        """Yield all in a file of the logs but its events."""
        campaign = self.campaign
        ids = self.whole.ids
        for notes in logs.kept_notes:
            yield KeptNotes(campaign=campaign, character=ids.get(notes.file), name=notes.name, text=notes.text)
        for former in logs.former_seats:
            if former.file not in ids or former.file in self.seated or not self._is_new(former.file):
                raise UnreadableError(f"{quoted(former.file)} cannot have this former seat.")
            yield FormerSeat(
                campaign=campaign,
                character_id=ids[former.file],
                revision=former.revision,
                file=self._judge_file(former.left_with, f"The former seat of {former.file}"),
                belongings=former.belongings.as_json(),
                **self._read_seat_record(former),
            )
        for roll in logs.creation_dice:
            if roll.file in ids and not self._is_new(roll.file, roll.revision or 0, roll.key):
                raise UnreadableError(f"{quoted(roll.file)} has the roll {quoted(roll.key)} twice in one revision.")
            yield CampaignRoll(
                campaign=campaign,
                character_id=ids.get(roll.file),
                player=self._name_player(roll.player),
                revision=roll.revision or 0,
                source=roll.imported_source,
                **roll.model_dump(exclude={"file", "player", "revision", "source"}),
            )

    def _is_new(self, *unique: object) -> bool:
        is_new = unique not in self.unique_rows
        self.unique_rows.add(unique)
        return is_new

    def _store_events(self, events: list[ExportedCampaignEvent]) -> None:
        rows = [
            build_event(
                saved,
                campaign=self.campaign,
                character_id=self.whole.ids.get(saved.who),
                block_id=self.blocks.get(saved.who),
                **saved.model_dump(include={"block_number", "secret", "from_screen"}),
            )
            for saved in events
        ]
        insert_in_batches(rows)
        answering = []
        for saved, row in zip(events, rows, strict=True):
            if saved.answers in self.roll_ids:
                row.answers = self.roll_ids[saved.answers]
                answering.append(row)
            if saved.roll:
                self.roll_ids[saved.number] = row.pk
        batches = split_by_size(answering, lambda _: ROW_BYTES, TRANSACTION_BYTES)
        write_in_batches(
            Write(partial(PlayEvent.objects.bulk_update, each, ["answers"]), TRANSACTION_BYTES) for each in batches
        )


def _build_campaign(saved: ExportedCampaign) -> Campaign:
    """Build an unsaved campaign. Its rules must pass the form that a GM would fill in."""
    if saved.game not in games():
        raise UnreadableError(f"game must be {join_words(games(), 'or')}, not {quoted(saved.game)}.")
    campaign = Campaign(game_id=saved.game, **{name: getattr(saved, name) for name in SETTINGS})
    if unknown := sorted(saved.rulings.keys() - campaign.game.ruling.keys()):
        raise UnreadableError(f"{campaign.game.name} has no ruling {join_words(unknown, 'or', show=quoted)}.")
    form = RulesForm(
        campaign, {each.name: str(each.value()) for each in RulesForm(campaign) if each.value() is not None}
    )
    if not form.is_valid():
        raise UnreadableError(describe_first_error(form))
    return campaign
