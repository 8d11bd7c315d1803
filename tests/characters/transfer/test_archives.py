import json

import pytest
from django.urls import reverse

from characters.models import Campaign, CampaignRoll, Character, User
from characters.services.approval import get_approval
from characters.services.party import campaign_characters
from rulesets.core.entries import Entry
from rulesets.core.packs import read_pack
from tests.characters.campaign_support import new_user_client
from tests.characters.support import edit, fresh, make, text_of, url
from tests.characters.transfer.support import download, sheet_of, unzipped, upload, zipped
from tests.conftest import PASSWORD
from tests.support import case


@pytest.fixture
def table(make_campaign):
    table = make_campaign(
        "cradle", rulings={"core_per": -4}, start_least=20, start_most=30, rerolls="never", barred=["gear:medkit"]
    )
    table.campaign.store_entries([Entry(kind="gear", id="flare", name="Flare", cost="0.3")])
    table.core = core = table.seat(table.ann, case("cradle", "Neuro-Core"))
    edit(core, core.document.with_answers({"gear": {"flare": 2}, "skills": {"piloting": 3}}))
    table.post_review(core, "waive", waived="xp")
    table.gm.post(
        url("review", core), {"do": "adjust", "adjust-key": "int", "adjust-amount": 1, "adjust-label": "Upgrade"}
    )
    table.post_review(core, "approve")
    table.gm.post(table.url("npcs"), {"count": 2})
    return table


def test_a_campaign_makes_a_round_trip_through_an_empty_server(table):
    archive = download(table.gm, table.url("campaign_archive"))
    before = [sheet_of(each) for each in campaign_characters(table.campaign)]
    Campaign.objects.all().delete()
    User.objects.all().delete()

    gm = new_user_client("Gil")
    for _ in range(2):
        upload(gm, archive, token="once")
    campaign = Campaign.objects.get()
    core, *npcs = characters = list(campaign_characters(campaign))
    assert [sheet_of(each) for each in characters] == before
    assert (campaign.start_least, campaign.start_most, campaign.rerolls, campaign.barred) == (
        20,
        30,
        "never",
        ["gear:medkit"],
    )
    assert [entry.name for entry in campaign.all_entries()] == ["Flare"]
    assert [each.seat.npc for each in npcs] == [True, True]
    assert (get_approval(core).state, get_approval(core).asks) == ("approved", [])
    assert set(CampaignRoll.objects.values_list("source", flat=True)) == {"imported"}
    assert campaign.invitation != table.campaign.invitation

    ann = campaign.members.create(user=new_user_client("Ann").user)
    gm.post(url("review", core), {"do": "give", "member": ann.pk})
    assert fresh(core).owner == ann.user


def test_a_gm_cannot_give_away_a_players_character(table):
    assert "only a character of your own" in table.post_review(table.core, "give", member=table.bo.member.pk).text


def test_a_replaced_book_entry_and_those_who_kept_the_books_make_the_round_trip(make_campaign):
    table = make_campaign("cradle")
    table.campaign.store_entries(read_pack(table.campaign.game, "gear", "name,bonuses\nMedkit,hp +3").entries)
    table.seat(table.ann, answers={"gear.medkit": 1})
    taker = table.seat(table.bo)
    edit(taker, taker.document.with_answers({"gear.medkit": 1}))
    upload(new_user_client("Gil"), download(table.gm, table.url("campaign_archive")))
    evaluations = [
        each.evaluation for each in campaign_characters(Campaign.objects.exclude(pk=table.campaign.pk).get())
    ]
    assert sorted((each.values.totals["hp"], each.update_count) for each in evaluations) == [(26, 1), (29, 0)]


def test_all_of_a_users_data_makes_the_round_trip(table):
    make(table.gm.user, "ail", finish=True)
    table.gm.post(url("delete", make(table.gm.user, "psi-morphs")))
    newcomer = new_user_client("Nia")
    assert (
        "Imported 5 characters (including 2 NPCs and 1 in the bin) and 1 campaign"
        in upload(newcomer, download(table.gm, reverse("account_archive"))).text
    )
    assert newcomer.user.characters.filter(deleted_at=None).count() == 4
    assert newcomer.user.characters.exclude(deleted_at=None).get().name == "Gentlepaw"


def test_a_players_archive_has_their_character_and_nothing_of_the_gms(table):
    table.post_review(
        table.core, "note", gm_notes="A traitor", seen=table.gm.get(url("review", table.core)).context["notes_seen"]
    )
    files = unzipped(download(table.ann, reverse("account_archive")))
    assert sorted(files) == ["characters/1-Ilse-Kade.json", "musterbook.json"]
    assert b"traitor" not in b"".join(files.values())


def test_notes_on_characters_that_left_travel_with_the_campaign(table):
    table.campaign.kept_notes.create(name="Goran", text="Owed us")
    newcomer = new_user_client("Nia")
    upload(newcomer, download(table.gm, table.url("campaign_archive")))
    kept = newcomer.user.memberships.get().campaign.kept_notes.get()
    assert (kept.name, kept.text) == ("Goran", "Owed us")


def manifest(**fields):
    return {"musterbook.json": {"format": 1, **fields}, "a.json": case("cradle")}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": b"hello"}, "not a Musterbook export"),
        (manifest(format=3), "from a newer Musterbook"),
        (manifest(characters=["a.json", "b.json"]), "b.json: The archive does not have this file"),
        (manifest(characters=["a.json", "b.json"]) | {"b.json": b" " * 26_000_000}, "unpacks to at most 25 MB"),
        (manifest(campaigns=[{"name": "C", "game": "cradle", "rulings": {"core_per": 9}}]), "Select a valid choice"),
        (manifest(campaigns=[{"name": "C", "game": "ad-astra", "start_least": 10**8}]), "Starting level"),
        (manifest(campaigns=[{"name": "C", "game": "ail", "seats": [{"file": "a.json"}]}]), "not a character of AI:L"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_names_its_fault_and_stores_nothing(player, files, cause):
    assert cause in text_of(upload(player, zipped(files)))
    assert not Character.objects.exists()
    assert not Campaign.objects.exists()


def test_deleting_an_account_tells_what_goes_and_needs_the_password(table):
    page = text_of(table.gm.post(reverse("delete_account"), {"password": "wrong"}))
    assert "The Long Haul is deleted, with its NPCs" in page
    assert "That is not your password" in page

    table.gm.post(reverse("delete_account"), {"password": PASSWORD})
    assert not User.objects.filter(pk=table.gm.user.pk).exists()
    assert not Campaign.objects.exists()
    assert Character.objects.get().evaluation.values["per"].total == 9 - 4


def test_a_campaign_passes_to_a_co_gm_and_a_players_name_leaves_its_log(table):
    co_gm = table.add_member("Co", "gm")
    for leaver in (table.gm, table.ann):
        leaver.post(reverse("delete_account"), {"password": PASSWORD})
    assert table.campaign.members.get(role="owner").user == co_gm.user
    assert [each.owner for each in Character.objects.all()] == [co_gm.user] * 2
    assert str(table.ann.user) not in json.dumps(list(CampaignRoll.objects.values_list("player")))
