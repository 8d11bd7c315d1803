import pytest

from rulesets.ad_astra import GAME
from rulesets.core.evaluation import evaluate
from tests.rulesets.support import asks, book, entry, errors, judge, notices, numbers, printed, said
from tests.support import case

SOLDIER = case("ad-astra")
"""A Human who rolled STR +2, DEX +1 and MND 0."""
HULK = {"race_traits": ["stat:str"] * 3, "race_drawback": "stat:mnd"}
CREDITS = {"credits": [1, 2, 3]}


def up_to(level):
    return [{"raise": "mnd"} if n in (3, 6, 9) else {} for n in range(2, level + 1)]


def with_sample(step, name):
    verdict = judge(SOLDIER, opened=step)
    [sample] = [option for option in verdict.questions[step].options if option.name == name]
    return evaluate(verdict.character.with_answers(sample.fills))


def test_the_soldier_has_no_problem_of_any_severity():
    assert judge(SOLDIER).problems == []


@pytest.mark.parametrize("key", ["name", "stats", "race_traits", "class_abilities"])
def test_a_missing_answer_is_an_error_at_its_question(key):
    assert errors(judge(SOLDIER, **{key: None})) == {key}


@pytest.mark.parametrize("faces", [None, [6, 5, 4], [6, 5, 4, 9], [6, 5, 4, 0]])
def test_the_stats_need_four_faces_of_a_d8(faces):
    assert errors(judge(SOLDIER, dice={"stats": faces})) == {"dice.stats"}


def test_spare_dice_are_ignored():
    assert judge(SOLDIER, dice={"stats": [6, 5, 1, 4, 8, 8]}).legal


@pytest.mark.parametrize(
    "stats", [{"str": 2, "dex": 2, "mnd": 0}, {"str": 2, "dex": 1}, {"str": 2, "dex": 1, "mnd": 0, "luck": 0}]
)
def test_each_score_is_placed_once_on_a_stat(stats):
    assert errors(judge(SOLDIER, stats=stats)) == {"stats"}


def test_skill_points_may_be_written_in_either_order_or_doubled():
    verdict = judge(SOLDIER, race_traits=["skills:psionics+communication", "skills:knowledge+knowledge"])
    assert verdict.legal
    assert numbers(verdict, "psionics", "communication", "knowledge", "subterfuge") == (2, 2, 3, 1)


@pytest.mark.parametrize("point", ["stat:luck", "skills:physical", "affinity:cooking", "ability:flight", 3])
def test_an_unknown_race_point_is_an_error(point):
    assert errors(judge(SOLDIER, race_traits=["armor", point])) == {"race_traits"}


def test_a_custom_ability_or_affinity_is_for_the_gm():
    verdict = judge(
        SOLDIER,
        content=[entry("ability", "hide", bonuses={"hp": 3}), entry("affinity", "cooking")],
        race_traits=["ability:hide", "armor"],
        class_abilities=["combat-bonus", "affinity:cooking"],
    )
    assert (errors(verdict), asks(verdict)) == (set(), {"race_traits", "class_abilities"})
    assert numbers(verdict, "hp", "rerolls:cooking") == (15, 1)


@pytest.mark.parametrize(
    ("drawback", "key", "value"),
    [("stat:dex", "ac", 11), ("armor", "ac", 11), ("skills:knowledge+knowledge", "knowledge", -1)],
)
def test_a_drawback_reverses_a_race_point(drawback, key, value):
    verdict = judge(SOLDIER, **HULK | {"race_drawback": drawback})
    assert verdict.legal
    assert numbers(verdict, key) == (value,)


def test_a_drawback_may_be_written():
    verdict = judge(SOLDIER, **HULK | {"race_drawback": "Allergy: sunlight"})
    assert (errors(verdict), asks(verdict)) == (set(), {"race_drawback"})
    assert "Allergy: sunlight" in printed(verdict)


@pytest.mark.parametrize("drawback", ["stat:luck", "Stat: MND", "affinity:stealth"])
def test_a_mistyped_drawback_is_not_taken_for_a_written_one(drawback):
    assert "race_drawback" in errors(judge(SOLDIER, **HULK | {"race_drawback": drawback}))


def test_a_written_drawback_that_is_too_long_is_told_its_limit():
    assert "the limit is 200" in said(judge(SOLDIER, race_drawback="slow " * 50))


def test_a_drawback_calls_for_its_third_point():
    assert errors(judge(SOLDIER, race_drawback="stat:mnd")) == {"race_traits"}


@pytest.mark.parametrize(
    ("ruling", "wrong", "asked"),
    [(None, False, True), ("ask", False, True), ("allow", False, False), ("ban", True, False)],
)
def test_the_third_race_point_ruling_judges_a_drawback(ruling, wrong, asked):
    verdict = judge(SOLDIER, rulings={"third_race_point": ruling}, **HULK)
    assert errors(verdict) == ({"race_drawback"} if wrong else set())
    assert asks(verdict) == ({"race_drawback"} if asked else set())


@pytest.mark.parametrize("ability", ["psionic-abilities", "psionic-weapons", "skill:psionics", "affinity:psionics"])
def test_a_robot_takes_no_psionic_class_ability(ability):
    verdict = judge(
        SOLDIER, rulings={"psionics_skill_bonus": "any"}, robot=True, class_abilities=["combat-bonus", ability]
    )
    assert errors(verdict) == {"class_abilities"}


@pytest.mark.parametrize("point", ["skills:physical+psionics", "affinity:psionics"])
def test_a_robot_takes_no_psionic_race_point(point):
    assert errors(judge(SOLDIER, robot=True, race_traits=["armor", point])) == {"race_traits"}


def test_a_robot_has_no_psionics_rank_and_its_sheet_says_what_it_is_spared():
    verdict = judge(SOLDIER, robot=True)
    assert verdict.legal
    assert numbers(verdict, "psionics") == (None,)
    for words in ("no air", "do not age", "Poison", "EMP", "MND + Knowledge against 15"):
        assert words in printed(verdict)


@pytest.mark.parametrize("abilities", [["combat-bonus"], ["combat-bonus", "sneak-attack", "skill:physical"]])
def test_a_class_is_exactly_two_abilities(abilities):
    assert errors(judge(SOLDIER, class_abilities=abilities)) == {"class_abilities"}


def test_psionic_weapons_without_psionic_abilities_is_a_notice():
    verdict = judge(SOLDIER, class_abilities=["psionic-weapons", "sneak-attack"])
    assert (errors(verdict), notices(verdict)) == (set(), {"class_abilities"})
    assert numbers(verdict, "psionic_weapon_to_hit", "damage_bonus", "melee", "sneak_damage") == (4, 0, 3, 2)


def test_values_of_abilities_that_were_not_taken_are_absent():
    assert numbers(judge(SOLDIER), "psionic_weapon_damage", "psionic_weapon_to_hit", "sneak_damage") == (None,) * 3


@pytest.mark.parametrize(
    ("ruling", "with_abilities", "without"),
    [(None, True, False), ("with-abilities", True, False), ("any", True, True), ("never", False, False)],
)
def test_the_psionics_skill_bonus_ruling_says_who_may_take_it(ruling, with_abilities, without):
    for other, legal in (("psionic-abilities", with_abilities), ("combat-bonus", without)):
        verdict = judge(SOLDIER, rulings={"psionics_skill_bonus": ruling}, class_abilities=["skill:psionics", other])
        assert errors(verdict) == (set() if legal else {"class_abilities"})


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Human", {"communication": 2, "physical": 5, "subterfuge": 2, "knowledge": 2, "psionics": 1}),
        ("Altairan", {"mnd": 2}),
        ("Ubrai", {"dex": 2, "rerolls:vehicle-piloting": 1}),
        ("Arcturan", {"str": 4}),
        ("Cetian", {"mnd": 1}),
        ("Sirian reptoid", {"str": 3, "ac": 13}),
        ("Idacharan", {"dex": 2, "physical": 5, "knowledge": 2}),
        ("Carinan Hulk", {"str": 5, "mnd": -1}),
        ("Diplomatic model", {"knowledge": 3, "communication": 3, "psionics": None}),
        ("Combat bot", {"dex": 2, "physical": 6, "psionics": None}),
        ("Repair bot", {"rerolls:vehicle-repair": 1, "rerolls:computers": 1, "psionics": None}),
        ("Soldier bot", {"str": 4, "psionics": None}),
    ],
)
def test_a_sample_race_gives_the_chapters_figures(name, expected):
    verdict = with_sample("race", name)
    assert verdict.legal
    assert numbers(verdict, *expected) == tuple(expected.values())


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("Soldier", ["skill:physical", "combat-bonus"]),
        ("Scoundrel", ["sneak-attack", "skill:subterfuge"]),
        ("Expert", ["affinity:medicine", "skill:knowledge"]),
        ("Knight", ["psionic-weapons", "psionic-abilities"]),
        ("Gunslinger", ["combat-bonus", "affinity:demolitions"]),
        ("Bounty Hunter", ["combat-bonus", "sneak-attack"]),
        ("Agent", ["sneak-attack", "affinity:stealth"]),
        ("Space Wizard", ["skill:psionics", "psionic-abilities"]),
    ],
)
def test_the_sheet_names_a_class_whose_pair_matches(name, pair):
    assert judge(SOLDIER, class_abilities=pair).sheet.tagline == f"Human · {name} · Level 1"


def test_a_pair_that_matches_no_sample_has_no_class_name():
    assert judge(SOLDIER, class_abilities=["combat-bonus", "skill:knowledge"]).sheet.tagline == "Human · Level 1"


@pytest.mark.parametrize(
    ("abilities", "credits"),
    [
        (["combat-bonus", "sneak-attack"], 1_600),
        (["psionic-weapons", "psionic-abilities"], 600),
        (["combat-bonus", "affinity:nobility"], 3_200),
        (["psionic-weapons", "affinity:nobility"], 3_200),
    ],
)
def test_starting_credits_follow_the_class(abilities, credits):
    assert numbers(judge(SOLDIER, dice=CREDITS, class_abilities=abilities), "credits_start") == (credits,)


def test_gear_is_paid_from_rolled_credits():
    gear = {"radium-carbine": 1, "radium-ax": 1, "knife": 8}
    assert errors(judge(SOLDIER, gear=gear)) == {"dice.credits"}
    assert errors(judge(SOLDIER, dice=CREDITS, gear=gear | {"mace": 1})) == {"gear"}
    verdict = judge(SOLDIER, dice=CREDITS, gear=gear)
    assert verdict.legal
    assert numbers(verdict, "credits_left") == (0,)


def test_a_suit_of_armor_takes_the_place_of_a_typed_bonus():
    vest = entry("armor", "vest", cost=100, bonuses={"ac": 3})
    verdict = judge(SOLDIER, dice=CREDITS, content=[vest], armor="vest", armor_bonus=5)
    assert numbers(verdict, "ac", "credits_left") == (15, 1_500)


@pytest.mark.parametrize(("level", "bonus"), [(3, 1), (4, 2), (7, 2), (8, 3), (10, 3)])
def test_the_combat_bonus_steps_up_at_levels_4_and_8(level, bonus):
    verdict = judge(SOLDIER, advances=up_to(level))
    assert numbers(verdict, "damage_bonus", "melee", "hp") == (bonus, level + 2 + bonus, 10 + 2 * level)


def test_levels_3_6_and_9_need_a_raise():
    assert errors(judge(SOLDIER, advances=[{}] * 9)) == {f"advances.{index}.raise" for index in (1, 4, 7)}


@pytest.mark.parametrize(("ruling", "first", "fifth"), [("full", 12, 16), ("half", 11, 13), ("even", 12, 14)])
def test_the_ac_level_ruling_says_how_much_of_the_level_counts(ruling, first, fifth):
    for level, ac in ((1, first), (5, fifth)):
        assert numbers(judge(SOLDIER, rulings={"ac_level": ruling}, advances=up_to(level)), "ac") == (ac,)


@pytest.mark.parametrize(("ruling", "highest"), [(None, 10), (1, 1), (12, 12)])
def test_the_max_level_ruling_caps_the_level(ruling, highest):
    assert judge(SOLDIER, rulings={"max_level": ruling}, advances=up_to(highest)).legal
    over = judge(SOLDIER, rulings={"max_level": ruling}, advances=up_to(highest + 1))
    assert errors(over) == {f"advances.{highest - 1}.level"}


def test_the_book_has_its_affinities_abilities_and_weapons():
    assert len(book(GAME, "affinity")) == 14
    assert set(book(GAME, "ability")) == {"water-breathing", "climbing-claws", "night-vision", "double-speed"}
    assert book(GAME, "armor") == {}
    assert {id: (each.detail, each.cost) for id, each in book(GAME, "gear").items()} == {
        "knife": ("1d4", 25),
        "mace": ("1d6", 15),
        "sword": ("1d8", 60),
        "staff-spear-or-pike": ("1d6", 65),
        "radium-blade": ("1d10", 250),
        "radium-ax": ("1d12", 500),
        "electrostaff": ("2d8", 3_000),
        "pistol": ("2d4", 250),
        "radium-pistol": ("2d6", 500),
        "emp-pistol": ("DC 15 shutdown", 250),
        "heavy-radium-pistol": ("2d8", 750),
        "radium-carbine": ("2d8", 900),
    }
