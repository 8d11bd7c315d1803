"""Every address of a campaign's content, for each role, the wrong method and malformed input."""

import pytest
from django.test import Client
from django.urls import reverse

from characters.content.urls import one_campaign
from characters.models import Campaign, CampaignContent, Character, Member
from tests.characters.content.support import MESH, ContentCampaign, client_of, form_with, send
from tests.characters.support import text_of, url

NAMES = [*(pattern.name for pattern in one_campaign), "updates"]
READ_ONLY = ["content", "export_pack", "export_table", "content_template"]
FIELDS = ["kind", "pasted", "file", "confirm", "seen", "accept", "all", "was_allowed", "name_0", "entry-name"]


def state():
    return [list(model.objects.values()) for model in (Campaign, CampaignContent, Character)]


@pytest.fixture
def addresses(group):
    group.load(MESH)
    hero = group.seat({"gear.mesh": 1}, [{"kind": "gear", "id": "rope", "name": "Rope"}])
    group.edit("gear", "mesh", cost=1)
    preview = form_with(group.preview("name\nFlare"), "confirm")["action"]
    more = {
        "adopt_entry": (hero.pk, "gear", "rope"),
        **dict.fromkeys(("export_table", "content_template"), ("gear", "csv")),
        **dict.fromkeys(("edit_entry", "delete_entry"), ("gear", "mesh")),
        "add_entry": ("gear",),
    }
    named = {name: url(name, hero) if name == "updates" else group.url(name, *more.get(name, ())) for name in NAMES}
    return named | {"import_preview": preview}


def test_the_gm_opens_every_page(group, addresses):
    before = state()
    opened = {name: group.gm.get(address).status_code for name, address in addresses.items()}
    assert opened == dict.fromkeys(NAMES, 200) | {"allow_content": 405}
    assert state() == before


def test_a_player_only_reads_the_list_and_their_updates(group, addresses):
    before = state()
    for name, address in addresses.items():
        read, posted = group.player.get(address).status_code, group.player.post(address, {"all": "bar"}).status_code
        assert (name, read) == (name, {"content": 200, "updates": 200, "allow_content": 405}.get(name, 404))
        assert (name, posted) == (name, 405 if name in READ_ONLY else 409 if name == "updates" else 404)
    assert state() == before


@pytest.mark.parametrize("role", [None, "removed"])
def test_a_stranger_or_a_removed_player_finds_nothing(group, addresses, django_user_model, role):
    before = state()
    outsider = django_user_model.objects.create_user("Sam")
    if role:
        Member.objects.create(campaign=group.campaign, user=outsider, role=role)
    client = client_of(outsider)
    for address in addresses.values():
        assert {client.get(address).status_code, client.post(address, {"all": "bar"}).status_code} - {405} == {404}
    assert state() == before


def test_somebody_signed_out_is_asked_to_sign_in(client, addresses):
    before = state()
    for address in addresses.values():
        assert all(ask(address).url.startswith(reverse("account_login")) for ask in (client.get, client.post))
    assert state() == before


def test_the_wrong_method_and_a_post_from_another_site_are_refused(group, addresses, other_user):
    before = state()
    foreign = Client(enforce_csrf_checks=True)
    foreign.force_login(other_user)
    for name, address in addresses.items():
        wrong = ["PUT", "DELETE", *["POST"] * (name in READ_ONLY)]
        assert {group.gm.generic(method, address).status_code for method in wrong} == {405}
        assert foreign.post(address).status_code == 403
    assert state() == before


@pytest.mark.parametrize("junk", ["", "\0", "-1:" * 400])
def test_malformed_input_changes_nothing(group, addresses, junk):
    before = state()
    for name, address in addresses.items():
        client = group.player if name == "updates" else group.gm
        query = dict.fromkeys(("page", "kind", "q", "source", "pack"), junk)
        assert client.get(address, query, follow=True).status_code in (200, 405)
        assert client.post(address, dict.fromkeys(FIELDS, junk)).status_code in (302, 400, 405, 409)
    assert state() == before


def test_what_does_not_exist_or_is_not_the_campaigns_to_delete_is_not_found(group):
    for name, *more in [
        ("add_entry", "spell"),
        ("edit_entry", "gear", "nothing"),
        ("delete_entry", "gear", "medkit"),
        ("delete_entry", "gear", "laced-ribs"),
        ("export_table", "gear", "pdf"),
        ("adopt_entry", group.seat().pk, "gear", "medkit"),
    ]:
        assert group.gm.get(group.url(name, *more)).status_code == 404


def test_nothing_leaks_between_campaigns(group, user, other_user):
    other = ContentCampaign("cradle", other_user, user)
    elsewhere = other.seat(content=[{"kind": "gear", "id": "rope", "name": "Rope"}])
    preview = group.preview(MESH)
    other.gm.post(other.url("import_preview"), {"confirm": form_with(preview, "confirm")["buttons"][0]["value"]})
    send(group.gm, preview, "confirm")

    assert (list(group.entries("gear")), other.entries("gear")) == (["mesh"], {})
    assert "Mesh" not in text_of(other.player.get(other.url("content"), {"source": "campaign"}))
    assert other.gm.get(other.url("export_pack")).json()["content"] == []
    assert other.gm.get(other.url("edit_entry", "gear", "mesh")).status_code == 404
    assert group.gm.get(group.url("adopt_entry", elsewhere.pk, "gear", "rope")).status_code == 404
