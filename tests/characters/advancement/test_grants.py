"""In a campaign the GM grants and the player spends."""

import pytest
from django.db import transaction

from characters.services.approval import get_approval
from tests.characters.advancement_support import advances, form_with, open_advance, press, table_fixture, totals  # noqa: F401
from tests.characters.campaign_support import seat_character
from tests.characters.support import Tab, fresh, make, text_of, url
from tests.support import case


def second_character(at, file):
    character = make(at.sam, file)
    with transaction.atomic():
        seat_character(character, at.campaign, at.sam)
    return character


def test_the_gm_grants_to_the_party_once_however_late_the_resend(table, player):
    at = table("cradle")
    other, path = second_character(at, "cradle"), url("grants", at.campaign)
    form = form_with(at.gm, path) | {"xp": 9, "reason": "The heist"}
    assert "Granted 9 XP to Ilse Kade and Ilse Kade" in text_of(at.gm.post(path, form, follow=True))
    tab = Tab(player, at.character, "concept")
    for letters in range(1, 23):
        tab.post({"concept": "a" * letters})
    at.gm.post(path, form)
    assert advances(at.character) == advances(other) == [{"xp": 9}]
    assert "12 XP to spend" in text_of(player.get(url("sheet", at.character)))
    assert "Granted 9 XP: The heist Morgan" in text_of(player.get(url("history", at.character)))


def test_the_party_gets_a_level_together_or_not_at_all(table):
    at = table("ad-astra")
    hulk = second_character(at, case("ad-astra", "level 10 Hulk: no cap on stats"))
    path = url("grants", at.campaign)
    both = form_with(at.gm, path) | {"to": [at.character.pk, hulk.pk]}
    assert "The highest level is 10" in text_of(at.gm.post(path, both))
    assert advances(at.character) == []


def test_a_character_at_the_highest_level_does_not_hold_up_the_party(table):
    at = table("ad-astra")
    hulk = second_character(at, case("ad-astra", "level 10 Hulk: no cap on stats"))
    path = url("grants", at.campaign)
    assert "At the highest level" in text_of(at.gm.post(path, form_with(at.gm, path), follow=True))
    assert (len(advances(at.character)), len(advances(hulk))) == (1, 9)


def test_the_gm_is_reminded_of_an_ancestry_that_adds_to_each_award(table):
    at = table("ail")
    assert "each award" not in at.gm.get(url("grants", at.campaign)).text
    pol = make(at.sam, "ail", {"ancestry": "jibrilite-pol"})
    with transaction.atomic():
        seat_character(pol, at.campaign, at.sam)
    for path in (url("grants", at.campaign), url("career", pol)):
        assert "Jibrilite Pol: Your GM adds 2 CP to each award." in text_of(at.gm.get(path))


def test_levels_granted_in_a_row_leave_a_playable_character_with_a_choice(table, player):
    at = table("ad-astra")
    at.gm.post(url("review", at.character), {"do": "approve", "revision": at.character.revision})
    for _ in range(3):
        press(at.gm, at.character, "grant")
    assert (fresh(at.character).status, get_approval(fresh(at.character)).state) == ("Finished", "approved")
    assert "1 choice to make" in text_of(player.get("/"))
    assert "1 choice to make" in text_of(player.get(url("sheet", at.character)))
    assert player.get(url("advance", at.character)).url == url("spend", at.character, 2)
    Tab(player, at.character, "advance-2").post({"advances.1.raise": "dex"})
    press(player, at.character, "unspend")
    assert advances(at.character) == [{}, {}, {}]


def test_a_grant_needs_no_new_approval(table):
    at = table("cradle")
    at.gm.post(url("review", at.character), {"do": "approve", "revision": at.character.revision})
    press(at.gm, at.character, "grant", xp=9)
    assert get_approval(fresh(at.character)).state == "approved"


def test_the_player_takes_back_the_spending_and_the_gm_the_grant(table, player):
    at = table("cradle")
    press(at.gm, at.character, "grant", xp=9)
    tab = Tab(player, at.character, "advance-1").post({"advances.0.buy/skill:piloting": 1})
    press(player, at.character, "unspend")
    assert advances(at.character) == [{"xp": 9}]
    assert tab.post({"advances.0.xp": 99}).status == 400
    press(at.gm, at.character, "undo")
    Tab(player, at.character, "concept").post(do="undo")
    assert advances(at.character) == []


def test_the_player_spends_from_the_bank_without_an_award(table, player):
    file = case("cradle")
    del file["choices"]["skills"]["perception"]
    at = table(file)
    open_advance(player, at.character, 1).post({"advances.0.buy/skill:perception": 1})
    assert (advances(at.character), totals(at.character, "xp_left")) == ([{"buy": ["skill:perception"]}], (3,))


def test_an_undo_sent_twice_or_from_an_old_page_takes_back_one_advance(table):
    at = table(case("ad-astra", "level 4 Soldier"))
    path = url("career", at.character)
    form, old = form_with(at.gm, path, "undo"), form_with(at.gm, path, "undo")
    assert [at.gm.post(path, each).status_code for each in (form, form, old)] == [302, 302, 409]
    assert totals(at.character, "level") == (3,)


def test_a_level_granted_in_place_of_a_brought_one_is_not_from_elsewhere(table):
    at = table(case("ad-astra") | {"advances": [{}]})
    press(at.gm, at.character, "undo")
    press(at.gm, at.character, "grant")
    assert fresh(at.character).document.campaign_rules.asks == ()


def test_the_starting_level_is_not_undone_and_the_cap_is_the_gms(table, player):
    at = table("ad-astra", start_least=2, start_most=2, rulings={"max_level": 1})
    undo = {"do": "undo", "revision": at.character.revision}
    assert at.gm.post(url("career", at.character), undo).status_code == 400
    for verb in ("lower-level", "raise-cap"):
        assert Tab(player, at.character, "advance-1").post(do=verb).status == 400
    assert totals(at.character, "level") == (2,)


def test_each_button_is_only_for_those_it_belongs_to(table, player, client):
    at = table(case("cradle", "banked XP is spent in play"))
    one, party = url("career", at.character), url("grants", at.campaign)
    sent = {"xp": 5, "revision": at.character.revision, "to": at.character.pk}
    for who, verbs in ((player, ("grant", "undo")), (at.gm, ("unspend",))):
        assert {who.post(one, sent | {"do": verb}).status_code for verb in verbs} == {404}
    for who, path in ((at.fellow, one), (at.stranger, one), (player, party), (at.stranger, party)):
        assert (who.get(path).status_code, who.post(path, sent | {"do": "grant"}).status_code) == (404, 404)
    for path in (one, party):
        assert "sign-in" in client.post(path, sent | {"do": "grant"}).url
        assert at.gm.put(path).status_code == 405
    assert fresh(at.character).revision == at.character.revision


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"cp": ""}, "Say how many CP or quirk points"),
        ({"cp": "-3"}, "CP: Ensure this value is greater"),
        ({"cp": "many"}, "CP: Enter a whole number"),
        ({"cp": "9" * 5000}, "CP: "),
        ({"quirk_award": "1000"}, "Quirk points awarded must be at most 999"),
        ({"cp": "5", "reason": "a\x00"}, "Null characters"),
    ],
)
def test_a_malformed_grant_is_refused_with_its_cause(table, sent, cause):
    at = table("ail")
    for path in (url("career", at.character), url("grants", at.campaign)):
        response = at.gm.post(path, {"do": "grant", "to": at.character.pk} | sent)
        assert (response.status_code, cause in text_of(response)) == (400, True)
    assert advances(at.character) == []


def test_a_grant_reaches_only_the_party(table, user):
    at, outsider = table("cradle"), make(user, "cradle")
    for to in ([], ["nobody"], [at.character.pk, outsider.pk]):
        assert at.gm.post(url("grants", at.campaign), {"xp": 5, "to": to}).status_code == 400
    assert advances(at.character) == advances(outsider) == []
