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

from django.db.models import Model, QuerySet

from characters.common.http import make_file_stem
from characters.models import Campaign, Character, Encounter, GameSession, Member, User
from characters.services.access import Access
from characters.services.character_export import export_character
from characters.services.export_formats import (
    ExportedBlock,
    ExportedCampaign,
    ExportedEncounter,
    ExportedNotes,
    ExportedSeat,
    ExportedSession,
    Manifest,
)
from characters.services.game_sessions import build_digest
from characters.services.play_state import campaign_rolls
from characters.services.seats import campaign_characters
from rulesets.core.packs import pack_to_json, write_csv

MANIFEST = "musterbook.json"
SETTINGS = (
    "name",
    "about",
    "rulings",
    "start_least",
    "start_most",
    "custom_entries",
    "barred",
    "typed_dice",
    "rerolls",
    "review_spending",
)


Files = Iterator[tuple[str, Iterable[bytes]]]
"""The path of each file in an archive, and its content in parts."""
Row = TypeVar("Row", bound=Model)


def export_campaign(member: Member) -> Iterator[bytes]:
    return _stream_zip(_list_files(member.user, [member], Character.objects.none()))


def export_account(user: User) -> Iterator[bytes]:
    """Stream the campaigns that the user runs, whole, and every other character of theirs."""
    running = list(user.memberships.filter(role__in=Member.GMS).select_related("campaign", "user").order_by("pk"))
    others = user.characters.exclude(seat__campaign__in=[member.campaign_id for member in running], deleted_at=None)
    return _stream_zip(_list_files(user, running, others.select_related("seat__campaign").order_by("created_at")))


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
    manifest = Manifest(format=1, user=str(user))
    for number, member in enumerate(running, 1):
        yield from _list_campaign_files(member, f"campaigns/{number}-{make_file_stem(member.campaign.name)}", manifest)
    for number, character in enumerate(_fetch_in_batches(others), 1):
        path = f"characters/{number}-{make_file_stem(str(character))}.json"
        (manifest.binned if character.deleted_at else manifest.characters).append(path)
        yield path, [export_character(Access(character, user, None))]
    yield MANIFEST, [manifest.model_dump_json(indent=2).encode()]


def _list_campaign_files(member: Member, folder: str, manifest: Manifest) -> Files:
    """Yield a campaign's files, and add it to the manifest."""
    campaign = member.campaign
    saved = ExportedCampaign(
        game=campaign.game_id,
        themes=[item["name"] for item in campaign.shared_items],
        **{name: getattr(campaign, name) for name in SETTINGS},
    )
    manifest.campaigns.append(saved)
    saved.kept_notes += [ExportedNotes(name=notes.name, text=notes.text) for notes in campaign.kept_notes.all()]
    saved.kept_notes += [ExportedNotes(name=name, text=text) for name, text in campaign.list_binned_notes()]
    if entries := campaign.all_entries():
        saved.content = f"{folder}/content.json"
        yield saved.content, [json.dumps(pack_to_json(campaign.game, entries), ensure_ascii=False).encode()]
    paths = {}
    for number, character in enumerate(_fetch_in_batches(campaign_characters(campaign)), 1):
        path = f"{folder}/characters/{number}-{make_file_stem(str(character))}.json"
        paths[character.pk] = path
        kept = {name: getattr(character.seat, name) for name in ("npc", "standing", "waived", "gm_notes")}
        saved.seats.append(ExportedSeat(file=path, player=str(character.owner), **kept))
        yield path, [export_character(Access(character, member.user, member.role))]
    for number, encounter in enumerate(_fetch_in_batches(campaign.encounters.all()), 1):
        saved.encounters.append(f"{folder}/encounters/{number}-{make_file_stem(encounter.name)}.json")
        yield saved.encounters[-1], [_export_encounter(encounter, paths)]
    for session in _fetch_in_batches(campaign.sessions.order_by("number")):
        saved.sessions.append(f"{folder}/sessions/{session.number}.json")
        yield saved.sessions[-1], [_export_session(session)]
    yield f"{folder}/creation-dice.csv", _stream_csv(_list_creation_dice(campaign))
    yield f"{folder}/rolls.csv", _stream_csv(_list_rolls(member))


def _export_encounter(encounter: Encounter, paths: Mapping[UUID, str]) -> bytes:
    saved = ExportedEncounter(
        name=encounter.name,
        on_screen=encounter.on_screen,
        blocks=[ExportedBlock(stats=block.stats, states=block.states) for block in encounter.blocks.all()],
        npcs=[paths[pk] for pk in encounter.npcs.values_list("pk", flat=True) if pk in paths],
    )
    return saved.model_dump_json(indent=2, exclude_defaults=True).encode()


def _export_session(session: GameSession) -> bytes:
    fields = {name: getattr(session, name) for name in ExportedSession.model_fields}
    fields["digest"] = [line.model_dump(exclude={"owner"}) for line in build_digest(session)]
    return ExportedSession(**fields).model_dump_json(indent=2).encode()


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
            yield [event.at.isoformat(), str(event.by or ""), event.name, *rolled, event.secret, event.undone]
