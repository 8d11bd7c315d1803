"""psycopg has no wheel for some processors, and there it cannot be imported without the system's libpq."""

import pytest

from tests.config.installation import refused, succeeded
from tests.server import musterbook

pytestmark = pytest.mark.slow


@pytest.fixture
def env(tmp_path):
    (tmp_path / "psycopg.py").write_text("raise ImportError('no pq wrapper available')")
    return {"PYTHONPATH": str(tmp_path), "DATABASE_URL": ""}


def test_sqlite_is_backed_up_and_restored(tmp_path, env):
    data = tmp_path / "data"
    backup = tmp_path / "backup.sqlite3"
    succeeded(musterbook(data, "admin", "Robin", env=env))
    succeeded(musterbook(data, "backup", backup, env=env))
    assert "Restored" in succeeded(musterbook(data, "restore", backup, env=env))


def test_postgresql_is_refused_with_the_cause(tmp_path, env):
    env["DATABASE_URL"] = f"postgresql:///musterbook?host={tmp_path}"
    assert "libpq" in refused(musterbook(tmp_path / "data", "invite", env=env))
