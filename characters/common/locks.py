"""Row locks."""

from typing import Any

from django.db import connection
from django.db.models import QuerySet


def lock_rows(rows: QuerySet[Any]) -> None:
    """Lock rows until the transaction ends. On SQLite, beginning it has locked everything already.

    Read the rows afterwards: a locking query that had to wait sees its own table afresh, but not those that it joins.
    Lock a campaign before its characters. Each table is locked in one order, so that two writers cannot deadlock.
    """
    if connection.features.has_select_for_update:
        list(rows.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk"))
