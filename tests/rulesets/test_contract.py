"""What the wizard, the sheets and the command line count on, in every game that discovery finds."""

import json
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.file import UnreadableError, from_json
from rulesets.core.game import games
from rulesets.core.library import Library
from rulesets.core.questions import Choice, DiceQuestion
from tests.rulesets.support import errors, judge, numbers
from tests.support import LAMPLIGHTER, cases, fifth_game  # noqa: F401

WRONG = (True, 0, -1, 7, 1.5, 10**400, "", "x", [], [None], [[]], [{}], ["x"], {}, {"x": {}}, {"x": 1})
quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow, HealthCheck.differing_executors],
)


@pytest.fixture(params=[*games(), "lamplighters"])
def game(request):
    return request.getfixturevalue("fifth_game") if request.param == "lamplighters" else games()[request.param]


@pytest.fixture
def samples(game):
    """A blank character, one with every throw made at its highest, and the game's cases if it has any."""
    blank = lucky = CharacterData.blank(game.id)
    while throws := {
        question.key: question.completed([question.sides] * question.count, Random(1))
        for question in evaluate(lucky).questions.values()
        if isinstance(question, DiceQuestion) and question.missing(question.answer)
    }:
        lucky = lucky.with_answers(throws)
    files = [each["character"] for each in cases(game.id)] + [LAMPLIGHTER] * (game.id == "lamplighters")
    return [blank, lucky, *map(from_json, files)]


def step_of_each_question(character):
    steps = evaluate(character, "rulings").steps.values()
    return {question.key: step.key for step in steps for question in step.questions}


def any_json(question):
    """Its own ids and small numbers are among the leaves, so that some answers get past the first check."""
    ids = [option.id for option in question.options] if isinstance(question, Choice) else []
    words = st.sampled_from([*ids, "x"]) | st.text(max_size=5)
    return st.recursive(
        st.none() | st.booleans() | st.integers(-2, 12) | st.integers() | st.floats() | words,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=4),
        max_leaves=6,
    )


def outcome(evaluation):
    report = evaluation.as_json()
    return report["legal"], report["values"], sorted(map(json.dumps, report["problems"]))


def holds_together(character, steps):
    evaluation = evaluate(character)
    assert evaluation.sheet.sections
    assert all(len(problem.message) < 1_000 for problem in evaluation.problems)
    keys = [question.key for step in evaluation.steps.values() for question in step.questions]
    assert len(keys) == len(set(keys))
    for key, total in evaluation.values.totals.items():
        assert total == sum(term.amount for term in evaluation.values[key].terms)
    for step in steps:
        assert outcome(evaluate(character, step)) == outcome(evaluation)


def test_a_blank_character_has_a_sheet_and_only_lacks_answers(game):
    evaluation = evaluate(CharacterData.blank(game.id))
    assert evaluation.sheet.name == "Unnamed"
    assert evaluation.sheet.key_numbers
    assert "name" in errors(evaluation)
    assert not any(problem.broken for problem in evaluation.problems)


def test_every_game_takes_a_name_concept_appearance_and_story(game):
    assert {"name", "concept", "appearance", "story"} <= set(evaluate(CharacterData.blank(game.id)).questions)


def test_keys_are_unique_values_are_sums_and_opening_a_step_changes_nothing(samples):
    for character in samples:
        holds_together(character, evaluate(character).steps)


def test_every_value_and_term_has_a_label(samples):
    for character in samples:
        for key, value in evaluate(character).values.items():
            assert value.label != key
            assert all(term.label for term in value.terms)


@pytest.mark.slow
def test_every_question_survives_an_answer_of_every_wrong_shape(samples):
    asked = {key: (character, step) for character in samples for key, step in step_of_each_question(character).items()}
    for key, (character, step) in asked.items():
        for answer in ([0], [-1], [10**400]) if key.startswith("dice.") else WRONG:
            holds_together(character.with_answers({key: answer}), [step])


@quick
@given(data=st.data())
def test_any_json_as_any_answer_is_judged_or_refused_but_never_raises(samples, data):
    character = data.draw(st.sampled_from(samples))
    steps = step_of_each_question(character)
    keys = data.draw(st.lists(st.sampled_from(list(steps)), min_size=1, max_size=4))
    questions = {key: evaluate(character, steps[key]).questions[key] for key in keys}
    character = character.with_answers({key: data.draw(any_json(question)) for key, question in questions.items()})
    try:
        character = from_json(dict(character))
    except UnreadableError:
        return
    holds_together(character, {steps[key] for key in keys})


def test_a_custom_entry_of_every_kind_can_be_chosen_wherever_its_kind_is_offered(game, samples):
    offered = {}
    for character in samples:
        for step in evaluate(character).steps.values():
            for question in step.questions:
                for kind in question.kinds if isinstance(question, Choice) else ():
                    offered[kind.id, question.key] = character, step.key, question, kind
    for character, step, question, kind in offered.values():
        fields = {name: next(iter(kind.options[name])) for name in kind.needs}
        document = character.as_json()
        document["content"] = [*document.get("content", ()), {"kind": kind.id, "id": "mine", "name": "Mine", **fields}]
        id = f"{kind.id}:mine" if question.prefixed else "mine"
        answer = [id] if isinstance(question.answer, list) else {id: 1} if isinstance(question.answer, dict) else id
        chosen = from_json(document).with_answers({question.key: answer})
        holds_together(chosen, [step])
        assert (question.key, "ask") in {(problem.key, problem.severity) for problem in evaluate(chosen).problems}


@pytest.mark.slow
def test_every_option_of_every_ruling_works_on_every_sample(game, samples):
    for key, ruling in game.ruling.items():
        assert ruling.allows(ruling.default)
        options = ruling.options
        for decision in (options[0], options[-1]) if isinstance(options, range) else options:
            for character in samples:
                holds_together(character.with_answers({f"rulings.{key}": decision}), ["rulings"])


def test_an_unknown_ruling_or_decision_is_an_error(game):
    blank = CharacterData.blank(game.id).as_json()
    assert "rulings" in errors(judge(blank, rulings={"flying": True}))
    for key in game.ruling:
        assert f"rulings.{key}" in errors(judge(blank, rulings={key: "perhaps"}))


def test_every_shipped_entry_is_sound_and_has_an_id_of_its_own(game):
    library = Library(game, ())
    entries = [entry for kind in game.shipped.values() for entry in kind.values()]
    assert {entry.id: flaws for entry in entries if (flaws := list(library.find_faults(entry)))} == {}
    assert len(entries) == sum(len(game.data(source).get("content", ())) for source in ("book", "starter"))
    assert all(entry.text for entry in entries if entry.source == "starter")


def test_a_fifth_game_needs_only_its_folder(request):
    assert "lamplighters" not in games()
    request.getfixturevalue("fifth_game")
    evaluation = judge(LAMPLIGHTER)
    assert evaluation.legal
    assert numbers(evaluation, "nerve", "wit", "glow", "oil") == (4, 2, 18, 7)
