"""Telling whether anything that is worth a backup has changed."""

import hashlib

from django.apps import apps

from config.backups.rows import BATCH_SIZE, list_stored_models

# Merely using the site writes to these. Whatever is not listed counts, so a new table is never missed.
IGNORED_MODELS = {
    "characters.BackupMark",
    "characters.BackupStatus",
    "characters.KeptInput",
    "characters.RateCount",
    "characters.Receipt",
    "printing.PrintJob",
    "printing.PrintJobCharacter",
    "sessions.Session",
}
IGNORED_FIELDS = {
    "accounts.User": {"last_login"},
    "api.ApiToken": {"used_on"},
    "characters.Character": {"step", "visited"},
    "characters.Portrait": {"jpeg"},  # It is large, and its tag stands for it.
}


def fingerprint_data() -> str:
    """Return a hash of all that people have made. It reads the rows, so it also sees deletions and changes by SQL."""
    digest = hashlib.sha256()
    for model in list_stored_models(apps):
        label = model._meta.label
        if label in IGNORED_MODELS:
            continue
        digest.update(label.encode())
        ignored = IGNORED_FIELDS.get(label, set())
        names = [field.attname for field in model._meta.local_concrete_fields if field.name not in ignored]
        for row in model._base_manager.order_by("pk").values_list(*names).iterator(BATCH_SIZE):
            digest.update(repr(row).encode())
    return digest.hexdigest()
