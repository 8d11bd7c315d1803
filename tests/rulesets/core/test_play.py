"""Expected numbers come from each game's page on play, and from the cases that the characters are taken from."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from characters.services.export_formats import ExportedState
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.play import outcomes, trade
from rulesets.core.play.kit import Kit
from rulesets.core.play.state import MOST_POOLS, PlayError, PlayState
from tests.rulesets.play_support import Loaded, Sitting
from tests.support import LAMPLIGHTER


@pytest.fixture
def soldier():
    """STR 2, DEX 1, MND 0, 12 HP, AC 12, melee +4, Physical 5, Knowledge 2, damage +1."""
    return Sitting("ad-astra")


@pytest.fixture
def hero():
    """Senses 5 and 4 in the rest. Firearms (Heroic, by Senses), Alertness, Athleticism and Tactics at 5."""
    return Sitting("ail")


def test_gentlepaw_starts_with_the_pools_of_the_chapters_example():
    assert Sitting("psi-morphs").pools == {
        "hp": 25,
        "pa_fp": 36,
        "pe_fp": 66,
        "isp_general": 7,
        "isp_psi_energy": 12,
        "isp_misc_physical": 2,
        "isp_misc_mental": 6,
    }


def test_a_neuro_core_has_a_brain_and_a_vessel():
    core = Sitting("cradle", "Neuro-Core")
    core.change("vessel_hp", -30)
    assert {pool.label: pool.current for pool in core.kit.pools.values()} == {"Brain": 5, "Vessel": 70}


def test_a_game_without_a_play_function_has_its_sheets_pools(fifth_game):
    evaluation = evaluate(from_json(LAMPLIGHTER))
    marked = {line.value.key for section in evaluation.sheet.sections for line in section.lines if line.pool}
    assert marked
    assert Kit(evaluation, PlayState()).pools.keys() == marked


def test_a_psionic_weapon_sends_a_shot_back_as_a_ranged_attack_and_guards(soldier):
    """At level 1 with DEX 1: ranged +2 and AC 12. A point of DEX damage lowers both."""
    assert "deflect" not in {roll.key for roll, _ in soldier.kit.offered()}
    soldier.become("ad-astra", answers={"class_abilities": ["psionic-abilities", "psionic-weapons"]})
    soldier.change("dex", -1)
    assert soldier.roll("deflect", 10).total == 11
    assert "AC against ranged attacks is 15." in soldier.kit.trays[0].help


def test_damage_survives_a_change_of_maximum(soldier):
    soldier.change("hp", -5)
    soldier.become("ad-astra", "level 4 Soldier")
    assert soldier.pools["hp"] == 19 - 5


def test_a_pool_that_shrank_below_what_was_spent_regains_from_nothing(hero):
    hero.change("focus", -5)
    hero.become("ail", answers={"stats": {"senses": 2}})
    assert hero.pools["focus"] == 0
    hero.change("focus", 1)
    assert hero.pools["focus"] == 1


def test_healing_stops_at_the_maximum_and_points_stop_at_nothing(soldier):
    soldier.change("hp", -3)
    soldier.change("hp", 50, awards=True)
    with pytest.raises(PlayError, match="takes 4 Heroism, with 3 left"):
        soldier.change("heroism", -4)
    assert (soldier.pools["hp"], soldier.pools["heroism"]) == (12, 3)


def test_only_an_award_raises_heroism_above_three_and_a_session_returns_it_to_exactly_three(soldier):
    soldier.change("heroism", 2)
    assert soldier.pools["heroism"] == 3
    soldier.change("heroism", 2, awards=True)
    soldier.change("hp", -4)
    assert soldier.pools["heroism"] == 5
    soldier.do(outcomes.reset, "session")
    assert (soldier.pools["heroism"], soldier.pools["hp"]) == (3, 8)


def test_a_check_is_d20_and_stat_and_skill(soldier):
    assert soldier.roll("str+physical", 11).total == 11 + 2 + 5
    assert soldier.roll("melee", 20).total == 24
    assert soldier.roll("ranged", 1).total == 4


def test_heroism_adds_ten_to_a_d20_roll_once(soldier):
    boosted = soldier.chance(soldier.roll("melee", 3), "heroism")
    assert (boosted.total, soldier.pools["heroism"]) == (17, 2)
    with pytest.raises(PlayError):
        soldier.chance(boosted, "heroism")


def test_heroism_heals_2d6_and_2_up_to_the_maximum(soldier):
    soldier.change("hp", -10)
    soldier.roll("heal", 1, 2)
    assert (soldier.pools["hp"], soldier.pools["heroism"]) == (7, 2)
    soldier.roll("heal", 6, 6)
    assert (soldier.pools["hp"], soldier.pools["heroism"]) == (12, 1)
    with pytest.raises(PlayError, match="nothing to heal"):
        soldier.roll("heal", 1, 1)


def test_an_affinity_held_twice_rerolls_a_check_twice_and_never_an_attack():
    pilot = Sitting("ad-astra", "affinity from race and class")
    key = "rerolls:vehicle-piloting"
    second = pilot.chance(pilot.chance(pilot.roll("dex+knowledge", 1), key, 2), key, 15)
    assert second.total == 15 + 2 + 4
    for spent in (second, pilot.roll("ranged", 1)):
        with pytest.raises(PlayError):
            pilot.chance(spent, key, 20)


def test_at_no_hit_points_a_character_is_dying_until_stabilised_and_again_after_more_damage(soldier):
    soldier.change("hp", -11)
    assert soldier.alerts == []
    soldier.change("hp", -1)
    assert soldier.alerts == ["Dying"]
    assert soldier.roll("survive", 17).verdict == "Against 20: holds on"
    assert soldier.roll("survive", 16).verdict == "Against 20: dies"
    soldier.do(outcomes.make_move, "stabilised")
    assert (soldier.alerts, soldier.pools["hp"]) == (["Stable"], 0)
    soldier.change("hp", -2)
    assert (soldier.alerts, soldier.pools["hp"]) == (["Dying"], -2)
    soldier.change("hp", 3)
    assert soldier.alerts == []


def test_an_ally_stabilises_with_mind_and_knowledge_against_15(soldier):
    assert soldier.roll("aid", 13).verdict == "Against 15: stabilised"
    assert soldier.roll("aid", 12).verdict == "Against 15: still dying"


@pytest.mark.parametrize(
    ("stat", "score", "fate"), [("str", 2, "Dead"), ("dex", 1, "Immobile"), ("mnd", 0, "Out of play")]
)
def test_a_stat_at_minus_five_is_the_end_of_something(soldier, stat, score, fate):
    soldier.change(stat, -score - 4)
    assert soldier.alerts == []
    soldier.change(stat, -1)
    assert soldier.alerts == [fate]


def test_stat_damage_reaches_whatever_reads_the_stat(soldier):
    soldier.change("str", -3)
    soldier.change("dex", -1)
    assert (soldier.pools["hp"], soldier.kit.facts[0].shown) == (9, "11")
    assert (soldier.roll("melee", 10).total, soldier.roll("str+physical", 10).total) == (11, 14)


def test_damage_is_the_weapons_dice_and_the_class_bonus_that_fits(soldier):
    soldier.find("radium PISTOL")
    assert soldier.roll("damage:radium-pistol", 3, 4).total == 8
    soldier.do(trade.lose_item, "radium-pistol")
    with pytest.raises(PlayError):
        soldier.roll("damage:radium-pistol", 3, 4)

    scoundrel = Sitting("ad-astra", "Scoundrel")
    scoundrel.find("Knife")
    assert scoundrel.roll("damage:knife", 2, extras=["sneak"]).total == 2 + 5
    assert Sitting("ad-astra", "level 4 Knight").roll("psionic-damage", 8, 1).total == 9 + 2


def test_a_psionic_power_costs_two_hit_points_and_only_psions_have_one(soldier):
    wizard = Sitting("ad-astra", "Space Wizard")
    wizard.do(outcomes.make_move, "power")
    assert wizard.state.spent == {"hp": 2}
    with pytest.raises(PlayError):
        soldier.do(outcomes.make_move, "power")


def test_an_ail_roll_is_stat_and_skill_and_d10_or_d6_untrained(hero):
    trained = hero.roll("intellect+tactics", 10)
    untrained = hero.roll("aether", 6)
    assert (str(trained.dice), trained.total, str(untrained.dice), untrained.total) == ("1d10", 19, "1d6", 10)


def test_the_edge_adds_two_and_is_charged_to_the_stat_that_is_rolled(hero):
    assert hero.roll("physique+tactics", 1, extras=["edge"]).total == 1 + 4 + 5 + 2
    assert hero.state.spent == {"adrenaline": 1}


def test_a_surge_keeps_the_better_die_for_one_exploit_and_adds_both_for_three(hero):
    assert hero.roll("senses+firearms", 3, 8, extras=["surge"]).total == 8 + 10
    assert hero.roll("senses+firearms", 3, 8, extras=["great-surge"]).total == 11 + 10
    assert hero.state.spent == {"focus": 4}
    with pytest.raises(PlayError, match="takes 2 Focus, with 1 left"):
        hero.roll("senses+firearms", extras=["surge", "edge"])


def test_a_surge_is_charged_to_the_skills_own_pool_or_else_the_stats(hero):
    hero.roll("intellect+firearms", 1, 1, extras=["surge", "edge"])
    assert hero.state.spent == {"focus": 1, "willpower": 1}
    tactician = Sitting("ail", answers={"heroic_skills": ["tactics"]})
    tactician.roll("aether+tactics", 1, 1, extras=["great-surge"])
    assert tactician.state.spent == {"core_aether": 3}


def test_a_roll_takes_only_one_surge(hero):
    with pytest.raises(PlayError, match="only one Heroic Surge"):
        hero.roll("senses+firearms", extras=["surge", "great-surge"])


def test_a_skill_that_is_not_heroic_cannot_surge(hero):
    with pytest.raises(PlayError):
        hero.roll("senses+alertness", extras=["surge"])


def test_the_end_of_a_scene_refills_exploits_and_not_ammunition(hero):
    hero.do(outcomes.add_pool, "Ammunition", 6)
    for key in hero.pools:
        hero.change(key, -2)
    hero.do(outcomes.reset, "scene")
    assert hero.pools == {
        "focus": 5,
        "adrenaline": 4,
        "willpower": 4,
        "core_aether": 4,
        "stress": 0,
        "own:ammunition": 4,
    }


def test_a_cradle_skill_adds_its_attribute_and_leaves_the_dice_to_the_player():
    """Ranged Combat +3, and Agility 14 gives +4."""
    floater = Sitting("cradle")
    assert floater.roll("bonus:skill:ranged-combat", 2, 5, dice="2d10").total == 7 + 3 + 4
    with pytest.raises(PlayError, match="Write the dice"):
        floater.roll("bonus:skill:ranged-combat")


@pytest.mark.parametrize(
    ("game", "key", "bonus"), [("cradle", "bonus:skill:ranged-combat", 7), ("psi-morphs", "bonus:willpower", 7)]
)
def test_a_tap_rolls_the_dice_that_the_table_has_named(game, key, bonus):
    assert Sitting(game, answers={"rulings.action_dice": "3d6"}).roll(key, 1, 2, 3).total == 6 + bonus


def test_a_neuro_cores_physical_skill_adds_its_vessels_modifier():
    core = Sitting("cradle", "Neuro-Core", {"skills": {"athletics": 1}})
    assert core.roll("bonus:skill:athletics", 4, dice="d6").terms == (("Athletics", 1), ("Vessel's Strength", 5))


def test_the_multi_tool_helps_rolls_only_while_it_is_in_use():
    """Mechanics goes with Intellect 12, which gives +4."""
    floater = Sitting("cradle")
    floater.find("Multi-Tool", worn=True)
    assert floater.roll("bonus:skill:mechanics", 3, dice="d6").total == 3 + 1 + 4
    assert "skill:mechanics" not in floater.evaluation.values
    floater.do(trade.wear_item, "multi-tool", worn=False)
    assert "bonus:skill:mechanics" not in {roll.key for roll, _ in floater.kit.offered()}


def test_a_medkit_heals_one_point_a_use():
    floater = Sitting("cradle")
    floater.find("Medkit")
    floater.change("hp", -1)
    floater.do(outcomes.use, Loaded(), "medkit")
    assert floater.pools["hp"] == 26
    with pytest.raises(PlayError, match="nothing to restore"):
        floater.do(outcomes.use, Loaded(), "medkit")


def test_the_armor_value_is_that_of_the_armor_worn():
    floater = Sitting("cradle")
    assert floater.kit.facts[0].shown == "6/2"
    floater.find("Riot Shell", "av 9/3", worn=True)
    assert floater.kit.facts[0].shown == "9/3"
    floater.do(trade.wear_item, floater.key_of("Riot Shell"), worn=False)
    assert floater.kit.facts[0].shown == "0/0"


@pytest.mark.parametrize(("game", "hp", "alert"), [("cradle", 26, "Down"), ("psi-morphs", 25, "Out of hit points")])
def test_no_hit_points_have_their_alert(game, hp, alert):
    sitting = Sitting(game)
    sitting.change("hp", 1 - hp)
    assert sitting.alerts == []
    sitting.change("hp", -1)
    assert sitting.alerts == [alert]


def test_damage_reaches_a_neuro_cores_brain_only_once_its_vessel_is_wrecked():
    core = Sitting("cradle", "Neuro-Core")
    core.change("hp", -100)
    assert (core.pools, core.alerts) == ({"vessel_hp": 0, "hp": 5}, ["Vessel wrecked"])
    core.change("hp", -2)
    assert core.pools["hp"] == 3


def test_stress_counts_up_from_nothing_and_outlasts_a_scene(hero):
    hero.change("stress", 300)
    hero.do(outcomes.reset, "scene")
    assert hero.pools["stress"] == 300
    hero.change("stress", -305)
    assert hero.pools["stress"] == 0


def test_using_a_trait_pays_its_cost():
    hero = Sitting("ail", answers={"traits": ["hair-trigger"]})
    assert hero.do(outcomes.use, Loaded(), "trait:hair-trigger").text == "Hair Trigger: Focus -1, to 4"


@pytest.mark.parametrize(("thrower", "faces"), [(Loaded(1, 2, 1), ""), (Loaded(), "1 2 1")], ids=["rolled", "real"])
def test_dice_for_two_pools_are_one_roll_of_which_each_takes_its_own(hero, thrower, faces):
    hero.change("focus", -5)
    hero.change("willpower", -4)
    kit = hero.kit
    kit.abilities["trait:rest"] = Entry(
        kind="trait", id="rest", name="Rest", restores={"focus": "2d4", "willpower": "d2+1"}
    )
    outcome = outcomes.use(kit, thrower, "trait:rest", faces=faces)
    assert (outcome.result.faces, outcome.effect.spent) == ([1, 2, 1], {"focus": -3, "willpower": -2})


def test_a_quirk_restores_the_pool_that_the_player_chooses():
    hero = Sitting("ail", answers={"quirks": ["smitten-again"]})
    hero.change("willpower", -2)
    with pytest.raises(PlayError, match="Choose a pool"):
        hero.do(outcomes.use, Loaded(), "quirk:smitten-again")
    hero.do(outcomes.use, Loaded(), "quirk:smitten-again", "willpower")
    assert hero.pools["willpower"] == 3


@pytest.mark.parametrize(
    ("dice", "faces", "is_open"),
    [("d20+1", [5], True), ("2d20kh1", [5, 6], True), ("2d20", [5, 6], False), ("d12", [5], False)],
)
def test_heroism_goes_on_any_d20(soldier, dice, faces, is_open):
    result = outcomes.plain_roll(Loaded(*faces), dice).result
    assert [each.key for each in outcomes.chances_for(soldier.kit, result)] == ["heroism"] * is_open


def test_the_faces_of_real_dice_stand_in_for_the_throw(soldier):
    result = soldier.do(outcomes.roll, Loaded(), "melee", faces="17").result
    assert (result.total, result.real) == (21, True)


@pytest.mark.parametrize(
    "state",
    [
        {"spent": {"hp": 10**15}},
        {"spent": {"hp": 1.5}},
        {"money": "NaN"},
        {"money": "0.00001"},
        {"pools": {"hp": {"name": "Mine", "size": 3}}},
        {"pools": {f"own:{n}": {"name": "Mine", "size": 3} for n in range(MOST_POOLS + 1)}},
        {"items": {"a": {"name": "\0", "count": 1}}},
        {"current": {}},
    ],
)
def test_a_state_past_its_limits_is_refused(state):
    with pytest.raises(ValidationError):
        ExportedState.model_validate(state)


def find(kit, name, count):
    return trade.gain_item(kit, trade.make_entry(kit, name), count, worn=True)


KEYS = st.sampled_from(["antitoxin-shots", "armor:trooper-plate", "armor:patrol-vest"])
ACTS = st.one_of(
    st.tuples(st.just(outcomes.change_pool), st.sampled_from(["hp", "heroism", "str", "own:a"]), st.integers(-13, 13)),
    st.tuples(st.just(outcomes.make_move), st.just("stabilised")),
    st.tuples(st.just(outcomes.reset), st.just("session")),
    st.tuples(st.just(outcomes.add_pool), st.just("A"), st.integers(1, 9)),
    st.tuples(st.just(outcomes.remove_pool), st.just("own:a")),
    st.tuples(st.just(find), st.sampled_from(["Antitoxin Shots", "Trooper Plate", "Patrol Vest"]), st.integers(1, 3)),
    st.tuples(st.sampled_from([trade.lose_item, trade.sell_item]), KEYS, st.integers(1, 3)),
    st.tuples(st.just(partial(trade.wear_item, worn=False)), KEYS),
    st.tuples(st.just(outcomes.use), st.none(), KEYS),
    st.tuples(st.just(trade.change_money), st.decimals(-9, 9, places=2), st.just("Odds")),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(ACTS, max_size=15))
def test_undoing_acts_in_turn_passes_back_through_every_state(acts):
    soldier = Sitting("ad-astra")
    trail = []
    for act in acts:
        before = soldier.state, soldier.evaluation.character.belongings
        try:
            trail.append((before, soldier.do(*act).effect))
        except PlayError:
            assert soldier.state == before[0]
    for before, effect in reversed(trail):
        soldier.apply(effect.reverse())
        assert (soldier.state, soldier.evaluation.character.belongings) == before
