from importlib import import_module

import pytest
from django.apps import apps

from characters.models import Character
from characters.services import portraits, undo
from rulesets.core import limits
from rulesets.core.entries import Entry
from tests.characters.content.support import MESH, ContentCampaign, send
from tests.characters.files import picture
from tests.characters.support import Tab, blank, edit, make, url
from tests.support import case

STORY = "Born on a hulk, and sold with it."


@pytest.fixture
def pirate(user):
    return make(user, "cradle")


def test_undo_takes_back_one_change_at_a_time(player, pirate):
    tab = Tab(player, pirate, "gear").post({"gear/medkit": 1}).post({"gear/medkit": 2})
    assert tab.press("undo").answer("gear")["medkit"] == 1
    assert "Undone: Gear" in tab.text
    assert tab.press("undo").character.file == pirate.file
    assert "Nothing to undo" in tab.response.text


def test_redo_brings_changes_back_in_their_order(player, pirate):
    tab = Tab(player, pirate, "gear").post({"gear/medkit": 1}).post({"gear/medkit": 2}).press("undo").press("undo")
    assert [tab.press("redo").answer("gear")["medkit"] for _ in range(2)] == [1, 2]
    assert "Nothing to redo" in tab.response.text


def test_a_new_change_to_the_same_answer_ends_its_redo(player, pirate):
    tab = Tab(player, pirate, "gear").post({"gear/medkit": 1}).press("undo").post({"gear/medkit": 3}).press("undo")
    assert tab.press("redo").answer("gear")["medkit"] == 3
    assert "Nothing to redo" in tab.response.text


def test_one_burst_of_typing_is_undone_as_one(player, pirate):
    tab = Tab(player, pirate, "concept").post({"name": "A", "burst": "1"}).post({"name": "Ada", "burst": "1"})
    assert tab.press("undo").character.name == "Ilse Kade"


@pytest.mark.parametrize("key", ["story", "secrets"])
@pytest.mark.parametrize("typed", [f"{STORY} Twice.", "x"])
def test_undo_after_coming_back_takes_only_the_new_typing(player, pirate, key, typed):
    Tab(player, pirate, "details").post({key: STORY, "burst": "1"}).go("review")
    tab = Tab(player, pirate, "details").post({key: typed, "burst": "2"})
    assert tab.press("undo").answer(key) == STORY


def test_undo_takes_back_the_change_that_it_names_and_not_another_tabs(player, pirate):
    second = Tab(player, pirate, "age").post({"age": 24})
    Tab(player, pirate, "details").post({"story": STORY})
    second.press("undo")
    assert (second.answer("age"), second.answer("story")) == (25, STORY)


def test_undo_of_one_purchase_leaves_another_tabs_purchase(player, pirate):
    first = Tab(player, pirate, "gear").post({"gear/medkit": 1})
    Tab(player, pirate, "gear").post({"gear/multi-tool": 1})
    assert first.press("undo").answer("gear") == pirate.file["choices"]["gear"] | {"multi-tool": 1}


def test_undo_says_that_it_cannot_once_the_answer_has_changed_again(player, pirate):
    first = Tab(player, pirate, "details").post({"story": "Short."})
    Tab(player, pirate, "details").post({"story": STORY})
    assert "“Story” cannot be taken back" in first.press("undo").text
    assert first.answer("story") == STORY


def test_a_change_is_undone_once_from_two_tabs(player, pirate):
    first = Tab(player, pirate, "concept").post({"concept": "Gunner"}).post({"name": "Ada"})
    second = Tab(player, pirate, "concept")
    first.press("undo")
    assert "cannot be undone any more" in second.press("undo").text
    assert second.answer("concept") == "Gunner"


def test_without_javascript_undo_saves_what_was_typed_before_the_press(player, pirate):
    tab = Tab(player, pirate, "concept").post({"concept": "Gunner"})
    tab.fields["name"] = "Ada"
    assert (tab.press("undo").character.name, tab.answer("concept")) == ("Ada", pirate.file["choices"].get("concept"))


def test_without_javascript_undo_takes_back_the_word_that_was_just_typed(player, pirate):
    tab = Tab(player, pirate, "details").post({"story": STORY})
    tab.fields["story"] = f"{STORY} Twice."
    assert (tab.press("undo").answer("story"), tab.press("redo").answer("story")) == (STORY, f"{STORY} Twice.")


def test_without_javascript_a_first_change_can_be_undone_as_it_is_sent(player, pirate):
    tab = Tab(player, pirate, "concept").post({"name": "Ada"}, "undo")
    assert (tab.character.name, tab.press("redo").character.name) == ("Ilse Kade", "Ada")


def test_undo_brings_back_a_removed_portrait_and_nothing_else(player, pirate):
    tab = Tab(player, pirate, "details").post({"portrait": picture()}).post({"story": STORY})
    before = portraits.load_portrait(tab.character)
    assert portraits.load_portrait(tab.press("remove-portrait").character) is None
    assert (portraits.load_portrait(tab.press("undo").character), tab.answer("story")) == (before, STORY)


def test_undo_survives_an_award(player, pirate):
    tab = Tab(player, pirate, "details").post({"story": STORY})
    player.post(url("career", pirate), {"do": "grant", "xp": 5})
    assert (tab.press("undo").answer("story"), tab.character.document.advances) == (None, [{"xp": 5}])


def test_undo_leaves_no_spending_in_an_advance_that_was_taken_back(player, pirate):
    player.post(url("career", pirate), {"do": "grant", "xp": 12})
    tab = Tab(player, pirate, "advance-1").post({"advances.0.buy/skill:perception": 2}).press("undo")
    [redo] = [button for button in tab.buttons if button.startswith("redo")]
    player.post(url("career", pirate), {"do": "undo", "revision": tab.character.revision})
    tab = Tab(player, pirate, "concept").post(do=redo)
    assert (tab.status, tab.character.document.advances) == (400, [])


def test_only_the_latest_changes_are_remembered(player, pirate):
    tab = Tab(player, pirate, "concept")
    for number in range(undo.DEPTH + 1):
        tab.post({"concept": f"Draft {number}"})
    for _ in range(undo.DEPTH):
        tab.press("undo")
    assert (tab.answer("concept"), "Nothing to undo" in tab.response.text) == ("Draft 0", True)


def test_undo_never_touches_dice(player, user):
    tab = Tab(player, blank(user, "cradle"), "concept").press("fill all")
    dice = tab.character.document.dice
    tab.press("undo")
    assert (tab.character.document.choices, tab.character.document.dice) == ({}, dice)
    assert dice


def test_undo_does_not_place_scores_that_were_rolled_away(player, user):
    tab = Tab(player, make(user, "ad-astra"), "stats").press("place stats mnd 2").post({"dice.stats": "8888"})
    assert (tab.answer("stats"), "Nothing to undo" in tab.response.text) == (None, True)


def test_the_released_undo_list_still_undoes_after_migrating(player, user):
    """Format 1 stored only what each change overwrote."""
    rope = {"kind": "gear", "id": "rope", "name": "Rope"}
    pirate = make(user, case("cradle") | {"content": [rope]}, {"story": "x", "gear": {"rope": 1}})
    stack = [
        {"label": "Story", "was": {"choices": {"story": STORY}}},
        {"label": "Rope", "was": {"choices": {"gear": None}, "content": []}},
    ]
    Character.objects.update(undo=stack)
    import_module("characters.migrations.0007_convert_undo").convert_undo(apps, None)
    tab = Tab(player, pirate, "details").press("undo").press("undo")
    assert (tab.answer("story"), tab.answer("gear"), tab.character.document.content) == (STORY, None, [])


def test_a_portrait_that_was_deleted_for_good_does_not_block_undo(player, pirate):
    tab = Tab(player, pirate, "details").post({"portrait": picture()}).post({"story": STORY})
    tag = tab.character.portrait_tag
    portraits.delete_earlier_picture(tab.press("remove-portrait").character, tag)
    assert "no longer kept" in tab.press("undo").text
    assert tab.press("undo").answer("story") is None


def test_undo_is_refused_if_it_would_bring_back_too_many_entries(player, user):
    entries = [{"kind": "gear", "id": f"e{n}", "name": f"E{n}"} for n in range(limits.ENTRIES + 1)]
    pirate = make(user, case("cradle") | {"content": entries[:-1]})
    edit(pirate, pirate.document.with_content(pirate.document.content[1:]), label="Delete")
    edit(pirate, pirate.document.with_content([*pirate.document.content, Entry(**entries[-1])]))
    assert "at most 2 MB and 5,000 entries" in Tab(player, pirate, "concept").press("undo").text


@pytest.fixture
def group(user, other_user):
    return ContentCampaign("cradle", other_user, user)


@pytest.fixture
def sold_mesh(group):
    group.load(MESH)
    return Tab(group.player, group.seat({"gear.mesh": 1}), "gear").post({"gear/mesh": 0})


def test_undo_brings_a_campaigns_entry_back_as_it_is_today(group, sold_mesh):
    group.edit("gear", "mesh", cost="9")
    assert [entry.cost for entry in sold_mesh.press("undo").character.document.content] == [9]


def test_undo_brings_an_entry_that_the_gm_deleted_back_as_a_custom_one(group, sold_mesh):
    group.delete("gear", "mesh")
    assert [entry.source for entry in sold_mesh.press("undo").character.document.content] == ["custom"]


def test_undo_takes_back_an_accepted_update(group, sold_mesh):
    hero = sold_mesh.press("undo").character
    group.edit("gear", "mesh", cost="9")
    send(group.player, group.player.get(url("updates", hero)), "accept")
    assert Tab(group.player, hero, "gear").press("undo").character.file == hero.file
