"""The Advance page is one form, so that no button loses what was typed for another."""

import pytest

from tests.characters.support import fields_of, fresh, make, press, url

ADJUSTMENT = {"adjust-key": "hp", "adjust-amount": "2", "adjust-label": "Tough"}


@pytest.fixture
def pirate(user):
    return make(user, "cradle", finish=True)


@pytest.fixture
def page(player, pirate):
    return player.get(url("career", pirate))


def test_a_refused_adjustment_is_handed_back(player, page):
    answer = press(player, page, {"value": "adjust"}, ADJUSTMENT | {"adjust-amount": "0"})
    assert (answer.status_code, fields_of(answer)["adjust-label"]) == (400, ["Tough"])


def test_an_award_that_was_typed_outlasts_an_adjustment(player, pirate, page):
    answer = press(player, page, {"value": "adjust"}, ADJUSTMENT | {"xp": "7"})
    assert (fields_of(answer)["xp"], len(fresh(pirate).document.adjustments)) == (["7"], 1)


def test_an_adjustment_that_was_typed_outlasts_an_award(player, pirate, page):
    answer = press(player, page, {"value": "grant"}, ADJUSTMENT | {"xp": "7"})
    assert (fields_of(answer)["adjust-label"], fresh(pirate).document.advances) == (["Tough"], [{"xp": 7}])


def test_an_adjustment_that_was_typed_outlasts_the_removal_of_another(player, pirate, page):
    page = press(player, page, {"value": "adjust"}, ADJUSTMENT)
    answer = press(player, page, {"name": "remove"}, {"adjust-label": "Lucky"})
    assert (fields_of(answer)["adjust-label"], fresh(pirate).document.adjustments) == (["Lucky"], [])


def test_a_player_in_a_campaign_cannot_adjust(make_campaign):
    table = make_campaign("cradle")
    address = url("career", table.seat(table.ann))
    posts = [ADJUSTMENT | {"do": "adjust"}, {"do": "unspend", "remove": "x"}]
    assert [table.ann.post(address, fields).status_code for fields in posts] == [404, 404]
