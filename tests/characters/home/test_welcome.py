import pytest

from tests.characters.support import text_of


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("ad-astra", "Tamsin Vor"),
        ("ail", "Ione Marsh"),
        ("cradle", "Ilse Kade"),
        ("psi-morphs", "Gentlepaw"),
        ("chess", "Tamsin Vor"),
    ],
)
def test_a_visitor_sees_a_sheet_of_the_game_asked_for_or_else_of_the_first(client, game, name):
    assert name in text_of(client.get("/", {"game": game}))
