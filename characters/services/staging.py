"""Storing a large import in short transactions whose results become visible together.

The characters and campaigns first belong to a holder, which is an account that nobody can see or sign in to. One short
transaction then hands them to the importer.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from characters.common.locks import delete_in_turns
from characters.models import Campaign, User
from characters.models.accounts import HOLDER_PREFIX

ABANDONED_AFTER = timedelta(hours=6)
"""No import runs this long. A younger holder may be at work in another process."""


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


def delete_abandoned_imports() -> None:
    """Delete what imports left behind when their process was ended."""
    holders = User.objects.filter(username__startswith=HOLDER_PREFIX)
    for holder in holders.filter(date_joined__lt=timezone.now() - ABANDONED_AFTER):
        _delete_holder(holder)


def _delete_holder(holder: User) -> None:
    delete_in_turns(Campaign.objects.filter(members__user=holder))
    delete_in_turns(holder.characters.all())
    holder.delete()
