import re
from functools import partial

import pytest

from characters.models import CampaignRoll, Character
from tests.characters.support import GAMES, Tab, fresh, press, text_of, url
from tests.support import case


def rolled(table):
    return Tab(table.ann, table.start_character(table.ann), "stats").press("roll dice.stats")


def log(table):
    return list(
        CampaignRoll.objects.filter(campaign=table.campaign).order_by("id").values_list("source", "again", "outside")
    )


def test_a_server_only_table_offers_no_typing_and_refuses_it(make_campaign):
    table = make_campaign("ad-astra", typed_dice=False)
    tab = Tab(table.ann, table.start_character(table.ann), "stats")
    assert "Type real dice" not in tab.text
    assert "the server rolls all dice" in tab.post({"dice.stats": "8 8 8 8"}).text
    assert tab.answer("dice.stats") is None
    assert table.ann.get(table.url("add_character")).context["samples"] == []


@pytest.mark.parametrize("policy", ["never", "request"])
@pytest.mark.parametrize("attempt", [{"do": "reroll dice.stats 1"}, {"dice.stats": "8 8 8 8"}])
def test_a_hand_made_reroll_is_refused(make_campaign, policy, attempt):
    table = make_campaign("ad-astra", rerolls=policy)
    tab = rolled(table)
    first = tab.answer("dice.stats")
    assert tab.post(attempt).status == 400
    assert tab.answer("dice.stats") == first
    assert log(table) == [("server", False, False)]


def test_a_granted_request_is_good_for_one_reroll(make_campaign):
    table = make_campaign("ad-astra", rerolls="request")
    character = rolled(table).press("ask-reroll dice.stats").character
    assert "1 ask" in table.gm.get(table.url("roster")).text
    table.post_review(character, "answer", answer="yes dice.stats")
    tab = Tab(table.ann, character, "stats").press("reroll dice.stats 1")
    assert tab.post(do="reroll dice.stats 2").status == 400
    assert log(table) == [("server", False, False), ("server", True, False)]


def test_going_back_undoing_and_generating_throw_nothing_anew(make_campaign):
    table = make_campaign("ad-astra", rerolls="never")
    tab = rolled(table)
    first = tab.answer("dice.stats")
    tab.resend().press("fill").press("undo").press("fill all").press("undo")
    assert tab.answer("dice.stats") == first
    assert CampaignRoll.objects.filter(key="dice.stats").count() == 1


def test_an_erased_draft_stays_in_the_gms_log(make_campaign):
    table = make_campaign("ad-astra")
    tab = rolled(table)
    faces, character = " ".join(map(str, tab.answer("dice.stats"))), tab.character
    table.ann.post(url("delete", character))
    table.ann.post(url("erase", character))
    assert not Character.objects.exists()
    assert f"Unnamed Abandoned {table.ann.user} Stat dice {faces} Server" in text_of(
        table.gm.get(table.url("creation_dice"))
    )


def test_a_copy_rerolled_outside_arrives_with_both_throws_marked(make_campaign):
    table = make_campaign("ad-astra", rerolls="never")
    original = rolled(table).character
    table.ann.post(url("copy", original))
    copy = Character.objects.exclude(pk=original.pk).get()
    Tab(table.ann, copy, "stats").post({"dice.stats": "8 8 8 8"})
    table.ann.post(table.url("bring", copy.pk))
    assert log(table) == [("server", False, False), ("server", False, True), ("typed", True, True)]


def test_leaving_to_reroll_and_coming_back_is_seen(make_campaign):
    table = make_campaign("ad-astra", rerolls="never")
    character = rolled(table).character
    table.ann.post(url("standing", character), {"standing": "gone"})
    Tab(table.ann, fresh(character), "stats").press("reroll dice.stats 1")
    table.ann.post(table.url("bring", character.pk))
    assert log(table) == [("server", False, False), ("server", True, True)]


def test_generated_and_imported_dice_are_logged_as_such(make_campaign):
    table = make_campaign("ad-astra")
    table.ann.post(table.url("add_character"), {"way": "random"})
    table.seat(table.bo)
    assert log(table) == [("server", False, False), ("server", False, False), ("imported", False, True)]


@pytest.fixture
def asking(make_campaign):
    """A table at which Ann's open wizard, `tab`, has asked for a reroll."""
    table = make_campaign("ad-astra")
    table.tab = rolled(table).press("ask-reroll dice.stats")
    return table


def test_an_allowed_reroll_can_be_taken_back(asking):
    page = asking.post_review(asking.tab.character, "", answer="yes dice.stats")
    assert "A reroll of Stat dice Allowed and not yet made" in text_of(page)
    press(asking.gm, page, {"value": "no dice.stats"})
    assert asking.tab.post(do="reroll dice.stats 1").status == 400


def test_a_refused_reroll_can_be_allowed_after_all(asking):
    page = asking.post_review(asking.tab.character, "", answer="no dice.stats")
    press(asking.gm, page, {"value": "yes dice.stats"})
    assert "Reroll allowed" in Tab(asking.ann, asking.tab.character, "stats").text


def test_an_open_wizard_can_tell_when_the_gm_has_answered(asking):
    [tag] = re.findall(r'id="awaited" data-tag="([^"]+)"', asking.tab.response.text)
    refresh = partial(asking.ann.get, asking.tab.path, {"tag": tag}, headers={"HX-Request": "true"})
    assert refresh().status_code == 204
    asking.post_review(asking.tab.character, "", answer="yes dice.stats")
    assert refresh().status_code == 200


@pytest.mark.parametrize("game", GAMES)
def test_only_a_game_with_creation_dice_has_dice_settings(make_campaign, game):
    table = make_campaign(game)
    has_dice = bool(case(game).get("dice"))
    page = table.gm.get(table.url("rules")).text
    assert ("Who rolls" in page, table.url("creation_dice") in page) == (has_dice, has_dice)
