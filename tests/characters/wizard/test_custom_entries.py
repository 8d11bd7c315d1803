import pytest

from rulesets.core.game import games
from tests.characters.support import GAMES, Tab, make, text_of, url

KINDS = [(game, kind.id) for game in GAMES for kind in games()[game].kinds]
PSION = {"dice.int": [6, 6, 6], "psionics": True, "dice.psi_check": [20], "dice.psi": [6, 6, 6], "dice.talents": [1, 2]}


@pytest.fixture
def shop(player, user):
    return Tab(player, make(user, "cradle"), "gear").press("entry-open gear gear")


@pytest.mark.slow
@pytest.mark.parametrize(("game", "kind"), KINDS)
def test_an_entry_of_every_kind_is_added_without_leaving_the_step(player, user, game, kind):
    character = make(user, game, {"cradle": PSION, "ad-astra": {"class_abilities": ["psionic-abilities"]}}.get(game))
    tabs = (Tab(player, character, step) for step in character.evaluation.steps)
    tab, button = next((tab, do) for tab in tabs for do in tab.buttons if do.split()[::2] == ["entry-open", kind])
    path, rules = tab.path, games()[game].kind[kind]
    needed = {f"entry-{name}": next(iter(rules.options[name])) for name in rules.needs}

    tab.press(button).post({"entry-name": "<b>Mine</b>", **needed}, "entry-save")

    assert (tab.status, tab.path) == (200, path)
    assert tab.character.evaluation.library[kind]["bmineb"].source == "custom"
    assert "Edit <b>Mine</b>" in tab.text


def test_a_new_entry_is_chosen_counted_and_marked(player, shop):
    entry = {"entry-name": "Mesh", "entry-cost": "0.2", "entry-bonuses_0": "hp", "entry-bonuses_0_amount": 2}
    shop.post(entry, "entry-save")
    assert (shop.totals["hp"], shop.totals["gold_left"]) == (28, 20)
    assert "Mesh Custom" in text_of(player.get(url("sheet", shop.character)))


def test_an_entry_is_edited_and_only_deleted_once_dropped(shop):
    shop.post({"entry-name": "Rope", "entry-cost": "0.2"}, "entry-save").press("entry-open gear gear rope")
    assert shop.post({"entry-cost": "1.2"}, "entry-save").totals["gold_left"] == 19
    assert "This entry is in use" in shop.press("entry-open gear gear rope").press("entry-delete").text
    assert shop.post({"gear/rope": 0}, "entry-delete").character.document.content == []
    assert shop.press("undo").press("undo").answer("gear")["rope"] == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"entry-name": ""}, "required"),
        ({"entry-name": "MEDKIT"}, "already a book entry called Medkit"),
        ({"entry-cost": "NaN"}, "Enter a number"),
        ({"entry-bonuses_0": "hp"}, "Give a number for"),
        ({"entry-bonuses_0": "xp_total", "entry-bonuses_0_amount": 9}, "not one of the available choices"),
    ],
)
def test_a_faulty_entry_is_explained_and_stays_in_its_form(shop, fields, cause):
    assert cause in shop.post({"entry-name": "Rope", "entry-text": "Long."} | fields, "entry-save").text
    assert (shop.status, shop.fields["entry-text"], shop.character.revision) == (400, ["Long."], 1)


@pytest.mark.parametrize("name", ["Болт", "৴ of a loaf", "???", "Set", "a.b/c"])
def test_any_name_makes_an_entry_that_can_be_bought(shop, name):
    [entry] = shop.post({"entry-name": name, "entry-cost": 0}, "entry-save").character.document.content
    assert shop.post({f"gear/{entry.id}/set": 2}).answer("gear")[entry.id] == 2


def test_a_half_written_entry_is_not_left_behind(shop):
    assert "Save your gear or cancel it" in shop.post({"entry-name": "Rope"}, "go age").text
    assert shop.fields["entry-name"] == ["Rope"]
    assert shop.post({"entry-name": ""}, "go age").path.endswith("/age/")


def test_a_book_entry_cannot_be_edited(shop):
    shop.post({"editor": "gear gear medkit", "entry-name": "Free medkit"}, "entry-save")
    assert (shop.status, shop.character.revision) == (400, 1)
