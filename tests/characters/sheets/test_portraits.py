import io

import pytest
from PIL import Image

from characters.models import Character
from characters.services import portraits
from tests.characters.files import picture
from tests.characters.support import make, url

FEET = {"zoom": 200, "across": 50, "down": 100}


@pytest.fixture
def character(user):
    """Its picture is three times as tall as wide, with a red top and the rest blue."""
    image = Image.new("RGB", (160, 480), "blue")
    image.paste("red", (0, 0, 160, 176))
    image.save(file := io.BytesIO(), "JPEG", quality=100)
    character = make(user, "cradle")
    portraits.save_portrait(character, file.getvalue())
    return character


def shown(client, character):
    image = Image.open(io.BytesIO(client.get(url("portrait", character)).content))
    red, _, blue = image.resize((1, 1)).getpixel((0, 0))
    return image.size, "red" if red > 240 else "blue" if blue > 240 else "mixed"


def post(client, character, fields):
    answer = client.post(url("edit_portrait", character), {"tag": character.portrait_tag} | fields)
    character.refresh_from_db()
    return answer


def test_a_tall_picture_is_cropped_to_its_top(player, character):
    assert shown(player, character) == ((160, 160), "red")


def test_the_chosen_crop_is_shown(player, character):
    post(player, character, FEET)
    assert shown(player, character) == ((80, 80), "blue")


@pytest.mark.parametrize("game", ["ad-astra", "ail", "cradle", "psi-morphs"])
def test_saving_leads_back_to_the_step_with_the_portrait(player, user, game):
    character = make(user, game)
    portraits.save_portrait(character, picture().read())
    assert "Choose the crop" in player.get(post(player, character, FEET).url).text


def test_a_preview_draws_the_crop_without_saving_it(player, character):
    assert 'viewBox="40 400 80 80"' in post(player, character, FEET | {"preview": ""}).text
    assert shown(player, character) == ((160, 160), "red")


def test_a_copy_has_the_crop(player, character):
    post(player, character, FEET)
    player.post(url("copy", character))
    assert shown(player, Character.objects.exclude(pk=character.pk).get()) == ((80, 80), "blue")


def test_an_export_has_the_whole_picture_with_its_crop(player, character):
    post(player, character, FEET)
    player.post("/data/", {"file": io.BytesIO(player.get(url("file", character)).content)})
    imported = Character.objects.exclude(pk=character.pk).get()
    assert shown(player, imported) == ((80, 80), "blue")
    assert portraits.measure_portrait(portraits.get_portrait(imported)) == (160, 480)


@pytest.mark.parametrize(("fields", "status"), [({"zoom": 0}, 400), ({"down": "x"}, 400), ({"tag": "another"}, 409)])
def test_a_bad_or_stale_crop_is_refused(player, character, fields, status):
    assert post(player, character, FEET | fields).status_code == status
    assert character.portraits.count() == 1


def test_a_replaced_picture_can_be_put_back_with_its_crop(player, character):
    post(player, character, FEET)
    portraits.save_portrait(character, picture().read())
    [earlier] = player.get(url("edit_portrait", character)).context["earlier"]
    post(player, character, {"put-back": earlier})
    assert shown(player, character) == ((80, 80), "blue")


def test_deleting_an_earlier_picture_deletes_every_crop_of_it(player, character):
    post(player, character, FEET)
    earlier = character.portrait_tag
    portraits.save_portrait(character, None)
    post(player, character, {"delete": earlier})
    assert not character.portraits.exists()


def test_the_current_picture_is_not_deleted(player, character):
    assert post(player, character, {"delete": character.portrait_tag}).status_code == 400
    assert character.portraits.exists()
