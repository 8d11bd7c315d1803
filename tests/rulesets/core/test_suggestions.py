from random import Random

import pytest

from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.game import games
from rulesets.core.generator import archetypes, suggest, take_all_suggestions, take_suggestions
from rulesets.core.generator.config import find_archetype, load_config
from rulesets.core.generator.suggestions import LEFTOVER
from rulesets.core.repairs import find_pitfalls

EVERY_ARCHETYPE = pytest.mark.parametrize(
    ("game", "archetype"),
    [pytest.param(game, each, id=f"{game.id}-{each.id}") for game in games().values() for each in archetypes(game)],
)
DUELIST = find_archetype(games()["ail"], "duelist")


def begin(game, **answers):
    return CharacterData.blank(game).with_answers(answers)


def suggest_for(character, step, archetype=DUELIST):
    return suggest(evaluate(character, step), step, archetype)


def follow(game, archetype, seed=1):
    """Take all suggestions, and return the evaluation with each step's suggestions."""
    evaluation = evaluate(take_all_suggestions(begin(game.id), archetype, Random(seed)))
    return evaluation, [suggest(evaluation, step, archetype) for step in list(evaluation.steps)[:-1]]


@EVERY_ARCHETYPE
def test_taking_all_suggestions_gives_a_legal_character(game, archetype):
    assert follow(game, archetype)[0].legal


@EVERY_ARCHETYPE
def test_the_suggestions_draw_no_warning(game, archetype):
    assert [pitfall.message for pitfall in find_pitfalls(follow(game, archetype)[0])] == []


@EVERY_ARCHETYPE
def test_what_is_taken_is_what_is_marked(game, archetype):
    evaluation, steps = follow(game, archetype)
    suggested = {key: answer for step in steps for key, answer in step.answers.items()}
    assert suggested == {key: evaluation.character.answer(key) for key in suggested}


@EVERY_ARCHETYPE
def test_every_suggestion_has_a_written_reason(game, archetype):
    picks = [pick for step in follow(game, archetype)[1] for pick in step.picks.values()]
    assert picks
    assert [pick.name for pick in picks if pick.reason == LEFTOVER] == []


@EVERY_ARCHETYPE
def test_all_that_an_archetype_favours_has_a_reason(game, archetype):
    explained = {name for names in (archetype.reasons | load_config(game).reasons).values() for name in names}
    assert {*archetype.wants, *archetype.likes} - explained == set()


def test_suggestions_hold_still_while_the_player_works_on_the_step():
    worked_on = begin("ail", stats={"aether": 7}, skills={"drive": 3})
    assert suggest_for(worked_on, "stats").picks == suggest_for(begin("ail"), "stats").picks


def test_suggestions_fit_a_smaller_budget():
    mook = take_all_suggestions(begin("ail", cp=25), DUELIST, Random(1))
    assert evaluate(mook).values.totals["cp_spent"] == 25


def test_nothing_is_suggested_on_dice_that_are_not_rolled():
    soldier = find_archetype(games()["ad-astra"], "soldier")
    assert suggest_for(begin("ad-astra"), "stats", soldier).picks == {}


def test_the_best_score_is_suggested_for_the_main_stat():
    soldier = find_archetype(games()["ad-astra"], "soldier")
    rolled = begin("ad-astra").with_answers({"dice.stats": [6, 5, 1, 4]})
    assert take_suggestions(rolled, "stats", soldier, Random(1)).answer("stats") == {"str": 2, "dex": 1, "mnd": 0}


def test_a_pick_that_fits_beside_the_suggestions_is_kept():
    taken = take_suggestions(begin("ail", stats={"aether": 3}), "stats", DUELIST, Random(1))
    assert taken.answer("stats") == suggest_for(begin("ail"), "stats").answers["stats"] | {"aether": 3}


def test_picks_that_leave_no_room_stay_unless_they_are_to_be_replaced():
    own = begin("ail", stats={"aether": 10})
    assert take_suggestions(own, "stats", DUELIST, Random(1)) == own
    assert take_suggestions(own, "stats", DUELIST, Random(1), replace=True).answer("stats.aether") < 10


def test_taking_all_works_around_the_picks_of_a_later_step():
    taken = take_all_suggestions(begin("ail", skills={"drive": 10, "codes": 8}), DUELIST, Random(1))
    assert (taken.answer("skills.drive"), evaluate(taken).legal) == (10, True)


@pytest.mark.parametrize("answer", ["lots", ["senses"], {"senses": "high"}, {"senses": [1]}])
def test_an_unreadable_answer_is_left_alone(answer):
    own = begin("ail", stats=answer)
    assert take_suggestions(own, "stats", DUELIST, Random(1)) == own


def test_a_die_that_shows_no_face_is_not_rolled_for_ever():
    soldier = find_archetype(games()["ad-astra"], "soldier")
    own = begin("ad-astra").with_answers({"dice.stats": [9, 9, 9, 9]})
    assert take_suggestions(own, "stats", soldier, Random(1)) == own


def test_starter_entries_are_not_suggested_where_they_are_off():
    bare = begin("ail").with_answers({"rulings.starter_content": False})
    taken = evaluate(take_all_suggestions(bare, DUELIST, Random(1)))
    assert (taken.legal, {entry.source for entry in taken.used.values()}) == (True, {"book"})
