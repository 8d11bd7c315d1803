"""An imported campaign's characters wait with its GM until they are handed back to their players."""

import pytest
from django.urls import reverse

from characters.models import Campaign, Character, User
from tests.characters.support import Controls, text_of, url
from tests.characters.transfer.played_campaign import GM, PLAYERS, PlayedCampaign, sign_up
from tests.characters.transfer.support import download, upload

ZOE = PLAYERS[0]


def move(client, name):
    """Import a user's download into an empty installation, and return the importer's client and the answer."""
    archive = download(client, reverse("account_archive"))
    Campaign.objects.all().delete()
    User.objects.all().delete()
    importer = sign_up(name)
    return importer, upload(importer, archive)


@pytest.fixture
def gm(db):
    return move(PlayedCampaign("cradle").clients[GM], "New Gale")[0]


def join(name):
    client = sign_up(name)
    client.member = Campaign.objects.get().members.create(user=client.user)
    return client


def hand_back(gm, player, member):
    return gm.post(url("hand_back", Campaign.objects.get()), {"player": player, "member": member}, follow=True)


def test_the_message_counts_all_that_arrived(db):
    played = PlayedCampaign("cradle").play(["move_fight", "move_bin_npc", "move_leave"])
    message = "Imported 5 characters (including 1 NPC and 1 in the bin) and 1 campaign. Once the players have joined"
    assert message in text_of(move(played.clients[GM], "Gale")[1])


def test_the_roster_names_the_players_and_not_the_importer(gm):
    assert f"Played by {ZOE} (imported)" in text_of(gm.get(url("roster", Campaign.objects.get())))


def test_the_players_names_last_through_a_second_move(gm):
    move(gm, "Third Gale")
    assert sorted(Character.objects.values_list("seat__awaited_player", flat=True)) == sorted(PLAYERS)


def test_a_member_of_the_same_name_is_suggested_but_gets_nothing_by_joining(gm):
    zoe = join(ZOE.upper())
    forms = Controls(gm.get(url("people", Campaign.objects.get()))).forms
    suggested = [form["fields"]["member"] for form in forms if "hand-back" in form["action"]]
    assert (suggested, zoe.user.characters.count()) == ([[""], [str(zoe.member.pk)]], 0)


def test_a_player_gets_their_character_with_its_history(gm):
    zed = join("Zed")
    assert f"Zed has {ZOE} the Bold again." in text_of(hand_back(gm, ZOE, zed.member.pk))
    history = text_of(zed.get(url("history", zed.user.characters.get())))
    assert ("Handed back to Zed" in history, f"Started {ZOE} (imported)" in history) == (True, True)


def test_an_old_page_cannot_take_back_what_was_handed_over(gm):
    zed = join("Zed")
    hand_back(gm, ZOE, zed.member.pk)
    assert "handed back already" in text_of(hand_back(gm, ZOE, join("Yan").member.pk))
    assert zed.user.characters.count() == 1


@pytest.mark.parametrize("member", ["", "0", "x"])
def test_only_a_member_can_get_characters(gm, member):
    assert "Choose who gets them" in text_of(hand_back(gm, ZOE, member))


def test_no_name_does_not_stand_for_everybody_elses_characters(gm):
    zed = join("Zed")
    hand_back(gm, ZOE, zed.member.pk)
    hand_back(gm, "", gm.user.memberships.get().pk)
    assert zed.user.characters.count() == 1
