import pytest
from django.urls import reverse

from characters.models import PrintPreference
from characters.sheets import pango
from tests.characters.files import pdf_text
from tests.characters.sheets.paper.reading import Reading
from tests.characters.support import GAMES, make, text_of, url

EVERYTHING = {"size": "letter", **dict.fromkeys(("ink_saving", "fillable", "story", "secrets", "working"), "on")}
NO_GLYPH = "\U0010fffd"


def copy_for(table, reader, name="pdf", choices=None):
    address = reverse(f"shared_{name}", args=["token"]) if reader == "visitor" else url(name, table.character)
    return getattr(table, reader).get(address, choices)


def test_one_click_gives_a4_with_the_story_and_no_secrets(table):
    reading = Reading(copy_for(table, "owner").content)
    assert "A4" in reading.info["Page size"]
    assert ("Born adrift." in reading.text, "Informer" in reading.text, reading.fields) == (True, False, 0)


@pytest.mark.slow
def test_choices_are_remembered_for_one_user_and_all_their_sheets(table, user):
    first = table.owner.post(url("print", table.character), EVERYTHING, follow=True)
    assert "Informer" in pdf_text(first.content)
    other = make(user, "ail")
    reading = Reading(table.owner.get(url("pdf", other)).content)
    assert "letter" in reading.info["Page size"]
    assert reading.fields
    assert "WORKING" in reading.text
    assert "Letter, ink-saving, fillable, with secrets, with working" in table.owner.get(url("sheet", other)).text
    assert "A4" in Reading(copy_for(table, "gm").content).info["Page size"]


@pytest.mark.parametrize("name", ["pdf", "text"])
def test_secrets_are_only_for_the_owner_and_gms(table, name):
    def told(reader):
        answer = copy_for(table, reader, name, EVERYTHING)
        text = pdf_text(answer.content) if name == "pdf" else answer.text
        assert "Born adrift." in text
        return "Informer" in text

    readers = ["owner", "gm", "co_gm", "fellow", "visitor"]
    assert list(filter(told, readers)) == ["owner", "gm", "co_gm"]
    assert not PrintPreference.objects.exists()


def test_remembered_secrets_do_not_open_somebody_elses(table, django_user_model):
    own = make(django_user_model.objects.get(username="fellow"), "ail")
    table.fellow.post(url("print", own), EVERYTHING)
    for address in (url("pdf", table.character), reverse("shared_pdf", args=["token"])):
        assert "Informer" not in pdf_text(table.fellow.get(address).content)
    assert "with secrets" not in copy_for(table, "fellow", "sheet").text


@pytest.mark.parametrize("reader", ["fellow", "visitor"])
def test_others_choose_without_secrets_and_without_being_remembered(table, reader):
    page = copy_for(table, reader, "print").text
    assert ('name="fillable"' in page, 'name="secrets"' in page) == (True, False)
    assert getattr(table, reader).post(url("print", table.character), EVERYTHING).status_code in (302, 404)
    assert not PrintPreference.objects.exists()


@pytest.mark.slow
def test_the_share_link_is_only_on_copies_for_those_who_have_it(table):
    def linked(reader):
        reading = Reading(copy_for(table, reader).content)
        return {"/shared/token/" in reading.text, reading.images == 1, "token/" in copy_for(table, reader, "text").text}

    assert [linked(reader) for reader in ("owner", "visitor", "gm", "fellow")] == [{True}, {True}, {False}, {False}]


def test_the_table_sees_who_plays_and_a_visitor_does_not(table):
    text, visitors = (pdf_text(copy_for(table, reader).content) for reader in ("fellow", "visitor"))
    for words in ("Robin", "Long Dark", "Not submitted"):
        assert (words in text, words in visitors) == (True, False)
    assert f"Dice: imported · Revision 1 · {table.character.changed_at:%-d %B %Y}" in text
    for name in ("print", "text"):
        assert str(table.character.pk) not in copy_for(table, "visitor", name).text


@pytest.mark.parametrize("name", ["pdf", "print", "text"])
def test_a_player_cannot_print_an_npc(table, name):
    assert table.fellow.get(url(name, table.npc)).status_code == 404


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"size": "a3"}, "Choose A4 or Letter"),
        ({"size": "\x00"}, "Choose A4 or Letter"),
        ({"story": "on"}, "Choose A4 or Letter"),
        ({"size": "a4", "secrets": "0"}, "Secrets: Send “on”"),
    ],
)
def test_malformed_choices_are_refused_by_name(table, choices, cause):
    for answer in (copy_for(table, "owner", "pdf", choices), table.owner.post(url("print", table.character), choices)):
        assert (answer.status_code, cause in text_of(answer)) == (400, True)
    assert not PrintPreference.objects.exists()


def test_a_letter_that_no_font_has_is_reported_before_the_download(player, user):
    address = url("pdf", make(user, "cradle", {"name": f"Ilse {NO_GLYPH}"}))
    page = player.get(address, {"size": "letter"}).text
    assert "U+10FFFD" in page
    assert 'href="?size=letter&amp;anyway=on"' in page
    assert "Ilse" in pdf_text(player.get(f"{address}?size=letter&anyway=on").content)


def test_stat_blocks_are_brief_and_keep_markup_as_text(player, user):
    character = make(user, "cradle", {"name": "</textarea><i x>", "story": "Born adrift."})
    page = player.get(url("text", character)).text
    assert "**Attributes:**" in page
    assert "\nAttributes: " in page
    assert "<i x>" not in page
    assert "Born adrift." not in page


@pytest.mark.slow
@pytest.mark.django_db
@pytest.mark.parametrize("game", GAMES)
def test_anybody_gets_a_blank_sheet(client, game):
    address = reverse("blank_pdf", args=[game])
    assert reverse("blank_sheets") in client.get("/").text
    assert address in client.get(reverse("blank_sheets")).text
    reading = Reading(client.get(address, {"size": "letter"}).content)
    assert (len(reading.pages), "letter" in reading.info["Page size"]) == (1, True)


@pytest.mark.django_db
def test_a_blank_sheet_needs_a_game_and_the_right_method(client):
    assert client.get(reverse("blank_pdf", args=["chess"])).status_code == 404
    assert client.post(reverse("blank_pdf", args=["ail"])).status_code == 405


def test_without_pango_text_still_works(table, monkeypatch):
    monkeypatch.setattr(pango, "find_fault", lambda: "wrong architecture")
    assert "**Attributes:**" in copy_for(table, "owner", "text").text
