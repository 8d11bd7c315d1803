import re
from smtplib import SMTPException

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.core.mail.backends.locmem import EmailBackend
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains

from characters.accounts.adapter import build_reset_path
from characters.models import ApiToken, User
from tests.conftest import PASSWORD

NEW = dict.fromkeys(["password1", "password2"], "nine blue herons")
ADDRESS = "robin@muster.example"


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SENDS_MAIL = True
    settings.PUBLIC_URL = "https://muster.example"
    return mailoutbox


def link_in(letter):
    return re.search(r"https://muster\.example(/\S+)", letter.body)[1]


def give_address(player, email=ADDRESS, password=PASSWORD):
    return player.post(reverse("email_address"), {"email": email, "password": password})


def forget(client, email=ADDRESS):
    return client.post(reverse("account_reset_password"), {"email": email}, follow=True)


def store_address(user):
    EmailAddress.objects.create(user=user, email=ADDRESS, verified=True).set_as_primary()


def set_password(client, link):
    return client.post(client.get(link).url, NEW, follow=True)


def refuse(*arguments):
    raise SMTPException("no relay")


def address_of(user):
    return User.objects.get(pk=user.pk).email


def test_a_link_sets_the_password_once_and_signs_other_devices_out(client, player, user):
    link = build_reset_path(User.objects.get())
    assertContains(set_password(client, link), "Your password is changed")
    assert User.objects.get().check_password("nine blue herons")
    assert get_user(client) == user
    assert player.get(reverse("bin")).status_code == 302
    assertContains(Client().get(link), "no longer works", status_code=404)


def test_a_link_revokes_the_accounts_api_tokens(client, user):
    ApiToken.issue(user, "Bot")
    link = build_reset_path(User.objects.get())
    assertContains(set_password(client, link), "Your API tokens are revoked")
    assert not ApiToken.objects.exists()


def test_a_link_does_nothing_for_a_deactivated_account(client, user):
    User.objects.update(is_active=False)
    assert client.get(build_reset_path(user)).status_code == 404


@pytest.mark.parametrize("account", ["x", "?", "zzzzzzzzzzzzz", "OTk5OTk5OTk5OTk5OTk5OTk5OTk5OTk5"])
def test_a_mangled_link_gets_the_same_page(client, db, account):
    link = reverse("account_reset_password_from_key", args=[account, "a-b"])
    assertContains(client.get(link), "no longer works", status_code=404)


def test_without_mail_there_is_no_address_and_the_page_says_whom_to_ask(client, player, user, mailoutbox):
    store_address(user)
    assert give_address(player).status_code == 404
    assertContains(forget(client), "Ask whoever runs this server")
    assert not mailoutbox


def test_an_address_counts_only_once_its_owner_confirms_it(client, player, user, other_user, outbox):
    give_address(player)
    forget(client)
    [confirmation] = outbox
    client.force_login(other_user)
    client.get(link_in(confirmation))
    assert address_of(user) == address_of(other_user) == ""

    player.get(link_in(confirmation))
    stranger = Client()
    forget(stranger, ADDRESS.upper())
    assert outbox[1].to == [ADDRESS]
    assertContains(stranger.get(link_in(outbox[1]), follow=True), "Set a password")


def test_an_address_is_changed_or_removed_only_with_the_password(player, user, outbox):
    store_address(user)
    assertContains(give_address(player, "", "a guess"), "not your password")
    assert address_of(user) == ADDRESS
    give_address(player, "")
    assert address_of(user) == ""


def test_the_answer_does_not_tell_who_has_an_account(client, db, outbox):
    assertContains(forget(client), "If an account has that address")
    assert not outbox


def test_one_mailbox_cannot_be_flooded(client, user, outbox, settings):
    settings.RATES = settings.RATES | {"mail": (2, 3600)}
    store_address(user)
    assert {forget(client).status_code for _ in range(3)} == {200}
    assert len(outbox) == 2


def test_a_failing_mail_server_is_reported_and_logged(player, outbox, monkeypatch, caplog):
    monkeypatch.setattr(EmailBackend, "send_messages", refuse)
    assertContains(give_address(player), "could not be sent")
    assert "no relay" in caplog.text


@pytest.mark.parametrize("address", [ADDRESS, "nobody@muster.example"])
def test_a_mail_server_that_is_down_is_reported_for_any_address(client, user, outbox, monkeypatch, address):
    store_address(user)
    monkeypatch.setattr(EmailBackend, "open", refuse)
    assertContains(forget(client, address), "could not be sent")


def test_a_refused_password_mail_does_not_tell_who_has_an_account(client, user, outbox, monkeypatch):
    store_address(user)
    monkeypatch.setattr(EmailBackend, "send_messages", refuse)
    assertContains(forget(client), "If an account has that address")


def test_both_mails_say_how_long_their_link_lasts(client, player, outbox):
    give_address(player)
    player.get(link_in(outbox[0]))
    forget(client)
    assert ["within 3 days" in letter.body for letter in outbox] == [True, True]


def test_a_signed_out_reader_of_the_mail_confirms_nothing(client, player, user, outbox):
    give_address(player)
    assert client.get(link_in(outbox[0])).url.startswith(reverse("account_login"))
    assert address_of(user) == ""


def test_the_old_address_gets_password_mail_until_the_new_one_is_confirmed(client, player, user, outbox):
    store_address(user)
    give_address(player, "new@muster.example")
    forget(client)
    assertContains(player.get(link_in(outbox[0]), follow=True), "new@muster.example is confirmed")
    forget(client)
    forget(client, "new@muster.example")
    assert [letter.to for letter in outbox[1:]] == [[ADDRESS], ["new@muster.example"]]


def test_asking_again_sends_a_link_that_works(player, user, outbox):
    give_address(player)
    give_address(player)
    player.get(link_in(outbox[1]))
    assert address_of(user) == ADDRESS


def test_the_present_address_is_not_added_twice(player, user, outbox):
    store_address(user)
    assertContains(give_address(player, ADDRESS.upper()), "your address already")


def test_two_accounts_may_share_an_address(client, player, other_user, outbox):
    store_address(other_user)
    give_address(player)
    player.get(link_in(outbox.pop()))
    forget(client)
    assert sorted(re.search('"(.+)"', letter.body)[1] for letter in outbox) == ["Morgan", "Robin"]


def test_a_new_password_ends_a_confirmation_link_from_before_it(client, player, user, outbox):
    give_address(player)
    set_password(client, build_reset_path(User.objects.get()))
    assertContains(client.get(link_in(outbox[0]), follow=True), "That link is used")
    assert address_of(user) == ""


def test_a_reset_lifts_the_lock_out(client, user):
    sign_in = reverse("account_login")
    for _ in range(11):
        answer = client.post(sign_in, {"login": "ROBIN", "password": "a guess"})
    assertContains(answer, "Too many wrong passwords")
    set_password(client, build_reset_path(user))
    assert Client().post(sign_in, {"login": "Robin", "password": NEW["password1"]}).status_code == 302


@pytest.mark.django_db(transaction=True)
def test_addresses_that_the_first_release_confirmed_get_password_mail(client, user, other_user, outbox):
    MigrationExecutor(connection).migrate([("accounts", "0003_sign_up_link")])
    with connection.cursor() as cursor:
        cursor.execute("CREATE UNIQUE INDEX unique_verified_email ON account_emailaddress (email) WHERE verified")
    User.objects.update(email="Robin@Muster.example")
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
    forget(client)
    assert [letter.to for letter in outbox] == [[ADDRESS], [ADDRESS]]
