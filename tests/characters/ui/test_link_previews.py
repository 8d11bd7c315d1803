import html
import io
import re

import pytest
from django.urls import reverse
from PIL import Image

from characters.ui.preview_picture import FACE, MARGIN, SIZE, TEXT_WIDTH, Typeface
from tests.characters.files import picture
from tests.characters.support import GAMES, Tab, fresh, make, url


def read_tags(page):
    return {name: html.unescape(text) for name, text in re.findall(r'"og:([\w:]+)" content="(.*?)"', page.text)}


def share(player, character):
    player.post(url("share", character), {"share": "on"})
    return reverse("shared", args=[fresh(character).share_token])


def open_picture(client, path):
    return Image.open(io.BytesIO(client.get(read_tags(client.get(path))["image"]).content))


def test_a_share_link_is_previewed_by_name_build_and_game(client, player, user):
    tags = read_tags(client.get(share(player, make(user, "cradle", {"name": 'Ilse "<b>" Kade'}))))
    assert (tags["title"], tags["description"]) == ('Ilse "<b>" Kade', "Floater · Age 25 · The Cradle")


@pytest.mark.parametrize("game", GAMES)
def test_a_visitor_gets_the_picture_at_its_stated_size(client, player, user, game):
    assert open_picture(client, share(player, make(user, game))).size == SIZE


@pytest.mark.parametrize("name", ["", "山田 太郎", "W" * 200, "Łukasz Пётр Ζήνων", "a\nb 🐉"])
def test_any_name_gives_a_picture(client, player, user, name):
    assert open_picture(client, share(player, make(user, "cradle", {"name": name}))).format == "JPEG"


def test_a_long_name_is_cut_to_fit():
    typeface = Typeface(600, 72)
    lines = typeface.wrap("Łukasz Пётр " * 10, 2)
    assert (len(lines), lines[1][-1]) == (2, "…")
    assert max(map(typeface.measure, lines)) <= TEXT_WIDTH


def test_a_script_that_the_font_lacks_is_left_out():
    assert Typeface(600, 72).wrap("山田", 2) == []


def test_the_picture_shows_the_portrait(client, player, user):
    character = Tab(player, make(user, "cradle"), "details").post({"portrait": picture()}).character
    portrait = Image.open(io.BytesIO(player.get(character.portrait_url).content))
    shown = open_picture(client, share(player, character)).getpixel((MARGIN + FACE // 4, SIZE[1] // 2 - FACE // 4))
    assert shown == pytest.approx(portrait.getpixel((portrait.width // 4, portrait.height // 4)), abs=8)


def test_a_revoked_link_takes_its_picture_with_it(client, player, user):
    character = make(user, "cradle")
    address = read_tags(client.get(share(player, character)))["image"]
    player.post(url("share", character), {"share": "off"})
    assert client.get(address).status_code == 404


def test_a_preview_never_holds_the_characters_own_address(client, player, user):
    character = make(user, "cradle")
    assert str(character.pk) not in str(read_tags(client.get(share(player, character))))


def test_an_invitation_is_previewed_without_its_gm_or_welcome(client, make_campaign):
    table = make_campaign("cradle", about="We meet at 12 Mill Lane.")
    tags = read_tags(client.get(reverse("invitation", args=[table.campaign.invitation])))
    assert tags["title"] == "Join The Long Haul"
    assert not re.search("Gale|Mill Lane", str(tags))


def test_the_first_pages_picture_is_at_the_public_address(client, db, settings):
    settings.PUBLIC_URL = "https://muster.example.org"
    assert read_tags(client.get("/"))["image"] == "https://muster.example.org/preview.jpg"
