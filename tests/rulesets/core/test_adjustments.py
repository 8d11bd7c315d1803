"""An adjustment counts from when it is made."""

import pytest

from rulesets.core.career import describe_unspent
from rulesets.core.character import Adjustment
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from tests.support import case


def adjusted(character, key, amount, from_advance):
    adjustment = Adjustment(key=key, amount=amount, label="Fate", source="campaign", from_advance=from_advance)
    return character.with_adjustments([*character.adjustments, adjustment])


def needing(character, key, more, **entry):
    """Return the character with an entry that needs `more` of a value than it has."""
    least = evaluate(character).values.totals[key] + more
    return character.with_content([*character.content, Entry(id="test", name="Test", requires={key: least}, **entry)])


def hero(more):
    return needing(from_json(case("ail")), "physique", more, kind="trait", cost=0)


def psion(psi_dice):
    file = case("cradle")
    file["dice"] |= {"int": [6, 6, 6], "psi_check": [20], "psi": psi_dice, "talents": [1, 2]}
    file["choices"]["psionics"] = True
    return from_json(file)


def test_a_wound_in_play_leaves_a_trait_of_creation_legal():
    character = hero(0)
    character = character.with_answers({"traits": [*character.answer("traits"), "test"]})
    assert evaluate(adjusted(character, "physique", -1, 1)).legal


def test_a_wound_with_no_time_still_counts_in_creation():
    character = hero(0)
    character = character.with_answers({"traits": [*character.answer("traits"), "test"]})
    assert [each.code for each in evaluate(adjusted(character, "physique", -1, None)).errors] == ["unmet"]


@pytest.mark.parametrize(("from_advance", "legal"), [(0, True), (1, True), (2, True), (3, False)])
def test_a_gift_meets_only_later_requirements(from_advance, legal):
    character = hero(1).with_advances([{"cp": 1}, {"traits": ["test"]}])
    assert evaluate(adjusted(character, "physique", 1, from_advance)).legal == legal


@pytest.mark.parametrize(("from_advance", "legal"), [(1, False), (2, True)])
def test_a_wound_bars_only_later_purchases(from_advance, legal):
    character = hero(0).with_advances([{"traits": ["test"]}])
    assert evaluate(adjusted(character, "physique", -1, from_advance)).legal == legal


def test_a_cradle_skill_sees_an_adjusted_attribute():
    character = needing(from_json(case("cradle")), "str", 1, kind="skill", difficulty="average")
    character = character.with_advances([{"xp": 6, "buy": ["skill:test"]}])
    assert (evaluate(character).legal, evaluate(adjusted(character, "str", 1, 1)).legal) == (False, True)


@pytest.mark.parametrize(
    ("amount", "from_advance", "limit"), [(4, 0, 5), (4, 1, 5), (9, 1, 6), (-1, 1, 2), (4, None, 3)]
)
def test_the_talent_limit_follows_psi(amount, from_advance, limit):
    evaluation = evaluate(adjusted(psion([4, 4, 4]), "psi", amount, from_advance))
    assert evaluation.values.totals["talent_limit"] == limit


def test_raised_psi_makes_room_for_a_talent():
    character = psion([3, 3, 3]).with_advances([{"xp": 12, "buy": ["talent:empathy"]}])
    assert (evaluate(character).legal, evaluate(adjusted(character, "psi", 3, 1)).legal) == (False, True)


def test_lowered_psi_takes_no_talent_away():
    character = psion([4, 4, 4]).with_advances([{"xp": 12, "buy": ["talent:empathy"]}])
    assert evaluate(adjusted(character, "psi", -3, 2)).legal


def test_an_advance_at_the_talent_limit_closes_only_new_talents():
    question = evaluate(psion([3, 3, 3]).with_advances([{"xp": 99}]), "advance-1").questions["advances.0.buy"]
    closed = {option.id: option.closed for option in question.options}
    assert (closed["talent:empathy"], closed["talent:telepathy"]) == ("Psionic Strength 9 allows only 2 talents", "")


def test_a_morph_that_loses_intelligence_keeps_its_sciences():
    morph = from_json(case("psi-morphs"))
    evaluation = evaluate(adjusted(morph, "intelligence", -2, 1))
    assert (evaluation.legal, evaluation.values.totals["bonus_sciences"]) == (True, 2)


def test_a_morphs_new_rank_brings_a_science_that_may_wait():
    evaluation = evaluate(adjusted(from_json(case("psi-morphs")), "psi_energy", 1, 1))
    assert (evaluation.legal, describe_unspent(evaluation)) == (True, "1 science to choose")


def test_a_morph_can_take_a_science_whose_requirement_it_met_in_play():
    morph = needing(from_json(case("psi-morphs")), "psi_energy", 1, kind="science", group="psi_energy")
    morph = morph.with_answers({"sciences": [*morph.answer("sciences"), "test"]})
    assert evaluate(adjusted(adjusted(morph, "psi_energy", 1, 1), "psi_energy", -1, 1)).legal


def test_an_adjustment_after_an_undone_advance_precedes_the_next():
    character = adjusted(hero(1).with_advances([{"cp": 1}]), "physique", 1, 2)
    assert character.with_advances([]).adjustments[0].from_advance == 1


def test_a_raise_is_named_by_the_level_on_the_sheet():
    character = from_json(case("ail"))
    level = evaluate(character).values.totals["senses"]
    character = adjusted(character, "senses", 1, 1).with_advances([{"cp": 50, "buy": ["stat:senses"]}])
    evaluation = evaluate(character, "advance-1")
    question = evaluation.questions["advances.0.buy"]
    assert evaluation.values["cp_spent"].terms[-1][:2] == (f"Senses {level + 2}", 2 * level)
    assert question.describe_next_rank(question.options[0]) == f"Senses {level + 3} costs {2 * (level + 1)} CP"
