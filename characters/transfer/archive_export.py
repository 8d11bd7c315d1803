"""Campaigns and whole accounts, as ZIP archives of character files."""

import io
import json
import time
import zipfile
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from characters.common.http import make_file_stem
from characters.common.locks import split_by_size
from characters.models import Campaign, Character, Encounter, GameSession, Member, PlayEvent, User
from characters.models.seats import MOST_SEATS
from characters.services.character_export import Export, describe_event, export_characters
from characters.services.combatants import get_fight, make_block_key
from characters.services.export_formats import ExportedRoll, ExportModel
from characters.services.game_sessions import build_digest
from characters.services.play_state import campaign_rolls, screen_log
from characters.transfer.archive_formats import (
    MANIFEST,
    SETTINGS,
    ExportedBlock,
    ExportedCampaign,
    ExportedCampaignEvent,
    ExportedCampaignRoll,
    ExportedEncounter,
    ExportedFight,
    ExportedFormerSeat,
    ExportedNotes,
    ExportedPlace,
    ExportedSeat,
    ExportedSession,
    Manifest,
)
from rulesets.core.character import EXPORT_FORMAT
from rulesets.core.packs import pack_to_json, write_csv

PART_BYTES = 1_000_000
"""A long list goes on in a new file at this size."""
MOST_IN_PART = 10_000
BULKY = ("character__file", "character__undo", "character__belongings")

Files = Iterator[tuple[str, Iterable[bytes]]]
"""The path of each file in an archive, and its content in parts."""
Row = TypeVar("Row", bound=Model)


def export_campaign(member: Member) -> Iterator[bytes]:
    return _stream_zip(_list_files(member.user, [member], Character.objects.none()))


def export_account(user: User) -> Iterator[bytes]:
    """Stream the campaigns that the user runs, whole, and every other character of theirs."""
    running = list(user.memberships.filter(role__in=Member.GMS).select_related("campaign", "user").order_by("pk"))
    others = user.characters.exclude(seat__campaign__in=[member.campaign_id for member in running])
    return _stream_zip(_list_files(user, running, others))


class _Pipe(io.RawIOBase):
    """Holds what is written until it is taken. It cannot seek, so `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        data = b"".join(self.parts)
        self.parts.clear()
        return data


def _stream_zip(files: Files) -> Iterator[bytes]:
    """Yield the archive as it is made, so that it needs no room on the disk and little in memory."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for path, parts in files:
            member = zipfile.ZipInfo(path, time.localtime()[:6])
            member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w") as file:
                for part in parts:
                    file.write(part)
                    yield pipe.take()
    yield pipe.take()


def _fetch_in_batches(rows: QuerySet[Row], size: int = 5) -> Iterator[Row]:
    """Yield the rows with no cursor left open, as each part of a download may be made on another thread."""
    keys = list(rows.values_list("pk", flat=True))
    for start in range(0, len(keys), size):
        yield from rows.filter(pk__in=keys[start : start + size])


def _list_files(user: User, running: list[Member], others: QuerySet[Character]) -> Files:
    """Yield an archive's files. All of its characters come first, since any campaign's logs may name any of them."""
    manifest = Manifest(format=EXPORT_FORMAT, user=str(user))
    paths: dict[UUID, str] = {}
    for number, export in enumerate(export_characters(others, user, None), 1):
        character = export.character
        paths[character.pk] = path = f"characters/{number}-{make_file_stem(str(character))}.json"
        (manifest.binned if character.deleted_at else manifest.characters).append(path)
        yield from _list_export_files(export, path, manifest)
    campaigns = [_CampaignExport(member, number, paths) for number, member in enumerate(running, 1)]
    for campaign in campaigns:
        yield from campaign.list_characters(manifest)
    for campaign in campaigns:
        yield from campaign.list_other_files()
        manifest.campaigns.append(campaign.saved)
    yield MANIFEST, [manifest.model_dump_json(indent=2).encode()]


def _list_export_files(export: Export, path: str, manifest: Manifest) -> Files:
    """Yield a character's export and then its overflow, which is entered in the manifest."""
    yield path, [export.content]
    for number, part in enumerate(export.overflow, 1):
        part_path = f"{path.removesuffix('.json')}/{number}.json"
        manifest.overflow.setdefault(path, []).append(part_path)
        yield part_path, [part]


class _CampaignExport:
    """The files of one campaign, with all that its GM may see. They fill in `saved`, its part of the manifest."""

    def __init__(self, gm: Member, number: int, paths: dict[UUID, str]) -> None:
        self.gm = gm
        self.campaign = campaign = gm.campaign
        self.folder = f"campaigns/{number}-{make_file_stem(campaign.name)}"
        self.paths = paths
        """The path of each character in the archive."""
        self.seated: dict[UUID, str] = {}
        self.names: Mapping[int | None, str] = dict(campaign.members.values_list("user", "user__username"))
        self.saved = ExportedCampaign(
            game=campaign.game_id,
            themes=[item["name"] for item in campaign.shared_items],
            theme_players={
                item["name"]: item.get("player") or self.names.get(item["by"], "")
                for item in campaign.shared_items
                if item["by"] is not None
            },
            **{name: getattr(campaign, name) for name in SETTINGS},
        )

    def list_characters(self, manifest: Manifest) -> Files:
        """Yield the party and the NPCs. What is in somebody else's bin is theirs alone."""
        characters = Character.objects.filter(Q(deleted_at=None) | Q(owner=self.gm.user), seat__campaign=self.campaign)
        exports = export_characters(characters, self.gm.user, self.gm.role, with_campaign=True)
        for number, export in enumerate(exports, 1):
            character = export.character
            path = f"{self.folder}/characters/{number}-{make_file_stem(str(character))}.json"
            self.paths[character.pk] = self.seated[character.pk] = path
            yield from _list_export_files(export, path, manifest)

    def list_other_files(self) -> Files:
        campaign = self.campaign
        saved = self.saved
        if entries := campaign.all_entries():
            saved.content = f"{self.folder}/content.json"
            yield saved.content, [json.dumps(pack_to_json(campaign.game, entries), ensure_ascii=False).encode()]
        npcs: dict[UUID, str] = {}
        yield from self._list_parts("seats", self._list_seats(npcs), saved.seat_files, most=MOST_SEATS)
        encounters = campaign.encounters.prefetch_related("blocks")
        for number, encounter in enumerate(_fetch_in_batches(encounters), 1):
            saved.encounters.append(f"{self.folder}/encounters/{number}-{make_file_stem(encounter.name)}.json")
            yield saved.encounters[-1], [_export_encounter(encounter, npcs)]
        saved.fight = self._export_fight()
        for session in _fetch_in_batches(campaign.sessions.order_by("number")):
            saved.sessions.append(f"{self.folder}/sessions/{session.number}.json")
            yield saved.sessions[-1], [self._export_session(session)]
        yield from self._list_parts("kept_notes", self._list_kept_notes(), saved.logs)
        yield from self._list_parts("former_seats", self._list_former_seats(), saved.logs)
        yield from self._list_parts("creation_dice", self._list_creation_rolls(), saved.logs)
        yield from self._list_parts("events", self._list_events(), saved.logs)
        yield f"{self.folder}/creation-dice.csv", _stream_csv(_list_creation_dice(campaign))
        yield f"{self.folder}/rolls.csv", _stream_csv(_list_rolls(self.gm))

    def _list_parts(self, key: str, rows: Iterator[ExportModel], paths: list[str], most: int = MOST_IN_PART) -> Files:
        """Yield a list in files of at most `most` rows, and add their paths to `paths`."""
        encoded = (row.encode() for row in rows)
        parts = split_by_size(encoded, lambda text: max(len(text), PART_BYTES // most), PART_BYTES)
        for number, part in enumerate(parts, 1):
            paths.append(f"{self.folder}/{key.replace('_', '-')}/{number}.json")
            yield paths[-1], [b'{"%b": [\n%b\n]}\n' % (key.encode(), b",\n".join(part))]

    def _list_seats(self, npcs: dict[UUID, str]) -> Iterator[ExportedSeat]:
        """Yield the seats, and add the NPCs' paths to `npcs`."""
        seats = self.campaign.seats.select_related("character__owner").defer(*BULKY).order_by("character__created_at")
        own_fields = ("npc", "gm_notes", "review", "comment", "approved_file", "approved_revision", "seen_file")
        for seat in _fetch_in_batches(seats, 25):
            if path := self.seated.get(seat.pk):
                npcs |= {seat.pk: path} if seat.npc else {}
                yield ExportedSeat(
                    file=path,
                    player=seat.awaited_player or str(seat.character.owner),
                    binned=seat.character.deleted_at is not None,
                    **seat.copy_record(),
                    **{name: getattr(seat, name) for name in own_fields},
                )

    def _list_kept_notes(self) -> Iterator[ExportedNotes]:
        binned = self.campaign.seats.exclude(gm_notes="").exclude(character__deleted_at=None)
        for seat in _fetch_in_batches(binned.select_related("character").order_by("character__deleted_at")):
            if seat.pk not in self.seated:
                yield ExportedNotes(name=str(seat.character), text=seat.gm_notes)
        for notes in _fetch_in_batches(self.campaign.kept_notes.all(), 25):
            yield ExportedNotes(name=notes.name, text=notes.text, file=self._find_path(notes.character))

    def _list_former_seats(self) -> Iterator[ExportedFormerSeat]:
        """Yield those of the archive's characters. Nothing could prove that a later import is one of the others."""
        for former in _fetch_in_batches(self.campaign.former_seats.order_by("id"), 25):
            if former.character_id not in self.seated and (path := self._find_path(former.character_id)):
                fields = {"revision": former.revision, "left_with": former.file, "belongings": former.belongings}
                yield ExportedFormerSeat(file=path, **fields, **former.copy_record())

    def _list_creation_rolls(self) -> Iterator[ExportedCampaignRoll]:
        rolls = self.campaign.creation_rolls.select_related("character").defer(*BULKY)
        here = set(self.campaign.seats.values_list("pk", flat=True))
        for roll in _fetch_in_batches(rolls.order_by("id"), 500):
            is_here = roll.character_id in here
            yield ExportedCampaignRoll(
                file=self._find_path(roll.character_id),
                character_name=roll.character.name if roll.character and is_here else roll.character_name,
                has_left=not is_here and (roll.has_left or roll.character_id is not None),
                **{name: getattr(roll, name) for name in (*ExportedRoll.model_fields, "player", "outside")},
            )

    def _list_events(self) -> Iterator[ExportedCampaignEvent]:
        """Yield what the GM's screen and the sheets of the archive's characters show."""
        on_sheets = Q(character__seat__campaign=self.campaign) | Q(character__owner=self.gm.user)
        events = screen_log(self.gm) | PlayEvent.objects.filter(on_sheets, campaign=self.campaign)
        numbers: dict[int | None, int] = {}
        for number, event in enumerate(_fetch_in_batches(events.select_related("by").order_by("id"), 500), 1):
            if event.roll:
                numbers[event.pk] = number
            yield ExportedCampaignEvent.model_construct(
                number=number,
                who=make_block_key(event.block_id) if event.block_id else self._find_path(event.character_id),
                answers=numbers.get(event.answers),
                **{name: getattr(event, name) for name in ("block_number", "secret", "from_screen")},
                **describe_event(event),
            )

    def _export_fight(self) -> ExportedFight | None:
        fight = get_fight(self.campaign)
        paths = {str(pk): path for pk, path in self.seated.items()}
        order = [ExportedPlace(who=paths.get(each["key"], each["key"]), score=each["score"]) for each in fight.order]
        turn = paths.get(fight.turn, fight.turn)
        return ExportedFight(token=fight.token, round=fight.round, order=order, turn=turn) if fight.token else None

    def _export_session(self, session: GameSession) -> bytes:
        fields = {name: getattr(session, name) for name in ExportedSession.model_fields}
        fields["digest"] = [
            line.model_dump(exclude={"owner"}) | {"player": line.player or self.names.get(line.owner, "")}
            for line in build_digest(session)
        ]
        return ExportedSession(**fields).model_dump_json(indent=2).encode()

    def _find_path(self, character: UUID | None) -> str:
        """Return a character's path, or "" if it is not in the archive."""
        return self.paths.get(character, "") if character else ""


def _export_encounter(encounter: Encounter, npcs: Mapping[UUID, str]) -> bytes:
    blocks = encounter.blocks.all()
    saved = ExportedEncounter(
        name=encounter.name,
        on_screen=encounter.on_screen,
        blocks=[ExportedBlock(key=make_block_key(each.pk), stats=each.stats, states=each.states) for each in blocks],
        npcs=[npcs[pk] for pk in encounter.npcs.values_list("pk", flat=True) if pk in npcs],
    )
    return saved.model_dump_json(indent=2, exclude_defaults=True).encode()


def _stream_csv(rows: Iterator[list[object]]) -> Iterator[bytes]:
    yield write_csv([next(rows)])
    while batch := list(islice(rows, 200)):
        yield write_csv(batch).removeprefix(BOM_UTF8)


def _list_creation_dice(campaign: Campaign) -> Iterator[list[object]]:
    yield ["When", "Player", "Character", "Roll", "Faces", "How", "Reroll", "Before joining"]
    for row in _fetch_in_batches(campaign.creation_rolls.order_by("id"), 200):
        faces = " ".join(map(str, row.faces))
        yield [row.at.isoformat(), row.player, row.character_name, row.label, faces, row.source, row.again, row.outside]


def _list_rolls(member: Member) -> Iterator[list[object]]:
    yield ["When", "Who", "Character", "Roll", "Dice", "Faces", "Total", "Secret", "Undone"]
    for event in _fetch_in_batches(campaign_rolls(member).select_related("by").reverse(), 200):
        if result := event.result:
            rolled = [result.label, str(result.dice), " ".join(map(str, result.faces)), result.total]
            yield [event.at.isoformat(), event.author, event.name, *rolled, event.secret, event.undone]
