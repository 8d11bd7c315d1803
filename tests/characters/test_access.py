"""A character's own addresses, for the wrong user, nobody, and the wrong method."""

import pytest
from django.test import Client
from django.urls import reverse

from characters.models import Character
from characters.services import portraits
from characters.sheets.urls import urlpatterns
from tests.characters.files import picture
from tests.characters.support import make, url

POST_ONLY = ["share", "copy", "delete", "restore", "erase"]
READ_ONLY = ["sheet", "pdf", "file", "portrait", "resume"]
NAMES = [*POST_ONLY, *READ_ONLY, "print", "text", "step"]
FORM = {"name": "Stolen", "share": "on", "do": "remove-portrait"}

SHARED = [route for route in urlpatterns if str(route.pattern).startswith("shared/")]


@pytest.fixture
def character(user):
    character = make(user, "cradle")
    portraits.save_portrait(character, picture().read())
    return character


def stored_characters():
    return list(Character.objects.values())


def address(name, character):
    return url(name, character, *["concept"] * (name == "step"))


@pytest.mark.parametrize("name", NAMES)
def test_another_user_finds_nothing(client, other_user, character, name):
    before = stored_characters()
    client.force_login(other_user)
    answers = {client.get(address(name, character)), client.post(address(name, character), FORM)}
    assert {answer.status_code for answer in answers} - {405} == {404}
    assert stored_characters() == before


@pytest.mark.parametrize("name", NAMES)
def test_somebody_signed_out_is_asked_to_sign_in(client, character, name):
    before = stored_characters()
    for answer in (client.get(address(name, character)), client.post(address(name, character), FORM)):
        assert answer.url.startswith(reverse("account_login"))
    assert stored_characters() == before


@pytest.mark.parametrize("name", NAMES)
def test_the_wrong_method_is_refused(player, character, name):
    before = stored_characters()
    wrong = ["PUT", "DELETE", *["GET"] * (name in POST_ONLY), *["POST"] * (name in READ_ONLY)]
    assert {player.generic(method, address(name, character)).status_code for method in wrong} == {405}
    assert stored_characters() == before


@pytest.mark.parametrize("name", [*POST_ONLY, "step"])
def test_a_post_from_another_site_is_refused(user, character, name):
    before = stored_characters()
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    assert client.post(address(name, character), FORM).status_code == 403
    assert stored_characters() == before


@pytest.mark.parametrize("name", [pattern.name for pattern in SHARED])
def test_a_share_link_is_read_only(client, character, name):
    Character.objects.update(share_token="token")
    assert client.post(reverse(name, args=["token"]), FORM).status_code == 405
    assert client.get(reverse(name, args=["guess"])).status_code == 404


@pytest.mark.parametrize("path", ["/bin/", "/new/cradle/"])
def test_the_other_pages_need_an_account_and_the_right_method(client, player, path):
    assert client.get(path).url.startswith(reverse("account_login"))
    assert client.post(path, {"way": "blank"}).url.startswith(reverse("account_login"))
    assert player.put(path).status_code == 405
    assert not Character.objects.exists()
