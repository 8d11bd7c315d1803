"""A restore lets nobody back in who has been shut out since."""

from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from characters.accounts import sign_up_links
from characters.accounts.adapter import build_reset_path
from characters.models import ApiToken, Campaign, Character, DiscordHook, Member, Seat, SignUpLink, User
from config.backups.revocations import CREDENTIALS, keep_revoked, read_admissions, revoke_all
from tests.characters.advancement_support import join_new_campaign
from tests.characters.campaign_support import rolled_back
from tests.characters.support import make
from tests.config.installation import succeeded
from tests.conftest import PASSWORD
from tests.server import musterbook, query

SHARE = "UPDATE characters_character SET share_token = replace(CAST(id AS text), '-', '')"
UNSHARE = "UPDATE characters_character SET share_token = NULL"
SHARED = "SELECT count(share_token) FROM characters_character"


@pytest.fixture
def table(user, other_user, player):
    join_new_campaign(make(user, "ail"), other_user)
    Character.objects.update(share_token="token")
    ApiToken.issue(user, "Bot")
    sign_up_links.create_link()
    DiscordHook.objects.create(campaign=Campaign.objects.get(), path="/old", connected_at=timezone.now())
    EmailAddress.objects.create(user=user, email="robin@old.example", verified=True)
    User.objects.filter(pk=user.pk).update(email="robin@old.example", is_superuser=True)


def restore_after(change):
    """Make a change and take it back as a restore would. Return what was revoked again."""
    with rolled_back():
        change()
        later = read_admissions(connection)
    return keep_revoked(later)


def test_with_nothing_revoked_nothing_changes(table):
    before = read_admissions(connection)
    assert not restore_after(lambda: None)
    assert read_admissions(connection) == before


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("share links", lambda: Character.objects.update(share_token=None)),
        ("share links", lambda: Character.objects.update(share_token="another")),
        ("share links", lambda: Character.objects.update(deleted_at=timezone.now())),
        ("share links", lambda: Character.objects.all().delete()),
        ("invitations", lambda: Campaign.objects.update(invitation="another")),
        ("API tokens", lambda: ApiToken.objects.all().delete()),
        ("sign-up links", lambda: SignUpLink.objects.all().delete()),
        ("Discord webhooks", lambda: DiscordHook.objects.update(path="/new")),
        ("email addresses", lambda: EmailAddress.objects.all().delete()),
    ],
)
def test_what_was_revoked_stays_so_and_nothing_else_goes(table, kind, change):
    assert restore_after(change) == {kind: 1}
    assert not any(secret[0] for secret in read_admissions(connection).credentials[kind])


def test_whoever_signed_out_stays_out(table, player):
    cookie = player.cookies.output(attrs=[], header="")
    restore_after(player.logout)
    assert Client(headers={"Cookie": cookie}).get(reverse("bin")).status_code == 302


def test_a_changed_password_stays_changed(table, user, player):
    form = {"oldpassword": PASSWORD, "password1": "nine blue kites", "password2": "nine blue kites"}
    restore_after(lambda: player.post(reverse("account_change_password"), form))
    user.refresh_from_db()
    assert user.check_password("nine blue kites")


def test_a_password_link_that_lapsed_stays_dead(table, user, client):
    user.refresh_from_db()
    link = build_reset_path(user)
    restore_after(lambda: User.objects.update(last_login=timezone.now() + timedelta(minutes=1)))
    assert client.get(link).status_code == 404


@pytest.mark.parametrize(("field", "value"), [("is_active", False), ("is_superuser", False), ("email", "")])
def test_what_an_account_lost_stays_lost(table, user, field, value):
    restore_after(lambda: User.objects.update(**{field: value}))
    assert User.objects.values_list(field, flat=True).get(pk=user.pk) == value


def test_a_removed_player_stays_out_with_their_character(table, user):
    restore_after(lambda: user.memberships.update(role=Member.Role.REMOVED))
    assert user.memberships.get().role == Member.Role.REMOVED
    assert not Seat.objects.exists()


def test_a_former_co_gm_stays_a_player(table, user):
    user.memberships.update(role=Member.Role.GM)
    restore_after(lambda: user.memberships.update(role=Member.Role.PLAYER))
    assert user.memberships.get().role == Member.Role.PLAYER


def test_somebody_else_with_the_same_id_lends_no_password(table, user):
    restore_after(lambda: User.objects.update(date_joined=timezone.now(), password="a stranger's"))
    user.refresh_from_db()
    assert user.check_password(PASSWORD)


def test_a_database_from_before_a_change_of_password_does_not_judge_a_later_backup(table, player):
    older = read_admissions(connection)
    form = {"oldpassword": PASSWORD, "password1": "nine blue kites", "password2": "nine blue kites"}
    player.post(reverse("account_change_password"), form)
    assert not older.continues(read_admissions(connection))


def test_revoking_all_leaves_only_the_email_addresses(table):
    assert revoke_all().keys() == {kind.name for kind in CREDENTIALS} - {"email addresses"}


@pytest.fixture
def backup(data):
    """A backup with a link to each character."""
    query(data, SHARE)
    return succeeded(musterbook(data, "backup"))


@pytest.mark.parametrize(("options", "links"), [([], 0), (["--exact"], 16)])
def test_the_command_keeps_links_revoked_unless_told_otherwise(data, backup, options, links):
    query(data, UNSHARE)
    succeeded(musterbook(data, "restore", backup, *options))
    assert query(data, SHARED) == [(links,)]


def test_the_command_keeps_links_revoked_on_postgresql(data, backup, on_postgresql):
    succeeded(musterbook(data, "move-to-postgresql", env=on_postgresql))
    query(data, UNSHARE, on_postgresql)
    assert "share links (16)" in succeeded(musterbook(data, "restore", backup, env=on_postgresql))
    assert query(data, SHARED, on_postgresql) == [(0,)]


def test_a_later_backup_tells_what_a_damaged_database_cannot(data, backup):
    query(data, UNSHARE)
    later = succeeded(musterbook(data, "backup"))
    (data / "musterbook.sqlite3").write_text("not SQLite" * 100)
    assert f"revoked after {later}" in succeeded(musterbook(data, "restore", backup))
    assert query(data, SHARED) == [(0,)]


def test_trying_too_old_a_backup_first_costs_no_newer_link(data):
    too_old = succeeded(musterbook(data, "backup"))
    query(data, SHARE)
    right = succeeded(musterbook(data, "backup"))
    for backup in (too_old, right):
        succeeded(musterbook(data, "restore", backup))
    assert query(data, SHARED) == [(16,)]


@pytest.mark.parametrize("is_moved", [False, True], ids=["SQLite", "PostgreSQL"])
def test_undoing_a_restore_brings_back_the_newer_links(data, on_postgresql, is_moved):
    env = on_postgresql if is_moved else None
    if is_moved:
        succeeded(musterbook(data, "move-to-postgresql", env=env))
    backup = succeeded(musterbook(data, "backup", env=env))
    query(data, SHARE, env)
    replaced = succeeded(musterbook(data, "restore", backup, env=env)).split(" is in ")[1]
    succeeded(musterbook(data, "restore", replaced, env=env))
    assert query(data, SHARED, env) == [(16,)]


def test_going_back_to_sqlite_keeps_the_links_made_on_postgresql(data, on_postgresql):
    succeeded(musterbook(data, "move-to-postgresql", env=on_postgresql))
    query(data, SHARE, on_postgresql)
    backup = succeeded(musterbook(data, "backup", env=on_postgresql))
    (data / "database-in-use").unlink()
    succeeded(musterbook(data, "restore", backup))
    assert query(data, SHARED) == [(16,)]


def test_a_new_machine_keeps_the_links_and_says_how_to_revoke_them(backup, tmp_path):
    assert "--revoke-all" in succeeded(musterbook(tmp_path / "new", "restore", backup))
    assert query(tmp_path / "new", SHARED) == [(16,)]
    succeeded(musterbook(tmp_path / "new", "restore", backup, "--revoke-all"))
    assert query(tmp_path / "new", SHARED) == [(0,)]
