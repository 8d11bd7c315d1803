import pytest

from characters.models import PlayEvent
from characters.services.play_state import build_kit
from tests.characters.content.support import totals
from tests.characters.play.support import act
from tests.characters.support import fresh, text_of, url

WIZARD = {"class_abilities": ["psionic-abilities", "skill:psionics"], "powers": ["mind-spike"]}


def get_pool(hero, key):
    hero = fresh(hero)
    return build_kit(hero).pools[key]


def test_a_power_is_on_the_sheet_with_its_text_and_a_use_button(make_group):
    group = make_group("ad-astra")
    group.load("name,text\nMind Spike,A needle of thought.", kind="power")
    sheet = group.player.get(url("sheet", group.seat(WIZARD)))
    assert ("A needle of thought." in text_of(sheet), 'value="power:mind-spike"' in sheet.text) == (True, True)


@pytest.mark.parametrize(("spends", "lost"), [("", 2), ("5 hp", 5)])
def test_a_power_costs_two_hit_points_unless_it_names_a_price(make_group, spends, lost):
    group = make_group("ad-astra")
    group.load(f"name,spends\nMind Spike,{spends}", kind="power")
    hero = group.seat(WIZARD)
    act(group.player, hero, "use", key="power:mind-spike")
    assert get_pool(hero, "hp").spent == lost


def test_the_dice_of_a_power_can_be_rolled(make_group):
    group = make_group("ad-astra")
    group.load("name,detail\nMind Spike,2d6", kind="power")
    act(group.player, group.seat(WIZARD), "roll", key="power:mind-spike:0")
    assert str(PlayEvent.objects.get().result.dice) == "2d6"


def test_powers_need_psionic_abilities(make_group):
    group = make_group("ad-astra")
    group.load("name\nMind Spike", kind="power")
    hero = group.seat(WIZARD | {"class_abilities": ["combat-bonus", "sneak-attack"]})
    assert "Mind Spike" not in text_of(group.player.get(url("sheet", hero)))


@pytest.mark.parametrize("game", ["ail", "psi-morphs"])
def test_equipment_taken_at_creation_is_in_the_inventory(make_group, game):
    group = make_group(game)
    group.load("name,uses\nStim,3")
    hero = group.seat({"gear": ["stim"]})
    act(group.player, hero, "use", key="stim")
    assert (hero.evaluation.legal, get_pool(hero, "uses:stim").current) == (True, 2)


@pytest.mark.parametrize("game", ["ail", "psi-morphs"])
def test_the_wizard_offers_the_tables_equipment(make_group, game):
    group = make_group(game)
    group.load("name,text\nRope,Fifty feet of it.")
    assert "Fifty feet of it." in text_of(group.player.get(url("step", group.seat(), "details")))


@pytest.mark.parametrize("game", ["ail", "psi-morphs"])
def test_listed_equipment_is_free_whatever_a_spreadsheet_said(make_group, game):
    group = make_group(game)
    group.load("name,cost\nRope,5")
    hero = group.seat()
    act(group.player, hero, "add_listed", entry="gear:rope", buy="on")
    assert (list(fresh(hero).evaluation.holdings), fresh(hero).evaluation.money) == (["rope"], 0)


def test_the_sheet_offers_the_list_only_once_it_has_entries(make_group):
    group = make_group("psi-morphs")
    hero = group.seat()
    assert "From the list" not in group.player.get(url("sheet", hero)).text
    group.load("name\nRope")
    assert "From the list" in group.player.get(url("sheet", hero)).text


def test_equipment_gives_its_bonus_only_while_it_is_in_use(make_group):
    group = make_group("psi-morphs")
    group.load("name,bonuses\nVest,hp +4")
    hero = group.seat({"gear": ["vest"]})
    worn = totals(hero)["hp"]
    act(group.player, hero, "take_off", key="vest")
    assert worn - totals(hero)["hp"] == 4


def test_an_ail_weapon_rolls_its_skill_and_spends_a_shot(make_group):
    group = make_group("ail")
    group.load("name,detail,attack,uses\nRifle,2d6,Firearms,6")
    hero = group.seat({"gear": ["rifle"]})
    act(group.player, hero, "roll", key="senses+firearms:rifle")
    bonus = sum(amount for _, amount in PlayEvent.objects.get().result.terms)
    expected = totals(hero)["senses"] + totals(hero).get("skill:firearms", 0)
    assert (bonus, get_pool(hero, "uses:rifle").current) == (expected, 5)
