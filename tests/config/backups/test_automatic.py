"""When automatic backups are taken, copied and thinned. `test_upkeep.py` has a real server take them."""

import stat
from datetime import UTC, datetime, timedelta
from queue import SimpleQueue
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from characters.models import ApiToken, BackupStatus, Character, RateCount, Receipt, User
from config.backups import automatic, fingerprint, saving, thinning
from config.database.errors import DamagedError
from config.database.locks import BACKING_UP, lock_database
from config.server import upkeep
from tests.characters.support import make
from tests.config.installation import in_file
from tests.server import PATIENCE

MONDAY = datetime(2027, 3, 1, 19, tzinfo=UTC)


@pytest.fixture
def folders(settings, tmp_path, monkeypatch, user):
    """A backup is a tiny file here, as the tests' database is inside a transaction."""
    monkeypatch.setattr(saving, "back_up", lambda path: in_file(path, "CREATE TABLE data (id integer)"))
    settings.DATA_DIR = tmp_path
    settings.BACKUPS_DIR = tmp_path / "backups"
    settings.SECOND_BACKUPS_DIR = tmp_path / "stick"
    settings.SECOND_BACKUPS_DIR.mkdir()
    return SimpleNamespace(first=settings.BACKUPS_DIR, second=settings.SECOND_BACKUPS_DIR)


@pytest.fixture
def keep(folders, monkeypatch):
    def keep(*, changed=True, stopping=False, **since_monday):
        now = MONDAY + timedelta(**since_monday)
        monkeypatch.setattr(timezone, "now", lambda: now)
        if changed:
            User.objects.update(first_name=str(now))
        automatic.keep_backups(stopping=stopping)

    return keep


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def count(folder):
    return len(names(folder))


@pytest.mark.parametrize(
    ("later", "backups"),
    [
        ({"hours": 4}, 1),
        ({"hours": 6}, 2),
        ({"days": 30, "changed": False}, 1),
        ({"days": -400}, 2),
        ({"hours": 4, "stopping": True}, 2),
        ({"minutes": 5, "stopping": True}, 1),
        ({"hours": 4, "stopping": True, "changed": False}, 1),
    ],
    ids=["same day", "next day", "no change", "clock set back", "an evening", "a restart", "an idle evening"],
)
def test_a_backup_is_due_on_a_new_day_or_after_a_sitting_if_anything_changed(folders, keep, later, backups):
    keep()
    keep(**later)
    assert count(folders.first) == backups


def test_a_laptop_that_wakes_looks_at_once_whether_a_backup_is_due(monkeypatch):
    looks = SimpleQueue()
    clock = SimpleNamespace(time=MONDAY.timestamp)
    monkeypatch.setattr(upkeep, "time", clock)
    monkeypatch.setattr(upkeep, "TICK_SECONDS", 0.01)
    monkeypatch.setattr(upkeep, "_run_chore", Mock())
    monkeypatch.setattr(upkeep, "_do_chores", lambda: looks.put(clock.time()))
    monkeypatch.setattr(upkeep, "_write_notes", str)
    monkeypatch.setattr(upkeep, "connection", Mock())
    with upkeep.run_upkeep():
        looks.get(timeout=PATIENCE)
        clock.time = (MONDAY + timedelta(days=7)).timestamp
        assert looks.get(timeout=PATIENCE) == clock.time()


def test_the_hourly_chores_delete_what_has_expired_even_without_backups(db, settings, monkeypatch):
    settings.BACKS_UP_DAILY = False
    monkeypatch.setattr(upkeep, "connection", Mock())
    for key, hours in [("old", -1), ("new", 1)]:
        end = timezone.now() + timedelta(hours=hours)
        Receipt.objects.create(key=key, result={}, expires_at=end)
        Session.objects.create(pk=key, expire_date=end)
    upkeep._do_chores()
    assert (Receipt.objects.get().key, Session.objects.get().pk) == ("new", "new")


def test_an_installation_without_accounts_has_no_backup(folders, keep):
    User.objects.all().delete()
    keep()
    assert not names(folders.second)


def test_no_backup_is_taken_while_another_server_is_at_it(folders, keep):
    with lock_database(BACKING_UP):
        keep()
    assert not names(folders.second)


@pytest.mark.postgresql_only
def test_a_server_with_other_folders_does_not_repeat_todays_backup(keep, settings, tmp_path):
    keep()
    settings.BACKUPS_DIR = tmp_path / "another"
    settings.SECOND_BACKUPS_DIR = None
    keep(hours=1)
    assert not settings.BACKUPS_DIR.exists()


def test_a_backup_that_has_been_deleted_is_made_again(folders, keep):
    keep()
    for folder in (folders.first, folders.second):
        (folder / BackupStatus.load().name).unlink()
    keep(hours=1, changed=False)
    assert count(folders.first) == 1


def test_the_second_folder_gets_a_private_copy(folders, keep):
    keep()
    [name] = names(folders.first)
    assert (folders.second / name).read_bytes() == (folders.first / name).read_bytes()
    assert stat.S_IMODE((folders.second / name).stat().st_mode) == 0o600


def test_an_unplugged_second_folder_is_a_fault_that_stops_nothing(folders, keep):
    folders.second.rmdir()
    keep()
    assert count(folders.first) == 1
    assert "there is no folder" in BackupStatus.load().second_fault


def test_a_second_folder_that_comes_back_catches_up(folders, keep):
    folders.second.rmdir()
    keep()
    folders.second.mkdir()
    keep(hours=1, changed=False)
    assert names(folders.second) == names(folders.first)
    assert not BackupStatus.load().second_fault


def test_the_second_folder_gets_a_backup_when_the_first_cannot(folders, keep):
    folders.first.write_text("in the way")
    keep()
    assert count(folders.second) == 1


def test_a_backup_does_not_take_the_last_room_on_sqlites_disk(folders, keep, tmp_path, monkeypatch):
    (tmp_path / "musterbook.sqlite3").write_bytes(bytes(1000))
    monkeypatch.setattr(automatic, "connection", SimpleNamespace(vendor="sqlite"))
    monkeypatch.setattr(automatic.shutil, "disk_usage", lambda folder: SimpleNamespace(free=1999))
    keep()
    assert "nearly full" in BackupStatus.load().fault


def test_a_backup_that_has_rotted_is_not_copied(folders, keep):
    keep()
    [name] = names(folders.second)
    (folders.second / name).unlink()
    (folders.first / name).write_text("rot" * 1000)
    keep(hours=1, changed=False)
    assert "is damaged" in BackupStatus.load().second_fault


def test_failing_backups_thin_nothing_and_say_how_to_restore(folders, keep, monkeypatch):
    def fail(path):
        raise DamagedError("the database is damaged")

    for hours in range(3):
        keep(hours=hours, stopping=True)
    monkeypatch.setattr(saving, "back_up", fail)
    keep(days=100)
    assert count(folders.first) == 3
    assert "musterbook restore" in BackupStatus.load().fault


def test_a_hundred_days_leave_seven_days_and_eight_weeks_in_each_folder(folders, keep):
    for days in range(100):
        keep(days=days)
    # The last is on Tuesday 8 June. Before the last seven days, each week keeps its Sunday.
    expected = ["04-25", "05-02", "05-09", "05-16", "05-23", "05-30", *(f"06-0{day}" for day in range(2, 9))]
    assert [name[15:20] for name in names(folders.first)] == expected
    assert names(folders.second) == names(folders.first)


def test_thinning_spares_every_file_that_this_installation_did_not_take_by_itself(folders, keep):
    ours = thinning.name_automatic_backup(MONDAY - timedelta(days=900))
    others = [
        f"keep-{ours}",
        f"{ours}.copy",
        "automatic-2020-01-01-120000-0123abcd.sqlite3",
        "musterbook-2020-01-01-120000-000000.sqlite3",
        "before-migration-30-2020-01-01.sqlite3",
    ]
    for name in [ours, *others]:
        (folders.second / name).touch()
    for weeks in range(9):
        keep(weeks=weeks)
    assert set(names(folders.second)) - set(names(folders.first)) == set(others)


def test_a_long_break_loses_no_backup():
    times = {MONDAY + timedelta(days=days) for days in range(6)}
    assert thinning.choose_kept(times, MONDAY + timedelta(days=500)) == times


def test_backups_from_the_future_take_nobodys_place():
    times = {MONDAY + timedelta(days=days) for days in [*range(-5, 1), *range(300, 400)]}
    assert thinning.choose_kept(times, MONDAY) == times


def test_merely_using_the_site_changes_nothing(user, client):
    make(user, "ail")
    ApiToken.issue(user, "Bot")
    before = fingerprint.fingerprint_data()
    client.force_login(user)
    cache.set("sign-ins", 1)
    Receipt.objects.create(key="resend", result={})
    RateCount.objects.create(key="pdf", expires_at=MONDAY)
    ApiToken.objects.update(used_on=MONDAY.date())
    assert fingerprint.fingerprint_data() == before


@pytest.mark.parametrize(
    "change", [lambda rows: rows.update(share_token="token"), lambda rows: rows.delete()], ids=["link", "deletion"]
)
def test_a_change_that_leaves_no_time_is_seen(user, change):
    make(user, "ail")
    before = fingerprint.fingerprint_data()
    change(Character.objects.all())
    assert fingerprint.fingerprint_data() != before


def test_all_that_is_ignored_exists():
    assert all(apps.get_model(label) for label in fingerprint.IGNORED_MODELS)
    for label, fields in fingerprint.IGNORED_FIELDS.items():
        assert all(apps.get_model(label)._meta.get_field(name) for name in fields)


def test_administration_shows_the_last_backup_and_the_fault(folders, keep, player):
    folders.second.rmdir()
    User.objects.update(is_superuser=True)
    automatic.keep_backups()
    page = player.get(reverse("administration"))
    assertContains(page, BackupStatus.load().name)
    assertContains(page, "The second folder lacks the last backup")


def test_administration_says_when_backups_have_stalled(player):
    User.objects.update(is_superuser=True)
    BackupStatus.objects.create(checked_at=timezone.now() - timedelta(days=2))
    assertContains(player.get(reverse("administration")), "Backups have stalled")
