import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.data_folder import open_data_folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MUSTERBOOK_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_folder_and_its_files_are_private(folder):
    open_data_folder()
    assert mode(folder) == 0o700
    modes = {file.name: mode(file) for file in folder.iterdir() if file.suffix != ".lock"}
    assert modes == {"secret-key": 0o600, "musterbook.sqlite3": 0o600}


def test_the_first_start_needs_no_hard_links(folder, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError("exFAT has no links")

    monkeypatch.setattr("os.link", refuse)
    assert open_data_folder().secret_key == (folder / "secret-key").read_text()


def test_starting_together_or_later_gives_the_same_key(folder):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: open_data_folder().secret_key, range(8)))
    assert keys == {open_data_folder().secret_key}


def test_each_installation_has_a_long_key_of_its_own(folder, settings):
    assert open_data_folder().secret_key != settings.SECRET_KEY
    assert len(open_data_folder().secret_key) >= 50


def test_an_emptied_key_is_reported(folder):
    open_data_folder()
    (folder / "secret-key").write_text("")
    with pytest.raises(SystemExit, match="secret-key is empty"):
        open_data_folder()


def test_the_default_is_in_the_users_own_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("MUSTERBOOK_DATA")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert open_data_folder().path.is_relative_to(tmp_path)
