"""What can be stored goes round, in few queries and however it was zipped. What only unpacks to much does not."""

import io
import unicodedata
import zipfile
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.common.errors import Refused
from characters.models import Campaign
from characters.services import advancement, character_export, content, play
from characters.services.access import Access
from characters.services.earlier_texts import read_texts
from characters.services.export_formats import LONG_LISTS
from characters.transfer import archive_export, archive_import, archive_reader
from config.commands import accounts
from rulesets.core import limits
from rulesets.core.entries import Entry
from rulesets.core.file import size_of
from rulesets.core.packs import CONTENT_BYTES, pack_to_json, read_pack
from tests.characters.campaign_support import new_user_client
from tests.characters.support import edit, make, text_of, url
from tests.characters.transfer.played_campaign import GM, PlayedCampaign
from tests.characters.transfer.support import download, unzipped, upload, zipped
from tests.server import run_command


class LegacyName(zipfile.ZipInfo):
    """A file whose name is written in some encoding, without the flag that says UTF-8."""

    encoding = "utf-8"

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.filename.encode(self.encoding, "replace"), self.flag_bits


def zip_again(files, rename=str, encoding=None, more=()):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as written:
        for name, body in {
            **{rename(name): data for name, data in files.items()},
            **dict.fromkeys(more, b""),
        }.items():
            member = type("Member", (LegacyName,), {"encoding": encoding})(name) if encoding else name
            written.writestr(member, body)
    return archive.getvalue()


def decompose(name):
    return unicodedata.normalize("NFD", f"Zoë’s export/{name}")


ZIPPERS = {
    "a wrapping folder": {"rename": "export/{}".format, "more": ["export/", "export/campaigns/"]},
    "decomposed letters": {"rename": decompose},
    "backslashes": {"rename": lambda name: f"export/{name}".replace("/", "\\")},
    "macOS": {"rename": decompose, "encoding": "utf-8", "more": ["__MACOSX/x/._musterbook.json", ".DS_Store"]},
    "Windows in Europe": {"encoding": "cp850"},
    "Windows in Russia": {"encoding": "cp866"},
}


@pytest.mark.parametrize("zipper", ZIPPERS)
def test_an_archive_that_was_zipped_again_imports_the_same(db, zipper):
    played = PlayedCampaign("cradle")
    files = unzipped(download(played.clients[GM], reverse("account_archive")))
    newcomer = new_user_client("Nia")
    assert "Imported Zoë’s Long Haul, with 2" in text_of(upload(newcomer, zip_again(files, **ZIPPERS[zipper])))
    assert sorted(map(str, newcomer.user.characters.all())) == ["Bo the Bold", "Zoë Müller the Bold"]


def test_two_exports_in_one_archive_are_refused_rather_than_one_lost(player):
    archive = zipped({f"{folder}/musterbook.json": {"format": 2} for folder in "ab"})
    assert "holds several exports" in text_of(upload(player, archive))


def test_an_archive_that_unpacks_to_too_much_is_refused_before_anything_is_unpacked(player, monkeypatch):
    monkeypatch.setattr(archive_reader, "UNPACKED_BYTES", 1_000_000)
    archive = zipped({"musterbook.json": {"format": 2}, "a.json": b" " * 600_000, "b.json": b" " * 600_000})
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert "unpack to at most 1 MB" in text_of(upload(player, archive))


def count_queries(work):
    with CaptureQueriesContext(connection) as queries:
        result = work()
    return len(queries), result


def test_thirty_more_characters_cost_no_query_to_export_and_few_to_import(player, user):
    download(player, reverse("account_archive"))  # The first one also starts the count of downloads.
    counts = []
    for count in (2, 30):
        for _ in range(count):
            make(user, "cradle", finish=True)
        exporting, archive = count_queries(lambda: download(player, reverse("account_archive")))
        newcomer = new_user_client("Nia")
        counts.append((exporting, count_queries(lambda: upload(newcomer, archive))[0]))  # noqa: B023
    assert (counts[1][0] - counts[0][0], counts[1][1] - counts[0][1] < 15) == (0, True), counts


def test_a_long_story_with_a_long_history_is_exported_in_little_room_and_comes_back_exactly(player, user):
    chance = Random(0)
    story = " ".join(chance.randbytes(4).hex() for _ in range(10_000))
    character = make(user, "cradle", {"story": story}, finish=True)
    for number in range(20):
        advancement.grant_advance(character, user, {"xp": 1})
        story = story.replace(" ", f" day {number}. ", 1)[:-20] + " And so it went on."
        edit(character, character.document.with_answers({"story": story}))
    export = player.get(url("file", character)).content
    newcomer = new_user_client("Nia")
    upload(newcomer, export)
    before = [each.read_file() for each in character.versions.order_by("id")]
    after = [each.read_file() for each in newcomer.user.characters.get().versions.order_by("id")]
    assert after == [*before, character.file]
    # The file, the newest entry of its history and the newest earlier text each hold the story.
    assert len(export) < 3.3 * len(story)


def test_a_log_that_fills_many_files_keeps_its_order_and_what_answered_what(db, monkeypatch):
    def read_log(campaign):
        events = list(campaign.play_events.order_by("id"))
        numbers = {event.pk: number for number, event in enumerate(events)}
        return [(event.at, str(event), event.name, numbers.get(event.answers)) for event in events]

    monkeypatch.setattr(archive_export, "PART_BYTES", 1)
    played = PlayedCampaign("cradle").play(["move_fight", "move_deal_damage", "move_roll"])
    upload(new_user_client("Nia"), download(played.clients[GM], url("campaign_archive", played.campaign)))
    assert read_log(Campaign.objects.exclude(pk=played.pk).get()) == read_log(played.campaign)


@pytest.fixture
def fullest(make_campaign):
    """Return a table that has the most entries, and nearly the most bytes of them."""
    table = make_campaign("cradle")
    text = "Верёвка, длинная&крепкая." * 80
    fields = {"kind": "gear", "text": text, "cost": 1, "detail": "1d6", "group": "Tools", "bonuses": {"hp": 1}}
    entries = [Entry(id=f"rope-{number}", name=f"Rope {number}", **fields) for number in range(limits.ENTRIES)]
    assert 0.9 < size_of(pack_to_json(table.campaign.game, entries)) / CONTENT_BYTES < 1
    table.campaign.store_entries(entries)
    return table


@pytest.mark.slow
def test_a_campaign_with_the_most_content_goes_round(fullest):
    upload(new_user_client("Nia"), download(fullest.gm, fullest.url("campaign_archive")))
    assert Campaign.objects.exclude(pk=fullest.campaign.pk).get().all_entries() == fullest.campaign.all_entries()


@pytest.mark.slow
@pytest.mark.parametrize("address", [("export_table", "gear", "xlsx"), ("export_table", "gear", "csv")], ids=str)
def test_a_table_of_the_most_content_is_read_again(fullest, address):
    pack = read_pack(fullest.campaign.game, "gear", fullest.gm.get(fullest.url(*address)).content)
    assert (pack.faults, pack.entries) == ([], fullest.campaign.all_entries())


def test_more_content_than_could_go_round_is_not_stored(make_campaign, monkeypatch):
    table = make_campaign("cradle")
    monkeypatch.setattr(content, "CONTENT_BYTES", 1_000)
    with pytest.raises(Refused, match="own entries hold at most"):
        content.prepare_entries(table.campaign, table.gm.user, [Entry(kind="gear", id="a", name="A", text="a" * 1_000)])


def test_the_host_imports_an_archive_that_is_too_large_to_upload(player, user, other_user, monkeypatch, tmp_path):
    make(user, "cradle")
    (path := tmp_path / "all.zip").write_bytes(download(player, reverse("account_archive")))
    monkeypatch.setattr(archive_import, "ARCHIVE_BYTES", 1)
    monkeypatch.setattr(archive_import, "MOST_CHARACTERS", 0)
    monkeypatch.setattr(archive_reader, "UNPACKED_BYTES", 1)
    monkeypatch.setattr(accounts, "start_with_database", lambda: None)
    assert "musterbook import" in text_of(upload(player, path.read_bytes()))
    assert (run_command(["import", "Morgan", str(path)]), other_user.characters.count()) == (0, 1)


@pytest.fixture(params=["rows", "bytes"])
def outgrown(request, user, monkeypatch):
    """Return a character whose past is too long for one export, by its number of rows or by its size."""
    character = make(user, "cradle", finish=True)
    for number in range(10):
        edit(character, character.document.with_answers({"story": f"Day {number}. " * 30}))
        advancement.grant_advance(character, user, {"xp": 1})
        play.roll(Access(character, user), dice="d20", label=f"Roll {number}")
    monkeypatch.setattr(character_export, "OVERFLOW_BYTES", 500)
    if request.param == "rows":
        monkeypatch.setattr(character_export, "LONG_LISTS", dict.fromkeys(LONG_LISTS, 3))
    else:
        monkeypatch.setattr(character_export, "SPARE", limits.EXPORT_BYTES - 5_000)
    return character


def test_the_host_imports_all_of_a_character_that_has_outgrown_its_export(
    player, outgrown, other_user, monkeypatch, tmp_path
):
    def read_past(character):
        return (
            [each.read_file() for each in character.versions.exclude(event="Imported").order_by("id")],
            [text for _, text in read_texts(character.earlier_texts.order_by("-id"))],
            [each.roll for each in character.play_events.order_by("id")],
            list(character.creation_rolls.values_list("key", "faces", "at")),
        )

    (path := tmp_path / "all.zip").write_bytes(download(player, reverse("account_archive")))
    monkeypatch.setattr(accounts, "start_with_database", lambda: None)
    run_command(["import", "Morgan", str(path)])
    assert read_past(other_user.characters.get()) == read_past(outgrown)


def test_an_upload_says_that_the_archive_has_more_than_it_took(player, outgrown):
    answer = upload(new_user_client("Nia"), download(player, reverse("account_archive")))
    assert "older entries, so keep the archive" in text_of(answer)


def test_whoever_downloads_a_file_that_leaves_entries_out_is_told(player, outgrown):
    left_out = player.get(url("file", outgrown)).json()["record"]["history_left_out"]
    assert f"had no room for {left_out} older entries" in text_of(player.get(url("sheet", outgrown)))
