"""A plan for later advances: what it shows, taking it, and the way to a goal."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesets.core import career
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.file import UnreadableError, from_json
from rulesets.core.generator import fill, generate
from rulesets.core.planning.goals import find_route
from rulesets.core.planning.next_part import find_next_part
from rulesets.core.planning.projection import find_advance_index, list_parts, project, replace_part, sketch_advance
from tests.support import case


def pirate(plan, advances=()):
    """Ilse Kade has 3 XP in the bank and no Piloting, whose ranks cost 12, 18 and 24."""
    return from_json(case("cradle") | {"plan": plan, "advances": list(advances)})


def hero(**trait):
    """Ione Marsh has spent her 100 CP. The trait is on offer to her."""
    character = from_json(case("ail"))
    return character.with_content(
        [*character.content, Entry(kind="trait", id="goal", name="Goal", **{"cost": 0} | trait)]
    )


def totals(character):
    return dict(evaluate(character).values.totals)


def sketch_at_random(character, chance, count):
    """Return the character with a plan of what the generator would buy with some awards."""
    game = evaluate(character).game
    for place in range(count):
        index = find_advance_index(character, place)
        awards = {key: chance.randint(10, 90) if key in ("cp", "xp") else chance.randint(0, 1) for key in game.awards}
        sketch = career.append_advance(project(character, place), awards)
        filled = fill(sketch, chance, steps=[career.get_step_key(index)])
        character = replace_part(character, place, sketch_advance(evaluate(filled), index))
    return character


def take_all_that_is_offered(character):
    while (part := find_next_part(evaluate(character))) and part.taken:
        character = part.taken
    return character


@pytest.mark.parametrize("game", ["ad-astra", "ail", "cradle"])
@settings(max_examples=8, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6), count=st.integers(1, 4))
def test_following_a_plan_gives_the_sheet_that_it_showed(game, seed, count):
    chance = Random(seed)
    character = sketch_at_random(generate(game, chance), chance, count)
    shown = evaluate(project(character))
    # The awards arrive in other portions than the plan's parts need.
    due = {key: sum(each.get(key, 0) for each in shown.character.advances) for key in shown.game.awards}
    character = take_all_that_is_offered(character)
    while any(due.values()) or (shown.game.levelled and len(character.advances) < len(shown.character.advances)):
        awards = {key: min(left, chance.randint(1, 40)) for key, left in due.items()}
        due = {key: left - awards[key] for key, left in due.items()}
        character = take_all_that_is_offered(career.append_advance(character, awards))
    followed = evaluate(character)
    assert (followed.legal, followed.values.totals) == (True, shown.values.totals)
    assert list_lines(followed) == list_lines(shown)


def list_lines(evaluation):
    return [(line.name, line.shown, line.note) for section in evaluation.sheet.sections for line in section.lines]


GIFTS = {"free_stats": ["aether"], "heroic_skills": ["alertness"]}


def test_planned_gifts_go_to_the_award_that_brings_the_tier():
    plan = [{"buy": {"skill:alertness": 16}} | GIFTS]
    file = case("ail") | {"rulings": {"tier_from": "budget"}, "plan": plan, "advances": [{"cp": 100}, {"cp": 10}]}
    assert take_all_that_is_offered(from_json(file)).advances[0] == {"cp": 100} | GIFTS


def test_planned_gifts_follow_a_tier_that_a_purchase_by_hand_brings_forward():
    # Alertness from 5 to 15 costs 95 CP, and two raises of Senses the rest of the tier's 100.
    plan = [{"buy": {"skill:alertness": 15}}, {"buy": {"skill:alertness": 16}} | GIFTS]
    character = from_json(case("ail") | {"plan": plan, "advances": [{"cp": 200, "buy": ["stat:senses"] * 2}]})
    assert GIFTS.items() <= take_all_that_is_offered(character).advances[1].items()


def test_a_free_point_that_comes_early_does_not_stand_in_for_a_planned_raise():
    aether = totals(hero())["aether"]
    plan = [{"buy": {"skill:alertness": 16, "stat:aether": aether + 1}} | GIFTS]
    file = case("ail") | {"rulings": {"tier_from": "budget"}, "plan": plan, "advances": [{"cp": 100}, {"cp": 50}]}
    assert totals(take_all_that_is_offered(from_json(file)))["aether"] == aether + 2


def test_a_plan_changes_no_number():
    assert totals(pirate([{"buy": {"skill:piloting": 3}}])) == totals(pirate([]))


def test_a_plan_tells_what_it_costs_and_what_must_be_awarded():
    parts = list_parts(pirate([{"buy": {"skill:piloting": 1}}, {"buy": {"skill:piloting": 3}}]))
    assert [(part.cost, part.shortfall) for part in parts] == [("12 XP", "9 XP"), ("42 XP", "51 XP")]


def test_a_rank_that_was_bought_by_hand_is_not_bought_again():
    character = pirate([{"buy": {"skill:piloting": 2}}], [{"xp": 9, "buy": ["skill:piloting"]}])
    assert list_parts(character)[0].cost == "18 XP"


def test_a_small_award_takes_the_share_of_a_part_that_it_pays_for():
    taken = find_next_part(evaluate(pirate([{"buy": {"skill:piloting": 3}}], [{"xp": 30}]))).taken
    assert (taken.advances, len(taken.plan)) == ([{"xp": 30, "buy": ["skill:piloting"] * 2}], 1)


def test_a_part_out_of_reach_says_what_is_missing():
    assert find_next_part(evaluate(pirate([{"buy": {"skill:piloting": 1}}]))).obstacle == "It needs 9 XP more."


def test_a_plan_cannot_award_anything():
    taken = find_next_part(evaluate(pirate([{"xp": 99, "buy": {"skill:piloting": 1}}], [{"xp": 9}]))).taken
    assert taken.advances == [{"xp": 9, "buy": ["skill:piloting"]}]


def test_a_plan_above_a_lowered_highest_level_says_so():
    soldier = from_json(case("ad-astra") | {"plan": [{}, {"raise": "str"}], "rulings": {"max_level": 2}})
    assert list_parts(soldier)[-1].fault.startswith("You are level 3")


@pytest.mark.parametrize(
    "part",
    [{"buy": 7}, {"buy": {"skill:gone": 2}}, {"buy": {"skill:piloting": "x"}}, {"buy": {"attribute:str": 10**30}}],
)
def test_a_faulty_part_is_reported_and_not_taken(part):
    character = pirate([part], [{"xp": 99}])
    assert (bool(list_parts(character)[0].fault), find_next_part(evaluate(character)).taken) == (True, None)


def test_a_plan_of_too_many_parts_is_refused():
    with pytest.raises(UnreadableError, match="plan may hold at most 20"):
        pirate([{}] * 21)


def test_the_way_to_a_goal_buys_just_the_missing_levels():
    # Levels 1 to 3 of a skill cost 1, 1 and 2.
    route = find_route(hero(requires={"skill:willwork": 3}), "traits goal")
    assert (route.part, route.cost) == ({"buy": {"skill:willwork": 3}, "traits": ["goal"]}, "4 CP")


def test_the_way_to_a_pool_raises_its_stat():
    character = hero()
    route = find_route(hero(requires={"focus": totals(character)["focus"] + 1}), "traits goal")
    assert route.part["buy"] == {"stat:senses": totals(character)["senses"] + 1}


def test_the_way_to_a_hero_level_spends_exactly_up_to_its_tier():
    route = find_route(hero(requires={"hero_level": 2, "skill:willwork": 3}), "traits goal")
    assert (route.cost, route.spare) == ("100 CP", "96 CP")


def test_the_way_to_a_goal_uses_a_free_point_that_is_cheaper_than_the_raise():
    # Alertness from 5 to 15 costs 95 CP, which leaves the next tier 5 CP away. The raise would cost at least 8.
    character = hero(requires={"aether": totals(hero())["aether"] + 1}).with_plan([{"buy": {"skill:alertness": 15}}])
    route = find_route(character, "traits goal")
    assert (route.cost, route.part["free_stats"]) == ("5 CP", ["aether"])


def test_the_way_to_a_dear_trait_leads_to_the_tier_that_pays_for_it():
    character = hero(cost=10)
    planned = character.with_plan([find_route(character, "traits goal").part])
    assert (totals(project(planned))["cp_spent"], evaluate(project(planned)).legal) == (200, True)


def test_a_goal_that_nothing_leads_to_says_why():
    assert "Goal needs Hero level 9" in find_route(hero(requires={"hero_level": 9}), "traits goal")
