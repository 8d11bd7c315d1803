import re
from smtplib import SMTPException

import pytest
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains

from characters.accounts import mail
from characters.accounts.views.password_reset import reset_link
from characters.models import ApiToken, User
from tests.conftest import PASSWORD

NEW = dict.fromkeys(["new_password1", "new_password2"], "nine blue herons")
ADDRESS = "robin@muster.example"


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://muster.example"
    return mailoutbox


def link_in(letter):
    return re.search(r"https://muster\.example(/\S+)", letter.body)[1]


def give_address(player, email=ADDRESS, password=PASSWORD):
    return player.post(reverse("email_address"), {"email": email, "password": password})


def forget(client, email=ADDRESS):
    return client.post(reverse("forgotten_password"), {"email": email}, follow=True)


def address_of(user):
    return User.objects.get(pk=user.pk).email


def test_a_link_sets_the_password_once_and_signs_other_devices_out(client, player, user):
    link = reset_link(User.objects.get())
    assertContains(client.post(client.get(link).url, NEW, follow=True), "you are signed in")
    assert User.objects.get().check_password("nine blue herons")
    assert player.get(reverse("bin")).status_code == 302
    assertContains(Client().get(link), "no longer works", status_code=404)


def test_a_link_revokes_the_accounts_api_tokens(client, user):
    ApiToken.issue(user, "Bot")
    link = reset_link(User.objects.get())
    assertContains(client.post(client.get(link).url, NEW, follow=True), "Your API tokens are revoked")
    assert not ApiToken.objects.exists()


def test_a_link_does_nothing_for_a_deactivated_account(client, user):
    User.objects.update(is_active=False)
    assert client.get(reset_link(user)).status_code == 404


@pytest.mark.parametrize("account", ["x", "AA", "OTk5OTk5OTk5OTk5OTk5OTk5OTk5OTk5"])
def test_a_mangled_link_gets_the_same_page(client, db, account):
    assertContains(client.get(reverse("reset_password", args=[account, "a-b"])), "no longer works", status_code=404)


def test_without_mail_there_is_no_address_and_the_page_says_whom_to_ask(client, player, mailoutbox):
    User.objects.update(email=ADDRESS)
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
    User.objects.update(email=ADDRESS)
    assertContains(give_address(player, "", "a guess"), "not your password")
    assert address_of(user) == ADDRESS
    give_address(player, "")
    assert address_of(user) == ""


def test_the_answer_does_not_tell_who_has_an_account(client, db, outbox):
    assertContains(forget(client), "If an account has that address")
    assert not outbox


def test_one_mailbox_cannot_be_flooded(client, user, outbox, settings):
    settings.RATES = settings.RATES | {"mail": (2, 3600)}
    User.objects.update(email=ADDRESS)
    assert {forget(client).status_code for _ in range(3)} == {200}
    assert len(outbox) == 2


def test_a_failing_mail_server_is_reported_and_logged(player, outbox, monkeypatch, caplog):
    def refuse(*arguments):
        raise SMTPException("no relay")

    monkeypatch.setattr(mail, "send_mail", refuse)
    assertContains(give_address(player), "could not be sent")
    assert "no relay" in caplog.text
