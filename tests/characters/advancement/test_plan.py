"""The plan's page, and taking from the plan."""

import pytest
from django.urls import reverse

from characters.content.renaming import rename_entry
from characters.models import Character
from characters.services.approval import get_approval
from characters.services.restore import restore_version
from rulesets.core.entries import Entry
from rulesets.core.file import from_json
from rulesets.core.planning.projection import list_parts
from tests.characters.advancement_support import (
    advances,
    open_advance,
    open_plan,
    press,
    press_named,
    table_fixture,  # noqa: F401
    totals,
)
from tests.characters.campaign_support import SampleCampaign
from tests.characters.support import edit, fresh, make, text_of, url
from tests.characters.transfer.support import upload
from tests.support import case

TWO_PARTS = [{"buy": {"skill:piloting": 1}}, {"buy": {"skill:medicine": 1}}]


def plan_of(character):
    return fresh(character).document.plan


def planner(user, game="cradle", plan=TWO_PARTS):
    return make(user, case(game) | {"plan": plan}, finish=True)


def test_a_sketch_goes_into_the_plan_and_not_the_career(player, user):
    pirate = make(user, "cradle", finish=True)
    open_plan(player, pirate).post({"advances.0.buy/skill:piloting": 3})
    assert (plan_of(pirate), advances(pirate)) == ([{"buy": {"skill:piloting": 3}}], [])


def test_the_plan_shows_the_sheet_and_the_cost_at_each_part(player, user):
    pirate = planner(user)
    first, second = (open_plan(player, pirate, number).text for number in (1, 2))
    assert ("Medicine bonus – to 1" in first, "Medicine bonus – to 1" in second) == (False, True)
    assert "All of it needs 21 XP more" in first


def test_a_plan_needs_no_approval(table, player):
    at = table("cradle", review_spending=True)
    at.gm.post(url("review", at.character), {"do": "approve", "revision": at.character.revision})
    open_plan(player, at.character).post({"advances.0.buy/attribute:str": 20})
    assert (bool(plan_of(at.character)), get_approval(fresh(at.character)).state) == (True, "approved")


def test_a_removed_part_comes_back_with_undo(player, user):
    pirate = planner(user)
    tab = press_named(open_plan(player, pirate), "remove-part")
    assert plan_of(pirate) == TWO_PARTS[1:]
    tab.press("undo")
    assert plan_of(pirate) == TWO_PARTS


def test_one_tap_takes_the_next_part(player, user):
    pirate = planner(user)
    press(player, pirate, "grant", xp=30)
    press_named(open_advance(player, pirate, 1), "take-planned")
    assert (advances(pirate), plan_of(pirate)) == ([{"xp": 30, "buy": ["skill:piloting"]}], TWO_PARTS[1:])


def test_a_tap_on_an_old_page_takes_no_second_part(player, user):
    pirate = planner(user)
    press(player, pirate, "grant", xp=30)
    for tab in [open_advance(player, pirate, 1), open_advance(player, pirate, 1)]:
        press_named(tab, "take-planned")
    assert totals(pirate, "skill:piloting", "skill:medicine") == (1, None)


def test_undo_puts_a_taken_part_back_into_the_plan(player, user):
    pirate = planner(user)
    press(player, pirate, "grant", xp=30)
    press_named(open_advance(player, pirate, 1), "take-planned").press("undo")
    assert (advances(pirate), plan_of(pirate)) == ([{"xp": 30}], TWO_PARTS)


def test_a_planned_level_is_taken_when_it_arrives(player, user):
    soldier = make(user, "ad-astra", finish=True)
    open_plan(player, soldier, 2).post({"advances.1.raise": "dex"})
    for _ in range(2):
        press(player, soldier, "grant")
    press_named(open_advance(player, soldier, 2), "take-planned")
    assert advances(soldier) == [{}, {"raise": "dex"}]


def test_a_tap_on_a_plan_that_an_award_has_moved_is_not_lost_in_silence(player, user):
    pirate = planner(user)
    tab = open_plan(player, pirate)
    press(player, pirate, "grant", xp=1)
    assert tab.post({"advances.0.buy/skill:piloting": 2}).status == 400


def test_a_goal_is_added_to_the_plan_with_the_way_to_it(player, user):
    hero = make(user, "ail", finish=True)
    tab = open_plan(player, hero).post({"find:goal": "traits magi-adept"})
    assert "The cheapest way costs 4 CP and 2 trait points." in tab.text
    press_named(tab, "add-route")
    assert plan_of(hero) == [{"buy": {"skill:willwork": 3}, "traits": ["magi-adept"]}]


def test_a_plan_that_a_ruling_has_broken_says_so(db):
    table = SampleCampaign("ad-astra")
    soldier = table.seat(table.ann, case("ad-astra") | {"plan": [{}, {"raise": "str"}]})
    table.save_rules(ruling_max_level=2)
    assert "The plan no longer works. Level 3" in text_of(table.ann.get(url("career", soldier)))


@pytest.mark.parametrize("download", ["file", "account_archive"])
def test_a_plan_travels_with_the_campaign_entries_that_it_names(table, player, download):
    at = table("cradle")
    at.campaign.store_entries([Entry(kind="skill", id="knots", name="Knots", difficulty="average")])
    open_plan(player, at.character).post({"advances.0.buy/skill:knots": 2})
    answer = player.get(url("file", at.character) if download == "file" else reverse(download))
    upload(player, answer.getvalue())
    copy = Character.objects.exclude(pk=at.character.pk).get()
    assert [(part.choices, part.fault) for part in list_parts(copy.document)] == [("Knots 2", "")]


def test_a_character_at_the_highest_level_has_nothing_to_plan(player, user):
    hulk = make(user, case("ad-astra", "level 10 Hulk: no cap on stats"), finish=True)
    assert "nothing to plan" in text_of(player.get(url("plan", hulk), follow=True))


def test_a_plan_follows_an_entry_to_its_new_id():
    knots = {"kind": "skill", "id": "knots", "name": "Knots", "difficulty": "average"}
    pirate = from_json(case("cradle") | {"content": [knots], "plan": [{"buy": {"skill:knots": 2}}]})
    assert rename_entry(pirate, "skill", "knots", "ropes").plan == [{"buy": {"skill:ropes": 2}}]


def test_restoring_a_version_from_before_the_plan_keeps_the_plan(player, user):
    pirate = make(user, "cradle", finish=True)
    first = pirate.versions.get()
    edit(pirate, pirate.document.with_answers({"concept": "Changed"}).with_plan(TWO_PARTS))
    restore_version(fresh(pirate), first, user)
    assert plan_of(pirate) == TWO_PARTS


def test_a_version_says_that_restoring_it_replaces_the_plan(player, user):
    pirate = planner(user)
    first = pirate.versions.get()
    edit(pirate, pirate.document.with_plan(TWO_PARTS[1:]))
    assert "Plan as it is today to as it was then" in text_of(player.get(url("version", pirate, first.pk)))


def test_a_rank_is_planned_as_typed_while_a_planned_free_point_waits_to_be_taken(player, user):
    plan = [{"buy": {"skill:alertness": 16}, "free_stats": ["aether"], "heroic_skills": ["alertness"]}]
    hero = make(user, case("ail") | {"rulings": {"tier_from": "budget"}, "plan": plan, "advances": [{"cp": 100}]})
    tab = open_plan(player, hero).post({"advances.1.buy/stat:aether": 6})
    assert tab.fields["advances.1.buy/stat:aether"] == ["6"]
