from dataclasses import replace
from random import Random

import pytest

from rulesets.core.build import Build
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.generator import fill, generate
from rulesets.core.questions import Choice, DiceQuestion, Number, Pick, Picks, Ranks
from rulesets.core.repairs import repairs, search
from tests.rulesets.support import entry, judge, numbers
from tests.support import LAMPLIGHTER, SHIPPED, case, cases, fifth_game  # noqa: F401

FLOATER, GENTLEPAW, HERO, SOLDIER = (case(game) for game in ("cradle", "psi-morphs", "ail", "ad-astra"))
UNREADABLE = (True, -1, 10**400, 1.5, "x", "x" * 300, [None], ["x"], [{}], {"x": 1}, {"x": {}})


def offered(evaluation):
    """Each label for the first broken rule, with the verdict after that repair."""
    problem = next(problem for problem in evaluation.errors if problem.broken or problem.blame)
    return {r.label: evaluate(evaluation.character.with_answers(r.answers)) for r in repairs(evaluation, problem)}


def broken(evaluation):
    return [problem for problem in evaluation.errors if problem.broken]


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
        assert (after.character.dice, after.character.rulings) == (
            evaluation.character.dice,
            evaluation.character.rulings,
        )


def spoiled(character, chance):
    """One answer changed at random, as a player might, or as a hand-written file might."""
    step = chance.choice([step for step in evaluate(character).steps.values() if step.questions])
    questions = [q for q in evaluate(character, step.key).steps[step.key].questions if not isinstance(q, DiceQuestion)]
    if not questions:
        return character
    question = chance.choice([q for q in questions if isinstance(q, Choice)] or questions)
    answer = chance.choice(UNREADABLE)
    if isinstance(question, Choice) and question.options and chance.random() < 0.8:
        option = chance.choice(question.options)
        if isinstance(question, Ranks):
            rank = max(0, option.rank + chance.choice((-3, -1, 1, 2, 5)))
            answer = question.store(question.ranks | {option.id: rank})
        elif isinstance(question, Picks):
            answer = [*question.answer[chance.randint(0, 1) :], option.id]
        elif isinstance(question, Pick | Number):
            answer = option.id if isinstance(question, Pick) else int(option.id)
    return character.with_answers({question.key: answer})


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
