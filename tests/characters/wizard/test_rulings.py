import pytest

from rulesets.core.game import games
from tests.characters.support import GAMES, Tab, make, text_of, url


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_decision_of_every_ruling_can_be_set(player, user, game):
    tab = Tab(player, make(user, game), "rulings")
    for key, ruling in games()[game].ruling.items():
        options = list(ruling.options)
        for decision in [*({*options[:3], options[-1]} - {ruling.default}), ruling.default]:
            tab.post({f"rulings.{key}": str(decision).lower()})
            assert (tab.status, tab.answer(f"rulings.{key}")) == (200, decision)
    assert "All default" in tab.text


def test_a_ruling_changes_the_numbers_and_is_named_on_the_sheet(player, user):
    tab = Tab(player, make(user, "ad-astra"), "rulings").post({"rulings.ac_level": "half"})
    assert tab.totals["ac"] == 11
    assert "Rulings in force" in text_of(player.get(url("sheet", tab.character)))


def test_starter_content_can_be_switched_off(player, user):
    tab = Tab(player, make(user, "ail", {"ancestry": "common-human"}), "rulings")
    assert "Starter content is switched off" in tab.post({"rulings.starter_content": "false"}).text
    assert not tab.character.evaluation.legal
