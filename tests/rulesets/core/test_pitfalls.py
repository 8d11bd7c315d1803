from random import Random

import pytest

from rulesets.core.belongings import Belongings, Item
from rulesets.core.campaign_rules import CampaignRules
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.generator import fill, generate
from rulesets.core.ready_made import ready_made
from rulesets.core.repairs import find_pitfalls, list_fixes, repairs
from tests.rulesets.support import entry, judge, numbers, spoiled, varied
from tests.support import LAMPLIGHTER, SHIPPED, case, cases, fifth_game  # noqa: F401

FLOATER, GENTLEPAW, HERO, SOLDIER = (case(game) for game in ("cradle", "psi-morphs", "ail", "ad-astra"))
ONE_CP_SHORT = {"alertness": 5, "athleticism": 5, "firearms": 5, "tactics": 4, "drive": 2, "stealth": 1}
"""Skills for 33 + 7 + 2 + 1 = 43 CP, beside stats for 56."""
GIFTED = varied(FLOATER, dice={"int": [6, 6, 6]})
"""A Floater with Intellect 20 and 3 XP left."""
SPACER = varied(SOLDIER, dice={"stats": [7, 5, 1, 1]}, stats={"str": 3, "dex": 1, "mnd": -3})


def codes(evaluation):
    return {pitfall.code.partition(":")[0] for pitfall in find_pitfalls(evaluation)}


def find(evaluation, code):
    [pitfall] = [each for each in find_pitfalls(evaluation) if each.code.partition(":")[0] == code]
    return pitfall


def fixed(evaluation, code):
    """Each fix's label, with the character after it."""
    fixes = list_fixes(evaluation, find(evaluation, code))
    return {fix.label: evaluate(evaluation.character.with_answers(fix.answers)) for fix in fixes}


def test_one_unspent_cp_names_all_that_it_costs():
    pitfall = find(judge(HERO, skills=ONE_CP_SHORT, traits=None), "tier")
    assert pitfall.message == "Spend 1 more CP, and you are a Local Hero."
    assert "Hero status, 5 trait points, 1 free stat point and 1 Heroic skill" in pitfall.why


def test_one_unspent_cp_goes_first_to_a_skill_that_is_held():
    fixes = fixed(judge(HERO, skills=ONE_CP_SHORT, traits=None), "tier")
    assert next(iter(fixes)) == "Spend 1 CP: raise Stealth to 2"
    assert {numbers(after, "cp_spent", "hero_level") for after in fixes.values()} == {(100, 1)}


def test_a_rule_that_one_unspent_cp_breaks_is_first_offered_that_cp():
    evaluation = judge(HERO, skills=ONE_CP_SHORT)
    first = repairs(evaluation, evaluation.errors[0])[0]
    assert first.label == "Spend 1 CP: raise Stealth to 2"
    assert evaluate(evaluation.character.with_answers(first.answers)).legal


def test_a_tier_far_off_is_reached_by_spending_the_rest():
    [after] = fixed(judge(HERO, cp=200), "tier").values()
    assert numbers(after, "cp_spent", "hero_level") == (200, 2)


@pytest.mark.parametrize("changes", [{"cp": 199}, {"cp": 200, "rulings": {"tier_from": "budget"}}])
def test_unspent_cp_that_cost_no_tier_get_no_warning(changes):
    assert "tier" not in codes(judge(HERO, **changes))


def test_banked_cp_that_reach_a_tier_are_spent_in_the_latest_advance():
    [after] = fixed(judge(HERO, advances=[{"cp": 60}, {"cp": 40}]), "tier").values()
    assert (after.character.advances[0], numbers(after, "hero_level")) == ({"cp": 60}, (2,))


def test_a_stat_at_0_is_paid_for_without_losing_the_tier():
    skills = HERO["choices"]["skills"] | {"drive": 5, "stealth": 2, "codes": 1}
    fixes = fixed(judge(HERO, stats=HERO["choices"]["stats"] | {"aether": 0}, skills=skills), "empty-stat")
    assert {numbers(after, "aether", "cp_spent") for after in fixes.values()} == {(1, 100)}


def test_an_untrained_heroic_skill_gives_way_to_the_best_one():
    assert next(iter(fixed(judge(HERO, heroic_skills=["codes"]), "untrained"))) == "Make Alertness Heroic instead"


def test_a_heroic_skill_that_the_table_bars_is_not_offered_training():
    character = from_json(varied(HERO, heroic_skills=["codes"]))
    fixes = fixed(evaluate(character.with_rules(CampaignRules(barred=frozenset({"skill:codes"})))), "untrained")
    assert list(fixes) == ["Make Alertness Heroic instead", "Make Athleticism Heroic instead"]


def test_a_hero_with_no_quirk_is_offered_one():
    assert {len(after.character.answer("quirks")) for after in fixed(judge(HERO, quirks=None), "unspent").values()} == {
        1
    }


def test_having_no_quirk_is_no_pitfall_at_a_table_that_offers_none():
    rules = CampaignRules(rulings={"starter_content": False}, custom_entries=False)
    character = from_json(varied(HERO, quirks=None)).with_rules(rules)
    assert "quirks" not in {pitfall.key for pitfall in find_pitfalls(evaluate(character))}


def test_a_theme_without_a_stance_can_be_left_undecided():
    character = from_json(varied(HERO, themes=[{"theme": "War", "stance": "Against"}]))
    [after] = fixed(evaluate(character.with_rules(CampaignRules(shared_items=("War", "Debt")))), "no-stance").values()
    assert after.character.answer("themes") == [
        {"theme": "War", "stance": "Against"},
        {"theme": "Debt", "stance": "Undecided"},
    ]


def test_xp_gone_before_the_psionic_check_is_first_offered_the_roll():
    evaluation = judge(GIFTED)
    first = list_fixes(evaluation, find(evaluation, "xp-gone"))[0]
    assert (first.answers, first.rolls) == ({"psionics": True}, ("dice.psi_check",))


def test_xp_gone_before_the_psionic_check_can_be_won_back():
    _, *cuts = fixed(judge(GIFTED), "xp-gone").values()
    assert [numbers(after, "xp_left")[0] >= 12 for after in cuts] == [True, True]


def test_xp_is_never_won_back_by_giving_up_the_check():
    evaluation = judge(FLOATER, dice={"int": [5, 4, 4]}, raises=["int", "agl"])
    assert {numbers(after, "int") for after in fixed(evaluation, "xp-gone").values()} == {(16,)}


def test_a_failed_psionic_check_ends_the_warning():
    assert not codes(judge(GIFTED, psionics=True, dice={"psi_check": [18]})) & {"xp-gone", "untried"}


@pytest.mark.parametrize(("psi", "is_warned"), [([4, 4, 4], True), ([4, 4, 3], False)])
def test_a_psionic_without_xp_is_warned_if_more_talents_are_allowed(psi, is_warned):
    evaluation = judge(GIFTED, psionics=True, dice={"psi_check": [20], "psi": psi, "talents": [1, 2]})
    assert ("xp-gone" in codes(evaluation)) == is_warned


def test_a_free_psionic_check_is_pointed_out():
    assert "untried" in codes(judge(GIFTED, raises=None))


def test_a_veteran_is_not_warned_of_creation():
    assert not codes(judge(GIFTED, gear=None, advances=[{"xp": 6}]))


def test_a_neuro_core_is_offered_a_skill_for_its_maintenance():
    fixes = fixed(judge(FLOATER, body="neuro-core", raises=None), "no-maintenance")
    assert list(fixes) == ["Learn Medicine (12 XP)", "Learn Engineering (12 XP)"]


def test_an_implant_that_does_nothing_is_put_back():
    evaluation = judge(FLOATER, body="neuro-core", raises=None, gear={"laced-ribs": 1, "medkit": 1})
    assert fixed(evaluation, "useless")["Put back Laced Ribs"].character.answer("gear") == {"medkit": 1}


def test_a_pirate_in_debt_can_start_younger():
    # 25 + 11 oz, less 4 a year from 30, leaves 8 at 36 and 4 at 37.
    dice = {"income": [1] * 11, "debt": [4] * 11}
    evaluation = judge(FLOATER, age=40, dice=dice, gear=None, rulings={"income_after_29": False})
    assert numbers(fixed(evaluation, "debt")["Start at 36"], "gold_start") == (8,)


def test_a_pirate_with_no_weapon_is_offered_one_for_their_skill():
    assert next(iter(fixed(judge(FLOATER, gear=None), "no-weapon"))) == "Buy the Holdout Pistol (0.8 oz)"


def test_a_weapon_from_before_the_attack_field_counts():
    evaluation = judge(FLOATER, content=[entry("gear", "harpoon", detail="3d6")], gear={"harpoon": 1})
    assert "no-weapon" not in codes(evaluation)


@pytest.mark.parametrize(("gear", "count"), [(None, 1), ({"holdout-pistol": 1}, -1)], ids=["gained", "lost"])
def test_a_weapon_gained_or_lost_in_play_brings_no_warning(gear, count):
    belongings = Belongings(items={"holdout-pistol": Item(name="Holdout Pistol", count=count, in_use=count)})
    assert "no-weapon" not in codes(evaluate(from_json(varied(FLOATER, gear=gear)).with_belongings(belongings)))


def test_a_spacer_who_skipped_equipment_rolls_and_buys_in_one_press():
    evaluation = judge(SPACER, dice={"credits": None}, gear=None)
    first = list_fixes(evaluation, find(evaluation, "no-weapon"))[0]
    assert (first.answers, first.rolls) == ({"gear": {"sword": 1}}, ("dice.credits",))


def test_a_psionic_blade_is_a_weapon():
    assert "no-weapon" not in codes(judge(SPACER, gear=None, class_abilities=["psionic-weapons", "psionic-abilities"]))


def test_psionic_weapons_alone_is_offered_the_knight():
    evaluation = judge(SOLDIER, class_abilities=["psionic-weapons", "combat-bonus"])
    [after] = fixed(evaluation, "no-powers").values()
    assert after.steps["class"].summary == "Knight"


def test_a_wizard_with_a_poor_mind_is_offered_the_best_score():
    [after] = fixed(judge(SPACER, class_abilities=["psionic-abilities", "skill:psionics"]), "weak").values()
    assert after.character.answer("stats") == {"str": -3, "dex": 1, "mnd": 3}


def test_a_drawback_that_cancels_a_point_goes_with_that_point():
    evaluation = judge(SPACER, race_traits=["armor", "stat:dex", "stat:str"], race_drawback="stat:dex")
    [after] = fixed(evaluation, "cancelled").values()
    assert (after.legal, after.values.totals) == (True, evaluation.values.totals)


def test_a_drawback_that_leaves_a_stat_one_from_ruin_is_warned_of():
    pitfall = find(judge(SPACER, race_traits=["stat:str"] * 3, race_drawback="stat:mnd"), "frail")
    assert pitfall.message == "Your drawback leaves Mind at -4."


def test_a_science_without_its_first_part_is_swapped_for_it():
    evaluation = judge(GENTLEPAW, sciences=["foxfire", *GENTLEPAW["choices"]["sciences"][1:]])
    assert fixed(evaluation, "skipped")["Swap Regeneration II for Regeneration I"].legal


def test_a_focus_that_helps_nothing_is_offered_the_commonest_keyterm():
    after = next(iter(fixed(judge(GENTLEPAW, keyterms={"psi-energy-focus-a": "cheese"}), "idle").values()))
    assert after.character.answer("keyterms") == {"psi-energy-focus-a": "healing"}


def test_a_morph_with_no_psionic_science_gives_up_only_a_bonus_science():
    combat = ["thick-hide", "bodyguard", "tail-sweep", "cornered-beast", "pack-tactics", "steady-paw"]
    sciences = ["rally-i", "bared-teeth", "smell-a-lie", *combat]
    evaluation = judge(GENTLEPAW, normal_ranks={"combat": 4}, master_ranks={"combat": 2}, sciences=sciences)
    assert next(iter(fixed(evaluation, "no-force"))) == "Swap Smell a Lie for Empathy"


def test_a_game_needs_no_pitfalls(fifth_game):  # noqa: F811
    assert find_pitfalls(judge(LAMPLIGHTER)) == []


@pytest.mark.parametrize("game", SHIPPED)
def test_no_ready_made_character_has_a_warning(game):
    assert [codes(evaluate(each)) for each in ready_made(games()[game]).values() if codes(evaluate(each))] == []


@pytest.mark.parametrize("game", SHIPPED)
def test_the_generator_steers_clear_of_warnings(game):
    chance = Random(game)
    assert set().union(*(codes(evaluate(generate(game, chance))) for _ in range(30))) == set()


def test_finishing_a_character_leaves_the_players_own_pitfall():
    character = from_json(varied(HERO, heroic_skills=["codes"]))
    assert fill(character, Random(1)).answer("heroic_skills") == ["codes"]


@pytest.mark.slow
@pytest.mark.parametrize("game", SHIPPED)
def test_every_warning_on_a_legal_character_has_a_fix_that_ends_it_and_breaks_nothing(game):
    chance = Random(game)
    characters = [from_json(each["character"]) for each in cases(game)]
    for _ in range(60):
        whole = generate(game, chance)
        characters += [spoiled(whole, chance), whole.with_answers({chance.choice(sorted(whole.choices)): None})]
    warned = [(each, pitfall) for each in map(evaluate, characters) for pitfall in find_pitfalls(each)]
    assert sum(evaluation.legal for evaluation, _ in warned) > 5
    for evaluation, pitfall in warned:
        fixes = list_fixes(evaluation, pitfall)
        assert fixes or not evaluation.legal, (pitfall.message, evaluation.character.choices)
        for fix in fixes:
            after = evaluate(evaluation.character.with_answers(fix.answers | {key: [2, 2, 2] for key in fix.rolls}))
            assert (pitfall.key, pitfall.code) not in [(each.key, each.code) for each in find_pitfalls(after)], fix
            assert evaluation.broken or not after.broken, fix
