import pytest

from characters.ui.initials import COLOURS, find_initials, pick_colour
from characters.ui.markup import emblem, portrait_or_initials
from tests.characters.support import blank


@pytest.mark.parametrize(
    ("name", "initials"),
    [
        ("Kess Varo", "KV"),
        ("Gentlepaw", "G"),
        ("e\u0301owyn of Rohan", "ÉR"),
        ("Kess Varo (copy)", "KV"),
        ("(nobody)", "N"),
        ("“Doc” Vane", "DV"),
        ("Dock guard 12", "D12"),
        ("山田 太郎", "山太"),
        ("<&>", ""),
    ],
)
def test_initials_are_of_the_first_and_last_words(name, initials):
    assert find_initials(name) == initials


def test_numbered_namesakes_spread_over_the_colours():
    assert {pick_colour(f"Guard {number}") for number in range(100)} == set(COLOURS)


def test_a_named_character_without_a_portrait_shows_its_initials(user):
    assert ">KV</text>" in portrait_or_initials(blank(user, "ail", {"name": "Kess Varo"}))


def test_an_unnamed_character_shows_its_games_emblem(user):
    character = blank(user, "ail")
    assert portrait_or_initials(character) == emblem(character.game)
