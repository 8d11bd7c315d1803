"""What people are told, and what the table keeps, when somebody goes."""

import pytest
from django.urls import reverse

from characters.accounts.account_deletion import delete_account
from characters.models import Character, PlayEvent
from tests.characters.play.support import act
from tests.characters.support import Tab, fresh, make, text_of, url
from tests.support import case

NOTICE = "You were removed from The Long Haul"


@pytest.fixture
def table(make_campaign):
    table = make_campaign("ad-astra")
    table.hulk = table.seat(table.ann, case("ad-astra", "Hulk on the worst dice"))
    return table


def remove(table, do="remove"):
    table.gm.post(table.url("member", table.ann.member.pk), {"do": do})


@pytest.mark.parametrize("page", ["home", "campaigns"])
def test_a_removed_player_is_told_until_they_dismiss_it(table, page):
    remove(table)
    told = table.ann.get(reverse(page))
    assert NOTICE in text_of(told)
    assert str(table.campaign.pk) not in told.text
    table.ann.post(reverse("dismiss_removals"))
    assert NOTICE not in text_of(table.ann.get(reverse(page)))


def test_letting_a_player_back_in_ends_the_notice(table):
    remove(table)
    remove(table, "readmit")
    assert NOTICE not in text_of(table.ann.get("/"))


def test_the_campaigns_pages_tell_a_removed_player_why_they_are_gone(table):
    remove(table)
    page = table.ann.get(table.url("roster"))
    assert (page.status_code, "You were removed from this campaign" in page.text) == (404, True)


def removed(table):
    remove(table)
    return table.hulk


def copied(table):
    table.ann.post(url("copy", table.hulk))
    return Character.objects.get(seat=None)


def speaks_of_consent(client, character):
    pages = (text_of(client.get(url("sheet", character))), Tab(client, character, "review").text)
    return ["GM's consent" in text or "Ask your GM" in text for text in pages]


def test_a_character_at_a_table_is_told_what_needs_consent(table):
    assert speaks_of_consent(table.ann, table.hulk) == [True, True]


@pytest.mark.parametrize("parted", [removed, copied])
def test_a_character_outside_a_campaign_is_told_of_no_gm(table, parted):
    assert speaks_of_consent(table.ann, fresh(parted(table))) == [False, False]


def test_the_spending_page_of_a_lone_character_speaks_of_no_consent(table):
    pirate = make(table.ann.user, case("cradle") | {"advances": [{"xp": 900, "buy": {"attribute:str": 1}}]})
    assert "consent" not in text_of(table.ann.get(url("spend", pirate, 1), follow=True))


def test_the_check_of_a_lone_file_still_reports_the_ask(table):
    assert "ask" in [problem["severity"] for problem in copied(table).evaluation.as_json()["problems"]]


def erase(table):
    table.ann.post(url("delete", table.hulk))
    table.ann.post(url("erase", table.hulk))


def roll(table):
    act(table.ann, table.hulk, "roll", key="melee")
    return PlayEvent.objects.get().result


@pytest.mark.parametrize("going", [erase, lambda table: delete_account(table.ann.user)], ids=["erasing", "account"])
def test_the_tables_log_keeps_the_rolls_of_a_character_that_is_gone(table, going):
    result = roll(table)
    going(table)
    assert not Character.objects.exists()
    assert f"{table.hulk}: {result.label}" in text_of(table.bo.get(table.url("rolls")))


def test_the_log_does_not_name_a_deleted_account(table):
    name = str(table.ann.user)
    roll(table)
    assert name in table.gm.get(table.url("rolls")).text
    delete_account(table.ann.user)
    assert name not in table.gm.get(table.url("rolls")).text


def test_rolls_made_at_no_table_go_with_the_account(table):
    remove(table)
    roll(table)
    delete_account(table.ann.user)
    assert not PlayEvent.objects.exists()
