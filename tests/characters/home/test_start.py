import pytest

from rulesets.core.game import games
from rulesets.core.ready_made import ready_made
from tests.characters.support import GAMES, url


def test_a_blank_character_opens_at_its_first_step(player, user):
    answer = player.post("/new/cradle/", {"way": "blank"}, follow=True)
    assert answer.request["PATH_INFO"] == url("step", user.characters.get(), "concept")


@pytest.mark.parametrize("game", GAMES)
def test_one_click_gives_a_finished_named_character(player, user, game):
    player.post(f"/new/{game}/", {"way": "random"})
    character = user.characters.get()
    assert character.is_finished
    assert character.name


def test_a_random_hero_is_of_the_tier_asked_for(player, user):
    form = player.get("/new/ail/").context["form"]
    tier = next(key for key, name in form.fields["tier"].choices if name.startswith("Rising Hero"))
    player.post("/new/ail/", {"way": "random", "tier": tier, "archetype": form.fields["archetype"].choices[1][0]})
    assert user.characters.get().evaluation.values.totals["cp_total"] == 200


@pytest.mark.parametrize("game", GAMES)
def test_each_ready_made_character_can_be_taken(player, user, game):
    for slug in ready_made(games()[game]):
        assert f'value="ready {slug}"' in player.get(f"/new/{game}/").text
        player.post(f"/new/{game}/", {"way": f"ready {slug}"})
    assert sum(character.is_finished for character in user.characters.all()) >= 3


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({}, "Choose a way to start"),
        ({"way": "ready nobody"}, "no such ready-made"),
        ({"way": "random", "archetype": "dragon"}, "dragon is not one of"),
    ],
)
def test_a_malformed_start_names_its_fault(player, user, form, cause):
    answer = player.post("/new/ail/", form)
    assert (answer.status_code, user.characters.count()) == (400, 0)
    assert cause in answer.text


def test_an_unknown_game_is_not_found(player):
    assert player.get("/new/chess/").status_code == 404


@pytest.mark.parametrize("level", [11, 10**15])
def test_a_level_above_the_cap_is_refused_by_name(player, level):
    answer = player.post("/new/ad-astra/", {"way": "random", "level": level})
    assert (answer.status_code, "Its levels end at 10" in answer.text) == (400, True)
