from dataclasses import replace
from random import Random

import pytest

from rulesets.core.build import Build
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.generator import fill, generate
from rulesets.core.questions import Number, Ranks
from rulesets.core.repairs import repairs, search
from tests.rulesets.support import entry, judge, numbers, spoiled
from tests.support import LAMPLIGHTER, SHIPPED, case, cases, fifth_game  # noqa: F401

FLOATER, GENTLEPAW, HERO, SOLDIER = (case(game) for game in ("cradle", "psi-morphs", "ail", "ad-astra"))


def offered(evaluation):
    """Each label for the first broken rule, with the verdict after that repair."""
    problem = next(problem for problem in evaluation.errors if problem.broken or problem.blame)
    return {r.label: evaluate(evaluation.character.with_answers(r.answers)) for r in repairs(evaluation, problem)}


def broken(evaluation):
    return [problem for problem in evaluation.errors if problem.broken]


def assert_rule_met(problem, after, repair):
    """No fault is left under the problem's rule at its question, nor any fault at all in a list of ranks."""
    left = [each for each in after.errors if each.is_fault and each.key == problem.key]
    if not isinstance(after.questions.get(problem.key), Ranks):
        left = [each for each in left if problem.rule and each.rule == problem.rule and each.code != "unmet"]
    assert not left, repair


def assert_sensible(before, after, repair):
    """It raises no rank that the budget cannot pay for, and does not buy its way out with a far larger budget."""
    for key in repair.answers.keys() & before.questions.keys() & after.questions.keys():
        old = before.questions[key]
        new = after.questions[key]
        if isinstance(new, Ranks) and any(rank > max(1, old.ranks.get(name, 0)) for name, rank in new.ranks.items()):
            assert new.budget.left >= 0 or not new.budget.spent, repair
        if isinstance(new, Number) and old.answer is not None and old.answer >= old.least:
            assert new.answer <= max(2 * old.answer, new.default or 0, 5), repair


def assert_sound(evaluation, problem):
    found = repairs(evaluation, problem)
    assert 1 <= len({repair.label for repair in found}) == len(found) <= 3, problem
    assert found == repairs(evaluation, problem)
    faults = [each for each in evaluation.errors if each.broken or each.blame]
    for repair in found:
        after = evaluate(evaluation.character.with_answers(repair.answers))
        left = [each for each in after.errors if each.broken or each.blame]
        assert after.problems.count(problem) < evaluation.problems.count(problem), repair
        assert len(left) < len(faults), repair
        assert {each.key for each in left} <= {each.key for each in faults}, repair
        assert_rule_met(problem, after, repair)
        assert_sensible(evaluation, after, repair)
        assert (after.character.dice, after.character.rulings) == (
            evaluation.character.dice,
            evaluation.character.rulings,
        )


@pytest.fixture
def evaluations(monkeypatch):
    calls = []
    monkeypatch.setattr(search, "evaluate", lambda *arguments: calls.append(1) or evaluate(*arguments))
    return calls


def test_a_floater_of_20_may_be_older_again_or_give_back_27_xp():
    fixes = offered(judge(FLOATER, age=20))
    assert list(fixes) == ["Raise age to 25", "Drop Ranged Combat", "Lower Ranged Combat to 1 and drop Perception"]
    assert all(after.legal for after in fixes.values())
    assert [numbers(after, "xp_left") for after in fixes.values()] == [(3,), (0,), (0,)]


def test_a_rank_past_the_doubling_limit_gives_a_point_to_another():
    attributes = {"agility": 1, "dexterity": 2, "resilience": 2, "strength": 2, "intelligence": 4, "willpower": 9}
    label, after = next(iter(offered(judge(GENTLEPAW, attributes=attributes)).items()))
    assert label.startswith("Move 1 from Willpower to ")
    assert after.legal


def with_attributes(*scores):
    names = ("willpower", "intelligence", "strength", "resilience", "dexterity", "agility")
    return judge(GENTLEPAW, attributes=dict(zip(names, scores, strict=True)))


def test_both_doubling_limits_are_met_by_one_fix():
    assert list(offered(with_attributes(11, 5, 1, 1, 1, 1))) == [
        "Move 2 from Willpower to Agility",
        "Move 2 from Willpower to Dexterity",
    ]


def test_a_mistyped_99_is_put_back_within_the_budget():
    assert list(offered(with_attributes(99, 4, 3, 2, 3, 2))) == ["Lower Willpower to 6"]


def test_a_mistyped_99_is_not_paid_for_with_thousands_of_cp():
    assert list(offered(judge(HERO, skills=HERO["choices"]["skills"] | {"drive": 99}))) == ["Drop Drive"]


def test_no_fix_for_overspending_drops_the_ancestry():
    traits = ["test-deadeye", "misspent-youth", "field-surgeon", "locked-room-mind", "bellows-lungs", "hair-trigger"]
    fixes = offered(judge(HERO, traits=[*traits, "watchmakers-calm"]))
    assert {after.character.answer("ancestry") for after in fixes.values()} == {"test-islander"}


def test_a_repairs_id_outlasts_a_change_to_another_option():
    def ids(gear):
        evaluation = judge(FLOATER, gear={"armored-vac-suit": 3, **gear})
        return [repair.id for repair in repairs(evaluation, evaluation.errors[0])]

    assert ids({})[0] in ids({"patch-tape": 1})


@pytest.mark.slow
def test_every_fix_for_a_split_of_attributes_gives_a_split_that_the_book_allows():
    chance = Random(14)
    for _ in range(150):
        evaluation = with_attributes(*(chance.choice((1, 1, 1, 2, 3, 4, 5, 7, 9, 11, 15, 99)) for _ in range(6)))
        for problem in (each for each in broken(evaluation) if each.key == "attributes"):
            found = repairs(evaluation, problem)
            assert found, evaluation.character.answer("attributes")
            for repair in found:
                first, second, third, *rest = sorted(repair.answers["attributes"].values(), reverse=True)
                assert (first <= 2 * second, second <= 2 * third, min(rest) >= 1) == (True, True, True), repair
                assert first + second + third + sum(rest) <= 20, repair


def test_unspent_points_can_catch_up_with_a_high_rank():
    attributes = dict.fromkeys(GENTLEPAW["choices"]["attributes"], 1) | {"willpower": 9}
    label, after = next(iter(offered(judge(GENTLEPAW, attributes=attributes, sciences=None)).items()))
    assert label.startswith("Raise ")
    assert sorted(after.character.answer("attributes").values()) == [1, 1, 1, 3, 5, 9]


def test_the_cheapest_thing_that_covers_the_shortfall_goes_first():
    gear = {"armored-vac-suit": 2, "medkit": 1, "breather-mask": 1}
    assert list(offered(judge(FLOATER, gear=gear)))[:2] == ["Drop Breather Mask", "Drop Medkit"]


def test_the_only_weapon_is_not_the_first_thing_to_go():
    gear = {"armored-vac-suit": 2, "medkit": 1, "holdout-pistol": 1}
    assert next(iter(offered(judge(FLOATER, gear=gear)))) == "Drop Medkit"


def test_an_unmet_requirement_is_met_or_dropped():
    skills = {"alertness": 5, "athleticism": 5, "firearms": 4, "tactics": 5, "drive": 3}
    fixes = offered(judge(HERO, cp=110, skills=skills))
    assert list(fixes) == ["Raise Firearms to 5", "Drop Test Deadeye"]
    assert all(after.legal for after in fixes.values())


def test_a_requirement_in_an_advance_is_met_in_that_advance():
    fixes = offered(judge(HERO, advances=[{"cp": 10, "traits": ["thread-the-needle"]}]))
    assert fixes["Raise Drive to 4"].character.advances[0]["buy"] == ["skill:drive"] * 4


def test_an_overspent_advance_gives_back_its_own_raises_only():
    fixes = offered(judge(FLOATER, advances=[{"xp": 12, "buy": ["skill:ranged-combat", "skill:perception"]}]))
    assert set(fixes) == {"Lower Perception to 1", "Lower Ranged Combat to 3"}
    assert all(after.legal and after.character.choices == FLOATER["choices"] for after in fixes.values())


def test_a_skipped_science_can_take_the_place_of_its_sequel():
    sciences = ["foxfire", *GENTLEPAW["choices"]["sciences"][1:]]
    fixes = offered(judge(GENTLEPAW, sciences=sciences, rulings={"science_order": "required"}))
    assert fixes["Swap Regeneration II for Regeneration I"].legal


@pytest.mark.parametrize(
    ("document", "changes", "label"),
    [
        (FLOATER, {"skills": {"perception": 1, "juggling": 2}}, 'Remove "juggling"'),
        (FLOATER, {"skills": {"athletics": 6}, "raises": None}, "Lower Athletics to 5"),
        (FLOATER, {"raises": ["agl", "agl"]}, "Take Agility only once"),
        (FLOATER, {"raises": "agl"}, "Clear raises"),
        (FLOATER, {"name": "x" * 201}, "Shorten name to 200 characters"),
        (FLOATER, {"rulings": {"max_age": "old"}}, "Remove the ruling on oldest starting age"),
        (FLOATER, {"rulings": {"luck": 1}}, 'Remove the ruling "luck"'),
        (SOLDIER, {"stats": {"str": 2, "dex": 2, "mnd": 0}}, "Place +1 on Dexterity"),
    ],
)
def test_one_wrong_part_of_an_answer_has_one_plain_fix(document, changes, label):
    fixes = offered(judge(document, **changes))
    assert list(fixes) == [label]
    assert fixes[label].legal


def test_missing_answers_and_wrong_dice_get_no_repair():
    evaluation = judge(FLOATER, name=None, gravity=None, dice={"str": [7, 1, 1]})
    assert len(evaluation.errors) == 3
    assert [repairs(evaluation, problem) for problem in evaluation.errors] == [[], [], []]


@pytest.mark.parametrize("game", games())
def test_every_broken_answer_in_the_cases_gets_a_sound_repair(game):
    evaluations = [evaluate(from_json(each["character"])) for each in cases(game)]
    # Dice, content entries and the number of advances are not answers that a repair may change.
    faults = [(e, p) for e in evaluations for p in broken(e) if p.key in e.questions and not p.key.startswith("dice.")]
    assert len(faults) > 5 or game not in SHIPPED
    for evaluation, problem in faults:
        assert_sound(evaluation, problem)


@pytest.mark.slow
@pytest.mark.parametrize("game", games())
def test_every_repair_removes_its_problem_and_breaks_nothing(game):
    chance = Random(game)
    checked = 0
    for _ in range(80):
        evaluation = evaluate(spoiled(spoiled(generate(game, chance), chance), chance))
        for problem in broken(evaluation):
            assert_sound(evaluation, problem)
            checked += 1
    assert checked > (40 if game in SHIPPED else 0)


@pytest.mark.slow
@pytest.mark.parametrize("game", games())
def test_rewording_every_message_changes_no_repair_and_no_filled_character(game, monkeypatch):
    chance = Random(game)
    characters = [from_json(each["character"]) for each in cases(game)]
    characters += [spoiled(spoiled(generate(game, chance), chance), chance) for _ in range(15)]
    characters.append(characters[-1].with_answers({"rulings.luck": 1}))

    def proposals():
        evaluations = [evaluate(character) for character in characters]
        fixes = [repairs(evaluation, problem) for evaluation in evaluations for problem in evaluation.errors]
        return fixes, [fill(character, Random(1)) for character in characters]

    before = proposals()
    record = Build._record
    monkeypatch.setattr(Build, "_record", lambda build, problem: record(build, replace(problem, message="No.")))
    assert {problem.message for problem in evaluate(characters[-1]).errors} == {"No."}
    assert proposals() == before


def test_each_of_two_unknown_rulings_is_removed():
    assert list(offered(judge(FLOATER, rulings={"luck": 1, "fate": 2}))) == [
        'Remove the ruling "fate" and the ruling "luck"'
    ]


def test_a_fifth_game_needs_no_repairs_of_its_own(fifth_game):  # noqa: F811
    assert set(offered(judge(LAMPLIGHTER, virtues={"nerve": 4, "wit": 2}))) == {"Lower Nerve to 3", "Lower Wit to 1"}


@pytest.mark.parametrize(
    "changes",
    [
        {"gear": {"medkit": 999, "armored-vac-suit": 10**30}},
        {"content": [entry("gear", f"g{n}", cost=1) for n in range(600)], "gear": {f"g{n}": 999 for n in range(600)}},
    ],
    ids=["absurd counts", "a warehouse"],
)
def test_absurd_input_is_mended_in_few_evaluations(changes, evaluations):
    evaluation = judge(FLOATER, **changes)
    assert repairs(evaluation, broken(evaluation)[-1])
    assert len(evaluations) < 30
