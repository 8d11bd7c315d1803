"""Campaigns and whole accounts, as ZIP archives of character files."""

import json
import zipfile
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import IO

from characters.common.http import make_file_stem
from characters.models import Campaign, Character, Member, User
from characters.services.access import Access
from characters.services.character_export import export_character
from characters.services.export_formats import ExportedCampaign, ExportedNotes, ExportedSeat, Manifest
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
)


def export_campaign(me: Member) -> IO[bytes]:
    return _archive(me.user, [me], [])


def export_account(user: User) -> IO[bytes]:
    """The campaigns that the user runs, whole, and every other character of theirs."""
    running = list(user.memberships.filter(role__in=Member.GMS).select_related("campaign", "user").order_by("pk"))
    others = user.characters.exclude(seat__campaign__in=[me.campaign_id for me in running], deleted_at=None)
    return _archive(user, running, others.select_related("seat__campaign").order_by("created_at").iterator(50))


def _archive(user: User, running: list[Member], others: Iterable[Character]) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        manifest = Manifest(format=1, user=str(user))
        manifest.campaigns = [_add_campaign(archive, me, number) for number, me in enumerate(running, 1)]
        for number, character in enumerate(others, 1):
            path = _add_character(archive, Access(character, user, None), "characters", number)
            (manifest.binned if character.deleted_at else manifest.characters).append(path)
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    file.seek(0)
    return file


def _add_character(archive: zipfile.ZipFile, access: Access, folder: str, number: int) -> str:
    path = f"{folder}/{number}-{make_file_stem(str(access.character))}.json"
    archive.writestr(path, export_character(access))
    return path


def _add_campaign(archive: zipfile.ZipFile, me: Member, number: int) -> ExportedCampaign:
    campaign = me.campaign
    folder = f"campaigns/{number}-{make_file_stem(campaign.name)}"
    saved = ExportedCampaign(
        game=campaign.game_id,
        themes=[item["name"] for item in campaign.themes],
        **{name: getattr(campaign, name) for name in SETTINGS},
    )
    saved.kept_notes += [ExportedNotes(name=notes.name, text=notes.text) for notes in campaign.kept_notes.all()]
    if entries := campaign.all_entries():
        saved.content = f"{folder}/content.json"
        archive.writestr(saved.content, json.dumps(pack_to_json(campaign.game, entries), ensure_ascii=False))
    for place, character in enumerate(campaign_characters(campaign).iterator(50), 1):
        seat = character.seat
        path = _add_character(archive, Access(character, me.user, me.role), f"{folder}/characters", place)
        kept = {name: getattr(seat, name) for name in ("npc", "standing", "waived", "gm_notes")}
        saved.seats.append(ExportedSeat(file=path, player=str(character.owner), **kept))
    archive.writestr(f"{folder}/creation-dice.csv", write_csv(_creation_dice(campaign)))
    archive.writestr(f"{folder}/rolls.csv", write_csv(_rolls(me)))
    return saved


def _creation_dice(campaign: Campaign) -> Iterable[list[object]]:
    yield ["When", "Player", "Character", "Roll", "Faces", "How", "Reroll", "Before joining"]
    for row in campaign.creation_rolls.order_by("id").iterator():
        faces = " ".join(map(str, row.faces))
        yield [row.at.isoformat(), row.player, row.character_name, row.label, faces, row.source, row.again, row.outside]


def _rolls(me: Member) -> Iterable[list[object]]:
    yield ["When", "Who", "Character", "Roll", "Dice", "Faces", "Total", "Secret", "Undone"]
    for act in campaign_rolls(me).select_related("by").reverse().iterator():
        if result := act.result:
            rolled = [result.label, str(result.dice), " ".join(map(str, result.faces)), result.total]
            yield [act.at.isoformat(), str(act.by or ""), act.name, *rolled, act.secret, act.undone]
