"""The data folder holds the database and the secret key, which only their owner can read."""

import os
import secrets
from pathlib import Path
from typing import NamedTuple

import platformdirs
from filelock import FileLock

DATABASE_FILE = "musterbook.sqlite3"
KEY_FILE = "secret-key"


class DataFolder(NamedTuple):
    path: Path
    database: Path
    secret_key: str


def open_data_folder(*, with_sqlite: bool = True) -> DataFolder:
    """Find the data folder and make whatever it lacks, or stop the program with the reason."""
    chosen = os.environ.get("MUSTERBOOK_DATA") or platformdirs.user_data_dir("musterbook", appauthor=False)
    folder = Path(chosen).expanduser().absolute()
    database = folder / DATABASE_FILE
    try:
        # A folder that already exists keeps its mode, as others may share it. The files are private either way.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not with_sqlite:
            return DataFolder(folder, database, secret_key="")
        if not database.exists():
            database.touch(mode=0o600)
        return DataFolder(folder, database, read_secret_key(folder / KEY_FILE))
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
    raise SystemExit(f"Cannot use the data folder {folder}: {reason}. Set MUSTERBOOK_DATA to use another folder.")


def read_secret_key(path: Path) -> str:
    """Return the key in the file, after making one if there is no file."""
    if not path.exists():
        _write_secret_key(path)
    key = path.read_text("latin-1").strip()
    if not key:
        raise SystemExit(f"The secret key in {path} is empty. Delete the file for a new key, which signs everyone out.")
    return key


def _write_secret_key(path: Path) -> None:
    """Make the key under a lock and rename it into place, so that processes starting together agree on a whole one."""
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        if path.exists():
            return
        draft = path.with_suffix(".unfinished")
        draft.touch(mode=0o600)
        with draft.open("w", encoding="ascii") as file:
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
