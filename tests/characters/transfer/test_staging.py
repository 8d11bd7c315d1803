"""A large import holds the database's lock briefly, takes little memory, and is still all or nothing."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from characters.models import Campaign, CampaignRoll, Character, CharacterVersion, KeptNotes, User
from characters.services import character_import, saving, staging
from rulesets.core import limits
from rulesets.core.file import UnreadableError
from tests.characters.campaign_support import new_user_client
from tests.characters.memory import measure_growth
from tests.characters.support import spy, text_of
from tests.characters.transfer.support import upload, zipped
from tests.server import environment
from tests.support import case

CRADLE = case("cradle")


def archive(count, last=CRADLE):
    """Return an archive of so many characters, and a campaign with one more."""
    files = {f"{number}.json": CRADLE for number in range(count)}
    seats = [{"file": "seated.json", "gm_notes": "Owes money."}, {"file": "last.json"}]
    manifest = {
        "format": 1,
        "characters": list(files),
        "campaigns": [{"name": "Haul", "game": "cradle", "seats": seats}],
    }
    return zipped(files | {"seated.json": CRADLE, "last.json": last, "musterbook.json": manifest})


def with_history(entries):
    entry = {"revision": 1, "at": "2020-01-01T00:00:00Z", "event": "Edited", "file": CRADLE}
    return CRADLE | {"record": {"history": [entry] * entries}}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("module", "name"), [(saving, "evaluate"), (character_import, "from_json")])
def test_nothing_is_judged_inside_a_transaction(player, monkeypatch, module, name):
    locked = spy(monkeypatch, module, name, lambda: connection.in_atomic_block)
    upload(player, archive(2, with_history(3)))
    assert set(locked) == {False}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("content", "total"), [(lambda: archive(130), 132), (lambda: with_history(1500), 1501)])
def test_no_transaction_stores_half_of_a_large_import(player, monkeypatch, content, total):
    stored = spy(monkeypatch, connection, "commit", CharacterVersion.objects.count)
    upload(player, content())
    assert stored[-1] == total
    assert max(after - before for before, after in zip([0, *stored], stored, strict=False)) < total / 2


@pytest.mark.django_db(transaction=True)
def test_everything_becomes_the_importers_at_once(player, user, monkeypatch):
    owned = spy(monkeypatch, connection, "commit", lambda: (user.characters.count(), user.memberships.count()))
    upload(player, archive(30))
    assert set(owned) == {(0, 0), (32, 1)}


def test_the_history_and_the_dice_name_the_importer(player, user):
    upload(player, archive(0))
    assert {version.by for version in CharacterVersion.objects.all()} == {user}
    assert {roll.player for roll in CampaignRoll.objects.all()} == {str(user)}


def test_a_fault_in_the_last_file_leaves_nothing(player, user):
    assert "last.json: it is not a character of" in text_of(upload(player, archive(30, case("ail"))))
    assert [model.objects.count() for model in (Character, Campaign, KeptNotes, User)] == [0, 0, 0, 1]


def test_a_resend_that_overtakes_the_first_import_imports_once(player, user, monkeypatch):
    content = archive(2)
    prepare_import = character_import.prepare_import

    def resend_first(*arguments, **options):
        monkeypatch.setattr(character_import, "prepare_import", prepare_import)
        upload(player, content, token="once")
        return prepare_import(*arguments, **options)

    monkeypatch.setattr(character_import, "prepare_import", resend_first)
    upload(player, content, token="once")
    assert Character.objects.count() == user.characters.count() == 4


@pytest.fixture
def holder(player, monkeypatch):
    """Return the holder of an import whose process ended just before the handover."""
    with monkeypatch.context() as patch:
        patch.setattr(staging.Staging, "hand_over", lambda self: None)
        patch.setattr(staging, "_delete_holder", lambda holder: None)
        upload(player, archive(1))
    return User.objects.get(is_active=False)


@pytest.mark.parametrize(("hours", "left"), [(1, 3), (7, 0)])
def test_only_an_old_holder_is_cleaned_up(holder, hours, left):
    User.objects.filter(pk=holder.pk).update(date_joined=timezone.now() - timedelta(hours=hours))
    staging.delete_abandoned_imports()
    assert Character.objects.count() == left


def test_an_administrator_does_not_see_a_holder(holder):
    client = new_user_client("Admin")
    User.objects.filter(pk=client.user.pk).update(is_superuser=True)
    assert holder not in client.get(reverse("administration")).context["accounts"]


def test_an_archive_with_too_many_files_is_refused(player):
    assert "at most 50,000 files" in upload(player, zipped(dict.fromkeys(map(str, range(50_001)), b""))).text


SETUP = """
from config.startup import start_with_database
start_with_database("config.settings")
from characters.models import User
from characters.services.access import Access
from characters.services.character_export import export_character
from characters.services.character_import import import_file
user = User.objects.create_user("Robin")
"""


@pytest.mark.slow
def test_a_long_history_is_imported_and_exported_in_little_memory(tmp_path):
    file = CRADLE | {"advances": [{"xp": 1, "skills": {"a": 1}}] * 300}
    entry = {"revision": 1, "at": "2020-01-01T00:00:00Z", "event": "Edited", "file": file}
    (path := tmp_path / "long.json").write_text(json.dumps(CRADLE | {"record": {"history": [entry] * 1500}}))
    work = f"export_character(Access(import_file(user, Path({str(path)!r}).read_bytes()), user))"
    assert measure_growth(SETUP, work, environment(tmp_path / "data")) < 130


@pytest.mark.slow
@pytest.mark.parametrize("item", ["{}", '"ab"', "[[[[[[[[]]]]]]]]"])
@pytest.mark.parametrize("record", ['{"x": [%s]}', '{"history": [{"revision": 1, "file": {"x": [%s]}}]}'])
def test_a_large_file_of_tiny_values_is_refused_in_little_memory(tmp_path, record, item):
    items = ",".join([item] * (24_000_000 // (len(item) + 1)))
    (path := tmp_path / "junk.json").write_text(f'{{"record": {record % items}}}')
    setup = "import pytest\nfrom rulesets.core.file import UnreadableError, load"
    work = f"with pytest.raises(UnreadableError, match='1,000,000 keys'): load(Path({str(path)!r}).read_bytes())"
    assert measure_growth(setup, work) < 130


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_long_history_does_not_count_against_the_limit_on_values(user, monkeypatch, encoding):
    monkeypatch.setattr(limits, "JSON_ITEMS", 2_000)
    entry = {"revision": 1, "at": "2020-01-01T00:00:00Z", "event": "Edited", "file": CRADLE}
    text = json.dumps(CRADLE | {"record": {"history": [entry] * 100}})
    assert text.count(":") > 2_000
    assert character_import.import_file(user, text.encode(encoding)).versions.count() == 101


def test_faults_past_listing_are_counted(user):
    record = {f"key{number}": 1 for number in range(50_001)}
    with pytest.raises(UnreadableError, match="50,001 unknown keys or faulty values"):
        character_import.import_file(user, json.dumps(CRADLE | {"record": record}).encode())
