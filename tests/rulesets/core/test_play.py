"""Expected numbers come from each game's page on play, and from the cases that the characters are taken from."""

from decimal import Decimal
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.play import outcomes
from rulesets.core.play.dice import Dice
from rulesets.core.play.kit import Kit
from rulesets.core.play.state import MOST_POOLS, PlayError, PlayState
from tests.support import LAMPLIGHTER, case


class Loaded:
    """Dice that show these faces."""

    def __init__(self, *faces):
        self.faces = list(faces)

    def randint(self, least, most):
        assert least <= self.faces[0] <= most
        return self.faces.pop(0)


class Sitting:
    def __init__(self, game, name=0, answers=None):
        self.state = PlayState()
        self.become(game, name, answers)

    def become(self, game, name=0, answers=None):
        self.evaluation = evaluate(from_json(case(game, name)).with_answers(answers or {}))

    @property
    def kit(self):
        return Kit(self.evaluation, self.state)

    def do(self, act, *arguments, **options):
        outcome = act(self.kit, *arguments, **options)
        self.state = self.state.after(outcome.effect)
        return outcome

    def change(self, key, amount, **options):
        return self.do(outcomes.change_pool, key, amount, **options)

    def roll(self, key, *faces, extras=(), dice=""):
        loaded = Loaded(*faces)
        result = self.do(outcomes.roll, loaded, key, extras, dice).result
        assert not loaded.faces
        return result

    def chance(self, result, key, *faces):
        return self.do(outcomes.take_chance, Loaded(*faces), result, key).result

    @property
    def pools(self):
        return {key: pool.current for key, pool in self.kit.pools.items()}

    @property
    def alerts(self):
        return [alert.title for alert in self.kit.alerts]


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
    assert not soldier.kit.healing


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
    assert (soldier.pools["hp"], soldier.kit.facts) == (9, [("AC", "11")])
    assert (soldier.roll("melee", 10).total, soldier.roll("str+physical", 10).total) == (11, 14)


def test_damage_is_the_weapons_dice_and_the_class_bonus_that_fits(soldier):
    soldier.do(outcomes.add_item, "radium PISTOL")
    assert soldier.roll("damage:radium-pistol", 3, 4).total == 8
    soldier.do(outcomes.change_item, "radium-pistol", -1)
    with pytest.raises(PlayError):
        soldier.roll("damage:radium-pistol", 3, 4)

    scoundrel = Sitting("ad-astra", "Scoundrel")
    scoundrel.do(outcomes.add_item, "Knife")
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


@pytest.mark.parametrize(
    ("key", "extras"), [("senses+alertness", ["surge"]), ("senses+firearms", ["surge", "great-surge"])]
)
def test_only_a_heroic_skill_surges_and_only_once(hero, key, extras):
    with pytest.raises(PlayError):
        hero.roll(key, extras=extras)


def test_the_end_of_a_scene_refills_exploits_and_not_ammunition(hero):
    hero.do(outcomes.add_pool, "Ammunition", 6)
    for key in hero.pools:
        hero.change(key, -2)
    hero.do(outcomes.reset, "scene")
    assert hero.pools == {"focus": 5, "adrenaline": 4, "willpower": 4, "core_aether": 4, "own:ammunition": 4}


def test_the_cradle_fills_in_the_bonus_and_leaves_the_dice_to_the_player():
    floater = Sitting("cradle")
    assert floater.roll("bonus:skill:ranged-combat", 2, 5, dice="2d10").total == 7 + 3
    with pytest.raises(PlayError, match="Write the dice"):
        floater.roll("bonus:skill:ranged-combat")


def test_money_is_exact():
    floater = Sitting("cradle")
    for _ in range(3):
        floater.do(outcomes.change_money, Decimal("-0.7"), "Breather Mask")
    assert floater.kit.money == Decimal("18.1")


def test_starting_gear_can_be_used_up_and_no_further():
    floater = Sitting("cradle")
    floater.do(outcomes.change_item, "holdout-pistol", -1)
    assert floater.kit.items["holdout-pistol"].number == 0
    with pytest.raises(PlayError, match="0 left"):
        floater.do(outcomes.change_item, "holdout-pistol", -1)


@pytest.mark.parametrize(
    ("text", "dice"), [("d20", (1, 20, 0)), (" 3D6 - 1 ", (3, 6, -1)), ("100d1000+999", (100, 1000, 999))]
)
def test_dice_are_read_as_players_write_them(text, dice):
    assert Dice.read(text) == Dice(*dice)


@pytest.mark.parametrize(
    "text", ["", "20", "0d6", "101d6", "d1", "d1001", "d6+1000", "d6+d4", "٣d6", "9" * 5000 + "d6"]
)
def test_other_dice_are_refused(text):
    with pytest.raises(PlayError):
        Dice.read(text)


def test_every_face_of_a_die_comes_up_and_no_other():
    assert set(Dice(100, 6).thrown(Random(0))) == {1, 2, 3, 4, 5, 6}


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
        PlayState.model_validate(state)


ACTS = st.one_of(
    st.tuples(st.just(outcomes.change_pool), st.sampled_from(["hp", "heroism", "str", "own:a"]), st.integers(-13, 13)),
    st.tuples(st.just(outcomes.make_move), st.just("stabilised")),
    st.tuples(st.just(outcomes.reset), st.just("session")),
    st.tuples(st.just(outcomes.add_pool), st.just("A"), st.integers(1, 9)),
    st.tuples(st.just(outcomes.remove_pool), st.just("own:a")),
    st.tuples(st.just(outcomes.add_item), st.sampled_from(["Knife", "Rope"]), st.integers(1, 3)),
    st.tuples(st.just(outcomes.change_item), st.just("knife"), st.integers(-3, 3)),
    st.tuples(st.just(outcomes.change_money), st.decimals(-9, 9, places=2), st.just("Odds")),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(ACTS, max_size=15))
def test_undoing_acts_in_turn_passes_back_through_every_state(acts):
    soldier = Sitting("ad-astra")
    trail = []
    for act in acts:
        before = soldier.state
        try:
            trail.append((before, soldier.do(*act).effect))
        except PlayError:
            assert soldier.state == before
    for before, effect in reversed(trail):
        soldier.state = soldier.state.after(outcomes.reverse_effect(soldier.kit, effect))
        assert PlayState.model_validate(soldier.state.as_json()) == before
