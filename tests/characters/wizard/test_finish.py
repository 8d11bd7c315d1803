import pytest

from characters.services.seats import join_campaign
from tests.characters.support import GAMES, Tab, blank, fresh, make, url


@pytest.mark.parametrize(
    ("game", "step", "fields", "cause"),
    [
        ("psi-morphs", "attributes", {"attributes/willpower": 9}, "Willpower 9 is more than twice Intelligence 4"),
        ("psi-morphs", "concept", {"name": " "}, "Code name is still empty"),
        ("ail", "stats", {"stats/senses": 5}, "108 of 100 CP"),
        ("cradle", "raises", {"raises": ["agl", "hlth", "str"]}, "You have 3 raises, but may have only 2"),
        ("cradle", "gear", {"gear/armored-vac-suit": 3}, "60.8 of 41 oz"),
        ("ad-astra", "race", {"race_traits": ["stat:str"] * 3}, "3 race points, but may have only 2"),
    ],
)
def test_a_hand_made_post_that_breaks_a_rule_cannot_finish_a_character(player, user, game, step, fields, cause):
    character = make(user, game)
    answer = player.post(url("step", character, step), fields | {"do": "finish", "finished_at": "2020-01-01"})
    assert answer.status_code == 400
    assert cause in answer.text
    assert player.post(url("step", character, "review"), {"do": "finish"}).status_code == 400
    assert fresh(character).finished_at is None


def test_a_finished_character_needs_fixing_for_as_long_as_a_rule_is_broken(player, user):
    tab = Tab(player, make(user, "cradle", finish=True), "age")
    assert tab.post({"age": 20}).character.status == "Needs fixing"
    assert tab.post({"age": 25}).character.status == "Finished"


@pytest.mark.parametrize("game", GAMES)
def test_finish_it_for_me_keeps_what_the_player_chose(player, user, game):
    tab = Tab(player, blank(user, game), "concept").post({"name": "Mine"}, "fill all")
    assert "Mine is ready to play" in tab.text
    logged = {
        throw.key.removeprefix("dice."): throw.faces for throw in tab.character.creation_rolls.filter(source="server")
    }
    assert logged == tab.character.document.dice


def test_finish_it_for_me_is_not_offered_where_only_a_fix_can_help(player, user):
    assert "fill all" not in Tab(player, make(user, "cradle", {"age": 20}), "review").buttons


def test_each_fix_on_offer_mends_the_character(player, user):
    def broken():
        spread = {"agility": 2, "dexterity": 2, "resilience": 2, "strength": 1, "intelligence": 4, "willpower": 9}
        return Tab(player, make(user, "psi-morphs", {"attributes": spread}), "attributes")

    fixes = [button for button in broken().buttons if button.startswith("fix ")]
    assert fixes
    for fix in fixes:
        assert not any(problem.broken for problem in broken().press(fix).character.evaluation.problems)


def test_a_fix_from_an_old_page_changes_nothing(player, user):
    character = make(user, "cradle", {"age": 20})
    old = Tab(player, character, "review")
    Tab(player, character, "age").post({"age": 25})
    old.press(next(button for button in old.buttons if button.startswith("fix ")))
    assert old.character.revision == 2


def draft_in(table):
    draft = make(table.ann.user, "cradle")
    join_campaign(draft, table.campaign, table.ann.user)
    return draft


@pytest.mark.parametrize(("button", "review"), [("finish submit", "submitted"), ("finish", "")])
def test_in_a_campaign_one_press_finishes_with_or_without_submitting(make_campaign, button, review):
    table = make_campaign("cradle")
    character = Tab(table.ann, draft_in(table), "review").press(button).character
    assert (character.is_finished, character.seat.review) == (True, review)


def test_submitting_is_not_offered_twice(make_campaign):
    table = make_campaign("cradle")
    character = Tab(table.ann, draft_in(table), "review").press("finish submit").character
    assert "finish submit" not in Tab(table.ann, character, "review").buttons


def test_a_character_that_left_its_campaign_meanwhile_is_only_finished(player, user):
    assert Tab(player, make(user, "cradle"), "review").post(do="finish submit").character.is_finished
