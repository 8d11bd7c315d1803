"""A link that leads to 127.0.0.1 says that it is of no use to anybody else."""

import pytest
from django.urls import reverse

from characters.common.http import is_loopback_url
from characters.models import Character
from tests.characters.support import make, text_of, url

WARNING = "works only on this computer"


@pytest.fixture
def shared(user):
    character = make(user, "ail")
    Character.objects.update(share_token="token")
    return character


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "127.8.0.1", "localhost", "a.localhost", "[::1]:80", "0.0.0.0"])
def test_every_name_for_this_computer_is_loopback(host):
    assert is_loopback_url(f"http://{host}/shared/token/")


@pytest.mark.parametrize(
    "address", ["", "http://192.168.1.5/", "https://localhost.example/", "http://127.0.0.1.example"]
)
def test_other_addresses_are_not(address):
    assert not is_loopback_url(address)


@pytest.mark.parametrize("page", ["sheet", "print", "text"])
@pytest.mark.parametrize(("public_url", "warns"), [("", True), ("http://192.168.1.5:8000", False)])
def test_pages_that_hand_out_the_share_link_warn_of_loopback(player, shared, settings, page, public_url, warns):
    settings.PUBLIC_URL = public_url
    assert (WARNING in text_of(player.get(url(page, shared), headers={"Host": "127.0.0.1:8000"}))) is warns


def test_an_administrators_link_warns_of_loopback(player, user):
    user.is_superuser = True
    user.save()
    assert WARNING in text_of(player.post(reverse("make_sign_up_link"), headers={"Host": "localhost"}))
