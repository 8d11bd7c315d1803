import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains, assertRedirects

from characters.models import User
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db


def sign_in(client, name, password=PASSWORD, **more):
    return client.post(reverse("account_login"), {"login": name, "password": password} | more)


def change_password(client, old, new):
    return client.post(reverse("account_change_password"), {"oldpassword": old, "password1": new, "password2": new})


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Robin", " robin "), ("Дарья К", "дарья  к"), ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"), ("a@b.example", "A@B.example")],
)
def test_a_name_signs_in_whatever_its_case(client, name, typed):
    user = User.objects.create_user(name, password=PASSWORD)
    assertRedirects(sign_in(client, typed), reverse("home"))
    assert get_user(client) == user


def test_a_session_lasts_for_months(client, user):
    assert sign_in(client, "Robin").cookies["musterbook_session"]["max-age"] == 180 * 86_400


@pytest.mark.parametrize(("name", "password"), [("Robin", "wrong"), ("Nobody", PASSWORD), ("\u200d", PASSWORD)])
def test_a_wrong_name_or_password_is_refused(client, user, name, password):
    assertContains(sign_in(client, name, password), "do not match")
    assert get_user(client).is_anonymous


@pytest.mark.parametrize(("password", "message"), [(PASSWORD, "is deactivated"), ("wrong", "do not match")])
def test_a_deactivated_account_is_told_so_only_with_its_password(client, password, message):
    User.objects.create_user("Robin", password=PASSWORD, is_active=False)
    assertContains(sign_in(client, "Robin", password), message)
    assert get_user(client).is_anonymous


def test_ten_wrong_passwords_lock_every_spelling_of_that_name_but_not_the_table(client, user, other_user):
    for _ in range(10):
        assertContains(sign_in(client, "Robin", "wrong"), "do not match")
    assertContains(sign_in(client, "Ｒobin"), "Too many wrong passwords")
    assert sign_in(client, "Morgan").status_code == 302


@pytest.mark.parametrize(("asked", "reached"), [("/somewhere/?a=1", "/somewhere/?a=1"), ("//other.example/", "/")])
def test_next_is_followed_within_the_site_only(client, user, asked, reached):
    assert sign_in(client, "Robin", next=asked).url == reached


def test_signing_out_takes_a_post(player):
    assertContains(player.get(reverse("account_logout")), "Sign out")
    assert get_user(player).is_authenticated
    player.post(reverse("account_logout"))
    assert get_user(player).is_anonymous


def test_a_new_password_signs_out_other_devices_only(player, client, user):
    client.force_login(user)
    assertRedirects(change_password(player, PASSWORD, "nine blue kettles"), reverse("home"))
    assert get_user(player) == user
    assert get_user(client).is_anonymous
    assert sign_in(Client(), "Robin", "nine blue kettles").status_code == 302


def test_changing_a_password_takes_the_current_one(player):
    assertContains(change_password(player, "wrong", "nine blue kettles"), "not your current password")


def test_an_account_made_without_a_password_has_none_to_change(client):
    client.force_login(User.objects.create_user("Robin"))
    assert client.get(reverse("account_change_password"), follow=True).status_code == 403


@pytest.mark.parametrize("path", ["", "email/", "confirm-email/", "password/reset/", "login/code/"])
def test_allauths_unused_pages_are_not_served(player, path):
    assert player.get(f"/accounts/{path}").status_code == 404
