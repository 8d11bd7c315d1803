import pytest

from characters.common.errors import Refused
from rulesets.core.character import Adjustment
from rulesets.core.game import games
from tests.characters.support import GAMES, Tab, edit, fresh, text_of, url
from tests.support import case


def test_a_change_shows_whose_numbers_it_alters_and_waits_for_the_gm(make_campaign):
    table = make_campaign("cradle")
    core, _ = table.seat(table.ann, case("cradle", "Neuro-Core"), {"name": "Jar"}), table.seat(table.bo)
    preview = text_of(table.post_rules(ruling_core_per="-4"))
    assert "alters 1 character Jar Personality 7 to 5" in preview
    assert fresh(core).evaluation.values["per"].total == 7

    table.save_rules(ruling_core_per="-4")
    assert fresh(core).evaluation.values["per"].total == 5
    assert fresh(core).file["rulings"] == {"core_per": -4}
    assert "-4, both count" in table.ann.get(url("sheet", core)).text


def test_a_change_shows_who_would_no_longer_be_legal(make_campaign):
    table = make_campaign("cradle")
    table.seat(table.ann)
    preview = text_of(table.post_rules(start_least=18, start_most=20))
    assert "Ilse Kade No longer legal Age must be from 18 to 20 at this table, not 25." in preview


def test_confirming_other_rules_than_were_previewed_previews_again(make_campaign):
    table = make_campaign("cradle")
    table.seat(table.ann)
    proposal = table.post_rules(start_most=20).context["proposal"]
    assert "Not saved yet" in table.post_rules(start_most=19, confirm=proposal).text


@pytest.mark.parametrize("game", GAMES)
def test_the_gm_can_set_every_ruling_and_players_read_them(make_campaign, game):
    table = make_campaign(game)
    unusual = {key: list(ruling.options)[-1] for key, ruling in games()[game].ruling.items()}
    table.save_rules(**{f"ruling_{key}": decision for key, decision in unusual.items()})
    assert table.start_character(table.ann).evaluation.rulings == unusual
    assert "Starter content Switched off" in text_of(table.ann.get(table.url("rules")))


@pytest.mark.parametrize(
    ("game", "fields", "message"),
    [
        ("cradle", {"start_least": 30, "start_most": 20}, "below the least"),
        ("cradle", {"start_least": 130}, "Age must be at most 120"),
        ("ad-astra", {"start_least": 11}, "the highest allowed is 10"),
        ("ad-astra", {"ruling_ac_level": "double"}, "Select a valid choice"),
    ],
)
def test_rules_that_cannot_work_are_refused_by_name(make_campaign, game, fields, message):
    answer = make_campaign(game).post_rules(**fields)
    assert answer.status_code == 400
    assert message in answer.text


def test_a_player_cannot_change_a_ruling_by_the_form_or_by_the_write_path(make_campaign):
    table = make_campaign("ad-astra")
    soldier = table.seat(table.ann)
    assert "Your GM sets the rulings" in Tab(table.ann, soldier, "rulings").post({"rulings.ac_level": "half"}).text
    edit(soldier, soldier.document.with_answers({"rulings.ac_level": "half"}))
    assert fresh(soldier).evaluation.values["ac"].total == 12
    assert "rulings" not in fresh(soldier).file


@pytest.mark.parametrize(
    ("game", "gift"),
    [
        ("ad-astra", lambda document: document.with_advances([{}])),
        ("cradle", lambda document: document.with_advances([{"xp": 50}])),
        ("ail", lambda document: document.with_advances([{"quirk_award": 1}])),
        ("cradle", lambda document: document.with_adjustments([Adjustment(key="hp", amount=9, label="Mine")])),
    ],
)
def test_a_player_cannot_give_themselves_anything(make_campaign, game, gift):
    table = make_campaign(game)
    character = table.seat(table.ann)
    with pytest.raises(Refused, match="only the GM"):
        edit(character, gift(character.document))


def test_the_starting_level_raises_new_and_finished_characters(make_campaign):
    table = make_campaign("ad-astra")
    soldier = table.seat(table.ann)
    table.save_rules(start_least=4)
    assert table.start_character(table.bo).evaluation.values["level"].total == 4
    assert fresh(soldier).evaluation.values["hp"].total == 10 + 2 + 2 * 3


def test_arriving_above_the_starting_level_is_an_ask(make_campaign):
    table = make_campaign("ad-astra", start_least=2, start_most=100)
    veteran = table.seat(table.ann, case("ad-astra", "level 4 Soldier"))
    assert [problem.subject for problem in veteran.evaluation.problems] == ["Arriving with 2 levels gained elsewhere"]


def test_a_table_without_custom_entries_offers_no_form_and_refuses_those_brought(make_campaign):
    table = make_campaign("psi-morphs", custom_entries=False)
    assert not [
        button for button in Tab(table.ann, table.start_character(table.ann), "form").buttons if "entry" in button
    ]
    assert not table.seat(table.bo, case("psi-morphs", "a science adds to pools")).evaluation.legal
