"""The paper layout as a page for the browser to print. tests/browser/test_printing.py prints it."""

import pytest
from django.urls import reverse

from characters.models import ApiToken, PrintJob, Seat
from characters.sheets import pango
from tests.characters.support import make, text_of, url

WITH_SECRETS = {"size": "a4", "story": "on", "secrets": "on"}


@pytest.fixture(autouse=True)
def _without_pango(monkeypatch):
    monkeypatch.setattr(pango, "find_fault", lambda: "cannot load /private/libpango")


def test_download_pdf_opens_the_layout_with_the_chosen_options(table):
    page = table.owner.get(url("pdf", table.character), {"size": "letter", "ink_saving": "on"}, follow=True)
    assert page.request["PATH_INFO"] == url("paper", table.character)
    assert "Born adrift." not in page.text
    styles = table.owner.get(page.context["styles_url"]).text
    assert "size: letter" in styles
    assert "banner { border" in styles


@pytest.mark.parametrize(("reader", "is_told"), [("owner", True), ("gm", True), ("fellow", False)])
def test_only_the_owner_and_gms_get_the_secrets(table, reader, is_told):
    page = getattr(table, reader).get(url("paper", table.character), WITH_SECRETS)
    assert "Born adrift." in page.text
    assert ("Informer" in page.text) is is_told


def test_a_visitor_gets_no_secret_player_campaign_or_id(table):
    page = table.visitor.get(reverse("shared_pdf", args=["token"]), WITH_SECRETS, follow=True).text
    assert "Born adrift." in page
    assert not [word for word in ("Informer", "Robin", "Long Dark", str(table.character.pk)) if word in page]


def test_users_text_stays_text(player, user):
    character = make(user, "cradle", {"name": "<i x>", "story": "</div><i x>"})
    page = player.get(url("paper", character)).text
    assert "&lt;i x&gt;" in page
    assert "<i x>" not in page


@pytest.mark.django_db
def test_a_blank_sheet_opens_for_anybody(client):
    assert "Core Aether" in client.get(reverse("blank_pdf", args=["ail"]), follow=True).text


def test_the_party_opens_behind_its_roster_and_starts_no_job(table):
    form = {"size": "a4", "kind": "party", "party": table.character.pk}
    page = text_of(table.gm.post(url("campaign_print", table.campaign), form, follow=True))
    assert page.index("Roster") < page.index(table.character.name) < page.index("Attributes")
    assert not PrintJob.objects.exists()


def test_the_cards_open(table):
    form = {"size": "a4", "kind": "cards", "cards": table.npc.pk}
    page = table.gm.post(url("campaign_print", table.campaign), form, follow=True).text
    assert page.count('class="card"') == 1
    assert "Villain" in page


def test_an_old_address_does_not_show_a_character_that_has_left(table):
    Seat.objects.filter(character=table.character).delete()
    page = table.gm.get(url("campaign_paper", table.campaign, "party"), {"size": "a4", "party": table.character.pk})
    assert page.status_code == 400
    assert "no longer in the campaign" in page.text
    assert table.character.name not in page.text


def test_the_api_says_that_there_is_no_pdf_and_names_no_file(table, user, client):
    headers = {"Authorization": f"Bearer {ApiToken.issue(user, 'Bot')}"}
    answer = client.get(f"/api/v1/characters/{table.character.pk}/sheet.pdf", headers=headers)
    assert answer.status_code == 503
    assert "cannot load Pango" in answer.text
    assert "/private" not in answer.text
