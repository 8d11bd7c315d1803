import pytest

from tests.characters.content.support import MESH, form_with, send, totals
from tests.characters.support import Tab, fresh, text_of, url


@pytest.fixture
def hero(group):
    """The Floater has 26 HP, and the Mesh that she bought gives 2. The GM then makes it 5."""
    group.load(MESH)
    hero = group.seat({"gear.mesh": 1})
    group.edit("gear", "mesh", bonuses_0_amount=5)
    return hero


def test_the_gm_is_told_to_whom_an_edit_is_offered(group, hero):
    assert "on offer to Ilse Kade" in text_of(group.edit("gear", "mesh", bonuses_0_amount=6))


def test_an_edit_is_offered_with_before_and_after_and_changes_nothing_until_accepted(group, hero):
    sheet = group.player.get(url("sheet", hero))
    assert "+2 Health Points to +5 Health Points" in text_of(sheet)
    assert ("Health Points 28 to 31" in text_of(sheet), totals(hero)["hp"]) == (True, 28)
    assert "1 character holds an old copy Ilse Kade Mesh" in text_of(group.gm.get(group.url("content")))
    assert "on offer" not in text_of(send(group.player, sheet, "accept"))
    assert totals(hero)["hp"] == 31
    assert "old copy" not in text_of(group.gm.get(group.url("content")))
    assert Tab(group.player, hero, "gear").press("undo").totals["hp"] == 28


def test_the_gm_cannot_accept_for_a_player(group, hero):
    token = form_with(group.player.get(url("updates", hero)), "accept")["buttons"][0]["value"]
    assert 'name="accept"' not in group.gm.get(url("updates", hero)).text
    assert group.gm.post(url("updates", hero), {"accept": token}).status_code == 404


def test_an_update_that_changed_since_it_was_shown_is_not_accepted(group, hero):
    sheet = group.player.get(url("sheet", hero))
    group.edit("gear", "mesh", bonuses_0_amount=-9)
    assert (send(group.player, sheet, "accept").status_code, totals(hero)["hp"]) == (409, 28)


def test_copies_of_starter_and_custom_entries_are_offered_the_campaigns_and_accepted_together(group):
    hero = group.seat({"gear.laced-ribs": 1, "gear.rope": 1}, [{"kind": "gear", "id": "rope", "name": "Rope"}])
    before = totals(hero)
    group.load("name,cost,bonuses\nLaced Ribs,1,hp +7\nRope,1,hp +1")
    assert totals(hero) == before
    send(group.player, group.player.get(url("updates", hero)), "accept")
    assert totals(hero)["hp"] == 26 + 7 + 1
    assert {entry.source for entry in fresh(hero).document.content} == {"campaign"}


def test_a_reminder_that_the_gm_ticks_shows_at_awards_once_it_is_accepted(group):
    group.load("name,text\nTutor,Add 1 XP.")
    hero = group.seat({"gear.tutor": 1})
    group.edit("gear", "tutor", award_reminder="on")
    send(group.player, group.player.get(url("sheet", hero)), "accept")
    assert "Tutor: Add 1 XP." in text_of(group.gm.get(group.url("grants")))
