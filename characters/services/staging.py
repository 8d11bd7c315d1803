"""Storing a large import in short transactions whose results become visible together.

The characters and campaigns first belong to a holder, which is an account that nobody can see or sign in to. One short
transaction then hands them to the importer.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.contrib.auth.hashers import make_password
from django.db.models import Model
from django.utils import timezone

from characters.common.locks import TRANSACTION_BYTES, Write, delete_in_batches, split_by_size, write_in_batches
from characters.models import Campaign, User
from characters.models.accounts import HOLDER_PREFIX

ABANDONED_AFTER = timedelta(hours=6)
"""No import runs this long. A younger holder may be at work in another process."""
ROW_BYTES = 1_000
"""Inserting a small row takes about as long as storing so many bytes of a large one."""


@dataclass
class Staging:
    importer: User
    holder: User

    def hand_over(self) -> None:
        """Give the importer all that was stored. Call it in a transaction."""
        self.holder.characters.update(owner=self.importer)
        self.holder.memberships.update(user=self.importer)


@contextmanager
def stage_import(importer: User) -> Iterator[Staging]:
    """Open a staging, and afterwards delete whatever it has not handed over."""
    delete_abandoned_imports()
    name = HOLDER_PREFIX + secrets.token_hex(16)
    holder = User.objects.create(username=name, password=make_password(None), is_active=False)
    try:
        yield Staging(importer, holder)
    finally:
        _delete_holder(holder)


def insert_in_batches(rows: Iterable[Model]) -> None:
    """Insert rows of any models in short transactions, with a query for each model. A row follows those that it names.

    A generator that makes the rows runs between the transactions.
    """
    batches = split_by_size(rows, _measure_row, TRANSACTION_BYTES)
    write_in_batches(Write(partial(_insert_rows, batch), TRANSACTION_BYTES) for batch in batches)


def _measure_row(row: Model) -> int:
    values = (value for value in vars(row).values() if isinstance(value, str | bytes | list | dict))
    return ROW_BYTES + sum(len(value if isinstance(value, str | bytes) else repr(value)) for value in values)


def _insert_rows(rows: list[Model]) -> None:
    by_model: dict[type[Model], list[Model]] = {}
    for row in rows:
        by_model.setdefault(type(row), []).append(row)
    for model, batch in by_model.items():
        model._default_manager.bulk_create(batch)


def delete_abandoned_imports() -> None:
    """Delete what imports left behind when their process was ended."""
    holders = User.objects.filter(username__startswith=HOLDER_PREFIX)
    for holder in holders.filter(date_joined__lt=timezone.now() - ABANDONED_AFTER):
        _delete_holder(holder)


def _delete_holder(holder: User) -> None:
    delete_in_batches(Campaign.objects.filter(members__user=holder))
    delete_in_batches(holder.characters.all())
    holder.delete()
