"""Copy every row of every installed model from one database to another of either kind."""

from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import DataError, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from config.database.errors import StorageError

BATCH_SIZE = 100  # A row may hold a portrait or a 2 MB character.


def list_stored_models(apps: Apps) -> list[type[models.Model]]:
    installed = apps.get_models(include_auto_created=True)
    return [model for model in installed if model._meta.managed and not model._meta.proxy]


def replace_rows(apps: Apps, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> int:
    """Replace the target's rows with the source's in one transaction, and return how many there are."""
    stored = list_stored_models(apps)  # Foreign keys are checked at the end, so the order does not matter.
    tables = [model._meta.db_table for model in stored]
    with transaction.atomic(target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), tables, reset_sequences=True):
            cursor.execute(statement)
        count = sum(_copy_table(model, source, target) for model in stored)
        for statement in target.ops.sequence_reset_sql(no_style(), stored):
            cursor.execute(statement)
    return count


def _copy_table(model: type[models.Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> int:
    # Saving models would stamp auto_now fields afresh, and Django's fixtures cut times to milliseconds.
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    quote = target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    everything = model._base_manager.using(source.alias).order_by("pk")
    rows = everything.values_list(*(field.attname for field in fields)).iterator(BATCH_SIZE)
    count = 0
    with target.cursor() as cursor:
        while batch := list(islice(rows, BATCH_SIZE)):
            values = [[_prepare_value(*pair, target) for pair in zip(fields, row, strict=True)] for row in batch]
            try:
                cursor.executemany(insert, values)
            except DataError as error:
                reason = str(error).splitlines()[0]
                raise StorageError(f"a row of {model._meta.db_table} does not fit ({reason})") from None
            count += len(batch)
    return count


def _prepare_value(field: "models.Field[Any, Any]", value: Any, target: BaseDatabaseWrapper) -> Any:
    if value is None and not field.null:
        return field.get_db_prep_value(value, target)  # JSON's own null, which saving would take for SQL's.
    return field.get_db_prep_save(value, target)
