"""Sample races and classes."""

import pytest

from tests.characters.support import Tab, blank

OWN_RACE = {"race_name": "Veldt", "race_traits": ["armor", "armor"]}


@pytest.fixture
def spacer(user):
    return blank(user, "ad-astra")


@pytest.fixture
def expert(player, spacer):
    tab = Tab(player, spacer, "class").press("use class expert")
    return tab.post({"class_abilities": [*tab.answer("class_abilities"), "affinity:nobility"]})


def test_going_back_to_a_card_brings_back_what_was_added_to_it(expert):
    before = expert.answer("class_abilities")
    assert "affinity:nobility" not in expert.press("use class soldier").answer("class_abilities")
    assert expert.press("use class expert").answer("class_abilities") == before


def test_pressing_the_chosen_card_changes_nothing(expert):
    before = expert.character.revision
    assert expert.press("use class expert").character.revision == before


def test_one_sample_replaces_another_without_asking(player, spacer):
    tab = Tab(player, spacer, "race").press("use race arcturan").press("use race altairan")
    assert tab.answer("race_name") == "Altairan"


def test_a_card_asks_before_it_replaces_a_race_of_ones_own(player, spacer):
    tab = Tab(player, spacer, "race").post(OWN_RACE).press("use race arcturan")
    assert "Arcturan would replace your own Race name (Veldt)" in tab.text
    assert tab.answer("race_traits") == OWN_RACE["race_traits"]


def test_the_answer_yes_uses_the_card_and_undo_takes_it_back(player, spacer):
    tab = Tab(player, spacer, "race").post(OWN_RACE).press("use race arcturan").press("confirm use race arcturan")
    assert tab.answer("race_name") == "Arcturan"
    tab.press("undo")
    assert {key: tab.answer(key) for key in OWN_RACE} == OWN_RACE


def test_the_answer_no_keeps_the_race(player, spacer):
    tab = Tab(player, spacer, "race").post(OWN_RACE).press("use race arcturan").press("drop race")
    assert (tab.answer("race_name"), "would replace" in tab.text) == ("Veldt", False)


def test_a_card_asks_before_it_replaces_another_tabs_choice(player, spacer):
    older = Tab(player, spacer, "race")
    Tab(player, spacer, "race").press("use race altairan")
    assert "perhaps in another tab: Race name (Altairan)" in older.press("use race arcturan").text
    assert older.answer("race_name") == "Altairan"
    assert older.press("confirm use race arcturan").answer("race_name") == "Arcturan"


def test_a_change_that_waited_behind_a_card_does_not_clash_with_it(player, spacer):
    tab = Tab(player, spacer, "race")
    waiting = {"seen:race_name": tab.fields["seen:race_name"], "race_name": "Arcturan exile", "tab": "mine"}
    tab.post({"tab": "mine"}, "use race arcturan")
    assert (player.post(tab.path, waiting).status_code, tab.answer("race_name")) == (302, "Arcturan exile")
