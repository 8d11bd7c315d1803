"""Warnings, fixes and odds, as the wizard shows them."""

from dataclasses import replace

import pytest

from characters.wizard import advice
from tests.characters.support import Tab, blank, make

ONE_CP_SHORT = {"skills": {"alertness": 5, "athleticism": 5, "firearms": 5, "tactics": 4, "drive": 2, "stealth": 1}}
WARNING = "Spend 1 more CP, and you are a Local Hero."


@pytest.fixture
def short(user):
    """A legal character who has spent 99 of 100 CP."""
    return make(user, "ail", ONE_CP_SHORT | {"traits": ["hair-trigger"]})


def first(tab, verb):
    return next(button for button in tab.buttons if button.startswith(f"{verb} "))


@pytest.mark.parametrize("step", ["stats", "skills", "ascent", "traits", "review"])
def test_a_warning_shows_wherever_it_matters(player, short, step):
    assert WARNING in Tab(player, short, step).text


def test_a_warning_stays_off_an_unrelated_step(player, short):
    assert WARNING not in Tab(player, short, "concept").text


def test_the_review_does_not_call_a_warned_character_ready(player, short):
    assert "Ione Marsh is legal, with 1 warning" in Tab(player, short, "review").text


def test_a_warning_does_not_stop_the_finish(player, short):
    player.post(Tab(player, short, "review").path, {"do": "finish"})
    assert Tab(player, short, "review").character.is_finished


def test_one_press_takes_a_warnings_fix(player, short):
    tab = Tab(player, short, "review")
    assert tab.press(first(tab, "heed")).totals["hero_level"] == 1


def test_undo_takes_the_fix_back(player, short):
    tab = Tab(player, short, "review")
    assert tab.press(first(tab, "heed")).press("undo").totals["cp_spent"] == 99


def test_a_fix_from_a_second_tab_is_not_taken_on_top(player, short):
    one = Tab(player, short, "review")
    other = Tab(player, short, "review")
    one.press(first(one, "heed"))
    assert other.press([each for each in other.buttons if each.startswith("heed ")][1]).totals["cp_spent"] == 100


@pytest.mark.parametrize("button", ["heed skills tier", "heed skills tier 0123"])
def test_a_fix_that_is_not_on_offer_is_refused(player, short, button):
    assert "out of date" in Tab(player, short, "review").post(do=button).text


def test_a_step_is_not_warned_of_before_the_player_has_been_through_it(player, user):
    assert "You have no weapon" not in Tab(player, make(user, "cradle", {"gear": None}), "gear").text


def test_a_step_is_warned_of_on_coming_back_to_it(player, user):
    tab = Tab(player, make(user, "cradle", {"gear": None}), "gear")
    assert "You have no weapon" in tab.go("details").go("gear").text


def test_a_fix_rolls_the_dice_that_it_needs(player, user):
    tab = Tab(player, make(user, "ad-astra", {"gear": None, "dice.credits": None}), "review")
    character = tab.press(first(tab, "heed")).character
    assert (character.evaluation.legal, character.logged_rolls[-1].key) == (True, "dice.credits")


def test_a_warning_takes_the_place_of_its_notice(player, user):
    tab = Tab(player, make(user, "ail", {"heroic_skills": ["codes"]}), "ascent")
    assert ("Heroic, but untrained" in tab.text, "Heroic, but at level 0" in tab.text) == (True, False)


def test_a_repair_is_found_though_its_label_has_changed(player, user, monkeypatch):
    tab = Tab(player, make(user, "cradle", {"age": 20}), "skills")
    find = advice.repairs
    monkeypatch.setattr(advice, "repairs", lambda *args: [replace(each, label="Other") for each in find(*args)])
    assert tab.press(first(tab, "fix")).character.evaluation.legal


def test_a_repair_for_two_problems_is_offered_once(player, user):
    attributes = {"agility": 1, "dexterity": 1, "resilience": 1, "strength": 1, "intelligence": 5, "willpower": 11}
    tab = Tab(player, make(user, "psi-morphs", {"attributes": attributes}), "attributes")
    assert tab.text.count("Move 2 from Willpower to Agility") == 1


@pytest.mark.parametrize(
    ("game", "step", "words"),
    [
        ("ad-astra", "stats", "How your throw compares"),
        ("ad-astra", "class", "without it"),
        ("ail", "skills", "50%. Next level: 60%"),
        ("ail", "ascent", "What a Surge is worth"),
        ("cradle", "attributes", "63% are lower and 26% are higher"),
        ("cradle", "age", "42.5 oz on average"),
    ],
)
def test_odds_stand_where_the_choice_is_made(player, user, game, step, words):
    assert words in Tab(player, make(user, game), step).text


@pytest.mark.parametrize(
    ("game", "step", "typed", "message"),
    [
        ("cradle", "age", {"age": "25.5"}, 'Age must be a whole number from 18 to 120, not "25.5".'),
        ("cradle", "skills", {"skills/piloting": "1.5"}, 'Piloting must be a whole number from 0 to 5, not "1.5".'),
        ("ail", "concept", {"cp": "lots"}, 'Character Points must be a whole number from 0 up, not "lots".'),
        ("ail", "stats", {"stats/senses": "1000"}, 'Senses must be a whole number from 0 to 999, not "1000".'),
    ],
)
def test_a_refused_number_is_told_the_range_of_the_rules(player, user, game, step, typed, message):
    assert message in Tab(player, make(user, game), step).post(typed).text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("3 3", "a number that repeats counts only once. Roll 1 more die"),
        ("3", "this needs 2 different numbers, and you typed 1 number (3)."),
        ("3 5 7", "this needs 2 different numbers, and you typed 3 numbers (3, 5 and 7)."),
    ],
)
def test_typed_talent_dice_are_told_what_is_wrong_with_them(player, user, typed, message):
    psionic = {"dice.int": [6, 6, 6], "psionics": True, "dice.psi_check": [20]}
    assert message in Tab(player, make(user, "cradle", psionic), "psionics").post({"dice.talents": typed}).text


@pytest.mark.parametrize("total", ["12", "17"])
def test_a_typed_total_is_asked_for_die_by_die(player, user, total):
    tab = Tab(player, blank(user, "cradle", {"body": "standard"}), "attributes")
    assert "Type what each die shows, not the total." in tab.post({"dice.str": total}).text
