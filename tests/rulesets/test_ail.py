from collections import Counter

import pytest

from rulesets.ail import GAME
from rulesets.core.career import award_reminders
from rulesets.core.differences import differences
from tests.rulesets.support import asks, book, entry, errors, judge, notices, numbers, printed, said, varied
from tests.support import case

HERO = varied(case("ail"), ancestry="jibrilite-pol", traits=None, quirks=None)
"""100 CP: four stats at 4, the free point on Senses; Alertness, Athleticism, Firearms (Heroic) and Tactics at 5."""
SKILLS = HERO["choices"]["skills"]
MOOK = varied(HERO, cp=25, stats={"senses": 2, "physique": 2, "intellect": 1, "aether": 1}, skills={"firearms": 5})
SKILL_COSTS = (1, 2, 4, 7, 11, 16, 22, 29, 37, 46)


def spending(cp, **changes):
    """Exactly this much spent, on skills of the file's own at 1 CP each."""
    ids = [f"knack-{n}" for n in range(cp)]
    content = [entry("skill", id) for id in ids]
    return judge(HERO, cp=1_000, stats=None, skills=dict.fromkeys(ids, 1), content=content, **changes)


@pytest.mark.parametrize("key", ["name", "free_stats", "heroic_skills", "ancestry", "features"])
def test_a_missing_answer_is_an_error_at_its_question(key):
    assert errors(judge(HERO, **{key: None})) == {key}


def test_the_budget_is_100_unless_given_and_may_be_any_whole_number():
    assert numbers(judge(HERO, cp=None), "cp_left") == (0,)
    kept = judge(HERO, cp=137)
    assert kept.legal
    assert numbers(kept, "cp_left") == (37,)
    assert "cp" in errors(judge(HERO, cp=100.5))


def test_the_eight_tiers_are_on_offer():
    offered = judge(HERO, opened="concept").questions["cp"].options
    assert [int(option.id) for option in offered] == [25, 50, 75, 100, 200, 400, 600, 1_000]


@pytest.mark.parametrize(("level", "cost"), [*enumerate(SKILL_COSTS, 1), (11, 56), (12, 67)])
def test_a_skill_costs_the_tables_price_and_a_stat_twice_that(level, cost):
    assert numbers(judge(HERO, stats=None, skills={"drive": level}), "cp_spent") == (cost,)
    assert numbers(judge(HERO, stats={"aether": level}, skills=None), "cp_spent") == (2 * cost,)


def test_overspending_says_by_how_much():
    verdict = judge(HERO, skills=SKILLS | {"stealth": 1})
    assert errors(verdict) == {"skills"}
    assert "101 of 100 CP" in said(verdict)


@pytest.mark.parametrize(
    ("first", "last", "name", "allowances"),
    [
        (0, 49, "Mook", (0, 3, 1)),
        (50, 74, "Bit Character", (0, 4, 3)),
        (75, 99, "Supporting Character", (0, 5, 3)),
        (100, 199, "Local Hero", (1, 10, 3)),
        (200, 399, "Rising Hero", (2, 15, 3)),
        (400, 599, "Famous Hero", (3, 20, 3)),
        (600, 999, "Renowned Hero", (4, 25, 3)),
        (1_000, 1_001, "Legendary Hero", (5, 30, 3)),
    ],
)
def test_the_tier_follows_the_cp_spent(first, last, name, allowances):
    for verdict in (spending(first), spending(last)):
        assert numbers(verdict, "hero_level", "trait_points", "quirk_points") == allowances
        assert verdict.sheet.tags[0] == name


def test_a_meter_shows_how_far_the_next_tier_is():
    [meter] = spending(60).steps["skills"].meters
    assert meter.note == "15 CP more to Supporting Character"


@pytest.mark.parametrize(("key", "levels"), [("stats", {"senses": 6}), ("skills", {"drive": 6})])
def test_only_a_hero_buys_above_5(key, levels):
    assert errors(judge(MOOK, cp=75, **{key: levels})) == {key}


def test_a_stat_left_at_0_is_a_notice():
    assert "stats" not in notices(judge(MOOK))
    verdict = judge(MOOK, stats={"senses": 2})
    assert verdict.legal
    assert "stats" in notices(verdict)


def test_each_hero_level_brings_a_free_stat_point_and_a_different_heroic_skill():
    rising = varied(HERO, cp=200, rulings={"tier_from": "budget"})
    assert errors(judge(rising)) == {"free_stats", "heroic_skills"}
    assert errors(judge(rising, free_stats=["aether"] * 2, heroic_skills=["tactics"] * 2)) == {"heroic_skills"}
    verdict = judge(rising, free_stats=["aether"] * 2, heroic_skills=["tactics", "firearms"])
    assert verdict.legal
    assert numbers(verdict, "aether", "core_aether", "cp_spent") == (6, 6, 100)


def test_a_heroic_skill_at_level_0_is_a_notice():
    verdict = judge(HERO, heroic_skills=["drive"])
    assert verdict.legal
    assert "heroic_skills" in notices(verdict)


def test_a_bonus_changes_neither_prices_nor_the_limit_of_5_and_enlarges_the_pool():
    gift = entry("trait", "gift", bonuses={"physique": 4, "skill:firearms": 1})
    verdict = judge(MOOK, content=[gift], traits=["gift"])
    assert (errors(verdict), asks(verdict)) == (set(), {"traits"})
    assert numbers(verdict, "physique", "adrenaline", "skill:firearms", "cp_spent") == (6, 6, 6, 23)


def test_requirements_are_judged_on_the_sheets_values():
    assert errors(judge(HERO, traits=["shake-it-off"])) == {"traits"}
    assert judge(HERO, traits=["shake-it-off"], free_stats=["physique"]).legal
    well = entry("trait", "well", requires={"core_aether": 9})
    assert judge(HERO, content=[well], traits=["well"], ancestry="jibrilite-codex").legal


@pytest.mark.parametrize(("key", "id"), [("traits", "test-deadeye"), ("quirks", "test-habit-0")])
def test_a_trait_or_quirk_is_taken_at_most_once(key, id):
    assert errors(judge(HERO, **{key: [id, id]})) == {key}
    assert errors(judge(HERO, **{key: [id]}, advances=[{key: [id]}])) == {f"advances.0.{key}"}


def test_a_trait_without_a_cost_costs_1_and_unspent_points_are_a_notice():
    traits = [entry("trait", f"knack-{n}") for n in range(9)]
    ids = [trait["id"] for trait in traits]
    assert notices(judge(HERO, content=traits, traits=ids[:8])) == {"traits", "quirks"}
    verdict = judge(HERO, content=traits, traits=ids, quirks=[f"test-habit-{n}" for n in range(3)])
    assert (errors(verdict), notices(verdict)) == (set(), set())


def test_only_unspent_trait_points_can_be_converted():
    verdict = judge(HERO, converted=9)
    assert verdict.legal
    assert numbers(verdict, "trait_points", "quirk_points") == (1, 12)
    assert errors(judge(HERO, converted=10)) == errors(judge(HERO, converted=-1)) == {"converted"}


def test_a_mook_holds_one_quirk_whatever_its_points():
    assert errors(judge(MOOK, converted=2, quirks=["test-habit-0", "test-habit-1"])) == {"quirks"}
    assert judge(MOOK, converted=2, content=[entry("quirk", "grand", cost=3)], quirks=["grand"]).legal


@pytest.mark.parametrize("features", [["Scar", "Limp", " "], ["Scar", "Limp", "scar"], ["Scar", "Limp", 3]])
def test_a_blank_or_repeated_feature_does_not_count(features):
    assert errors(judge(HERO, features=features)) == {"features"}


def test_a_theme_needs_a_stance():
    assert errors(judge(HERO, themes=[{"theme": "Duty"}])) == {"themes"}
    assert errors(judge(HERO, themes=[{"stance": "Against"}])) == {"themes"}
    verdict = judge(HERO, themes=[{"theme": "Duty", "stance": "A burden"}])
    assert verdict.legal
    assert "A burden" in printed(verdict)


def test_a_noble_adds_1_to_five_different_skills():
    def noble(skills):
        placed = {"ancestry": {"jibrilite-noble": {"skill": [f"skill:{id}" for id in skills]}}}
        return judge(HERO, ancestry="jibrilite-noble", placed=placed)

    verdict = noble([*SKILLS, "drive"])
    assert verdict.legal
    assert numbers(verdict, "skill:firearms", "skill:drive", "core_aether", "cp_spent") == (6, 1, 6, 100)
    assert errors(noble([*SKILLS, "tactics"])) == {"placed"}


def test_a_construct_adds_1_to_one_stat():
    placed = {"ancestry": {"jibrilite-construct": {"stat": ["intellect"]}}}
    assert numbers(judge(HERO, ancestry="jibrilite-construct", placed=placed), "intellect", "willpower") == (5, 5)


def test_an_advance_that_reaches_a_tier_asks_for_its_gifts():
    advance = {"cp": 110, "buy": ["stat:aether"] * 8}
    verdict = judge(HERO, advances=[advance])
    assert numbers(verdict, "cp_spent", "hero_level", "trait_points") == (220, 2, 15)
    assert errors(verdict) == {"advances.0.buy", "advances.0.free_stats", "advances.0.heroic_skills"}
    paid = advance | {"cp": 120, "free_stats": ["aether"]}
    assert judge(HERO, advances=[paid | {"heroic_skills": ["tactics"]}]).legal
    assert errors(judge(HERO, advances=[paid | {"heroic_skills": ["firearms"]}])) == {"advances.0.heroic_skills"}


def test_an_advance_must_be_legal_as_things_stood_at_its_end():
    early, late = {"traits": ["shake-it-off"]}, {"cp": 8, "buy": ["stat:physique"]}
    assert errors(judge(HERO, advances=[early, late])) == {"advances.0.traits"}
    assert judge(HERO, advances=[early | late]).legal
    assert errors(judge(MOOK, advances=[{"cp": 5, "buy": ["skill:firearms"]}])) == {"advances.0.buy"}


def with_a_patron(**fields):
    return judge(HERO, ancestry="ward", content=[entry("ancestry", "ward", **fields)])


@pytest.mark.parametrize(
    ("fields", "reminders"),
    [
        ({"text": "A patron adds 1 CP.", "award_reminder": True}, ["Ward: A patron adds 1 CP."]),
        ({"award_reminder": True}, ["Ward"]),
        ({"text": "You sneer at each award."}, []),
    ],
)
def test_an_award_reminder_comes_from_the_entrys_field_and_not_from_its_text(fields, reminders):
    assert award_reminders(with_a_patron(**fields)) == reminders


def test_an_award_reminder_is_no_change_to_approve():
    assert differences(with_a_patron(), with_a_patron(award_reminder=True)) == []


def test_an_award_reminder_needs_no_new_consent():
    assert with_a_patron().problems == with_a_patron(award_reminder=True).problems


def test_quirk_points_can_be_awarded():
    verdict = judge(HERO, advances=[{"quirk_award": 2, "quirks": [f"test-habit-{n}" for n in range(5)]}])
    assert verdict.legal
    assert numbers(verdict, "quirk_points") == (5,)


def test_notices_speak_of_the_character_as_it_is_now():
    advance = {"cp": 1, "buy": ["skill:drive"], "quirks": [f"test-habit-{n}" for n in range(3)]}
    assert notices(judge(HERO, heroic_skills=["drive"], advances=[advance])) == {"advances.0.traits"}


@pytest.mark.parametrize(("ruling", "level"), [(None, 1), ("spent", 1), ("budget", 3)])
def test_the_tier_from_ruling_says_which_cp_count(ruling, level):
    assert numbers(judge(HERO, cp=400, rulings={"tier_from": ruling}), "hero_level") == (level,)


@pytest.mark.parametrize(("ruling", "price"), [(None, 10 + 12), ("current", 10 + 12), ("ignore", 8 + 10)])
def test_the_free_point_prices_ruling_says_whether_a_free_point_makes_raises_dearer(ruling, price):
    advances = [{"cp": 15, "buy": ["stat:senses"]}] * 2
    verdict = judge(HERO, rulings={"free_point_prices": ruling}, advances=advances)
    assert numbers(verdict, "senses", "cp_spent") == (7, 100 + price)


@pytest.mark.parametrize(
    ("on", "cp", "points"),
    [(False, 199, 10), (True, 99, 5), (True, 119, 10), (True, 120, 11), (True, 399, 19), (True, 1_200, 30)],
)
def test_the_gradual_traits_ruling_gives_a_heros_next_five_pro_rata(on, cp, points):
    assert numbers(spending(cp, rulings={"gradual_traits": on}), "trait_points") == (points,)


def test_the_book_has_its_skills():
    skills = book(GAME, "skill")
    groups = Counter(skill.group for skill in skills.values())
    assert groups == {"Core": 5, "Combat": 5, "Vehicle": 3, "Covert": 3, "Social": 5, "Other": 3}
    assert {id: skill.attribute for id, skill in skills.items() if skill.attribute} == {
        "alertness": "senses",
        "athleticism": "physique",
        "aether-channel": "aether",
        "firearms": "senses",
        "conversation": "intellect",
    }


def test_the_book_has_its_ancestries_and_traits():
    assert {id: (each.cost, each.bonuses, each.choose) for id, each in book(GAME, "ancestry").items()} == {
        "jibrilite-pol": (1, {}, {}),
        "jibrilite-noble": (2, {"core_aether": 2}, {"skill": 5}),
        "jibrilite-codex": (3, {"aether": 1, "core_aether": 4}, {}),
        "jibrilite-construct": (1, {}, {"stat": 1}),
    }
    assert {id: (each.cost, each.requires) for id, each in book(GAME, "trait").items()} == {
        "shake-it-off": (2, {"hero_level": 1, "physique": 5}),
        "magi-adept": (2, {"hero_level": 1, "skill:willwork": 3}),
        "zenith-knight-arclave-training": (5, {"hero_level": 2, "skill:melee-weapons": 6}),
    }
