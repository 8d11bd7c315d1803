"""Telling the user of a command why the database let it down."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connection
from filelock import Timeout


class StorageError(Exception):
    """A file or database cannot be used. The message says why."""


@contextmanager
def exit_on_failure(heading: str) -> Iterator[None]:
    """End the program with one sentence if the disk or the database fails."""
    try:
        yield
    except Timeout:
        raise SystemExit(f"{heading}: Musterbook is running. Stop every server, then try again.") from None
    except (StorageError, Error, sqlite3.Error, OSError) as error:
        raise SystemExit(f"{heading}: {str(error).strip().rstrip('.?')}.") from None


def describe_database() -> str:
    """Say where the data is, in words that fit into a message."""
    if connection.vendor == "sqlite":
        return f"the data folder {settings.DATA_DIR}"
    return f"the PostgreSQL database {connection.settings_dict['NAME']}"
