"""The page on which an advance is spent, and the career that lists it afterwards."""

import pytest

from characters.services import advancement
from characters.services.approval import get_approval
from rulesets.core.character import Adjustment
from tests.characters.advancement_support import advances, open_advance, press, table_fixture, totals  # noqa: F401
from tests.characters.support import Tab, edit, fresh, make, text_of, url
from tests.support import case

PILOTING = "advances.0.buy/skill:piloting"


@pytest.fixture
def at(table):
    """Ilse Kade is approved, and has been awarded 9 XP beside the 3 in her bank."""
    at = table("cradle")
    at.gm.post(url("review", at.character), {"do": "approve", "revision": at.character.revision})
    press(at.gm, at.character, "grant", xp=9, reason="The heist")
    return at


def test_the_advance_address_leads_a_player_to_what_waits(at, player):
    assert player.get(url("advance", at.character)).url == url("spend", at.character, 1)


def test_the_advance_address_leads_a_gm_to_the_career(at):
    assert at.gm.get(url("advance", at.character)).url == url("career", at.character)


def test_the_advance_address_leads_a_morph_to_its_new_science(player, user):
    morph = make(user, "psi-morphs", finish=True)
    advancement.add_adjustment(morph, user, Adjustment(key="psi_energy", amount=1, label="Training"))
    assert player.get(url("advance", morph)).url == url("step", morph, "sciences")


def test_telling_what_waits_makes_no_query(at, django_assert_num_queries):
    pirate = fresh(at.character)
    assert pirate.evaluation
    with django_assert_num_queries(0):
        assert advancement.describe_waiting(pirate) == "12 XP to spend"


def test_unspent_quirk_points_stay_in_view_after_the_cp_are_spent(user):
    hero = make(user, case("ail") | {"advances": [{"cp": 1, "quirk_award": 1, "buy": ["skill:drive"]}]}, finish=True)
    assert advancement.describe_waiting(hero) == "1 quirk point to spend"


def test_what_is_out_of_reach_is_found_only_by_searching(player, user):
    tab = open_advance(player, make(user, case("cradle") | {"advances": [{"xp": 3}]}, finish=True), 1)
    assert (PILOTING in tab.fields, "advances.0.buy/skill:streetwise" in tab.fields) == (False, True)
    assert PILOTING in tab.post({"find:advances.0.buy": "pilot"}).fields


def test_an_award_adds_no_step_to_the_wizard(at, player):
    assert not [each for each in Tab(player, at.character, "concept").buttons if each.startswith("go advance")]


def test_a_draft_passes_through_its_starting_levels(player, user):
    soldier = make(user, case("ad-astra") | {"advances": [{}, {}, {}]})
    tab = Tab(player, soldier, "details").go("advance-2").post({"advances.1.raise": "str"}, do="done")
    assert (tab.path, tab.character.evaluation.legal) == (url("step", soldier, "review"), True)


def test_done_leads_on_to_the_next_open_choice(player, user):
    soldier = make(user, "ad-astra", finish=True)
    edit(soldier, soldier.document.with_advances([{}] * 5))
    assert open_advance(player, soldier, 2).post({"advances.1.raise": "str"}, do="done").path == url(
        "spend", soldier, 5
    )


def test_an_empty_advance_leaves_no_trace(player, user):
    pirate = make(user, "cradle", {"skills.perception": None}, finish=True)
    entries = pirate.versions.count()
    tab = open_advance(player, pirate, 1).post({"advances.0.buy/skill:perception": 1})
    assert advances(pirate) == [{"buy": ["skill:perception"]}]
    tab.post({"advances.0.buy/skill:perception": 0}).press("done")
    assert (fresh(pirate).file, pirate.versions.count()) == (pirate.file, entries)


def test_what_is_bought_after_an_adjustment_goes_into_a_later_advance(at, player):
    open_advance(player, at.character, 1).post({"advances.0.buy/skill:streetwise": 1})
    advancement.add_adjustment(fresh(at.character), at.sam, Adjustment(key="str", amount=1, label="Gym"))
    assert advancement.find_number_to_spend_in(fresh(at.character)) == 2


def test_an_adjustment_counts_for_an_award_that_is_still_unspent(at):
    advancement.add_adjustment(fresh(at.character), at.sam, Adjustment(key="str", amount=1, label="Gym"))
    assert fresh(at.character).document.adjustments[0].from_advance == 1


def test_a_page_whose_advance_was_undone_saves_nothing(table, player):
    at = table("ad-astra")
    for _ in range(2):
        press(at.gm, at.character, "grant")
    tab = open_advance(player, at.character, 2)
    press(at.gm, at.character, "undo")
    assert ("has been undone" in tab.post({"advances.1.raise": "str"}).text, advances(at.character)) == (True, [{}])


def test_the_gm_chooses_for_an_absent_player_and_the_history_says_so(at, player):
    open_advance(at.gm, at.character, 1).post({PILOTING: 1})
    assert "Made choices in Advance 1 for the player, as the GM Morgan" in text_of(
        player.get(url("history", at.character))
    )
    assert (totals(at.character, "skill:piloting"), get_approval(fresh(at.character)).state) == ((1,), "approved")


@pytest.mark.parametrize("button", ["fill all", "entry-open advances.0.buy skill", "go concept", "finish", "undo"])
def test_the_gm_changes_nothing_outside_the_advance(at, player, button):
    Tab(player, at.character, "concept").post({"concept": "Mine"})
    pirate = fresh(at.character)
    pressed = f"undo {pirate.undo[-1]['id']}" if button == "undo" else button
    open_advance(at.gm, at.character, 1).post({"concept": "Theirs"}, do=pressed)
    assert fresh(pirate).file["choices"] == pirate.file["choices"]


def test_the_career_lists_an_advance_with_its_reason_and_ledger(at, player):
    open_advance(player, at.character, 1).post({PILOTING: 1})
    text = text_of(player.get(url("career", at.character)))
    assert "Advance 1 Granted 9 XP: The heist Morgan" in text
    assert "Awarded +9 12 XP left Piloting 1 -12 0 XP left" in text


def test_the_career_forgets_the_reason_of_an_undone_grant(at, player):
    press(at.gm, at.character, "undo")
    press(at.gm, at.character, "grant", xp=9)
    assert "The heist" not in text_of(player.get(url("career", at.character)))


def test_an_award_in_place_of_an_emptied_advance_is_not_from_elsewhere(table, player):
    file = case("cradle") | {"advances": [{"buy": ["skill:perception"]}]}
    del file["choices"]["skills"]["perception"]
    at = table(file)
    open_advance(player, at.character, 1).post({"advances.0.buy/skill:perception": 0})
    press(at.gm, at.character, "grant", xp=9)
    assert fresh(at.character).document.campaign_rules.asks == ()


def test_a_past_advance_points_to_the_present_one(at, player):
    press(at.gm, at.character, "grant", xp=1)
    assert url("spend", at.character, 2) in open_advance(player, at.character, 1).response.text
