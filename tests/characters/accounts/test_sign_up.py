import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains, assertRedirects

from characters.accounts.forms import SignUpForm
from characters.models import User
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db


def sign_up(client, name, password=PASSWORD, **more):
    fields = {"username": name, "password1": password, "password2": password}
    return client.post(reverse("account_signup"), fields | more)


@pytest.mark.parametrize("name", ["Al", "Mary-Jane O'Neil", "Дарья", "李", "प्रिया", "علی\u200cرضا", "a@b.example"])
def test_a_name_and_a_password_make_an_account(client, mailoutbox, name):
    assertRedirects(sign_up(client, name), reverse("home"))
    assert get_user(client).username == name
    assert not get_user(client).is_superuser
    assert not mailoutbox


def test_stray_spaces_are_dropped(client):
    sign_up(client, "  Mary   Jane ")
    assert get_user(client).username == "Mary Jane"


@pytest.mark.parametrize(
    ("first", "second"),
    [("Robin", "rOBIN"), ("Дарья", "ДАРЬЯ"), ("Strauß", "STRAUSS"), ("Zoë", "Zoe\u0308"), ("O'Neil", "O’Neil")],
)
def test_another_spelling_of_a_taken_name_is_refused(client, first, second):
    User.objects.create_user(first)
    assertContains(sign_up(client, second), "That name is taken")
    assert User.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_name_taken_after_the_form_checked_it_is_refused(client, monkeypatch):
    save = SignUpForm.save

    def save_after_a_rival(form, request):
        User.objects.create_user("ROBIN")
        return save(form, request)

    monkeypatch.setattr(SignUpForm, "save", save_after_a_rival)
    assertContains(sign_up(client, "Robin"), "That name is taken")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "required"),
        ("x" * 61, "at most 60 characters"),
        ("ﬃ" * 21, "at most 60 characters"),
        ("<b>", "cannot contain “&lt;”"),
        ("a\u202eb", "cannot contain invisible characters"),
        ("a\x00b", "Null characters"),
        ("...", "at least one letter or digit"),
    ],
)
def test_a_bad_name_is_refused_with_the_reason(client, name, reason):
    assertContains(sign_up(client, name), reason)
    assert not User.objects.exists()


@pytest.mark.parametrize(("password", "reason"), [("k3#x", "too short"), ("password1", "too common")])
def test_a_weak_password_is_refused_with_the_reason(client, password, reason):
    assertContains(sign_up(client, "Robin", password), reason)


def test_a_mistyped_password_is_caught(client):
    assertContains(sign_up(client, "Robin", password2="something else"), "same password each time")


def test_a_newcomer_reaches_the_page_they_asked_for_through_sign_in_and_sign_up(client):
    wanted = reverse("account_change_password")
    sign_in_page = client.get(wanted, follow=True)
    link = sign_in_page.context["signup_url"]
    assertContains(sign_in_page, f'href="{link}"')
    assertContains(client.get(link), f'name="next" value="{wanted}"')
    assertRedirects(sign_up(client, "Robin", next=wanted), wanted)


def test_one_address_may_sign_up_thirty_times_a_minute_and_no_more():
    for number in range(30):
        assert sign_up(Client(), f"Player {number}").status_code == 302
    assertContains(sign_up(Client(), "One more"), "Wait a minute", status_code=429)
