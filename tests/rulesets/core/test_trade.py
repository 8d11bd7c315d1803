"""Prices and bonuses come from the games' pages and from the entries that we ship."""

from decimal import Decimal

import pytest

from rulesets.core.belongings import Belongings
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.evaluation import evaluate
from rulesets.core.play import outcomes, trade
from rulesets.core.play.state import PlayError
from tests.rulesets.play_support import Loaded, Sitting

PLATE = "armor:trooper-plate"
VEST = "armor:patrol-vest"
EQUIPPED = {"dice.credits": [1, 1, 1], "armor": "patrol-vest", "gear": {"sword": 1}}


@pytest.fixture
def soldier():
    """AC 12 and a vest of +3. Of 1,300 credits, the vest took 450 and a sword 60."""
    return Sitting("ad-astra", answers=EQUIPPED)


def test_money_gained_in_play_is_the_purses_last_term(soldier):
    soldier.do(trade.change_money, 2000, "Loot")
    assert (soldier.evaluation.money, soldier.terms("credits_left")[-1]) == (2790, ("Gained and spent in play", 2000))


def test_money_is_exact():
    floater = Sitting("cradle")
    for _ in range(3):
        floater.do(trade.change_money, Decimal("-0.7"), "Breather Mask")
    assert floater.evaluation.values.totals["gold_left"] == Decimal("18.1")


def test_debt_from_play_leaves_creation_legal(soldier):
    soldier.do(trade.change_money, -5000, "A fine")
    assert soldier.evaluation.legal


def test_found_armor_counts_only_once_it_is_worn_and_then_alone(soldier):
    soldier.find("Trooper Plate")
    assert soldier.kit.total("ac") == 15
    soldier.do(trade.wear_item, PLATE, worn=True)
    assert soldier.terms("ac") == [("Base", 10), ("Dexterity", 1), ("Level", 1), ("Trooper Plate", 4)]


def test_armor_that_is_taken_off_or_sold_gives_nothing(soldier):
    soldier.do(trade.wear_item, VEST, worn=False)
    assert soldier.kit.total("ac") == 12
    soldier.do(trade.wear_item, VEST, worn=True)
    soldier.do(trade.sell_item, VEST, 1, 200)
    assert (soldier.kit.total("ac"), soldier.evaluation.money, VEST in soldier.kit.holdings) == (12, 990, False)


def test_only_one_armor_counts_after_creations_is_exchanged(soldier):
    soldier.find("Trooper Plate", worn=True)
    assert evaluate(soldier.evaluation.character.with_answers({"armor": "spacers-jacket"})).values.totals["ac"] == 16


def test_a_typed_armor_bonus_is_an_ask_and_comes_off_like_any_armor():
    soldier = Sitting("ad-astra", answers={"armor_bonus": 3})
    assert [each.key for each in soldier.evaluation.problems if each.severity == "ask"] == ["armor_bonus"]
    soldier.find("Trooper Plate", worn=True)
    assert soldier.kit.total("ac") == 16


def test_a_purchase_is_at_the_lists_price_or_a_typed_one(soldier):
    soldier.find("Knife", count=2, pay=True)
    soldier.find("Knife", pay=10)
    assert (soldier.evaluation.money, soldier.kit.holdings["knife"].number) == (790 - 2 * 25 - 10, 3)


def test_nothing_is_bought_on_credit(soldier):
    with pytest.raises(PlayError, match="takes 900 credits, and you have 790"):
        soldier.find("Trooper Plate", pay=True)


def test_no_more_can_go_than_is_carried(soldier):
    with pytest.raises(PlayError, match="only 1"):
        soldier.do(trade.lose_item, "sword", 2)


def test_a_second_sword_keeps_its_own_stat_line(soldier):
    soldier.find("sword", "2d8")
    soldier.find("Sword", "2d8")
    held = [(each.entry.detail, each.number) for each in soldier.kit.holdings.values() if not each.is_armor]
    assert held == [("1d8", 1), ("2d8", 2)]


def test_a_weapon_is_one_row_with_its_attack_and_its_damage(soldier):
    row = soldier.kit.trays[0].rows[0]
    assert (row.label, [roll.formula for roll in row.rolls]) == ("Sword", ["1d20+4", "1d8+1"])


def test_an_item_that_heals_is_no_weapon_and_takes_no_combat_bonus(soldier):
    soldier.find("Salve", "heals 2d4")
    soldier.change("hp", -9)
    soldier.roll(f"item:{soldier.key_of('Salve')}:0", 1, 2)
    assert (soldier.pools["hp"], [row.label for row in soldier.kit.trays[0].rows]) == (6, ["Sword", "Any other attack"])


def test_a_shot_spends_ammunition(soldier):
    soldier.find("Derringer", "1d4", uses=1, attack="ranged")
    key = f"ranged:{soldier.key_of('Derringer')}"
    assert soldier.roll(key, 10).total == 13
    with pytest.raises(PlayError, match="0 left"):
        soldier.roll(key, 10)


def test_a_half_used_item_is_handed_over_half_used(soldier):
    fellow = Sitting("ad-astra")
    soldier.find("Antitoxin Shots")
    soldier.do(outcomes.use, Loaded(), "antitoxin-shots")
    given, received = trade.give_item(soldier.kit, fellow.kit, "antitoxin-shots")
    soldier.apply(given.effect)
    fellow.apply(received.effect)
    assert (soldier.state.spent, fellow.pools["uses:antitoxin-shots"]) == ({}, 2)


def test_a_custom_item_with_a_bonus_is_an_ask_whose_refusal_only_takes_the_bonus(soldier):
    soldier.find("Charm", bonuses={"ac": 2}, worn=True)
    [ask] = [each.ask for each in soldier.evaluation.problems if each.severity == "ask"]
    refused = evaluate(soldier.evaluation.character.with_rules(CampaignRules(consents={ask: False})))
    assert (soldier.kit.total("ac"), refused.values.totals["ac"], refused.legal) == (17, 15, True)


def test_an_item_cannot_pass_for_one_of_ours(soldier):
    entry = {"kind": "gear", "id": "wrist-radio", "name": "Wrist Radio", "bonuses": {"ac": 9}, "source": "starter"}
    forged = Belongings.model_validate({"items": {"x": {"name": "Wrist Radio", "count": 1, "entry": entry}}})
    problems = evaluate(soldier.evaluation.character.with_belongings(forged)).problems
    assert [each.subject for each in problems if each.severity == "ask"] == ["The custom item Wrist Radio"]


def test_an_implant_adds_nothing_to_a_neuro_cores_brain():
    core = Sitting("cradle", "Neuro-Core")
    core.find("Laced Ribs", worn=True)
    assert core.kit.total("hp") == 5


def test_loot_from_the_first_release_starts_not_in_use_and_can_be_worn(soldier):
    stored = {"items": {"own:trooper plate": {"name": "trooper plate", "count": 1}}}
    soldier.evaluation = evaluate(soldier.evaluation.character.with_belongings(Belongings.model_validate(stored)))
    assert soldier.kit.total("ac") == 15
    soldier.do(trade.wear_item, "own:trooper plate", worn=True)
    assert soldier.kit.total("ac") == 16


@pytest.mark.parametrize("count", [-1, 1])
def test_the_first_releases_count_of_an_implant_changes_no_number(count):
    """26 HP, and 4 for the Laced Ribs that creation bought."""
    pirate = Sitting("cradle", answers={"gear": {"laced-ribs": 1}})
    stored = Belongings.model_validate({"items": {"laced-ribs": {"name": "Laced Ribs", "count": count}}})
    assert evaluate(pirate.evaluation.character.with_belongings(stored)).values.totals["hp"] == 30


@pytest.mark.parametrize("more", [{"count": 8}, {"text": "Another"}])
def test_one_consent_covers_no_more_and_no_other_items(soldier, more):
    soldier.find("Charm", bonuses={"ac": 1})
    allowed = CampaignRules(consents={each.ask: True for each in soldier.evaluation.problems})
    soldier.find("Charm", bonuses={"ac": 1}, **more)
    problems = evaluate(soldier.evaluation.character.with_rules(allowed)).problems
    assert [each.key for each in problems if each.severity == "ask"] == ["belongings"]


def test_an_armor_value_of_ones_own_is_an_ask():
    floater = Sitting("cradle")
    floater.find("Wonder Suit", "AV 60/30")
    assert [each.subject for each in floater.evaluation.problems if each.ask] == ["The custom item Wonder Suit"]


def test_starting_gear_that_was_used_up_in_the_first_release_stays_gone():
    floater = Sitting("cradle")
    stored = Belongings.model_validate({"items": {"armored-vac-suit": {"name": "Armored Vac-Suit", "count": -1}}})
    assert list(evaluate(floater.evaluation.character.with_belongings(stored)).holdings) == ["holdout-pistol"]


def test_paper_has_the_number_that_a_cradle_skill_rolls():
    """Ranged Combat +3, and Agility 14 gives +4."""
    lines = {line.name: line for section in Sitting("cradle").evaluation.sheet.sections for line in section.lines}
    assert (lines["Ranged Combat"].note, lines["Armor value"].shown) == ("rank 3 · AGL · roll +7", "6/2")
