import pytest
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from characters.accounts.urls import administration_patterns
from characters.models import User
from tests.characters.support import make


@pytest.fixture
def administrator(other_user):
    User.objects.filter(pk=other_user.pk).update(is_superuser=True)
    client = Client()
    client.force_login(other_user)
    return client


@pytest.mark.parametrize("pattern", administration_patterns, ids=lambda pattern: pattern.name)
def test_nobody_else_gets_in_and_only_a_post_acts(client, player, user, administrator, pattern):
    address = reverse(pattern.name, args=[user.pk] * len(pattern.pattern.converters))
    right, wrong = ("GET", "POST") if pattern.name == "administration" else ("POST", "GET")
    assert client.generic(right, address).url.startswith(reverse("account_login"))
    assert player.generic(right, address).status_code == 403
    assert administrator.generic(wrong, address).status_code == 405


def test_accounts_are_found_by_any_part_of_the_name(administrator, user):
    assertContains(administrator.get(reverse("administration"), {"q": "OBI"}), "Robin")
    for query in ["%", "\0"]:
        assertNotContains(administrator.get(reverse("administration"), {"q": query}), "Robin")


def test_deactivating_shuts_an_account_out_until_it_is_reactivated(administrator, player, user):
    administrator.post(reverse("deactivate_account", args=[user.pk]))
    assert player.get(reverse("bin")).status_code == 302
    administrator.post(reverse("reactivate_account", args=[user.pk]))
    assert player.get(reverse("bin")).status_code == 200


@pytest.mark.parametrize("name", ["deactivate_account", "make_reset_link"])
def test_an_administrators_account_is_out_of_reach(administrator, other_user, name):
    assert administrator.post(reverse(name, args=[other_user.pk])).status_code == 404


def test_the_links_work(administrator, client, user, settings):
    settings.SIGN_UP_IS_OPEN = False
    reset = administrator.post(reverse("make_reset_link", args=[user.pk])).context["link"]
    assertContains(client.get(reset, follow=True), "Set a password")
    invitation = administrator.post(reverse("make_sign_up_link")).context["link"]
    assertContains(client.get(invitation, follow=True), "Password again")
    assertContains(administrator.get(reverse("administration")), "Cancel 1 unused link")
    administrator.post(reverse("cancel_sign_up_links"))
    assert client.get(invitation).status_code == 404


def test_an_administrator_sees_nobodys_characters(administrator, user):
    assert administrator.get(make(user, "cradle").get_absolute_url()).status_code == 404
