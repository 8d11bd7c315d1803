"""Stat blocks, encounters and the turn order, as a GM uses them from the screen."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from characters.models import Character, Fight, PlayEvent, StatBlock
from characters.models.fights import MOST_ON_SCREEN
from characters.play.display import ScreenDisplay
from characters.services.combatants import build_character_card
from characters.services.dice import RANDOM
from characters.services.play_state import build_kit
from tests.characters.play.support import (
    GUARDS,
    act,
    add_block,
    add_encounter,
    add_npc,
    latest,
    order,
    pools,
    prepare,
    press,
    refusal,
    watch,
)
from tests.characters.support import Controls, fresh, text_of, url


@pytest.fixture
def table(make_campaign):
    table = make_campaign("ad-astra")
    table.tamsin = table.seat(table.ann)
    return table


@pytest.fixture
def load_dice(monkeypatch):
    def load(*faces):
        waiting = iter(faces)
        monkeypatch.setattr(RANDOM, "randint", lambda *_: next(waiting))

    return load


def levels(table):
    block = StatBlock.objects.earliest("id")
    return [block.build_kit(table.campaign, number).wounds.current for number in range(1, block.stats.count + 1)]


def last_event():
    return PlayEvent.objects.latest("id")


def party_card(table):
    page = table.ann.get(url("sheet", table.tamsin)).text
    return page.partition('id="party-card"')[2].partition("</section>")[0]


def turn():
    fight = Fight.objects.get()
    return fight.round, fight.turn


# Stat blocks


@pytest.mark.parametrize("name", ["Guard x5", "Guard ×5", "Guard X 5"])
def test_a_counted_name_makes_one_block_with_numbered_tracks(table, name):
    guards = add_block(table, name=name)
    order(table, "pool", key=f"{guards}-2 hp", sign=-1, amount=3)
    assert (levels(table), last_event().name) == ([8, 5, 8, 8, 8], "Guard 2")


def test_a_name_that_only_ends_in_x_and_a_number_is_not_a_count(table):
    add_block(table, name="Rex 5")
    assert str(StatBlock.objects.get()) == "Rex 5"


def test_a_bare_bonus_is_added_to_the_games_dice(table, load_dice):
    guards = add_block(table)
    load_dice(11)
    order(table, "card_roll", key=f"{guards} roll:0")
    assert (str(last_event().result.dice), last_event().result.total) == ("1d20+3", 14)


def test_a_bare_bonus_is_refused_where_the_table_has_named_no_dice(make_campaign):
    assert "has not named its dice" in refusal(order(make_campaign("cradle"), "block", **GUARDS))


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "Guard x21"},
        {"count": 0},
        {"damage0": "lots"},
        {"roll1": "Kick"},
        {"size1": 3},
        {"pool1": "hit POINTS"},
        {"notes": "x" * 10_001},
        {"defence": "a\0b"},
        {"encounter": 999},
    ],
)
def test_a_bad_stat_block_is_refused_in_words(table, fields):
    assert refusal(order(table, "block", **GUARDS | fields))
    assert not table.campaign.encounters.exists()


def test_a_mook_drops_at_any_hit_and_gets_up_at_any_healing(table):
    guards = add_block(table, mook="on")
    for _ in range(2):
        order(table, "pools", characters=[f"{guards}-1", f"{guards}-3"], sign=-1, amount=9)
    order(table, "pools", characters=[f"{guards}-3"], sign=1)
    assert levels(table) == [0, 1, 1, 1, 1]


def test_a_stat_block_in_cradle_has_health_points(make_campaign):
    add_block(make_campaign("cradle"), dice0="2d6")
    assert StatBlock.objects.get().stats.pools[0].name == "Health Points"


def test_the_screen_asks_for_dice_before_a_roll_where_the_table_has_named_none(make_campaign):
    table = make_campaign("cradle")
    table.seat(table.ann)
    assert re.search(r'id="table-dice"[^>]* required', table.gm.get(table.url("screen")).text)


def test_a_game_without_mooks_has_none(make_campaign):
    add_block(make_campaign("ail"), mook="on")
    assert not StatBlock.objects.get().stats.mook


def test_a_stat_block_changed_elsewhere_is_shown_beside_what_was_typed(table):
    encounter = add_encounter(table)
    path = table.url("stat_block", encounter.pk, StatBlock.objects.get().pk)
    fields = Controls(table.gm.get(path)).forms[-3]["fields"]
    table.gm.post(path, fields | {"notes": "Bribable"})
    answer = table.gm.post(path, fields | {"notes": "Loyal"})
    assert answer.status_code == 409
    assert "Bribable" in answer.text
    assert "Loyal" in answer.text


# Hits and Undo


def test_a_damage_roll_is_dealt_to_a_target_and_then_no_longer_offered(table, load_dice):
    guards = add_block(table)
    load_dice(3, 4)
    assert "Deal 7 to Tamsin Vor" in order(table, "card_roll", key=f"{guards} damage:0").text
    answer = order(table, "hit", characters=[table.tamsin.pk], event_id=last_event().pk)
    assert pools(table.tamsin)["hp"] == 12 - 7
    assert "Deal 7 to Tamsin Vor" not in answer.text


@pytest.fixture(params=["player", "guard"])
def dealt(request, table):
    """The fields of a press that has dealt a roll of damage to somebody."""
    guards = add_block(table)
    order(table, "card_roll", key=f"{guards} damage:0")
    target = table.tamsin.pk if request.param == "player" else f"{guards}-2"
    fields = {"characters": [target], "event_id": last_event().pk}
    order(table, "hit", **fields)
    return fields


def test_a_second_tab_does_not_deal_the_same_roll_to_the_same_target(table, dealt):
    assert "has taken that roll already" in refusal(order(table, "hit", **dealt))


def test_a_roll_that_has_been_dealt_can_be_dealt_to_another(table, dealt):
    other = f"block-{StatBlock.objects.get().pk}-3"
    assert order(table, "hit", **dealt | {"characters": [other]}).status_code == 200


def test_a_roll_can_be_dealt_again_once_the_hit_is_undone(table, dealt):
    order(table, "undo", batch=last_event().batch)
    assert order(table, "hit", **dealt).status_code == 200


def test_damage_that_was_never_dealt_is_not_offered_after_the_session(table, load_dice):
    order(table, "start_session")
    load_dice(3, 4)
    order(table, "card_roll", key=f"{add_block(table)} damage:0")
    assert "Deal 7 to Tamsin Vor" not in order(table, "end_session").text


def test_another_campaigns_roll_deals_no_damage(table, make_campaign):
    order(make_campaign("ad-astra"), "roll", dice="2d6")
    assert order(table, "hit", characters=[table.tamsin.pk], event_id=last_event().pk).status_code == 409


def test_another_campaigns_stat_block_is_out_of_reach(table, make_campaign):
    guards = add_block(table)
    other = make_campaign("ad-astra")
    block = StatBlock.objects.get()
    assert order(other, "pool", key=f"{guards}-1 hp", sign=-1).status_code == 409
    assert prepare(other, "delete_block", block=block.pk).status_code == 409
    assert other.gm.get(other.url("stat_block", block.encounter_id, block.pk)).status_code == 404


def test_one_undo_takes_back_a_blast_on_guards_and_a_player(table):
    guards = add_block(table)
    order(table, "pools", characters=[f"{guards}-1", f"{guards}-2", table.tamsin.pk], sign=-1, amount=5)
    order(table, "undo", batch=last_event().batch)
    assert (levels(table), pools(table.tamsin)["hp"]) == ([8] * 5, 12)


@pytest.mark.parametrize(("number", "after"), [(1, [2, 8]), (2, [8, 7])])
def test_undo_is_refused_only_once_the_same_guard_has_changed(table, number, after):
    guards = add_block(table)
    order(table, "pool", key=f"{guards}-1 hp", sign=-1, amount=5)
    batch = last_event().batch
    press(table.add_member("Cy", "gm"), table.url("screen_action", "pool"), key=f"{guards}-{number} hp", sign=-1)
    order(table, "undo", batch=batch)
    assert levels(table)[:2] == after


def test_a_condition_is_tagged_and_removed(table):
    order(table, "condition", characters=[table.tamsin.pk], name="Prone")
    assert "Prone" in party_card(table)
    order(table, "remove_condition", key=f"{table.tamsin.pk} Prone")
    assert "Prone" not in party_card(table)


# Encounters


def test_a_copy_of_an_encounter_is_unhurt_and_off_the_screen(table):
    order(table, "pool", key=f"{add_block(table)}-1 hp", sign=-1)
    prepare(table, "copy", encounter=table.campaign.encounters.get().pk)
    copy = StatBlock.objects.latest("id")
    assert (str(copy), copy.states, copy.encounter.on_screen) == ("Guard ×5", {}, False)


def test_a_stat_block_moves_to_another_encounter_by_a_copy_and_a_deletion(table):
    add_encounter(table)
    block = StatBlock.objects.get().pk
    prepare(table, "create", name="Second wave")
    prepare(table, "copy_block", block=block, encounter=table.campaign.encounters.last().pk)
    prepare(table, "delete_block", block=block)
    assert [(str(each), str(each.encounter)) for each in StatBlock.objects.all()] == [("Guard ×5", "Second wave")]


def test_an_encounter_is_renamed(table):
    assert "Parley" in prepare(table, "rename", encounter=add_encounter(table).pk, name="Parley").text


@pytest.mark.parametrize("button", ["remove_npc", "delete"])
def test_an_npc_that_leaves_its_only_encounter_is_back_on_the_screen(table, button):
    fields = {"encounter": add_encounter(table).pk, "npc": add_npc(table).pk}
    prepare(table, "add_npc", **fields)
    prepare(table, button, **fields)
    assert "Vex" in table.gm.get(table.url("screen")).text


def test_an_encounter_is_on_the_screen_only_between_bringing_and_clearing(table):
    encounter = add_encounter(table)
    prepare(table, "add_npc", encounter=encounter.pk, npc=add_npc(table).pk)
    pages = [
        table.gm.get(table.url("screen")),
        *(order(table, each, encounter=encounter.pk) for each in ("bring", "clear")),
    ]
    assert [("Guard ×5" in page.text, "Vex" in page.text) for page in pages] == [
        (False, False),
        (True, True),
        (False, False),
    ]


@pytest.mark.parametrize(("button", "first"), [("bring", 3), ("bring_fresh", 8)])
def test_a_cleared_encounter_comes_back_as_it_was_or_unhurt(table, button, first):
    guards = add_block(table)
    encounter = table.campaign.encounters.get().pk
    order(table, "pool", key=f"{guards}-1 hp", sign=-1, amount=5)
    assert "Bring on unhurt" in order(table, "clear", encounter=encounter).text
    order(table, button, encounter=encounter)
    assert levels(table)[0] == first


def test_the_screen_holds_only_so_many_encounters(table):
    encounters = [add_encounter(table, f"Wave {number}") for number in range(MOST_ON_SCREEN + 1)]
    statuses = [order(table, "bring", encounter=each.pk).status_code for each in encounters]
    assert statuses == [200] * MOST_ON_SCREEN + [400]


def test_preparing_an_encounter_does_not_so_much_as_refresh_a_sheet(table):
    refresh = watch(table.ann, url("sheet", table.tamsin))
    order(table, "bring", encounter=add_encounter(table).pk)
    assert refresh().status_code == 204


def test_npcs_are_generated_into_an_encounter(table):
    encounter = add_encounter(table)
    table.gm.post(table.url("npcs"), {"count": 2, "encounter": encounter.pk})
    assert encounter.npcs.count() == 2


# The turn order


@pytest.mark.parametrize(("bonus", "is_first"), [(9, True), (-9, False)])
def test_a_tie_in_initiative_goes_to_the_higher_bonus(table, load_dice, bonus, is_first):
    guards = add_block(table, initiative=bonus)
    load_dice(10 + table.tamsin.evaluation.values["dex"].total - bonus, 10)
    order(table, "start_fight")
    fight = Fight.objects.get()
    assert fight.order[0]["score"][0] == fight.order[1]["score"][0]
    assert (fight.turn == guards) == is_first


def test_a_player_keeps_the_initiative_just_rolled_on_the_sheet(table):
    act(table.ann, table.tamsin, "roll", key="initiative")
    total = latest(table.tamsin).result.total
    order(table, "start_fight")
    assert (Fight.objects.get().order[0]["score"][0], PlayEvent.objects.count()) == (total, 1)


@pytest.fixture
def guards(table, load_dice):
    """The key of five guards who have the first turn of a fight, before Tamsin."""
    key = add_block(table, notes="Bribable")
    load_dice(20, 1, *[4] * 9)
    order(table, "start_fight")
    return key


def test_the_round_is_counted_forward_and_back(table, guards):
    seen = []
    for button in ("previous_turn", "next_turn", "next_turn", "previous_turn"):
        order(table, button)
        seen.append(turn())
    assert seen == [(1, guards), (1, str(table.tamsin.pk)), (2, guards), (1, str(table.tamsin.pk))]


def pass_turn(table, gm, seen):
    return press(gm, table.url("screen_action", "next_turn"), seen=seen)


def read_turn_id(table):
    return re.search(r'id="next-turn" name="seen" value="([^"]+)"', table.gm.get(table.url("screen")).text)[1]


def let_a_minute_pass():
    Fight.objects.update(turned_at=timezone.now() - timedelta(minutes=1))


def test_two_gms_who_press_next_turn_at_once_pass_one_turn(table, guards):
    pass_turn(table, table.gm, read_turn_id(table))
    answer = pass_turn(table, table.add_member("Cy", "gm"), read_turn_id(table))
    assert (answer.status_code, turn()) == (409, (1, str(table.tamsin.pk)))


def test_next_turn_from_a_page_that_has_missed_another_gms_press_passes_none(table, guards):
    seen = read_turn_id(table)
    pass_turn(table, table.gm, seen)
    let_a_minute_pass()
    assert "Another GM has just passed the turn" in refusal(pass_turn(table, table.add_member("Cy", "gm"), seen))


def test_two_gms_may_take_turns_at_next_turn(table, guards):
    pass_turn(table, table.gm, read_turn_id(table))
    let_a_minute_pass()
    pass_turn(table, table.add_member("Cy", "gm"), read_turn_id(table))
    assert turn() == (2, guards)


def test_one_gms_quick_presses_each_pass_a_turn(table, guards):
    seen = read_turn_id(table)
    for _ in range(2):
        pass_turn(table, table.gm, seen)
    assert turn() == (2, guards)


def test_npcs_that_are_all_down_lose_their_turn(table, guards):
    order(table, "pools", characters=[f"{guards}-{number}" for number in range(1, 6)], sign=-1, amount=8)
    for _ in range(2):
        order(table, "next_turn")
    assert turn() == (2, str(table.tamsin.pk))


def test_the_order_can_be_changed(table, guards):
    order(table, "later", who=guards)
    assert Fight.objects.get().keys == [str(table.tamsin.pk), guards]


def test_reinforcements_join_by_their_initiative(table, guards):
    sniper = add_block(table, name="Sniper", initiative=10)
    assert Fight.objects.get().keys == [guards, sniper, str(table.tamsin.pk)]


def test_heroism_spent_on_initiative_moves_the_character_up_for_good(table, load_dice):
    add_block(table)
    load_dice(12, 5)
    order(table, "start_fight")
    act(table.ann, table.tamsin, "chance", event_id=latest(table.tamsin).pk, key="heroism")
    assert turn() == (1, str(table.tamsin.pk))
    assert "turn order" in refusal(act(table.ann, table.tamsin, "undo", event_id=latest(table.tamsin).pk))


def test_a_campaign_is_deleted_in_the_middle_of_a_fight(table, guards):
    order(table, "pool", key=f"{guards}-1 hp", sign=-1)
    npc = add_npc(table, table.add_member("Cy", "gm"))
    table.gm.post(table.url("delete_campaign"), {"name": table.campaign.name})
    assert (StatBlock.objects.count(), fresh(npc).owner) == (0, table.gm.user)


def test_clearing_the_last_encounter_ends_the_fight(table, guards):
    order(table, "clear", encounter=table.campaign.encounters.get().pk)
    assert turn() == (0, "")


def test_a_player_sees_the_order_and_who_is_down_and_nothing_else_of_an_npc(table, guards):
    refresh = watch(table.ann, url("sheet", table.tamsin))
    order(table, "pool", key=f"{guards}-2 hp", sign=-1, amount=9)
    order(table, "condition", characters=[f"{guards}-1"], name="Disguised")
    order(table, "next_turn")
    page = refresh()
    assert "Party Round 1 Guard ×5 1 down Tamsin Vor Your turn" in text_of(page)
    assert not any(word in page.text for word in ("Disguised", "Bribable", "Unplanned", "Pistol", "Guard 2"))


def test_an_npc_in_no_encounter_stays_out_of_the_order_until_it_joins(table, guards):
    npc = add_npc(table)
    assert "Vex" not in party_card(table)
    order(table, "join_order", who=npc.pk)
    assert "Vex" in party_card(table)
    assert url("sheet", npc) not in party_card(table)


def test_a_stat_block_rolls_in_secret_unless_it_rolls_in_the_open(table):
    guards = add_block(table)
    order(table, "card_roll", key=f"{guards} damage:0")
    order(table, "card_roll", key=f"{guards} roll:0", in_the_open="on")
    log = text_of(table.ann.get(table.url("rolls")))
    assert "Guard: Pistol" in log
    assert "Pistol damage" not in log


def test_an_npcs_open_roll_does_not_say_what_its_bonus_is_made_of(table):
    order(table, "card_roll", key=f"{add_npc(table).pk} dex+physical", in_the_open="on")
    log = text_of(table.ann.get(table.url("rolls")))
    assert "Vex: DEX + Physical" in log
    assert "Dexterity" not in log


# What the games say


def test_an_npc_has_no_heroism_until_it_is_given_some(table):
    npc = add_npc(table)
    assert pools(npc)["heroism"] == 0
    order(table, "pool", key=f"{npc.pk} heroism", sign=1)
    assert pools(npc)["heroism"] == 1


def test_the_default_npc_of_ail_is_a_mook(make_campaign):
    table = make_campaign("ail")
    assert Controls(table.gm.get(table.url("npcs"))).forms[-1]["fields"]["tier"] == ["mook"]


@pytest.fixture
def duel(make_campaign):
    """An AI:L fight between two Heroes."""
    table = make_campaign("ail")
    table.hero = table.seat(table.ann)
    table.vex = add_npc(table)
    order(table, "start_fight")
    order(table, "join_order", who=table.vex.pk)
    return table


def edge(duel, stat="senses"):
    return act(duel.ann, duel.hero, "roll", key=stat, extras=["edge"])


def test_the_edge_is_allowed_once_a_round_for_each_pool(duel):
    assert [edge(duel, stat).status_code for stat in ("senses", "senses", "physique")] == [200, 400, 200]


def test_the_edge_returns_with_the_next_round(duel):
    edge(duel)
    for _ in range(2):
        order(duel, "next_turn")
    assert edge(duel).status_code == 200


def test_an_undone_edge_can_be_used_again(duel):
    edge(duel)
    act(duel.ann, duel.hero, "undo", event_id=latest(duel.hero).pk)
    assert edge(duel).status_code == 200


def surge(duel):
    key = next(roll.key for roll, _ in build_kit(duel.hero).offered() if "heroic" in roll.tags)
    act(duel.ann, duel.hero, "roll", key=key, extras=["great-surge"])
    return latest(duel.hero).pk


def test_a_hero_who_survives_a_surge_sheds_5_stress_for_each_exploit_spent(duel):
    order(duel, "pools", characters=[duel.vex.pk], sign=-1, amount=20)
    rolled = surge(duel)
    assert "Take 3: Physical Stress -5" in text_of(duel.gm.get(duel.url("screen")))
    statuses = [order(duel, "refund", key=f"{duel.vex.pk} stress", event_id=rolled).status_code for _ in range(4)]
    assert (statuses, pools(duel.vex)["stress"]) == ([200, 200, 200, 409], 5)


def test_a_surge_cannot_be_undone_once_a_refund_is_built_on_it(duel):
    order(duel, "pools", characters=[duel.vex.pk], sign=-1, amount=20)
    rolled = surge(duel)
    order(duel, "refund", key=f"{duel.vex.pk} stress", event_id=rolled)
    assert "already applied" in refusal(act(duel.ann, duel.hero, "undo", event_id=rolled))


def test_the_sheet_offers_to_undo_a_roll_only_until_the_gm_has_applied_it(duel):
    order(duel, "pools", characters=[duel.vex.pk], sign=-1, amount=20)
    rolled = surge(duel)
    offer = f'id="undo" name="event_id" value="{rolled}"'
    before = duel.ann.get(url("sheet", duel.hero)).text
    order(duel, "refund", key=f"{duel.vex.pk} stress", event_id=rolled)
    assert (offer in before, offer in duel.ann.get(url("sheet", duel.hero)).text) == (True, False)


def test_an_open_sheet_hears_that_the_gm_has_applied_its_roll(duel):
    order(duel, "end_fight")
    order(duel, "pools", characters=[duel.vex.pk], sign=-1, amount=20)
    rolled = surge(duel)
    refresh = watch(duel.ann, url("sheet", duel.hero))
    order(duel, "refund", key=f"{duel.vex.pk} stress", event_id=rolled)
    assert 'id="undo" name="event_id" value=""' in refresh().text


# NPCs belong to the campaign


def test_a_co_gms_npc_goes_to_the_gm_when_it_is_taken_out(table):
    cy = table.add_member("Cy", "gm")
    npc = add_npc(table, cy)
    assert cy.post(url("standing", npc), {"standing": "gone"}, follow=True).status_code == 200
    assert table.gm.get(url("sheet", npc)).status_code == 200


def test_a_deleted_npc_is_in_the_gms_bin_and_any_gm_restores_it(table):
    cy = table.add_member("Cy", "gm")
    npc = add_npc(table, cy)
    cy.post(url("delete", npc))
    assert "Vex" in table.gm.get(reverse("bin")).text
    assert url("restore", npc) in cy.get(table.url("encounters")).text
    cy.post(url("restore", npc))
    assert Character.objects.get(pk=npc.pk).deleted_at is None


def test_two_weapons_of_one_name_each_keep_their_own_damage_on_a_card(duel):
    for dice in ("1d6", "3d6"):
        act(duel.gm, duel.vex, "add_item", name="Blade", detail=f"{dice} damage", attack="skill:melee-weapons")
    kit = build_kit(fresh(duel.vex))
    rows = ScreenDisplay.list_first_rows(build_character_card(duel.vex, kit))
    assert [row.rolls[-1].formula for row in rows if row.label == "Blade"] == ["1d6", "3d6"]
