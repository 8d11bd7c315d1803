import os
import re
import sqlite3
import subprocess
from contextlib import closing

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from characters.models import Character
from characters.services.new_characters import fill_empty_installation
from tests.server import MUSTERBOOK


def test_demo_fills_an_empty_installation_once_under_the_password_that_it_prints(tmp_path):
    def demo():
        env = os.environ | {"MUSTERBOOK_DATA": str(tmp_path)}
        return subprocess.run([MUSTERBOOK, "demo"], env=env, capture_output=True, text=True)

    first, second = demo(), demo()

    with closing(sqlite3.connect(tmp_path / "musterbook.sqlite3")) as database:
        [(hashed,)] = database.execute("SELECT password FROM accounts_user")
        finished = "SELECT count(finished_at) FROM characters_character GROUP BY game_id"
        counts = [count for (count,) in database.execute(finished)]
    assert PBKDF2PasswordHasher().verify(re.search(r"Password: (\S{16})", first.stdout)[1], hashed)
    assert len(counts) == 4
    assert min(counts) >= 3
    assert f"Added {sum(counts)} characters" in first.stdout
    assert (second.returncode, second.stdout) == (1, "")
    assert "nothing was added" in second.stderr


def test_demo_leaves_an_installation_in_use_alone(user):
    assert fill_empty_installation("demo") is None
    assert not Character.objects.exists()
