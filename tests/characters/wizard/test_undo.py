from tests.characters.support import Tab, blank, make


def test_undo_takes_back_one_change_at_a_time(player, user):
    character = make(user, "cradle")
    tab = Tab(player, character, "gear").post({"gear/medkit": 1}).post({"gear/medkit": 2})
    assert tab.press("undo").answer("gear")["medkit"] == 1
    assert "Undone: Gear" in tab.text
    assert tab.press("undo").character.file == character.file
    assert "undo" not in tab.buttons


def test_a_run_of_typing_is_undone_as_one(player, user):
    tab = Tab(player, make(user, "cradle"), "concept").post({"name": "A"}).post({"name": "Ada"})
    assert tab.press("undo").character.name == "Ilse Kade"


def test_undo_takes_back_a_change_that_was_not_saved_yet(player, user):
    tab = Tab(player, make(user, "cradle"), "concept").post({"concept": "Gunner"}).post({"name": "Ada"}, "undo")
    assert (tab.character.name, tab.answer("concept")) == ("Ilse Kade", "Gunner")


def test_undo_never_touches_dice(player, user):
    tab = Tab(player, blank(user, "cradle"), "concept").press("fill all")
    dice = tab.character.document.dice
    tab.press("undo")
    assert (tab.character.document.choices, tab.character.document.dice) == ({}, dice)
    assert dice


def test_undo_does_not_place_scores_that_were_rolled_away(player, user):
    tab = Tab(player, make(user, "ad-astra"), "stats").press("place stats mnd 2").post({"dice.stats": "8888"})
    assert tab.post(do="undo").answer("stats") is None
