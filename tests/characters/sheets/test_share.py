import pytest
from django.urls import reverse

from tests.characters.files import pdf_text, picture
from tests.characters.support import Tab, fresh, make, url


@pytest.fixture
def character(player, user):
    character = make(user, "cradle", {"story": "Born adrift.", "secrets": "Informer"}, finish=True)
    return Tab(player, character, "details").post({"portrait": picture()}).character


def share(player, character):
    player.post(url("share", character), {"share": "on"})
    token = fresh(character).share_token
    return [reverse(name, args=[token]) for name in ("shared", "shared_pdf", "shared_portrait")]


def test_sharing_is_off_by_default(client, character):
    assert character.share_token is None
    assert client.get("/shared/None/").status_code == 404


def test_a_visitor_gets_the_sheet_without_private_notes(client, player, character):
    page, pdf, portrait = map(client.get, share(player, character))
    for text in (page.text, pdf_text(pdf.content)):
        assert "Born adrift." in text
        assert "Informer" not in text
    assert str(character.pk) not in page.text
    assert portrait.status_code == 200
    assert "Informer" in player.get(url("sheet", character)).text


def test_a_revoked_link_stays_dead(client, player, character):
    links = share(player, character)
    assert share(player, character) == links
    player.post(url("share", character), {"share": "off"})
    assert share(player, character) != links
    assert [client.get(link).status_code for link in links] == [404] * 3


def test_a_deleted_character_is_not_shared(client, player, character):
    links = share(player, character)
    player.post(url("delete", character))
    assert [client.get(link).status_code for link in links] == [404] * 3


def test_a_malformed_form_does_not_revoke_the_link(client, player, character):
    link, *_ = share(player, character)
    assert "nothing was changed" in player.post(url("share", character), {"share": "?"}, follow=True).text
    assert client.get(link).status_code == 200
