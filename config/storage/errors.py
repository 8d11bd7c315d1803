import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error

from config.storage.locks import Busy


class Unusable(Exception):
    """A file or database that cannot be used, and why."""


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """End a command with one sentence when the disk or the database lets it down."""
    try:
        yield
    except Busy:
        raise SystemExit(f"{failure}: Musterbook is running. Stop every server, then try again.") from None
    except (Unusable, Error, sqlite3.Error, OSError) as error:
        raise SystemExit(f"{failure}: {str(error).strip().rstrip('.?')}.") from None
