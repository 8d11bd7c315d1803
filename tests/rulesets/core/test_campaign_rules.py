"""What a campaign lays down, as the rules see it."""

from random import Random

import pytest

from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.character import Adjustment, CharacterData
from rulesets.core.differences import Difference, differences
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.generator import fill
from rulesets.core.repairs import repairs
from rulesets.core.spending import BuildChange, classify_change
from tests.support import case


def sample(game, name=0, /, **answers):
    return from_json(case(game, name)).with_answers(answers)


def offering(*entries, **more):
    by_kind = {}
    for entry in entries:
        by_kind.setdefault(entry["kind"], {})[entry["id"]] = Entry(**entry, source="campaign")
    return CampaignRules(entries=by_kind, **more)


def test_the_tables_rulings_replace_the_files_and_stay_when_the_character_leaves():
    core = sample("cradle", "Neuro-Core", **{"rulings.core_per": 0}).with_rules(CampaignRules(rulings={"core_per": -4}))
    assert evaluate(core).values["per"].total == 9 - 4
    assert evaluate(core.without_campaign()).values["per"].total == 9 - 4


def test_an_unusual_ruling_is_shown_beside_its_number_even_when_it_makes_the_term_0():
    def personality(decision):
        sheet = evaluate(sample("cradle", "Neuro-Core", **{"rulings.core_per": decision})).sheet
        return next(line for line in sheet.sections[0].lines if line.short == "PER")

    assert personality(-2).ruling == ""
    assert personality(0).ruling == "A Neuro-Core's Personality: No penalty"


BROKEN = [
    ("psi-morphs", "highest over twice the second", "doubling"),
    ("psi-morphs", "21 points", "points"),
    ("psi-morphs", "five miscellaneous points", "ranks"),
    ("psi-morphs", "nine sciences, too few from the ranked group", "sciences"),
    ("ad-astra", "three race points, no drawback", "race"),
    ("ad-astra", "robot Knight", "robot"),
    ("ail", "101 CP spent of 100", "cp"),
    ("ail", "a 6 without being a Hero", "mortal"),
    ("ail", "11 trait points of 10", "traits"),
    ("ail", "a Mook with two quirks", "quirks"),
    ("ail", "two distinguishing features", "features"),
    ("ail", "a trait that needs a Hero", "requirements"),
    ("cradle", "age lowered after spending", "xp"),
    ("cradle", "three attributes raised", "raises"),
    ("cradle", "half an ounce too much", "gold"),
    ("cradle", "a third talent on PSI 11", "talents"),
]


@pytest.mark.parametrize(("game", "name", "rule"), BROKEN)
def test_a_waiver_lifts_its_own_rule_only_moves_no_number_and_shows_on_the_sheet(game, name, rule):
    character = sample(game, name)
    others = frozenset(games()[game].rules) - {rule}
    assert not evaluate(character.with_rules(CampaignRules(waived=others))).legal

    waived = evaluate(character.with_rules(CampaignRules(waived=frozenset({rule}))))
    assert waived.legal
    assert waived.values.totals == evaluate(character).values.totals
    assert games()[game].rules[rule] in [line.name for section in waived.sheet.sections for line in section.lines]


def test_a_waived_budget_closes_no_option():
    spent = sample("cradle").with_rules(CampaignRules(waived=frozenset({"xp"})))
    skills = evaluate(spent, "skills").questions["skills"]
    assert not any(skills.refusal(option) for option in skills.options)


@pytest.mark.parametrize(("age", "legal"), [(24, False), (25, True), (26, False)])
def test_the_starting_range_binds(age, legal):
    floater = sample("cradle", "Hopper", age=age, **{"dice.income": [1] * 8}).with_rules(CampaignRules(start=(25, 25)))
    assert evaluate(floater).legal == legal
    assert evaluate(floater).values["xp_total"].total == 6 * (age - 15)


def test_no_repair_raises_a_number_that_the_gm_fixed():
    over = evaluate(sample("ail", "101 CP spent of 100").with_rules(CampaignRules(start=(100, 100))))
    offered = repairs(over, over.errors[0])
    assert offered
    assert not any("cp" in repair.answers for repair in offered)


def test_barred_content_is_an_error_that_keeps_its_numbers_and_is_not_offered_to_others():
    table = CampaignRules(barred=frozenset({"body:balanced"}))
    gentlepaw = evaluate(sample("psi-morphs").with_rules(table))
    assert [problem.key for problem in gentlepaw.errors] == ["body"]
    assert gentlepaw.values["hp"].total == 25
    offered = evaluate(CharacterData.blank("psi-morphs").with_rules(table), "form").questions["body"].options
    assert "balanced" not in [option.id for option in offered]


def test_consent_is_given_to_one_version_of_a_custom_entry():
    mule = sample("psi-morphs", "bonuses may break the limit")
    asks = {problem.ask for problem in evaluate(mule).problems if problem.severity == "ask"}
    allowed = mule.with_rules(CampaignRules(consents=dict.fromkeys(asks, True)))
    assert not [problem for problem in evaluate(allowed).problems if problem.severity == "ask"]
    assert not evaluate(mule.with_rules(CampaignRules(consents=dict.fromkeys(asks, False)))).legal

    stronger = [entry.model_copy(update={"bonuses": {"willpower": 9}}) for entry in allowed.content[:1]]
    again = evaluate(allowed.with_content([*stronger, *allowed.content[1:]]))
    assert [problem.subject for problem in again.problems if problem.severity == "ask"] == [
        "The custom entry Test Mule"
    ]


def test_an_ask_has_the_id_under_which_the_first_release_stored_its_consent():
    mule = evaluate(sample("psi-morphs", "bonuses may break the limit"))
    assert [problem.ask for problem in mule.problems] == ["18dca84e71b235e4", "14b94fce13c720c2"]


def test_a_campaign_trait_comes_along_with_the_campaign_skill_that_it_mentions():
    table = offering(
        {"kind": "skill", "id": "sailing", "name": "Sailing"},
        {"kind": "trait", "id": "salt", "name": "Salt", "bonuses": {"skill:sailing": 2}},
        {"kind": "trait", "id": "unused", "name": "Unused"},
    )
    carried = evaluate(sample("ail", traits=["salt"]).with_rules(table)).self_contained()
    assert {entry.id for entry in carried.content if entry.source == "campaign"} == {"salt", "sailing"}
    elsewhere = evaluate(from_json(carried.as_json()))
    assert elsewhere.legal
    assert elsewhere.values["skill:sailing"].total == 2
    assert "The custom entry Salt" in [problem.subject for problem in elsewhere.problems]


def test_the_generator_builds_from_the_tables_content_when_starter_content_is_off():
    table = offering({"kind": "ancestry", "id": "islander", "name": "Islander"}, rulings={"starter_content": False})
    book = frozenset(f"ancestry:{key}" for key in games()["ail"].shipped["ancestry"])
    hero = fill(
        CharacterData.blank("ail").with_rules(CampaignRules(table.rulings, table.entries, barred=book)), Random(1)
    )
    assert evaluate(hero).legal
    assert hero.choices["ancestry"] == "islander"


def test_an_adjustment_is_one_more_labelled_term_and_flows_on():
    blessed = sample("psi-morphs").with_adjustments([Adjustment(key="resilience", amount=2, label="Blessed")])
    evaluation = evaluate(blessed)
    assert evaluation.values["hp"].total == 25 + 2
    assert evaluation.values["resilience"].terms[-1][:2] == ("Blessed (adjustment)", 2)
    assert [problem.severity for problem in evaluation.problems] == ["ask"]


def test_an_adjustment_to_intellect_opens_no_psionic_check():
    raised = Adjustment(key="int", amount=1, label="Implant")
    evaluation = evaluate(sample("cradle", "INT 15: the check is ignored").with_adjustments([raised]))
    assert evaluation.values["int"].total == 16
    assert "psi" not in evaluation.values


def test_a_file_can_neither_adjust_a_budget_nor_claim_that_a_gm_adjusted():
    file = case("cradle") | {"adjustments": [{"key": "xp_total", "amount": 99, "label": "Gift", "source": "campaign"}]}
    character = from_json(file)
    assert character.adjustments[0].source == "custom"
    assert not evaluate(character).legal
    assert evaluate(character).values["xp_total"].total == 60


def test_differences_name_the_choice_and_the_numbers_that_follow():
    before = sample("cradle")
    found = differences(evaluate(before), evaluate(before.with_answers({"skills": {"ranged-combat": 2}})))
    assert Difference("choice", "Ranged Combat", "3", "2") in found
    assert Difference("choice", "Perception", "1", "0") in found
    assert Difference("number", "XP left", "3", str(3 + 12 + 6)) in found


def test_a_story_is_no_change_to_the_build_but_a_keyterm_is():
    before = evaluate(sample("psi-morphs"))
    assert classify_change(before, evaluate(sample("psi-morphs", story="Long ago.", name="Otto"))) is BuildChange.NONE
    assert (
        classify_change(before, evaluate(sample("psi-morphs", keyterms={"psi-energy-focus-a": "fire"})))
        is BuildChange.REBUILD
    )
