"""Expected numbers are counted by hand, or by listing every throw."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.odds import compare_throw, draw_chart, find_odds, format_chance, keep_highest, sum_dice
from tests.rulesets.support import judge
from tests.support import LAMPLIGHTER, case, cases, fifth_game  # noqa: F401

FLOATER, HERO, SOLDIER = (case(game) for game in ("cradle", "ail", "ad-astra"))
SPACER = {
    "dice": {"stats": [7, 5, 3, 1]},
    "stats": {"str": 3, "dex": 1, "mnd": -1},
    "race_traits": ["armor", "armor"],
    "class_abilities": ["combat-bonus", "skill:physical"],
}
"""STR +3, DEX +1 and MND -1, with Physical 4 and the other skills at 1."""


def odds_of(document, step, **changes):
    evaluation = judge(document, opened=step, **changes)
    return find_odds(evaluation, evaluation.steps[step])


def table(panel):
    return {name: cells for name, *cells in panel.rows}


@pytest.mark.parametrize(("count", "sides"), [(0, 4), (1, 20), (2, 10), (3, 6), (6, 4)])
def test_a_sum_of_dice_has_the_ways_of_all_its_throws(count, sides):
    assert sum_dice(count, sides).ways == Counter(map(sum, product(range(1, sides + 1), repeat=count)))


def test_the_best_three_of_4d8_have_the_ways_counted_by_hand():
    # 24 is four eights, or three and one of seven other faces in any of four places. 5 is 3-1-1-1 or 2-2-1-1.
    ways = keep_highest(4, 8, 3).ways
    assert (ways[24], ways[3], ways[4], ways[5]) == (1 + 4 * 7, 1, 4, 4 + 6)


def test_the_best_three_of_4d8_average_all_four_less_the_lowest():
    lowest = sum(Fraction(faces, 8) ** 4 for faces in range(1, 9))
    assert keep_highest(4, 8, 3).mean == 18 - lowest


@pytest.mark.parametrize(
    ("chance", "text"),
    [("0", "0%"), ("1/216", "under 1%"), ("1/8", "13%"), ("5/8", "63%"), ("215/216", "over 99%"), ("1", "100%")],
)
def test_only_the_impossible_and_the_certain_are_rounded_to_the_ends(chance, text):
    assert format_chance(Fraction(chance)) == text


@pytest.mark.parametrize(
    ("total", "text"),
    [
        (12, "Of all throws, 63% are lower and 26% are higher."),  # 135 and 56 of 216.
        (3, "No throw is lower."),
        (18, "No throw is higher."),
    ],
)
def test_a_throw_of_3d6_is_placed_among_all_216(total, text):
    assert compare_throw(sum_dice(3, 6), total) == text


def test_a_chart_reaches_a_freak_throw():
    assert [bar.total for bar in draw_chart(sum_dice(15, 6), 15) if bar.is_yours] == [15]


def test_an_ad_astra_throw_is_compared_with_all_4096():
    totals = [sum(throw) - min(throw) - 12 for throw in product(range(1, 9), repeat=4)]
    lower = round(100 * sum(total < 3 for total in totals) / 4096)
    higher = round(100 * sum(total > 3 for total in totals) / 4096)
    assert odds_of(SOLDIER, "stats", **SPACER).lines["dice.stats", ""] == (
        f"Your scores add up to +3. Of all throws, {lower}% are lower and {higher}% are higher."
    )


@pytest.mark.parametrize(("faces", "is_poor"), [([3, 3, 2, 1], True), ([7, 5, 3, 1], False)])
def test_only_a_poor_throw_mentions_the_books_reroll(faces, is_poor):
    line = odds_of(SOLDIER, "stats", dice={"stats": faces}, stats=None).lines["dice.stats", ""]
    assert ("reroll" in line) == is_poor


def test_each_check_has_its_chance_against_15():
    # STR + Physical is +7, which needs an 8: 13 faces of 20.
    chances = table(odds_of(SOLDIER, "class", **SPACER).panels[-1])
    assert (chances["Physical"], chances["Knowledge"]) == (["65%", "55%", "45%"], ["50%", "40%", "30%"])


def test_the_chance_to_survive_is_str_and_level_against_20():
    note = odds_of(SOLDIER, "class", **SPACER).panels[-1].note
    assert "each round 25% of the time, or 75% if" in note


@pytest.mark.parametrize("skill", ["physical", "knowledge"], ids=["chosen", "not chosen"])
def test_a_skill_bonus_shows_what_it_adds(skill):
    line = odds_of(SOLDIER, "class", **SPACER).lines["class_abilities", f"skill:{skill}"]
    assert line.endswith("50% without it, 65% with it.")


def test_an_affinity_is_a_second_try():
    odds = odds_of(SOLDIER, "class", **SPACER | {"class_abilities": ["affinity:stealth"]})
    assert odds.lines["class_abilities", "affinity:stealth"].endswith("50% without it, 75% with it.")


def test_a_stat_raise_shows_what_it_adds():
    # At level 3, Physical is 6. With DEX +1 that is +7.
    odds = odds_of(SOLDIER, "advance-2", advances=[{}, {}], **SPACER)
    assert odds.lines["advances.1.raise", "dex"].endswith("65% without the raise, 70% with it.")


def test_an_earlier_level_shows_no_odds_from_todays_numbers():
    odds = odds_of(SOLDIER, "advance-2", advances=[{}, {"raise": "str"}, {}], **SPACER)
    assert (odds.panels, odds.lines) == ([], {})


def test_a_trained_skill_shows_what_the_next_level_adds():
    # Physique 4 and Athleticism 5 need a 6 on the d10 to reach 15.
    line = odds_of(HERO, "skills").lines["skills", "athleticism"]
    assert line == "Rolls 15+ with Physique: 50%. Next level: 60%."


def test_the_first_level_of_a_skill_changes_its_die():
    # Aether 4 needs a 6 on the d6. With level 1 it needs a 5 on the d10.
    line = odds_of(HERO, "skills").lines["skills", "aether-channel"]
    assert line == "Rolls 10+ with Aether: 17%. Next level: 60%."


def test_a_surge_is_compared_with_a_plain_roll_and_an_edge():
    # Senses 5 and Firearms 5, against 15, 20 and 25. The better of two d10 misses 5 only if both do: 0.4 × 0.4.
    # Of 100 sums, 6 are below 5, 36 are below 10 and 21 are 15 or more.
    assert list(table(odds_of(HERO, "ascent").panels[0]).values()) == [
        ["15.5", "60%", "10%", "0%"],
        ["17.5", "80%", "30%", "0%"],
        ["17.15", "84%", "19%", "0%"],
        ["21", "94%", "64%", "21%"],
    ]


def test_a_neuro_cores_two_throws_are_compared_with_6d6():
    # 4,332 of 46,656 throws are 21, and the rest fall evenly on both sides.
    odds = odds_of(FLOATER, "attributes", body="neuro-core", dice={"int": [4, 4, 4], "per": [3, 3, 3]})
    assert odds.panels[0].text.startswith("They add up to 21. Of all throws, 45% are lower and 45% are higher.")


@pytest.mark.parametrize(("age", "ounces"), [("25", "42.5"), ("35", "52.5")])
def test_an_age_shows_its_average_gold(age, ounces):
    assert odds_of(FLOATER, "age").lines["age", age] == f"{ounces} oz on average"


def test_rolled_gold_is_compared_with_all_throws():
    # Of the 16 throws of 2d4, 3 are below 4 and 10 are above.
    text = odds_of(FLOATER, "age", age=20, dice={"income": [1, 3]}).panels[0].text
    assert text.startswith("You rolled 29 oz. Of all throws, 19% are lower and 63% are higher.")


def test_the_chance_of_debt_is_given_before_the_roll():
    # 25 + 11d4 - 21d4 averages 0 and is even about it. The chance of exactly 0 is about 1 / sqrt(2π × 40) = 6.3%.
    odds = odds_of(FLOATER, "age", age=50, dice={"income": None}, rulings={"income_after_29": False})
    assert odds.panels[0].text == "The average is 0 oz. Your chance to start in debt is 47%."


def test_psionic_strength_shows_the_chance_of_each_number_of_talents():
    # 81, 35, 10 and 1 of 216 throws reach 12, 14, 16 and 18.
    panel = odds_of(FLOATER, "psionics", dice={"int": [6, 6, 6]}).panels[0]
    assert [row[-1] for row in panel.rows] == ["100%", "38%", "16%", "5%", "under 1%"]


def test_only_a_gravity_that_opens_the_psionic_check_says_so():
    assert list(odds_of(FLOATER, "gravity", dice={"int": [6, 4, 4]}).lines) == [("gravity", "floater")]


@pytest.mark.parametrize(("game", "step"), [("cradle", "skills"), ("psi-morphs", "groups")])
def test_there_are_no_odds_where_the_book_gives_no_dice(game, step):
    odds = odds_of(case(game), step)
    assert (odds.panels, odds.lines) == ([], {})


def test_a_game_needs_no_odds(fifth_game):  # noqa: F811
    assert odds_of(LAMPLIGHTER, "virtues").panels == []


@pytest.mark.parametrize("game", games())
def test_odds_stand_beside_questions_that_are_asked_however_wrong_the_character(game):
    for file in [{"format": 1, "game": game, "choices": {}}, *(each["character"] for each in cases(game))]:
        character = from_json(file)
        for key in list(evaluate(character).steps)[:14]:
            evaluation = evaluate(character, key)
            odds = find_odds(evaluation, evaluation.steps[key])
            places = {panel.after for panel in odds.panels if panel.after} | {at for at, _ in odds.lines}
            assert places <= {question.key for question in evaluation.steps[key].questions}
