import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import postgresql
from tests.config.installation import DUMP, FILL, python, succeeded
from tests.server import musterbook


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    data = tmp_path_factory.mktemp("original")
    session, rows = python(data, FILL + DUMP).split("\n", 1)
    assert bytes(range(256)).hex() in rows
    return SimpleNamespace(data=data, session=session, rows=rows, backup=Path(succeeded(musterbook(data, "backup"))))


@pytest.fixture
def data(original, tmp_path):
    return shutil.copytree(original.data, tmp_path / "data", ignore=shutil.ignore_patterns("backups"))


@pytest.fixture
def on_postgresql(data):
    return {"DATABASE_URL": postgresql.database_for(data)}
