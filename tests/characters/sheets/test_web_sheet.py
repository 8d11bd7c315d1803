import pytest

from rulesets.core.file import read
from tests.characters.support import GAMES, blank, make, text_of, url


def test_a_number_opens_to_its_sum(player, user):
    page = text_of(player.get(url("sheet", make(user, "ad-astra"))))
    assert "Hit points In all 12 Base 10 Strength +2" in page


@pytest.mark.parametrize("game", GAMES)
def test_a_blank_draft_has_a_sheet_that_says_what_is_missing(player, user, game):
    assert "is still empty" in player.get(url("sheet", blank(user, game))).text


def test_a_players_text_stays_text(player, user):
    character = make(user, "cradle", dict.fromkeys(("name", "concept", "story"), '"><i x>'))
    for path in ("/", url("sheet", character), url("step", character, "concept"), url("step", character, "review")):
        assert "<i x>" not in player.get(path).text


def test_the_downloaded_file_can_be_read_back(player, user):
    character = make(user, "ail")
    assert read(player.get(url("file", character)).content) == character.document
