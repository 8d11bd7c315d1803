"""Changing a campaign judges its characters before it takes the database's lock."""

import pytest
from django.db import connection

from characters.accounts.account_deletion import delete_account
from characters.models import Campaign, Character, Seat
from characters.ui import decorators
from rulesets.core import evaluation
from rulesets.core.entries import Entry
from tests.characters.campaign_support import SampleCampaign
from tests.characters.support import Controls, edit, fresh, make, spy

pytestmark = pytest.mark.django_db(transaction=True)
NO_STARTER = {"ruling_starter_content": "False"}


@pytest.fixture
def table():
    table = SampleCampaign("ail")
    table.campaign.store_entries([Entry(kind="trait", id="salt", name="Salt")])
    table.character = table.seat(table.ann)
    return table


def press_last_form(table, address, fields=None):
    form = Controls(table.gm.get(address)).forms[-1]
    buttons = {each["name"]: each["value"] for each in form["buttons"] if each.get("name") == "confirm"}
    return table.gm.post(address, form["fields"] | buttons | (fields or {}))


def import_pack(table):
    preview = table.gm.post(table.url("import_content"), {"kind": "trait", "pasted": "name,cost\nSalt,2"})
    return press_last_form(table, preview.url)


CHANGES = {
    "rules": lambda table: table.save_rules(**NO_STARTER),
    "allowed": lambda table: table.gm.post(table.url("allow_content"), {"all": "bar"}),
    "entry": lambda table: press_last_form(table, table.url("edit_entry", "trait", "salt"), {"entry-name": "Pepper"}),
    "deletion": lambda table: press_last_form(table, table.url("delete_entry", "trait", "salt")),
    "pack": import_pack,
    "award": lambda table: table.gm.post(table.url("grants"), {"to": table.character.pk, "cp": 4}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_no_character_is_evaluated_under_the_lock(table, monkeypatch, change):
    locked = spy(monkeypatch, evaluation, "Build", lambda: connection.in_atomic_block)
    CHANGES[change](table)
    assert set(locked) == {False}


def test_a_preview_takes_no_lock(table, monkeypatch):
    commits = spy(monkeypatch, connection, "commit", list)
    assert table.gm.post(table.url("allow_content"), {"all": "bar"}).context["impacts"]
    assert not commits


def just_before_the_lock(monkeypatch, write):
    once = decorators.once

    def write_first(view):
        write()
        return once(view)

    monkeypatch.setattr(decorators, "once", write_first)


def test_a_players_edit_during_the_judging_is_kept_and_gets_the_new_rules(table, monkeypatch):
    character = table.character
    just_before_the_lock(monkeypatch, lambda: edit(character, character.document.with_answers({"story": "Late."})))
    table.save_rules(**NO_STARTER)
    assert fresh(character).document.answer("story") == "Late."
    assert fresh(character).file["rulings"]["starter_content"] is False


def test_an_entry_that_is_added_during_the_judging_is_kept(table, monkeypatch):
    entries = [*table.campaign.all_entries(), Entry(kind="trait", id="late", name="Late")]
    just_before_the_lock(monkeypatch, lambda: table.campaign.store_entries(entries))
    CHANGES["entry"](table)
    assert [entry.name for entry in Campaign.objects.get().all_entries()] == ["Pepper", "Late"]


def test_a_campaign_is_emptied_in_several_transactions(table, monkeypatch):
    for _ in range(29):
        table.start_character(table.bo)
    seats = spy(monkeypatch, connection, "commit", Seat.objects.count)
    table.gm.post(table.url("delete_campaign"), {"name": table.campaign.name})
    assert seats[0] > seats[-1] == Campaign.objects.count() == 0


def test_an_accounts_characters_are_deleted_in_several_transactions(user, monkeypatch):
    for _ in range(30):
        make(user, "cradle")
    characters = spy(monkeypatch, connection, "commit", Character.objects.count)
    delete_account(user)
    assert characters[0] > characters[-1] == 0
