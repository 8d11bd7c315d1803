"""What is stored, against what was acknowledged."""

from collections import Counter

from django.db import connection

from characters.models import PlayRecord
from tests.bench.players import POOL
from tests.characters.support import fresh


def discrepancies(record):
    character = fresh(record.character)
    log, document = list(character.play_events.all()), character.document
    rolls = [act.result for act in log if act.roll]
    faces = {result.label: list(result.faces) for result in rolls}
    told = {label: shown for label, shown in record.rolls if shown}
    changes = [amount for act in log if (amount := (act.effect or {}).get("spent", {}).get(POOL))]
    compared = {
        "story": (document.answer("story") or "", record.story),
        "appearance": (document.answer("appearance") or "", record.appearance),
        "adjustments": ([each.label for each in document.adjustments], record.adjustments),
        "revisions": (character.revision - record.character.revision, len(record.edits) + len(record.adjustments)),
        "latest version": (character.versions.last().read_file(), character.file),
        "pool": (PlayRecord.objects.get(character=character).state.get("spent", {}).get(POOL, 0), sum(record.spent)),
        "pool's log": (Counter(changes), Counter(record.spent)),
        "rolls": (Counter(result.label for result in rolls), Counter(label for label, _ in record.rolls)),
        "faces": ({label: faces.get(label) for label in told}, told),
    }
    for what, (stored, expected) in compared.items():
        if stored != expected:
            yield f"{character} ({character.game_id}), {what}: stored {stored!r}, but expected {expected!r}"


def damage():
    """What the database's own checks find. It hangs up afterwards, to leave any later recovery to the server."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            found = [row for row in cursor.execute("PRAGMA integrity_check").fetchall() if row != ("ok",)]
            found += cursor.execute("PRAGMA foreign_key_check").fetchall()
        else:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS amcheck")
            ours = "FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind"
            cursor.execute(f"SELECT bt_index_check(oid, true) {ours} = 'i'")  # It raises what it finds.
            found = cursor.execute(f"SELECT verify_heapam(oid) {ours} = 'r'").fetchall()
    connection.close()
    return [f"The database is damaged: {row}" for row in found]
