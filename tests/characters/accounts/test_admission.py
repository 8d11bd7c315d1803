import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains

from characters.accounts import sign_up_links
from characters.models import Campaign, Member, SignUpLink, User
from tests.conftest import PASSWORD

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _by_invitation(settings):
    settings.SIGN_UP_IS_OPEN = False


def sign_up(client, name="Kit"):
    client.post(reverse("account_signup"), {"username": name, "password1": PASSWORD, "password2": PASSWORD})
    return User.objects.named(name).exists()


def test_a_stranger_is_told_to_ask_for_an_invitation(client):
    assertContains(client.get(reverse("account_signup")), "by invitation", status_code=403)
    assert not sign_up(client)


def test_an_empty_server_tells_its_host_how_to_get_in(client):
    assertContains(client.get(reverse("account_signup")), "musterbook admin YOURNAME", status_code=403)


def test_a_server_with_accounts_points_to_the_gm(client, user):
    assertContains(client.get(reverse("account_signup")), "Ask your GM", status_code=403)


def test_a_link_admits_one_of_those_who_follow_it_and_gives_no_rights():
    link, first, second = sign_up_links.create_link(), Client(), Client()
    assert first.get(link).url == second.get(link).url == reverse("account_signup")
    assert not sign_up(first, "<a slip>")
    assert sign_up(first)
    assert not sign_up(second, "Lee")
    assertContains(Client().get(link), "no longer works", status_code=404)
    assert not User.objects.get().is_superuser


def test_an_old_link_admits_nobody(client):
    client.get(sign_up_links.create_link())
    SignUpLink.objects.update(expires_at=timezone.now())
    assert not sign_up(client)


def test_a_links_token_is_not_stored():
    assert sign_up_links.create_link().split("/")[-2] not in str(SignUpLink.objects.values())


def test_a_campaigns_invitation_admits_until_it_is_revoked(user):
    campaign = Campaign.objects.create(name="Tuesdays", game_id="cradle")
    campaign.members.create(user=user, role=Member.Role.OWNER)
    early, late = Client(), Client()
    for client in early, late:
        client.post(reverse("invitation", args=[campaign.invitation]))
    assert sign_up(early)
    Campaign.objects.update(invitation=None)
    assert not sign_up(late, "Lee")
    assert not sign_up(Client(), "Lee")
