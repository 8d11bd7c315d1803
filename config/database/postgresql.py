"""Reaching PostgreSQL without Django, as settings and locks must.

psycopg is imported only when it is used. Where it has no wheel it needs the system's libpq, which SQLite's users lack.
"""

from functools import cache
from secrets import token_urlsafe
from typing import TYPE_CHECKING, Any
from zlib import crc32

from django.utils.functional import lazy

if TYPE_CHECKING:
    import psycopg

SECRET_TABLE = "secret_key"


def parse_database_url(url: str) -> dict[str, Any]:
    try:
        import psycopg
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise SystemExit("DATABASE_URL needs PostgreSQL's library libpq here. On Debian it is libpq5.") from None
    # psycopg's own message would repeat the address, and so the password.
    refusal = SystemExit("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE.")
    try:
        options = conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        raise refusal from None
    if "dbname" not in options:
        raise refusal
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "PASSWORD": options.pop("password", ""),
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,  # A restart of PostgreSQL then fails no later request.
        "OPTIONS": {"connect_timeout": 10, "application_name": "musterbook", **options},
    }


def connect(database: dict[str, Any]) -> "psycopg.Connection[Any]":
    import psycopg

    password = database["PASSWORD"] or None
    return psycopg.connect(dbname=database["NAME"], password=password, autocommit=True, **database["OPTIONS"])


def hash_lock_name(name: str) -> int:
    return crc32(f"musterbook {name}".encode())


def load_secret_key(database: dict[str, Any]) -> Any:
    """Return the key that all servers share. It is read on first use, so that work on files needs no database."""
    return lazy(cache(lambda: store_secret_key(database, token_urlsafe(50))), str)()


def store_secret_key(database: dict[str, Any], key: str, *, replace: bool = False) -> str:
    """Store the key unless there is one, and return the one in force. No model has it, so no backup does."""
    with connect(database) as connection, connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [hash_lock_name(SECRET_TABLE)])
        connection.execute(f"CREATE TABLE IF NOT EXISTS {SECRET_TABLE} (key text PRIMARY KEY)")
        if replace:
            connection.execute(f"DELETE FROM {SECRET_TABLE}")
        if kept := connection.execute(f"SELECT key FROM {SECRET_TABLE}").fetchone():
            return str(kept[0])
        connection.execute(f"INSERT INTO {SECRET_TABLE} VALUES (%s)", [key])
        return key
