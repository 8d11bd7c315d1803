from decimal import Decimal

import pytest

from rulesets.cradle import GAME
from tests.rulesets.support import asks, book, entry, errors, judge, notices, numbers, printed, said, varied
from tests.support import case

FLOATER = case("cradle")
"""Rolled 12, 14, 10, 13, 9. Age 25: 60 XP, of which 57 are spent, and 41 oz."""
PLAIN = varied(FLOATER, raises=None, skills=None, gear=None)
CORE = varied(PLAIN, body="neuro-core")
PSION = varied(PLAIN, dice={"int": [5, 5, 4], "psi_check": [19], "psi": [4, 4, 4], "talents": [1, 6]}, psionics=True)
"""INT 16 and PSI 12, with Telepathy and Empathy."""
ATTRIBUTES = ("str", "agl", "int", "hlth", "per")
IMPLANT = entry("gear", "implant", cost=1, bonuses={"hp": 4})


def aged(age, document=PLAIN, **changes):
    """Every year's income shows 2, and every year's debt 4."""
    return judge(document, age=age, dice={"income": [2] * 200, "debt": [4] * 200}, **changes)


def test_the_floater_has_no_problem_of_any_severity():
    assert judge(FLOATER).problems == []


@pytest.mark.parametrize("key", ["name", "body", "gravity", "age"])
def test_a_missing_answer_is_an_error_at_its_question(key):
    assert errors(judge(PLAIN, **{key: None})) == {key}


@pytest.mark.parametrize("key", [*ATTRIBUTES, "income"])
@pytest.mark.parametrize("faces", [None, [1, 1], [7] * 7])
def test_missing_or_impossible_dice_are_an_error_at_their_key(key, faces):
    assert errors(judge(PLAIN, dice={key: faces})) == {f"dice.{key}"}


@pytest.mark.parametrize(
    ("face", "gravity", "scores"),
    [
        (1, "floater", (10, 13, 12, 12, 9)),
        (2, "hopper", (11, 14, 11, 12, 9)),
        (3, "brick", (12, 14, 10, 13, 11)),
        (4, "stomper", (14, 13, 10, 14, 9)),
    ],
)
def test_gravity_is_chosen_or_rolled(face, gravity, scores):
    chosen = judge(PLAIN, gravity=gravity, dice={"gravity": [1]})
    for verdict in (chosen, judge(PLAIN, gravity=None, dice={"gravity": [face]})):
        assert verdict.legal
        assert numbers(verdict, *ATTRIBUTES) == scores


def test_a_final_score_may_fall_below_3():
    verdict = judge(PLAIN, dice={"str": [1, 1, 1]})
    assert verdict.legal
    assert numbers(verdict, "str") == (1,)


@pytest.mark.parametrize(("age", "xp", "gold"), [(18, 18, 25), (19, 24, 27), (29, 84, 47), (30, 90, 45), (31, 96, 43)])
def test_age_brings_xp_income_and_from_30_debt(age, xp, gold):
    assert numbers(aged(age), "xp_total", "gold_start") == (xp, gold)


def test_a_lower_age_keeps_the_choices_and_says_how_far_over_they_are():
    verdict = judge(FLOATER, age=20)
    assert errors(verdict) == {"skills"}
    assert "You have spent 57 of 30 XP." in said(verdict)
    assert numbers(verdict, "xp_left", "skill:ranged-combat") == (-27, 3)


@pytest.mark.parametrize("raises", [["str", "str"], ["str", "agl", "per"], ["luck"]])
def test_at_most_two_different_attributes_are_raised(raises):
    assert errors(judge(PLAIN, raises=raises)) == {"raises"}


@pytest.mark.parametrize(
    ("rank", "cost", "difficult_bonus"), [(1, 6, 1), (2, 15, 3), (3, 27, 5), (4, 42, 7), (5, 60, 9)]
)
def test_a_difficult_skill_costs_double_and_gives_more(rank, cost, difficult_bonus):
    assert numbers(aged(35, skills={"athletics": rank}), "xp_spent", "skill:athletics") == (cost, rank)
    assert numbers(aged(35, skills={"piloting": rank}), "xp_spent", "skill:piloting") == (2 * cost, difficult_bonus)


@pytest.mark.parametrize("skills", [{"athletics": 6}, {"athletics": -1}, {"athletics": 1.5}, {"juggling": 1}])
def test_a_skill_is_a_known_one_at_a_whole_rank_up_to_5(skills):
    assert errors(aged(40, skills=skills)) == {"skills"}


def test_a_custom_skill_must_say_how_difficult_it_is():
    assert errors(judge(PLAIN, content=[entry("skill", "juggling")])) == {"content"}
    verdict = judge(PLAIN, content=[entry("skill", "juggling", difficulty="difficult")], skills={"juggling": 2})
    assert (errors(verdict), asks(verdict)) == (set(), {"skills"})
    assert numbers(verdict, "skill:juggling", "xp_spent") == (3, 30)


def test_money_is_exact():
    assert aged(18, gear={"breather-mask": 3}).values["gold_left"].total == Decimal("22.9")
    assert aged(18, content=[entry("gear", "pin", cost=0.1)], gear={"pin": 250}).legal
    assert errors(aged(18, content=[entry("gear", "pin", cost=0.1)], gear={"pin": 251})) == {"gear"}


def test_debt_is_a_notice_until_something_is_bought():
    assert (errors(aged(60)), notices(aged(60))) == (set(), {"gear"})
    verdict = aged(60, gear={"medkit": 1})
    assert errors(verdict) == {"gear"}
    assert said(verdict) == "You start 15 oz in debt, so you can buy nothing."


def test_an_implant_adds_to_hp_but_not_to_a_jars():
    assert numbers(judge(PLAIN, content=[IMPLANT], gear={"implant": 1}), "hp") == (28,)
    verdict = judge(CORE, content=[IMPLANT], gear={"implant": 1})
    assert (numbers(verdict, "hp"), notices(verdict)) == ((5,), {"gear"})


def test_a_neuro_core_has_two_attributes_no_gravity_and_a_mech():
    verdict = judge(CORE, gravity="brick", dice={"str": None})
    assert verdict.legal
    assert numbers(verdict, *ATTRIBUTES, "hp", "vessel_hp") == (None, None, 12, None, 7, 5, 100)
    for words in ("STR 15 [+5]", "AGL 12 [+4]", "AV 10/4", "AV 12/6", "Engineering or Medicine against 15"):
        assert words in printed(verdict)


def test_a_neuro_core_raises_only_its_own_attributes():
    assert judge(CORE, raises=["int", "per"]).legal
    assert errors(judge(CORE, raises=["hlth"])) == {"raises"}
    assert errors(judge(CORE, advances=[{"buy": ["attribute:str"]}])) == {"advances.0.buy"}


@pytest.mark.parametrize("key", ["psi_check", "psi", "talents"])
def test_psionics_needs_each_of_its_throws(key):
    assert errors(judge(PSION, dice={key: None})) == {f"dice.{key}"}


@pytest.mark.parametrize(("face", "psi"), [(18, None), (19, 12), (20, 12)])
def test_19_or_20_gives_potential(face, psi):
    assert numbers(judge(PSION, dice={"psi_check": [face]}), "psi") == (psi,)


def test_the_check_is_optional_and_a_second_die_is_no_second_chance():
    for verdict in (judge(PSION, psionics=None), judge(PSION, dice={"psi_check": [3, 20]})):
        assert verdict.legal
        assert numbers(verdict, "psi", "talent_limit", "talent:empathy") == (None, None, None)


def test_the_free_talents_are_the_first_two_different_faces():
    assert errors(judge(PSION, dice={"talents": [3, 3]})) == {"dice.talents"}
    verdict = judge(PSION, dice={"talents": [3, 3, 10, 1]})
    assert numbers(verdict, "talent:telekinesis", "talent:mind-shield", "talent:telepathy") == (1, 1, None)
    assert numbers(verdict, "xp_spent") == (0,)


def test_the_d10_numbers_the_talents_in_the_chapters_order():
    table = "telepathy clairsentience telekinesis metabolism-control levitation empathy psychometry precognition"
    for face, talent in enumerate([*table.split(), "energy-manipulation", "mind-shield"], 1):
        assert numbers(judge(PSION, dice={"talents": [face]}), f"talent:{talent}") == (1,)


@pytest.mark.parametrize(
    ("psi", "limit"), [(3, 2), (11, 2), (12, 3), (13, 3), (14, 4), (15, 4), (16, 5), (17, 5), (18, 6)]
)
def test_psi_sets_the_talent_limit(psi, limit):
    faces = [psi // 3, (psi + 1) // 3, (psi + 2) // 3]
    assert numbers(judge(PSION, dice={"psi": faces}), "psi", "talent_limit") == (psi, limit)


def test_talents_are_difficult_skills_paid_from_the_same_xp():
    verdict = judge(PSION, talents={"empathy": 3, "levitation": 1})
    assert verdict.legal
    assert numbers(verdict, "talent:empathy", "xp_spent") == (5, 18 + 24 + 12)
    assert errors(judge(PSION, talents={"empathy": 3, "levitation": 1}, raises=["str"])) == {"talents"}


def test_the_talent_limit_holds_in_creation_and_in_play():
    assert errors(judge(PSION, talents={"levitation": 1, "psychometry": 1})) == {"talents"}
    advances = [{"buy": ["talent:levitation", "talent:empathy"]}, {"buy": ["talent:psychometry"]}]
    assert errors(judge(PSION, advances=advances)) == {"advances.1.buy"}


def test_raising_int_in_play_opens_no_check_and_no_talents():
    late = varied(PSION, dice={"int": [5, 4, 4]})
    assert numbers(judge(late, advances=[{"buy": ["attribute:int"]}]), "int", "psi") == (16, None)
    assert errors(judge(late, advances=[{"buy": ["talent:empathy"]}])) == {"advances.0.buy"}


def test_an_attribute_raise_in_play_is_for_the_gm():
    verdict = judge(FLOATER, advances=[{"xp": 21, "buy": ["attribute:hlth"] * 2}])
    assert (errors(verdict), asks(verdict)) == (set(), {"advances.0.buy"})
    assert numbers(verdict, "hp", "xp_left") == (30, 0)


def test_rank_5_is_the_highest_in_play_too():
    assert errors(judge(FLOATER, advances=[{"xp": 99, "buy": ["skill:ranged-combat"] * 3}])) == {"advances.0.buy"}


@pytest.mark.parametrize(("ruling", "per"), [(None, 7), (-2, 7), (-4, 5), (0, 9)])
def test_the_core_per_ruling_sets_a_neuro_cores_penalty(ruling, per):
    assert numbers(judge(CORE, rulings={"core_per": ruling}), "per") == (per,)


@pytest.mark.parametrize(("on", "gold"), [(True, 25 + 14 * 2 - 3 * 4), (False, 25 + 11 * 2 - 3 * 4)])
def test_the_income_after_29_ruling_says_whether_debt_replaces_income(on, gold):
    assert numbers(aged(32, rulings={"income_after_29": on}), "gold_start") == (gold,)


@pytest.mark.parametrize(("on", "scores"), [(False, (10, 13, 12, 12, 9)), (True, (7, 9, 16, 12, 12))])
def test_the_arrange_rolls_ruling_lets_the_scores_be_placed(on, scores):
    arranged = {"str": 9, "agl": 10, "int": 14, "hlth": 13, "per": 12}
    verdict = judge(PLAIN, rulings={"arrange_rolls": on}, arranged=arranged)
    assert verdict.legal
    assert numbers(verdict, *ATTRIBUTES) == scores


def test_arranged_scores_are_the_rolled_ones():
    free = varied(PLAIN, rulings={"arrange_rolls": True})
    assert numbers(judge(free), *ATTRIBUTES) == (10, 13, 12, 12, 9)
    assert errors(judge(free, arranged=dict.fromkeys(ATTRIBUTES, 14))) == {"arranged"}


@pytest.mark.parametrize(("ruling", "ranks"), [("roll", (1, None)), ("choose", (None, 1))])
def test_the_free_talents_ruling_says_whether_they_are_rolled_or_chosen(ruling, ranks):
    verdict = judge(PSION, rulings={"free_talents": ruling}, free_talents=["levitation", "mind-shield"])
    assert verdict.legal
    assert numbers(verdict, "talent:telepathy", "talent:levitation") == ranks


@pytest.mark.parametrize("talents", [None, ["empathy"] * 2, ["empathy", "levitation", "telepathy"]])
def test_exactly_two_free_talents_are_chosen(talents):
    assert errors(judge(PSION, rulings={"free_talents": "choose"}, free_talents=talents)) == {"free_talents"}


@pytest.mark.parametrize(("ruling", "modifiers"), [("third", (3, 4)), ("hidden", (None, None))])
def test_the_attribute_modifier_ruling_shows_a_third_as_inferred(ruling, modifiers):
    verdict = judge(FLOATER, rulings={"attribute_modifier": ruling})
    assert numbers(verdict, "str_modifier", "agl_modifier") == modifiers
    assert ("inferred" in " ".join(verdict.sheet.reminders)) == (ruling == "third")


@pytest.mark.parametrize(("ruling", "oldest"), [(None, 120), (40, 40), (150, 150)])
def test_the_max_age_ruling_caps_the_age(ruling, oldest):
    assert aged(oldest, rulings={"max_age": ruling}).legal
    assert errors(aged(oldest + 1, rulings={"max_age": ruling})) == {"age"}


def test_the_book_has_its_skills_and_gear():
    assert {id: (each.difficulty, each.attribute) for id, each in book(GAME, "skill").items()} == {
        "athletics": ("average", "str"),
        "ranged-combat": ("average", "agl"),
        **dict.fromkeys(("perception", "streetwise", "persuasion"), ("average", "per")),
        "piloting": ("difficult", "agl"),
        **dict.fromkeys(("computer", "medicine", "tactics", "demolitions"), ("difficult", "int")),
    }
    assert {id: (str(each.cost), each.detail) for id, each in book(GAME, "gear").items()} == {
        "holdout-pistol": ("0.8", "9mm, 2d6"),
        "armored-vac-suit": ("20", "AV 6/2"),
        "medkit": ("1", "1 HP a use"),
        "multi-tool": ("0.5", "+1 Electronics and Mechanics"),
        "breather-mask": ("0.7", ""),
    }
