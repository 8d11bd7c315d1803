"""A player alone, who both grants and spends."""

import cProfile
import pstats
from random import Random

import pytest
from django.db import transaction

from characters.services import advancement
from rulesets.core.evaluation import evaluate
from rulesets.core.generator import fill, generate
from tests.characters.advancement_support import advances, open_advance, press, totals
from tests.characters.support import Tab, edit, fresh, make, text_of, url
from tests.support import case


def test_a_soldier_rises_from_level_2_to_10_and_no_further(player, user):
    soldier, strength = make(user, "ad-astra", finish=True), 2
    for level in range(2, 11):
        assert press(player, soldier, "grant").request["PATH_INFO"] == url("spend", soldier, level - 1)
        if level in (3, 6, 9):
            Tab(player, soldier, f"advance-{level - 1}").post({f"advances.{level - 2}.raise": "str"})
            strength += 1
        combat_bonus = 1 + (level >= 4) + (level >= 8)
        expected = (10 + strength + 2 * (level - 1), 11 + level, level + strength + combat_bonus)
        assert (totals(soldier, "hp", "ac", "melee"), fresh(soldier).is_finished) == (expected, True)
    refused = player.post(url("career", soldier), {"do": "grant"})
    assert (refused.status_code, len(advances(soldier))) == (400, 9)
    assert "The highest level is 10" in text_of(refused)


def test_levelling_down_leaves_no_bonuses(player, user):
    soldier = make(user, case("ad-astra", "level 4 Soldier"), finish=True)
    press(player, soldier, "undo")
    press(player, soldier, "undo")
    assert totals(soldier, "level", "str", "hp", "melee") == (2, 2, 14, 5)
    press(player, soldier, "grant")
    assert totals(soldier, "level", "str") == (3, 2)


def test_taking_back_spending_restores_both_the_xp_and_the_rank(player, user):
    pirate = make(user, case("cradle") | {"advances": [{"xp": 30, "buy": ["skill:piloting"]}]}, finish=True)
    assert totals(pirate, "xp_left", "skill:piloting") == (21, 1)
    tab = open_advance(player, pirate, 2).post({"advances.1.buy/skill:piloting": 2})
    assert totals(pirate, "xp_left", "skill:piloting") == (3, 3)
    assert "Piloting 3 costs 24 XP: 21 more to go" in tab.text
    assert "XP left 21 to 3" in tab.text
    assert "Piloting bonus 1 to 3" in tab.text
    press(player, pirate, "unspend")
    assert (totals(pirate, "xp_left", "skill:piloting"), fresh(pirate).file) == ((21, 1), pirate.file)


def test_a_hero_ascends_through_all_five_levels(player, user):
    hero = make(user, "ail", finish=True)
    # Rank n costs n(n - 1)/2 + 1 in all, and these skills start at 5, which is 11 CP.
    road = [
        (110, "alertness", 16, "Rising Hero"),
        (200, "athleticism", 21, "Famous Hero"),
        (200, "tactics", 21, "Renowned Hero"),
        (396, "firearms", 29, "Legendary Hero"),
    ]
    for index, (award, skill, rank, tier) in enumerate(road):
        press(player, hero, "grant", cp=award)
        at, tab = f"advances.{index}", Tab(player, hero, f"advance-{index + 1}")
        assert f"seen:{at}.free_stats" not in tab.fields
        tab.post({f"{at}.buy/skill:{skill}": rank})
        assert f"This makes you a {tier}" in tab.text
        tab.post({f"{at}.free_stats": "aether", f"{at}.heroic_skills": "stealth" if skill == "firearms" else skill})
        assert totals(hero, "hero_level", "trait_points", "aether") == (index + 2, 15 + 5 * index, 5 + index)
        assert tab.press("done").path == url("sheet", hero)
    assert totals(hero, "cp_spent", "cp_left") == (1006, 0)


def test_two_awards_are_spent_together(player, user):
    pirate = make(user, "cradle", finish=True)
    press(player, pirate, "grant", xp=4)
    press(player, pirate, "grant", xp=5)
    assert "12 XP to spend" in text_of(player.get(url("sheet", pirate)))
    assert player.get(url("advance", pirate)).url == url("spend", pirate, 2)
    Tab(player, pirate, "advance-2").post({"advances.1.buy/skill:piloting": 1})
    assert (totals(pirate, "xp_left"), fresh(pirate).is_finished) == ((0,), True)
    assert "to spend" not in text_of(player.get(url("sheet", pirate)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("game", ["ad-astra", "ail", "cradle"])
def test_any_advance_and_its_undo_give_the_same_sheet(user, game, seed):
    chance = Random(seed)
    character, past = make(user, generate(game, chance).as_json(), finish=True), []

    def look():
        again = fresh(character)
        return again.file, again.evaluation.sheet.sections, again.evaluation.problems

    with transaction.atomic():
        for number in range(1, 4):
            past.append(look())
            advancement.grant_advance(character, user, {key: chance.randint(1, 150) for key in character.game.awards})
            granted = look()
            spent = fill(character.document, chance, steps=[f"advance-{number}"])
            edit(character, spent)
            if look() != granted:
                advancement.undo_spending(character, user)
                assert look() == granted
                edit(character, spent)
            assert look() != past[-1]
        while past:
            advancement.undo_advance(character, user)
            assert look() == past.pop()


@pytest.mark.parametrize(("button", "level"), [("lower-level", 10), ("raise-cap", 12)])
def test_a_level_above_the_cap_offers_two_fixes(player, user, button, level):
    raises = [{"raise": "str"} if each in (3, 6, 9) else {} for each in range(2, 13)]
    soldier = make(user, case("ad-astra") | {"advances": raises})
    tab = Tab(player, soldier, "advance-11").press(button)
    assert (tab.character.evaluation.legal, tab.totals["level"]) == (True, level)
    assert Tab(player, soldier, "review").press("undo").character.file == soldier.file


@pytest.mark.parametrize("way", ["blank", "random"])
@pytest.mark.parametrize(
    ("game", "wish", "key", "total"),
    [("ad-astra", {"level": 7}, "level", 7), ("ail", {"tier": "famous-hero"}, "cp_total", 400)],
)
def test_a_character_can_start_further_on(player, user, way, game, wish, key, total):
    player.post(f"/new/{game}/", {"way": way, **wish})
    character = user.characters.get()
    assert (totals(character, key), character.is_finished) == ((total,), way == "random")


def veteran(user, game, count):
    if game == "cradle":
        career = [{"xp": 12, "buy": ["attribute:str"]}] * count
    else:
        career = [{"cp": 5 + index, "buy": ["skill:tactics"]} for index in range(count)]
    character = make(user, game, finish=True)
    for length in range(count - 13, count + 1):
        edit(character, character.document.with_advances(career[:length]), event="Granted")
    return character


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ail", "cradle"])
def test_200_advances_cost_at_most_ten_times_20(player, user, game):
    def calls(work):
        work()
        with cProfile.Profile() as profile:
            work()
        return pstats.Stats(profile).total_calls

    def costs(count):
        character = veteran(user, game, count)
        paths = [url(name, character) for name in ("career", "history", "ledger")]
        paths.append(url("spend", character, count))
        return [calls(lambda: evaluate(character.document)), *(calls(lambda p=p: player.get(p)) for p in paths)]

    for few, many in zip(costs(20), costs(200), strict=True):
        assert many <= 10 * few


def test_a_game_without_advancement_points_to_adjustments(player, user):
    morph = make(user, "psi-morphs", finish=True)
    assert "Add the adjustment" in text_of(player.get(url("career", morph)))
    for verb in ("grant", "unspend", "undo"):
        assert player.post(url("career", morph), {"do": verb, "revision": 1}).status_code == 400
    assert fresh(morph).revision == 1
