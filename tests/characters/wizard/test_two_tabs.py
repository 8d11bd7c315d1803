"""Two tabs that were opened on the same answers."""

import pytest

from characters.services.restore import restore_version
from tests.characters.content.support import ContentCampaign
from tests.characters.support import Tab, blank, make, text_of, url


@pytest.fixture
def open_tabs(player, user):
    def open_both(game, step, answers=None):
        character = make(user, game, answers)
        return Tab(player, character, step), Tab(player, character, step)

    return open_both


def test_purchases_of_different_things_merge(open_tabs):
    first, second = open_tabs("ad-astra", "equipment", {"dice.credits": [1, 1, 1]})
    first.post({"gear/knife": 1})
    assert (second.post({"gear/sword": 1}).status, second.answer("gear")) == (200, {"knife": 1, "sword": 1})


def test_a_sale_and_a_purchase_merge(open_tabs):
    first, second = open_tabs("ad-astra", "equipment", {"dice.credits": [1, 1, 1], "gear": {"knife": 1}})
    first.post({"gear/knife": 0})
    assert second.post({"gear/sword": 1}).answer("gear") == {"sword": 1}


def test_different_counts_of_one_thing_clash(open_tabs):
    first, second = open_tabs("ad-astra", "equipment", {"dice.credits": [1, 1, 1]})
    first.post({"gear/knife": 1, "gear/mace": 1})
    assert (second.post({"gear/knife": 2}).status, second.answer("gear")) == (400, {"knife": 1, "mace": 1})
    assert second.press("keep gear").answer("gear") == {"knife": 2, "mace": 1}


def test_different_ticks_merge(player, user):
    spacer = blank(user, "ad-astra")
    first, second = Tab(player, spacer, "class"), Tab(player, spacer, "class")
    first.post({"class_abilities": ["combat-bonus"]})
    second.post({"class_abilities": ["sneak-attack"]})
    assert second.answer("class_abilities") == ["combat-bonus", "sneak-attack"]


def test_ticks_that_together_are_too_many_clash(open_tabs):
    first, second = open_tabs("ad-astra", "class", {"class_abilities": ["combat-bonus"]})
    first.post({"class_abilities": ["combat-bonus", "skill:physical"]})
    assert second.post({"class_abilities": ["combat-bonus", "sneak-attack"]}).status == 400


def test_a_text_for_a_question_that_another_tab_took_away_is_kept(player, open_tabs):
    first, second = open_tabs("psi-morphs", "sciences")
    first.post({"sciences": [each for each in first.answer("sciences") if each != "psi-energy-focus-a"]})
    assert "no longer applies" in second.post({"keyterms.psi-energy-focus-a": "lightning"}).text
    assert "lightning" in text_of(player.get(url("earlier_texts", second.character)))


@pytest.fixture
def two_editors(player, user):
    tab = Tab(player, make(user, "cradle"), "gear").press("entry-open gear gear")
    tab.post({"entry-name": "Rope", "entry-cost": "1"}, "entry-save").post({"gear/rope": 0})
    return [Tab(player, tab.character, "gear").press("entry-open gear gear rope") for _ in range(2)]


def test_a_custom_entry_that_another_tab_rewrote_is_not_overwritten_unseen(two_editors):
    first, second = two_editors
    first.post({"entry-text": "Frayed."}, "entry-save")
    assert 'It now reads "Frayed."' in second.post({"entry-text": "Knotted."}, "entry-save").text
    assert [entry.text for entry in second.press("entry-save").character.document.content] == ["Knotted."]


def test_writing_for_an_entry_that_another_tab_deleted_becomes_a_new_entry(two_editors):
    first, second = two_editors
    first.press("entry-delete")
    assert "It is deleted" in second.post({"entry-text": "Knotted."}, "entry-save").text
    assert [entry.text for entry in second.press("entry-save").character.document.content] == ["Knotted."]


def test_typing_on_after_a_restore_elsewhere_clashes(player, user):
    pirate = make(user, "cradle", {"story": "The first."}, finish=True)
    tab = Tab(player, pirate, "details").post({"story": "The second.", "tab": "mine"})
    restore_version(tab.character, pirate.versions.earliest("id"), user)
    assert (tab.post({"story": "The third.", "tab": "mine"}).status, tab.answer("story")) == (400, "The first.")


def test_writing_for_an_entry_that_the_gm_has_adopted_meanwhile_is_kept(user, other_user):
    group = ContentCampaign("cradle", other_user, user)
    hero = group.seat({"gear.rope": 1}, [{"kind": "gear", "id": "rope", "name": "Rope", "cost": 0}])
    tab = Tab(group.player, hero, "gear").press("entry-open gear gear rope")
    group.adopt(hero, "gear", "rope")
    assert "kept in History" in tab.post({"entry-text": "Knotted."}, "entry-save").text
    assert "Knotted." in text_of(group.player.get(url("earlier_texts", hero)))
