"""Backups, restores and the move. The tests that need PostgreSQL start it themselves."""

import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from config.backups import files
from config.database.errors import explain_failure, list_backups
from tests.config.installation import DUMP, in_file, python, refused, succeeded
from tests.server import PATIENCE, environment, musterbook, query, serving, wait_until

NAMES = "SELECT username FROM accounts_user ORDER BY id"
FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('characters', '9999_later', '2040-01-01')"
# allauth's tables are empty, and only one migration of ours waits on them.
UNDO_A_MIGRATION = [
    "DROP TABLE account_emailconfirmation",
    "DROP TABLE account_emailaddress",
    "DELETE FROM django_migrations WHERE app = 'account' OR name = '0004_email_addresses'",
]


def test_a_backup_is_one_private_file(original):
    assert list(original.backup.parent.iterdir()) == [original.backup]
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600


def test_a_backup_holds_what_was_committed_and_not_a_write_under_way(data, tmp_path):
    with closing(sqlite3.connect(data / "musterbook.sqlite3")) as writer:
        with writer:
            writer.execute("UPDATE accounts_user SET username = 'Committed' WHERE id = 700")
        writer.execute("UPDATE accounts_user SET username = 'Under way' WHERE id = 700")
        files.copy_sqlite(data / "musterbook.sqlite3", tmp_path / "out")
    assert in_file(tmp_path / "out", NAMES)[-1] == ("Committed",)


def test_a_backup_never_overwrites_a_file(data, tmp_path):
    (tmp_path / "out.db").write_text("mine")
    assert "already exists" in refused(musterbook(data, "backup", tmp_path / "out.db"))
    assert (tmp_path / "out.db").read_text() == "mine"


def test_a_database_that_takes_no_writes_is_backed_up(data):
    query(data, "CREATE TRIGGER full BEFORE INSERT ON characters_backupmark BEGIN SELECT raise(FAIL, 'full'); END")
    assert in_file(succeeded(musterbook(data, "backup")), NAMES)[-1] == ("Late",)


def test_a_disk_too_full_to_open_the_database_is_named_as_the_cause():
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
    assert "disk is full" in explain_failure(error)


def test_a_backup_of_the_wrong_folder_does_not_pass_for_one(tmp_path):
    assert "no data yet" in refused(musterbook(tmp_path, "backup"))


def test_a_restore_brings_back_every_row_and_keeps_what_it_replaces(original, data):
    query(data, "UPDATE accounts_user SET username = 'Since' WHERE id = 700")
    kept = succeeded(musterbook(data, "restore", original.backup)).split(" is in ")[1]
    assert python(data, DUMP) == original.rows
    assert in_file(kept, NAMES)[-1] == ("Since",)
    assert stat.S_IMODE((data / "musterbook.sqlite3").stat().st_mode) == 0o600


def test_a_damaged_database_can_be_restored_over_and_its_bytes_are_kept(original, data):
    (data / "musterbook.sqlite3").write_text("not SQLite" * 100)
    kept = succeeded(musterbook(data, "restore", original.backup)).split(" is in ")[1]
    assert Path(kept).read_text() == "not SQLite" * 100
    assert query(data, NAMES)[-1] == ("Late",)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.unlink(), "there is no file"),
        (lambda path: path.write_text("a letter" * 100), "not a database"),
        (lambda path: path.write_bytes(b""), "not a Musterbook database"),
        (lambda path: path.write_bytes(path.read_bytes()[:50_000]), "malformed"),
        (lambda path: in_file(path, FUTURE), "newer version"),
    ],
)
def test_a_file_that_cannot_be_restored_changes_nothing(original, data, tmp_path, spoil, reason):
    spoil(shutil.copy(original.backup, tmp_path / "spoiled"))
    before = (data / "musterbook.sqlite3").read_bytes()
    assert reason in refused(musterbook(data, "restore", tmp_path / "spoiled"))
    assert (data / "musterbook.sqlite3").read_bytes() == before


def test_an_upgrade_can_be_undone_by_restoring(original, data):
    query(data, FUTURE)
    assert "newer version" in refused(musterbook(data, "invite"))
    succeeded(musterbook(data, "restore", original.backup))
    succeeded(musterbook(data, "invite"))


def test_a_running_server_allows_a_backup_but_no_restore_or_move(original, data, on_postgresql):
    with serving(data, "--workers", "1"):
        succeeded(musterbook(data, "backup"))
        assert "Stop every server" in refused(musterbook(data, "restore", original.backup))
        assert "Stop every server" in refused(musterbook(data, "move-to-postgresql", env=on_postgresql))


def test_only_a_real_migration_of_an_existing_database_is_backed_up_first(data, settings):
    def migrate(*arguments):
        command = [sys.executable, settings.BASE_DIR / "manage.py", "migrate", *arguments]
        subprocess.run(command, env=environment(data), check=True, capture_output=True)
        return set(data.glob("backups/*"))

    assert migrate() == set()
    [before_going_back] = migrate("account", "zero")
    assert in_file(before_going_back, "SELECT count(*) FROM account_emailaddress") == [(0,)]

    upgraded = musterbook(data, "invite")
    [before_upgrading] = set(data.glob("backups/*")) - {before_going_back}
    assert str(before_upgrading) in upgraded.stderr
    assert in_file(before_upgrading, NAMES)[-1] == ("Late",)
    assert not in_file(before_upgrading, "SELECT * FROM sqlite_master WHERE name = 'account_emailaddress'")


def test_no_trigger_stands_in_the_way_of_a_migration(data):
    python(data, "from config.database.changes import install_triggers; install_triggers()")
    in_file(data / "musterbook.sqlite3", *UNDO_A_MIGRATION)
    succeeded(musterbook(data, "invite"))
    assert not query(data, "SELECT name FROM sqlite_master WHERE type = 'trigger'")


def test_nothing_is_migrated_when_the_backup_fails(data):
    in_file(data / "musterbook.sqlite3", *UNDO_A_MIGRATION)
    (data / "backups").write_text("in the way")
    assert "Nothing was migrated" in refused(musterbook(data, "invite"))
    assert not query(data, "SELECT * FROM sqlite_master WHERE name = 'account_emailaddress'")


def test_the_move_carries_everything_once(original, data, on_postgresql, tmp_path):
    succeeded(musterbook(data, "move-to-postgresql", env=on_postgresql))
    next_id = "print(apps.get_model('accounts.User').objects.create_user('Next').pk)"
    assert python(data, DUMP + next_id, on_postgresql) == f"{original.rows}\n701"
    assert "not empty" in refused(musterbook(data, "move-to-postgresql", env=on_postgresql))

    with serving(tmp_path / "another machine", "--workers", "1", env=on_postgresql) as server:
        assert b"Late" in server.get("/", {"Cookie": f"musterbook_session={original.session}"})[1]
        assert "Stop every server" in refused(musterbook(data, "restore", original.backup, env=on_postgresql))


def test_the_move_leaves_another_programs_database_untouched(data, on_postgresql):
    query(data, "CREATE TABLE recipes AS SELECT 1 AS eggs", on_postgresql)
    assert "another program's tables, such as recipes" in refused(
        musterbook(data, "move-to-postgresql", env=on_postgresql)
    )
    assert query(data, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'", on_postgresql) == [("recipes",)]


def test_backups_go_both_ways_between_the_databases(original, data, on_postgresql, tmp_path):
    older = shutil.copy(original.backup, tmp_path / "older")
    in_file(older, *UNDO_A_MIGRATION)
    assert "replaced" not in succeeded(musterbook(data, "restore", older, env=on_postgresql))

    # The database is now a version behind the program, as it is between installing an upgrade and starting it.
    for statement in UNDO_A_MIGRATION:
        query(data, statement, on_postgresql)
    backup = succeeded(musterbook(data, "backup", env=on_postgresql))
    succeeded(musterbook(tmp_path / "laptop", "restore", backup))
    assert python(tmp_path / "laptop", DUMP) == original.rows

    query(data, "UPDATE accounts_user SET username = 'Since' WHERE id = 700", on_postgresql)
    in_file(older, f"UPDATE characters_character SET name = '{'x' * 9000}'")
    assert "characters_character does not fit" in refused(musterbook(data, "restore", older, env=on_postgresql))
    kept = succeeded(musterbook(data, "restore", backup, env=on_postgresql)).split(" is in ")[1]
    assert in_file(kept, NAMES)[-1] == ("Since",)
    assert query(data, NAMES, on_postgresql)[-1] == ("Late",)


@pytest.mark.parametrize("name", ["other", "other2.0", "other.disk/", "other/file.sqlite3"])
def test_a_backup_into_a_missing_folder_writes_nothing(data, tmp_path, name):
    assert "there is no folder" in refused(musterbook(data, "backup", f"{tmp_path}/{name}"))
    assert not list(tmp_path.glob("other*"))


def test_an_empty_postgresql_does_not_pass_for_an_installation_that_was_never_moved(data, on_postgresql):
    assert "Run `musterbook move-to-postgresql`" in refused(musterbook(data, "invite", env=on_postgresql))
    succeeded(musterbook(data, "invite"))


def test_backups_are_put_in_order_by_their_names_and_a_wrong_clocks_come_last(settings, tmp_path):
    settings.BACKUPS_DIR = tmp_path
    names = [
        "musterbook-2020-03-02-120000-000002.sqlite3",
        "musterbook-2020-03-02-120000-000001.sqlite3",
        "automatic-2020-03-02-090000-12345678.sqlite3",
        "before-migration-34-2020-03-01.sqlite3",
        "automatic-2999-01-01-120000-12345678.sqlite3",
    ]
    for copied_at, name in enumerate(names):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (copied_at, copied_at))
    assert [path.name for path in list_backups()] == names


def test_after_the_move_no_command_takes_the_stale_sqlite_file(original, data, on_postgresql):
    succeeded(musterbook(data, "move-to-postgresql", env=on_postgresql))
    for arguments in (["backup"], ["invite"], ["restore", original.backup]):
        assert "DATABASE_URL is not set" in refused(musterbook(data, *arguments))


@pytest.mark.parametrize(
    "lose",
    [lambda path: path.write_bytes(b""), Path.unlink, lambda path: os.truncate(path, 50_000)],
    ids=["emptied", "deleted", "cut"],
)
def test_a_lost_database_is_refused_with_the_way_back(original, data, lose):
    lose(data / "musterbook.sqlite3")
    reason = refused(musterbook(data, "invite", env={"MUSTERBOOK_SECOND_BACKUPS": str(original.backup.parent)}))
    assert f"`musterbook restore FILE`. The newest is {original.backup}" in reason


def test_an_emptied_database_can_be_restored_over(original, data):
    (data / "musterbook.sqlite3").write_bytes(b"")
    succeeded(musterbook(data, "restore", original.backup))
    assert python(data, DUMP) == original.rows


def test_deleting_the_marker_starts_a_new_installation(data):
    (data / "musterbook.sqlite3").unlink()
    (data / "database-in-use").unlink()
    succeeded(musterbook(data, "invite"))


def test_another_django_sites_database_is_left_untouched(data, on_postgresql):
    (data / "database-in-use").unlink()
    query(data, "CREATE TABLE accounts_user (id integer)", on_postgresql)
    for command in ("invite", "backup"):
        assert "another program's tables" in refused(musterbook(data, command, env=on_postgresql))
    tables = query(data, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'", on_postgresql)
    assert tables == [("accounts_user",)]


def test_the_hosts_own_table_in_our_database_stops_nothing(data):
    query(data, "CREATE TABLE scratch (id integer)")
    succeeded(musterbook(data, "invite"))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_a_backup_that_is_ended_leaves_no_hidden_copy(data, ending):
    stall = "import time, config.cli, config.backups.files as f; f.put_in_place = lambda *_: time.sleep(600)"
    with subprocess.Popen(
        [sys.executable, "-c", f"{stall}; config.cli.main(['backup'])"], env=environment(data)
    ) as run:
        wait_until(lambda: any(draft.stat().st_size for draft in data.glob("backups/*/draft.sqlite3")))
        run.send_signal(ending)
        run.wait(PATIENCE)
    assert not list((data / "backups").iterdir())


def test_a_killed_backups_draft_is_deleted_and_a_running_ones_is_not(tmp_path):
    with files.make_draft(tmp_path) as running:
        shutil.copytree(running.parent, tmp_path / ".unfinished-killed")
        files.delete_abandoned_drafts(tmp_path)
        assert list(tmp_path.iterdir()) == [running.parent]


@pytest.mark.parametrize("name", [r"\\nas\share\a.sqlite3", r"C:\Zoë 100%\a #1?.sqlite3"])
def test_sqlite_is_given_a_windows_path_as_it_is(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    in_file(name, "CREATE TABLE found (id integer)")  # Here it is only a file with an odd name.
    with closing(sqlite3.connect(files.make_sqlite_uri(PureWindowsPath(name), "mode=ro"), uri=True)) as database:
        assert database.execute("SELECT name FROM sqlite_master").fetchall() == [("found",)]
