import json
from collections import Counter
from functools import cache
from random import Random

import pytest

from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.generator import UnknownChoiceError, archetypes, fill, generate, tier_answers, tiers
from rulesets.core.generator.answers import UNDECIDED
from rulesets.core.generator.config import load_config
from rulesets.core.questions import Choice
from rulesets.core.values import strip_family
from tests.rulesets.core.test_repairs import spoiled
from tests.rulesets.support import entry, numbers, varied
from tests.support import SHIPPED, case, cases, fifth_game  # noqa: F401

SEEDS = range(12)
STATS = ("senses", "physique", "intellect", "aether")
every_game = pytest.mark.parametrize("game", games())
every_shipped_game = pytest.mark.parametrize("game", SHIPPED)


def begun(game, **answers):
    return CharacterData.blank(game).with_answers(answers)


def made(game, **how):
    return [evaluate(generate(game, Random(seed), **how)) for seed in SEEDS]


def filled(character, **how):
    return [evaluate(fill(character, Random(seed), **how)) for seed in SEEDS]


def chosen(evaluation):
    choices = (question for question in evaluation.questions.values() if isinstance(question, Choice))
    return [option for question in choices for option in question.options if option.chosen]


def assert_kept(before, after, key=""):
    if isinstance(before, dict):
        for name, answer in before.items():
            assert_kept(answer, after[name], name if key in ("choices", "stats") else key or name)
    elif isinstance(before, list) and key in ("race_traits", "class_abilities"):
        assert not Counter(map(str, before)) - Counter(map(str, after))
    elif isinstance(before, list):
        assert len(after) >= len(before)
        for old, new in zip(before, after, strict=False):
            assert_kept(old, new, key)
    elif type(before) is int and key not in ("dice", "rulings", "age", "cp", "converted", "str", "dex", "mnd"):
        assert after >= before
    else:
        assert after == before


@cache
def crowd(game):
    chance = Random(1)
    return [generate(game, chance) for _ in range(200)]


@pytest.mark.slow
@every_game
def test_200_random_characters_are_whole_and_legal(game):
    for character in crowd(game):
        evaluation = evaluate(from_json(json.loads(json.dumps(character.as_json()))))
        assert evaluation.problems == []
        assert evaluation.self_contained() == character
        assert character.name
        assert evaluation.sheet.concept


@pytest.mark.slow
@every_shipped_game
def test_180_of_200_random_characters_differ_in_their_numbers(game):
    assert len({frozenset(evaluate(character).values.totals.items()) for character in crowd(game)}) >= 180


@pytest.mark.slow
@every_shipped_game
def test_no_written_answer_of_a_random_character_is_a_placeholder(game):
    assert not any(UNDECIDED in json.dumps(character.as_json()) for character in crowd(game))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "archetype"),
    [(g.id, a) for g in games().values() for a in archetypes(g)],
    ids=lambda each: getattr(each, "id", each),
)
def test_an_archetype_gets_what_it_wants(game, archetype):
    # Only entries are checked: a wanted attribute guides choices without being bought.
    for evaluation in made(game, archetype=archetype.id)[:4]:
        held = {name for option in chosen(evaluation) for name in (option.id, strip_family(option.id))}
        offered = {
            option.id
            for step in evaluation.steps
            for question in evaluate(evaluation.character, step).steps[step].questions
            if isinstance(question, Choice)
            for option in question.options
            if option.entry
        }
        assert evaluation.legal
        assert evaluation.sheet.concept in archetype.concepts
        assert set(archetype.wants) & offered <= held


@pytest.mark.slow
@every_game
def test_archetypes_json_names_only_questions_that_the_game_asks(game):
    config = load_config(games()[game])
    smart = {"dice.int": [6, 6, 6], "dice.psi_check": [20]}
    evaluations = [e for a in config.archetypes for e in made(game, archetype=a.id, answers=smart)[:1]]
    asked = {key for evaluation in evaluations for key in evaluation.questions}
    assert {*config.answers, *config.shares, *config.ranges, *filter(None, [config.tiers])} <= asked


def test_a_medic_has_medicine_and_a_pirate_a_suit():
    assert all(e.character.answer("skills.medicine") >= 2 for e in made("cradle", archetype="medic"))
    assert all(e.character.answer("gear.armored-vac-suit") == 1 for e in made("cradle", archetype="pirate"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tier", "cp", "hero_level"),
    [
        ("mook", 25, 0),
        ("bit-character", 50, 0),
        ("supporting-character", 75, 0),
        ("local-hero", 100, 1),
        ("rising-hero", 200, 2),
        ("famous-hero", 400, 3),
        ("renowned-hero", 600, 4),
        ("legendary-hero", 1000, 5),
    ],
)
def test_every_tier_is_really_reached_with_no_stat_at_0(tier, cp, hero_level):
    for evaluation in made("ail", answers=tier_answers(games()["ail"], tier)):
        assert evaluation.legal
        assert numbers(evaluation, "cp_spent", "hero_level") == (cp, hero_level)
        assert min(numbers(evaluation, *STATS)) > 0


def test_only_one_game_has_tiers_and_its_default_is_marked():
    offered = {game: tiers(games()[game]) for game in SHIPPED}
    assert [game for game in offered if offered[game]] == ["ail"]
    assert [tier.id for tier in offered["ail"] if tier.chosen] == ["local-hero"]


def test_an_unknown_archetype_is_refused_with_the_known_ones():
    with pytest.raises(UnknownChoiceError, match=r'no archetype "bard".*medic'):
        generate("cradle", Random(1), archetype="bard")


@every_game
def test_with_starter_content_off_only_the_book_is_used(game):
    for evaluation in made(game, answers={"rulings.starter_content": False}):
        assert evaluation.legal
        assert evaluation.character.content == []


@every_game
def test_every_ruling_leaves_a_legal_character(game):
    for key, ruling in games()[game].ruling.items():
        options = (ruling.options[0], ruling.options[-1]) if isinstance(ruling.options, range) else ruling.options
        for option in options:
            character = generate(game, Random(2), answers={f"rulings.{key}": option})
            assert evaluate(character).errors == [], (key, option)


@pytest.mark.slow
@every_game
def test_filling_keeps_every_choice_and_die_even_unreadable_ones(game):
    chance = Random(game)
    whole = [from_json(each["character"]) for each in cases(game)] + [generate(game, chance) for _ in range(30)]
    for character in whole:
        gone = {key: None for key in evaluate(character).questions if chance.random() < 0.4}
        before = spoiled(character.with_answers(gone), chance)
        after = fill(before, chance)
        assert_kept(before.as_json() | {"content": []}, after.as_json() | {"content": []})
        assert after.rulings == before.rulings


@every_game
def test_filling_step_by_step_touches_one_step_at_a_time_and_ends_legal(game):
    for seed in SEEDS:
        character = CharacterData.blank(game)
        chance = Random(seed)
        place = 0
        while place < len(steps := list(evaluate(character).steps)):
            before = character
            character = fill(character, chance, steps={steps[place]})
            for step in evaluate(character).steps.values():
                changed = [q.key for q in step.questions if character.answer(q.key) != before.answer(q.key)]
                assert step.key == steps[place] or not changed
            place += 1
        assert evaluate(character).problems == []


@pytest.mark.slow
@every_game
def test_no_die_is_thrown_that_the_file_does_not_show(game):
    class Watched(Random):
        def randint(self, low, high):
            face = super().randint(low, high)
            thrown.extend([face] * (low == 1))
            return face

    for seed in SEEDS:
        thrown = []
        # No age up to 18 pays for this, so every attempt is made and fails.
        hopeless = begun(
            game, name=5, **({"skills": {"piloting": 5}, "rulings.max_age": 18} if game == "cradle" else {})
        )
        character = fill(hopeless, Watched(seed))
        assert Counter(thrown) == Counter(face for faces in character.dice.values() for face in faces)


@pytest.mark.parametrize("step", ["stats", "skills"])
def test_one_step_leaves_a_fair_share_of_a_budget_for_the_other(step):
    assert all(35 <= numbers(e, "cp_spent")[0] <= 65 for e in filled(begun("ail"), steps={step}))


def test_raises_leave_most_of_the_xp_for_skills():
    floater = from_json(varied(case("cradle"), raises=None, skills=None))
    assert all(numbers(e, "xp_left")[0] >= 48 for e in filled(floater, steps={"raises"}))


def test_a_clever_pirate_tests_for_psionics_once():
    clever = {"dice.int": [6, 6, 6]}
    assert all(len(e.character.dice["psi_check"]) == 1 for e in made("cradle", answers=clever))
    assert all(e.legal and "psi" in e.values for e in made("cradle", answers=clever | {"dice.psi_check": [19]}))
    assert all("psi" not in e.values for e in made("cradle", answers=clever | {"dice.psi_check": [3]}))


def test_an_age_is_found_that_pays_for_the_skills_already_chosen():
    assert all(e.legal for e in filled(begun("cradle", skills={"piloting": 5, "medicine": 4})))


def test_a_lopsided_start_gets_its_only_legal_ending():
    attributes = dict.fromkeys(case("psi-morphs")["choices"]["attributes"], 1) | {"strength": 9}
    for evaluation in filled(begun("psi-morphs", attributes=attributes)):
        assert evaluation.legal
        assert sorted(evaluation.character.answer("attributes").values()) == [1, 1, 1, 3, 5, 9]


def test_what_a_chosen_trait_requires_is_bought():
    assert all(e.legal for e in filled(begun("ail", traits=["never-there", "gate-lifter"]), archetype="medic"))


def test_the_archetype_is_inferred_from_the_concept_or_the_choices():
    assert all(e.character.answer("skills.medicine") for e in filled(begun("cradle", concept="A tired ship's Doctor")))
    assert all(e.character.answer("skills.weapon-systems") >= 4 for e in filled(begun("ail", skills={"drive": 5})))


def test_a_living_race_is_not_turned_into_a_robot():
    arcturan = begun("ad-astra", race_traits=["stat:str", "stat:str"])
    assert not any(e.character.answer("robot") for e in filled(arcturan, archetype="robot-mechanic"))


def test_the_players_own_armor_is_not_replaced():
    assert not any(e.character.answer("armor") for e in filled(begun("ad-astra", armor_bonus=2)))


def test_custom_entries_are_never_taken():
    blank = {"format": 1, "game": "ail", "choices": {}}
    character = from_json(varied(blank, content=[entry("trait", f"t{n}", cost=0) for n in range(40)]))
    assert all(e.problems == [] for e in filled(character))


@pytest.mark.parametrize(
    ("game", "advances", "expected"),
    [
        ("ad-astra", [{}] * 9, {"level": 10}),
        ("ail", [{"cp": 100}], {"hero_level": 2, "cp_left": 0}),
        ("cradle", [{"xp": 60}], {"xp_total": 120}),
    ],
)
def test_advances_are_filled_and_creation_is_left_alone(game, advances, expected):
    character = from_json(varied(case(game), advances=advances))
    for evaluation in filled(character):
        assert evaluation.legal
        assert evaluation.character.choices == character.choices
        assert numbers(evaluation, *expected) == tuple(expected.values())
        assert (numbers(evaluation, "xp_left")[0] or 0) < 6
        assert not any(
            problem.key.startswith("advances") for problem in evaluation.problems if problem.severity == "ask"
        )


def test_where_no_legal_ending_exists_the_rest_is_still_filled():
    attributes = dict.fromkeys(case("psi-morphs")["choices"]["attributes"], 1) | {"strength": 15}
    evaluation = evaluate(fill(begun("psi-morphs", attributes=attributes), Random(1)))
    assert {problem.key for problem in evaluation.errors} == {"attributes"}


def test_a_fifth_game_needs_no_archetypes(fifth_game):  # noqa: F811
    assert archetypes(fifth_game) == tiers(fifth_game) == []
    evaluations = made("lamplighters")
    assert all(evaluation.legal and evaluation.sheet.concept for evaluation in evaluations)
    assert len({evaluation.character.name for evaluation in evaluations}) > 6
