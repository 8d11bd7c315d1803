"""What a real server does for its data while it runs and as it stops."""

import os
import shutil
import signal
import stat
from urllib.error import HTTPError

import pytest

from tests.config.installation import DUMP, in_file, python, succeeded
from tests.server import PATIENCE, musterbook, query, serving, wait_until

DAILY = {"MUSTERBOOK_DAILY_BACKUPS": "on"}
CHANGE = "UPDATE accounts_user SET first_name = 'Newest'"
CHANGED = "SELECT DISTINCT first_name FROM accounts_user"
SIGN_IN = """
from django.test import Client
from characters.models import User
client = Client()
client.force_login(User.objects.earliest("pk"))
print(client.session.session_key)
"""
SAVED = "SELECT name FROM characters_backupstatus WHERE name <> ''"


def test_a_server_backs_up_at_start_and_after_a_sitting_and_names_the_last_at_the_next_start(data):
    with serving(data, env=DAILY) as server:
        wait_until(lambda: server.query(SAVED))
        server.query(CHANGE)
        server.query("UPDATE characters_backupstatus SET saved_at = datetime(saved_at, '-2 hours')")
    first, last = sorted(data.glob("backups/*"))
    assert [in_file(backup, CHANGED) for backup in (first, last)] == [[("",)], [("Newest",)]]
    assert stat.S_IMODE(last.stat().st_mode) == 0o600
    with serving(data, "--workers", "1", env=DAILY) as server:
        server.wait_for(f" UTC: {last}")


def test_two_servers_on_one_postgresql_write_one_backup_that_restores(original, data, on_postgresql, tmp_path):
    succeeded(musterbook(data, "move-to-postgresql", env=on_postgresql))
    other = shutil.copytree(data, tmp_path / "other")
    env = DAILY | on_postgresql
    with serving(data, "--workers", "1", env=env), serving(other, "--workers", "1", env=env) as second:
        wait_until(lambda: second.query(SAVED))
    [backup] = tmp_path.glob("*/backups/*")
    succeeded(musterbook(tmp_path / "laptop", "restore", backup))
    assert python(tmp_path / "laptop", DUMP) == original.rows


def test_closing_the_terminal_leaves_every_write_in_the_one_file(data, tmp_path):
    with serving(data, "--workers", "1") as server:
        server.get("/health/")  # The worker's connection now keeps the log from being emptied.
        server.query(CHANGE)
        os.killpg(server.process.pid, signal.SIGHUP)
        server.process.wait(PATIENCE)
    assert in_file(shutil.copy(data / "musterbook.sqlite3", tmp_path), CHANGED) == [("Newest",)]


def test_writes_reach_the_file_while_serving_in_case_it_is_killed(data):
    with serving(data, "--workers", "1") as server:
        server.get("/health/")
        query(data, CHANGE)
        wait_until(lambda: b"Newest" in (data / "musterbook.sqlite3").read_bytes())
        assert server.process.poll() is None


def test_a_page_that_meets_damage_points_to_restore(data):
    [(page,)] = query(data, "SELECT rootpage FROM sqlite_master WHERE name = 'characters_character'")
    with (data / "musterbook.sqlite3").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"rot" * 1000)
    with serving(data, "--workers", "1", env=DAILY) as server:
        server.wait_for("run `musterbook restore FILE`")
        with pytest.raises(HTTPError, match="503") as answer:
            server.get("/", {"Cookie": f"musterbook_session={python(data, SIGN_IN)}"})
        assert b"musterbook restore" in answer.value.read()


def test_a_public_server_without_an_administrator_says_how_to_get_in(data):
    with serving(data, "--workers", "1", env={"MUSTERBOOK_URL": "https://muster.example"}) as server:
        server.wait_for("Run: musterbook admin YOURNAME")
