import pytest

from characters.models import CreationRoll, Portrait
from tests.characters.files import picture
from tests.characters.support import Tab, fresh, make, text_of, url


@pytest.fixture
def character(player, user):
    return Tab(player, make(user, "cradle"), "details").post({"portrait": picture()}).character


def test_a_deletion_can_be_undone(player, character):
    assert "Ilse Kade is in the bin. Undo" in text_of(player.post(url("delete", character), follow=True))
    assert player.get(url("sheet", character)).status_code == 404
    assert player.post(url("step", character, "concept"), {"name": "Ghost"}).status_code == 404
    player.post(url("restore", character))
    assert (fresh(character).deleted_at, fresh(character).file) == (None, character.file)


def test_only_what_is_in_the_bin_can_be_erased_and_then_all_of_it_goes(player, user, character):
    assert player.post(url("erase", character)).status_code == 404
    player.post(url("delete", character))
    assert "The bin is empty" in player.post(url("erase", character), follow=True).text
    assert (user.characters.count(), CreationRoll.objects.count(), Portrait.objects.count()) == (0, 0, 0)


def test_my_bin_is_mine_alone(client, player, other_user, character):
    player.post(url("delete", character))
    client.force_login(other_user)
    assert "Ilse Kade" in player.get("/bin/").text
    assert "Ilse Kade" not in client.get("/bin/").text + client.get("/?deleted").text
    assert client.post(url("erase", character)).status_code == 404
