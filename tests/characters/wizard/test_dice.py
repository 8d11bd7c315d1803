import pytest

from tests.characters.support import Tab, blank, make, text_of, url
from tests.support import case


def log(tab, key):
    return [(throw.faces, throw.source, throw.again) for throw in tab.character.creation_rolls.filter(key=key)]


@pytest.fixture
def stats(player, user):
    return Tab(player, blank(user, "ad-astra"), "stats")


@pytest.fixture
def psionics(player, user):
    return Tab(player, make(user, "cradle", {"dice.int": [6, 6, 6], "psionics": True}), "psionics")


def test_the_server_rolls_and_logs(stats):
    faces = stats.press("roll dice.stats").answer("dice.stats")
    assert len(faces) == 4
    assert log(stats, "dice.stats") == [(faces, "server", False)]
    assert "Rolled here" in stats.text


@pytest.mark.parametrize("typed", ["6 5 1 4", "6,5, 1,4", "6514"])
def test_real_dice_are_marked_as_typed(player, stats, typed):
    stats.post({"dice.stats": typed})
    assert log(stats, "dice.stats") == [([6, 5, 1, 4], "typed", False)]
    assert "Stat dice 6 5 1 4 Typed in" in text_of(player.get(url("sheet", stats.character)))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("9 1 1 1", "a d8 cannot show"), ("1 2 3", "needs 4 dice, and you typed 3 numbers"), ("a", "cannot show")],
)
def test_impossible_faces_are_refused_and_kept_in_their_box(stats, typed, cause):
    assert cause in stats.post({"dice.stats": typed}).text
    assert (stats.fields["dice.stats"], log(stats, "dice.stats")) == ([typed], [])


def test_rolling_gives_up_faces_that_were_refused(stats):
    stats.post({"dice.stats": "9"}).press("roll dice.stats")
    assert (stats.status, stats.fields["dice.stats"]) == (200, [""])


def test_roll_all_keeps_the_faces_typed_beside_it(player, user):
    tab = Tab(player, blank(user, "cradle"), "attributes")
    tab.post({"dice.hlth": "445"}, next(do for do in tab.buttons if do.startswith("roll ")))
    assert (log(tab, "dice.hlth"), tab.character.creation_rolls.count()) == ([([4, 4, 5], "typed", False)], 5)


def test_a_reroll_stays_in_the_log_and_clears_the_placing(stats):
    stats.post({"dice.stats": "6514"}).press("place stats str 2").press("reroll dice.stats 1")
    assert log(stats, "dice.stats") == [([6, 5, 1, 4], "typed", False), (stats.answer("dice.stats"), "server", True)]
    assert stats.answer("stats") is None
    assert "replaced 1 time" in stats.text


def test_placing_a_taken_score_swaps_the_two(player, user):
    tab = Tab(player, make(user, "ad-astra"), "stats").press("place stats mnd 2")
    assert tab.answer("stats") == {"str": 0, "dex": 1, "mnd": 2}


def test_growing_younger_and_older_throws_only_the_new_years(player, user):
    tab = Tab(player, make(user, "cradle"), "age").post({"age": 20}).post({"age": 27}).post({"dice.income": "4 4"})
    assert tab.answer("dice.income") == [1, 2, 3, 4, 1, 2, 3, 4, 4]
    assert log(tab, "dice.income")[1:] == [([4, 4], "typed", False)]


@pytest.mark.parametrize("again", [{"dice.psi_check": "1"}, {"do": "reroll dice.psi_check 1"}])
def test_a_refused_second_psionic_check_loses_nothing_that_came_with_it(player, user, again):
    psion = make(user, case("cradle", "a bought point opens psionics"), {"dice.psi_check": [20]})
    psion.creation_rolls.filter(key="dice.psi_check").update(source="server")
    tab = Tab(player, psion, "psionics").post({"dice.psi": "1 2 1", **again})
    assert "rolled only once" in tab.text
    assert (tab.answer("dice.psi_check"), tab.answer("dice.psi")) == ([20], [1, 2, 1])


def test_the_psionic_check_is_rolled_only_once(psionics):
    first = psionics.press("roll dice.psi_check").answer("dice.psi_check")
    assert "rolled only once" in psionics.post(do="reroll dice.psi_check 1").text
    assert "rolled only once" in psionics.post({"dice.psi_check": "20"}).text
    psionics.post({"psionics": []}).post({"psionics": "on"}).post(do="roll dice.psi_check").press("undo")
    assert log(psionics, "dice.psi_check") == [(first, "server", False)]
    assert psionics.answer("dice.psi_check") == first


def test_a_throw_too_long_for_the_file_is_refused(psionics):
    psionics.post({"dice.psi_check": "20"}).post({"dice.talents": "1 " * 1500 + "2"})
    assert "at most 1,000 faces" in psionics.text
    assert psionics.answer("dice.talents") is None


@pytest.mark.parametrize(
    ("fields", "do", "yes"),
    [({}, "reroll dice.stats 1", "confirm reroll dice.stats 1"), ({"dice.stats": "8888"}, None, "confirm")],
)
def test_new_dice_for_a_finished_character_need_a_yes(player, user, fields, do, yes):
    soldier = make(user, "ad-astra", finish=True)
    tab = Tab(player, soldier, "stats").post(fields, do)
    assert ("Undo cannot bring the old ones back" in tab.text, tab.character.file) == (True, soldier.file)
    assert (tab.press(yes).answer("stats"), soldier.creation_rolls.count()) == (None, 2)


def test_a_no_keeps_a_finished_characters_dice(player, user):
    soldier = make(user, "ad-astra", finish=True)
    tab = Tab(player, soldier, "stats").post({"dice.stats": "8888"}).press("drop dice.stats")
    assert (tab.status, tab.fields["dice.stats"], tab.character.file) == (200, [""], soldier.file)
