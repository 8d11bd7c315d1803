import pytest
from django.db import transaction

from characters.services.saving import apply_grant
from characters.services.seats import leave_campaign
from rulesets.core.character import Adjustment
from rulesets.core.entries import Entry
from tests.characters.advancement_support import advances, form_with, join_new_campaign, press, table_fixture, totals  # noqa: F401
from tests.characters.support import Tab, edit, fresh, make, text_of, url
from tests.support import case


def restore(client, character, version):
    path = url("version", character, version.pk)
    return client.post(path, form_with(client, path), follow=True)


def mark(character):
    """The latest entry, closed to further edits."""
    edit(current := fresh(character), current.document, event="Marked")
    return character.versions.last()


def test_restoring_adds_one_entry_and_can_itself_be_taken_back(player, user):
    soldier = make(user, case("ad-astra", "level 4 Soldier"), finish=True)
    press(player, soldier, "undo")
    level_4, level_3 = soldier.versions.all()
    path = url("version", soldier, level_4.pk)
    form, old = form_with(player, path), form_with(player, path)
    assert [player.post(path, each).status_code for each in (form, form, old, {})] == [302, 302, 409, 409]
    assert (fresh(soldier).file, soldier.versions.count()) == (level_4.file, 3)
    restore(player, soldier, level_3)
    assert fresh(soldier).file == level_3.file
    assert "would change nothing" in text_of(restore(player, soldier, level_3))


def test_outside_a_campaign_old_dice_come_back_as_a_logged_reroll(player, user):
    soldier = make(user, "ad-astra", finish=True)
    Tab(player, soldier, "stats").post({"dice.stats": "8888"}).press("confirm")
    restore(player, soldier, soldier.versions.first())
    assert fresh(soldier).file == soldier.file
    assert soldier.creation_rolls.values_list("faces", "again").last() == ([6, 5, 1, 4], True)


def test_a_throw_is_never_forgotten_and_one_rolled_only_once_never_replaced(player, user):
    file = case("cradle", "a bought point opens psionics")
    check = file["dice"].pop("psi_check")
    pirate = make(user, file)
    unrolled, marks = mark(pirate), []
    for faces in (check, [3]):
        Tab(player, pirate, "psionics").post({"dice.psi_check": str(faces[0])})
        marks.append(mark(pirate))
    for version in (unrolled, marks[0]):
        Tab(player, pirate, "concept").post({"name": "Ada"})
        restore(player, pirate, version)
        assert (fresh(pirate).name, fresh(pirate).document.dice["psi_check"]) == (pirate.name, [3])


@pytest.mark.parametrize(
    "rules", [{"rerolls": "never"}, {"rerolls": "request"}, {"rerolls": "free", "typed_dice": False}]
)
def test_restoring_is_no_way_round_a_tables_dice_rules(player, user, other_user, rules):
    soldier = make(user, "ad-astra", finish=True)
    Tab(player, soldier, "stats").post({"dice.stats": "1111"}).press("confirm")
    Tab(player, soldier, "concept").post({"name": "Ada"})
    join_new_campaign(soldier, other_user, **rules)
    first = soldier.versions.first()
    assert "stay as they fell: Stat dice" in text_of(player.get(url("version", soldier, first.pk)))
    restore(player, soldier, first)
    document = fresh(soldier).document
    assert (document.name, document.dice["stats"], document.answer("stats")) == ("Tamsin Vor", [1, 1, 1, 1], None)


def test_restoring_at_a_table_keeps_todays_grants_and_rulings(table, player):
    at = table("cradle", rulings={"max_age": 50})
    press(at.gm, at.character, "grant", xp=9)
    Tab(player, at.character, "advance-1").post({"advances.0.buy/skill:piloting": 1})
    press(at.gm, at.character, "grant", xp=500)
    Tab(player, at.character, "advance-2").post({"advances.1.buy/skill:piloting": 5})
    rich = mark(at.character)
    press(at.gm, at.character, "undo")
    press(at.gm, at.character, "grant", xp=5)
    restore(player, at.character, at.character.versions.first())
    assert advances(at.character) == [{"xp": 9}, {"xp": 5}]
    assert fresh(at.character).document.rulings == {"max_age": 50}
    restore(player, at.character, rich)
    assert advances(at.character) == [{"xp": 9, "buy": ["skill:piloting"]}, {"xp": 5}]


def test_what_an_earlier_campaign_gave_never_returns_as_a_campaigns_gift(table, player, user, other_user):
    at = table("cradle")
    gift = Entry(kind="gear", id="relic", name="Relic", bonuses={"hp": 5}, source="campaign")
    blessing = Adjustment(key="hp", amount=3, label="Blessed", source="campaign")
    plain = at.character.document
    gifted = plain.with_content([*plain.content, gift]).with_answers({"gear.relic": 1}).with_adjustments([blessing])
    apply_grant(at.character, gifted, by=at.character.owner, event="Gifts")
    version = at.character.versions.last()
    apply_grant(at.character, plain, by=at.character.owner, event="Lost them")
    with transaction.atomic():
        leave_campaign([fresh(at.character)], user)

    def sources():
        document = fresh(at.character).document
        return [each.source for each in (*document.content, *document.adjustments) if each.source != "starter"]

    restore(player, at.character, version)
    assert (sources(), totals(at.character, "hp")) == (["custom", "custom"], (34,))
    restore(player, at.character, at.character.versions.first())
    join_new_campaign(at.character, other_user)
    restore(player, at.character, version)
    assert sources() == ["custom"]
    assert any("Relic" in problem.subject for problem in fresh(at.character).evaluation.problems)


def test_the_preview_lists_an_unused_custom_entry_that_restoring_removes(player, user):
    pirate = make(user, "cradle", finish=True)
    tab = Tab(player, pirate, "gear").press("entry-open gear gear")
    tab.post({"entry-name": "Rope", "entry-cost": "1"}, "entry-save").post({"gear/rope": 0})
    preview = text_of(player.get(url("version", pirate, pirate.versions.first().pk)))
    assert "Custom entry Rope kept to deleted" in preview


def test_the_preview_lists_an_answer_that_is_not_in_use(player, user):
    pirate = make(user, "cradle", finish=True)
    edit(pirate, pirate.document.with_answers({"talents": {"telepathy": 2}}))
    assert "Talents (not in use)" in text_of(player.get(url("version", pirate, pirate.versions.first().pk)))
