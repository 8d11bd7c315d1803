"""Locking rows, and keeping a large job from holding the database's lock for long."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet

TRANSACTION_BYTES = 500_000
TRANSACTION_WRITES = 25
"""One transaction of a large job ends at so many bytes or writes, which take some hundredths of a second."""
LONGEST_BUSY_SLEEP = 0.11

Item = TypeVar("Item")


def lock_rows(rows: QuerySet[Any]) -> None:
    """Lock rows until the transaction ends. On SQLite, beginning it has locked everything already.

    Read the rows afterwards: a locking query that had to wait sees its own table afresh, but not those that it joins.
    Lock a campaign before its characters. Each table is locked in one order, so that two writers cannot deadlock.
    """
    if connection.features.has_select_for_update:
        list(rows.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk"))


class Write(NamedTuple):
    """A small part of a large job, with all its slow work done."""

    run: Callable[[], object]
    size: int = 0
    """Roughly how many bytes it stores."""


def write_in_batches(writes: Iterable[Write]) -> None:
    """Carry out many writes in short transactions. A generator that makes them runs between the transactions.

    SQLite keeps no queue: a waiting writer tries again after ever longer sleeps, and would miss a short gap. So each
    transaction is followed by a gap as long as itself, up to the longest of those sleeps.
    """
    gap_ends = 0.0
    least = TRANSACTION_BYTES // TRANSACTION_WRITES
    for batch in split_by_size(writes, lambda write: max(write.size, least), TRANSACTION_BYTES):
        time.sleep(max(0, gap_ends - time.monotonic()))
        with transaction.atomic():
            began = time.monotonic()
            for write in batch:
                write.run()
        ended = time.monotonic()
        gap_ends = ended + min(ended - began, LONGEST_BUSY_SLEEP)
    time.sleep(max(0, gap_ends - time.monotonic()))


def delete_in_batches(rows: QuerySet[Any]) -> None:
    write_in_batches(Write(rows.filter(pk=pk).only("pk").delete) for pk in rows.values_list("pk", flat=True))


def split_by_size(items: Iterable[Item], measure: Callable[[Item], int], size: int) -> Iterator[list[Item]]:
    """Yield the items in lists, ending each list as soon as it reaches `size`."""
    batch = []
    total = 0
    for item in items:
        batch.append(item)
        total += measure(item)
        if total >= size:
            yield batch
            batch = []
            total = 0
    if batch:
        yield batch
