import pytest

from rulesets.core.evaluation import evaluate
from rulesets.core.game import games
from rulesets.core.ready_made import book_examples, ready_made
from tests.support import SHIPPED, cases, fifth_game  # noqa: F401


@pytest.mark.parametrize("game", games().values(), ids=games())
def test_every_ready_made_character_is_finished(game):
    for character in ready_made(game).values():
        evaluation = evaluate(character)
        assert character.game == game.id
        assert evaluation.problems == []
        assert evaluation.self_contained() == character


@pytest.mark.parametrize("game", SHIPPED)
def test_a_shipped_game_has_four_characters_with_a_story(game):
    characters = ready_made(games()[game]).values()
    assert len(characters) == 4
    assert all(character.answer(key) for character in characters for key in ("concept", "appearance", "story"))


@pytest.mark.parametrize(("game", "slug"), [("psi-morphs", "gentlepaw"), ("cradle", "ilse-kade")])
def test_the_chapters_examples_have_the_chapters_numbers(game, slug):
    values = evaluate(ready_made(games()[game])[slug]).as_json()["values"]
    assert cases(game)[0]["values"].items() <= values.items()


def test_only_the_chapters_examples_are_marked_as_the_books():
    assert {slug for game in SHIPPED for slug in book_examples(games()[game])} == {"gentlepaw", "ilse-kade"}


def test_a_game_may_have_none(fifth_game):  # noqa: F811
    assert ready_made(fifth_game) == book_examples(fifth_game) == {}
