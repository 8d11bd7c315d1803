"""Keeping a restore from letting anybody back in who has been shut out since the backup was made."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from allauth.account.models import EmailAddress
from django.contrib.sessions.models import Session
from django.db import models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from characters.models import ApiToken, BackupMark, Campaign, Character, DiscordHook, Member, SignUpLink, User
from characters.services.seats import reassign_characters

Row = tuple[Any, ...]


class Credential(NamedTuple):
    """A kind of thing that lets its holder in."""

    name: str
    model: type[models.Model]
    secret: tuple[str, ...]
    """These fields tell one from another. The first is empty in a row that has none."""
    column: str = ""
    """Emptying this field revokes one. If there is none, the row is deleted."""


CREDENTIALS = (
    # Putting a character in the bin also stops its link.
    Credential("share links", Character, ("share_token", "deleted_at"), "share_token"),
    Credential("invitations", Campaign, ("invitation",), "invitation"),
    Credential("API tokens", ApiToken, ("digest",)),
    Credential("sign-up links", SignUpLink, ("digest",)),
    Credential("sign-ins", Session, ("session_key",)),
    Credential("Discord webhooks", DiscordHook, ("campaign_id", "path")),
    Credential("email addresses", EmailAddress, ("user_id", "email")),
)


class AccountState(NamedTuple):
    password: str
    last_login: datetime | None
    email: str
    is_active: bool
    is_superuser: bool


@dataclass
class Admissions:
    """Who and what one database lets in."""

    accounts: dict[Row, AccountState]
    """The key is an id with the time of signing up, as a restore frees ids for other people."""
    roles: dict[Row, str]
    """The key is a campaign's id with a user's."""
    credentials: dict[str, set[Row]]
    marks: set[Row]

    def continues(self, backup: "Admissions") -> bool:
        """Tell whether this is the backup's installation, as it was then or later.

        The marks tell. So do the times of signing in, for a plain copy of the file, which has no mark of its own.
        """
        if not self.marks >= backup.marks:
            return False
        common = self.accounts.keys() & backup.accounts.keys()
        logins = ((backup.accounts[key].last_login, self.accounts[key].last_login) for key in common)
        return bool(common) and not any(then and (now is None or now < then) for then, now in logins)


def read_admissions(database: BaseDatabaseWrapper) -> Admissions:
    """Read a database of any version. It takes only columns that all have, from the tables that this one has."""
    tables = database.introspection.table_names()

    def read(model: type[models.Model], fields: Iterable[str]) -> list[Row]:
        rows = model._base_manager.using(database.alias).values_list(*fields)
        return list(rows) if model._meta.db_table in tables else []

    return Admissions(
        {row[:2]: AccountState(*row[2:]) for row in read(User, ["pk", "date_joined", *AccountState._fields])},
        {row[:2]: row[2] for row in read(Member, ["campaign_id", "user_id", "role"])},
        {kind.name: set(read(kind.model, kind.secret)) for kind in CREDENTIALS},
        set(read(BackupMark, ["pk"])),
    )


@transaction.atomic
def keep_revoked(later: Admissions) -> Counter[str]:
    """Take from the default database whatever does not let anybody into the later one, and count it by kind."""
    counts = Counter({kind.name: _revoke(kind, later.credentials[kind.name]) for kind in CREDENTIALS})
    for user in User.objects.all():
        if state := later.accounts.get((user.pk, user.date_joined)):
            counts += _restrict_account(user, state)
            counts["places in campaigns"] += sum(_restrict_member(each, later) for each in user.memberships.all())
    return +counts


@transaction.atomic
def revoke_all() -> Counter[str]:
    """Revoke every link, token, sign-in and webhook in the default database, and count them by kind."""
    return +Counter({kind.name: _revoke(kind, ()) for kind in CREDENTIALS if kind.model is not EmailAddress})


def _revoke(kind: Credential, kept: Collection[Row]) -> int:
    everything = kind.model._base_manager.all()
    found = everything.values_list("pk", *kind.secret)
    revoked = [pk for pk, *secret in found if secret[0] and tuple(secret) not in kept]
    for pk in revoked:
        if kind.column:
            everything.filter(pk=pk).update(**{kind.column: None})
        else:
            everything.filter(pk=pk).delete()
    return len(revoked)


def _restrict_account(user: User, later: AccountState) -> Counter[str]:
    User.objects.filter(pk=user.pk).update(
        password=later.password,
        last_login=later.last_login,  # With an older one, a password link that has lapsed would work again.
        email=user.email if user.email == later.email else "",
        is_active=user.is_active and later.is_active,
        is_superuser=user.is_superuser and later.is_superuser,
    )
    return Counter(
        {
            "old passwords": int(user.password != later.password),
            "accounts": int(user.is_active and not later.is_active),
            "administrators' rights": int(user.is_superuser and not later.is_superuser),
        }
    )


def _restrict_member(member: Member, later: Admissions) -> bool:
    """Remove or demote a member again. A campaign needs its GM, who therefore stays."""
    role = later.roles.get((member.campaign_id, member.user_id))
    if member.is_owner or role == member.role or member.role == Member.Role.REMOVED:
        return False
    if role not in (Member.Role.REMOVED, Member.Role.PLAYER):
        return False
    member.role = role
    member.save(update_fields=["role"])
    reassign_characters(member, by=member.campaign.members.get(role=Member.Role.OWNER))
    return True
