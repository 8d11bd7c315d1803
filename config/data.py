"""The data folder: the database and the secret key, readable by their owner alone."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

import platformdirs

DATABASE_FILE = "musterbook.sqlite3"
KEY_FILE = "secret-key"


class Data(NamedTuple):
    folder: Path
    database: Path
    secret_key: str


def open_data(*, embedded: bool = True) -> Data:
    """Find the data folder and make whatever it lacks, or stop the program with the reason."""
    chosen = os.environ.get("MUSTERBOOK_DATA") or platformdirs.user_data_dir("musterbook", appauthor=False)
    folder = Path(chosen).expanduser().absolute()
    database = folder / DATABASE_FILE
    try:
        # A folder that already exists keeps its mode, as others may share it. The files are private either way.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not embedded:
            return Data(folder, database, secret_key="")
        if not database.exists():
            database.touch(mode=0o600)
        return Data(folder, database, secret_key(folder / KEY_FILE))
    except FileExistsError:
        refuse_folder(folder, "it is a file")
    except OSError as error:
        refuse_folder(folder, error.strerror)


def refuse_folder(folder: Path, reason: object) -> NoReturn:
    raise SystemExit(f"Cannot use the data folder {folder}: {reason}. Set MUSTERBOOK_DATA to use another folder.")


def secret_key(path: Path) -> str:
    if not path.exists():
        # Linking a finished file into place means that processes starting together agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    key = path.read_text("latin-1").strip()
    if not key:
        raise SystemExit(f"The secret key in {path} is empty. Delete the file for a new key, which signs everyone out.")
    return key
