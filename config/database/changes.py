"""How a worker hears of writes, whichever process or server made them.

Triggers announce the topic of each row that is written, so no way of writing can forget to, a rolled back write
announces nothing, and a request sends no further query. PostgreSQL delivers the topics by NOTIFY. On SQLite they go
into a short table, whose end each worker reads while it has streams open.
"""

import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from django.apps import apps
from django.db import connection, transaction

from characters.common.hashing import fingerprint
from characters.common.streams import TopicKind
from config.database.locks import MIGRATING, lock_database

CHANNEL = "live_change"
"""The name of PostgreSQL's channel and of SQLite's table, and the beginning of each trigger's name."""
KEPT_CHANGES = 1_000
READ_SECONDS = 0.01
"""The pause between two readings of SQLite's table."""
LISTEN_SECONDS = 5
# A connection that a router has dropped would otherwise be waited on for a quarter of an hour.
KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3, "tcp_user_timeout": 20_000}

EVERY_WRITE = ("INSERT", "UPDATE", "DELETE")

Changes = Iterator[Collection[str] | None]
"""Yields the topics that have changed, often none. `None` means that any may have."""


class WatchedModel(NamedTuple):
    """A model whose rows change topics, with the column that names the topic of each kind."""

    model: str
    columns: dict[TopicKind, str]
    operations: tuple[str, ...] = EVERY_WRITE


# Encounters, stat blocks and sessions are written under the lock of their `Fight`, which counts each change.
WATCHED_MODELS = (
    WatchedModel("characters.Character", {"character": "id"}, ("UPDATE", "DELETE")),
    WatchedModel("play.PlayRecord", {"character": "character_id"}),
    WatchedModel("play.PlayEvent", {"character": "character_id", "campaign": "campaign_id"}),
    WatchedModel("campaigns.Seat", {"character": "character_id", "campaign": "campaign_id"}),
    WatchedModel("campaigns.Campaign", {"campaign": "id"}, ("UPDATE", "DELETE")),
    WatchedModel("campaigns.Member", {"campaign": "campaign_id"}),
    WatchedModel("characters.Fight", {"campaign": "campaign_id"}),
    WatchedModel("printing.PrintJob", {"printing": "member_id"}),
    WatchedModel("accounts.User", {"user": "id"}, ("UPDATE", "DELETE")),
    WatchedModel("sessions.Session", {"session": "session_key"}, ("DELETE",)),
)


def install_triggers() -> None:
    """Give the database the triggers of `WATCHED_MODELS`, and drop any others of ours. Write nothing if it has them.

    This is done at each start and not by a migration, because a trigger does not outlast a change to its table.
    """
    definitions = _define_for_sqlite() if connection.vendor == "sqlite" else _define_for_postgresql()
    # A name stands for its definition, so a changed trigger is a new one.
    wanted = {f"{CHANNEL}_{fingerprint(statements)}": statements for statements in definitions}
    with lock_database(MIGRATING), connection.cursor() as cursor:
        drop_triggers(keep=wanted)
        for name in wanted.keys() - _list_installed():
            # One table at a time, since PostgreSQL locks each, and other servers may be at work.
            with transaction.atomic():
                for statement in wanted[name]:
                    cursor.execute(statement.format(name=name))


def drop_triggers(keep: Collection[str] = ()) -> None:
    drop = "DROP TRIGGER {}" if connection.vendor == "sqlite" else "DROP FUNCTION {} CASCADE"
    with connection.cursor() as cursor:
        for name in _list_installed().difference(keep):
            cursor.execute(drop.format(name))


def _list_installed() -> set[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            # Another installation may have triggers of the same names, in a schema of its own.
            cursor.execute("SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)")
        return {name for (name,) in cursor.fetchall() if name.startswith(CHANNEL)}


def _list_triggers() -> Iterator[tuple[str, list[str]]]:
    """Yield when each trigger runs, and the SQL of its topics. A topic is null where its column is."""
    for watched in WATCHED_MODELS:
        table = apps.get_model(watched.model)._meta.db_table
        for operation in watched.operations:
            row = "OLD" if operation == "DELETE" else "NEW"
            topics = [f"replace('{kind} ' || {row}.{column}, '-', '')" for kind, column in watched.columns.items()]
            yield f"AFTER {operation} ON {table} FOR EACH ROW", topics


def _define_for_sqlite() -> Iterator[list[str]]:
    create_table = f"CREATE TABLE IF NOT EXISTS {CHANNEL} (number INTEGER PRIMARY KEY, topic TEXT)"
    trim = f"DELETE FROM {CHANNEL} WHERE number <= last_insert_rowid() - {KEPT_CHANGES}"
    for when, topics in _list_triggers():
        insert = f"INSERT INTO {CHANNEL} (topic) VALUES ({'), ('.join(topics)})"
        yield [create_table, f"CREATE TRIGGER {{name}} {when} BEGIN {insert}; {trim}; END"]


def _define_for_postgresql() -> Iterator[list[str]]:
    for when, topics in _list_triggers():
        notify = " ".join(f"PERFORM pg_notify('{CHANNEL}', {topic});" for topic in topics)
        body = f"BEGIN {notify} RETURN NULL; END"
        yield [
            f"CREATE OR REPLACE FUNCTION {{name}}() RETURNS trigger LANGUAGE plpgsql AS $$ {body} $$",
            f"CREATE TRIGGER {{name}} {when} EXECUTE FUNCTION {{name}}()",
        ]


def watch_changes() -> Changes:
    """Follow the database's changes on a connection of its own. The first result is `None`, once it is listening."""
    watch = _watch_sqlite if connection.vendor == "sqlite" else _watch_postgresql
    return watch(connection.settings_dict)


def _watch_sqlite(database: dict[str, Any]) -> Changes:
    with closing(sqlite3.connect(database["NAME"], uri=True)) as own:
        [(latest,)] = own.execute(f"SELECT coalesce(max(number), 0) FROM {CHANNEL}")
        yield None
        while True:
            time.sleep(READ_SECONDS)
            rows = own.execute(f"SELECT number, topic FROM {CHANNEL} WHERE number > ? ORDER BY 1", [latest]).fetchall()
            has_missed_some = rows and rows[0][0] > latest + 1
            latest = rows[-1][0] if rows else latest
            yield None if has_missed_some else {topic for _, topic in rows if topic}


def _watch_postgresql(database: dict[str, Any]) -> Changes:
    from config.database import postgresql

    with postgresql.connect(database | {"OPTIONS": KEEPALIVES | database["OPTIONS"]}) as own:
        own.execute(f"LISTEN {CHANNEL}")
        yield None
        while True:
            yield {notice.payload for notice in own.notifies(timeout=LISTEN_SECONDS, stop_after=1) if notice.payload}
