"""A character in a campaign, and the advancement page, for the tests of advancement and history."""

from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client

from characters.models import Campaign, Member
from tests.characters.campaign_support import seat_character
from tests.characters.support import Controls, Tab, fresh, make, url


def join_new_campaign(character, gm, **rules):
    """Bring the character to a new campaign of this GM."""
    campaign = Campaign.objects.create(name=f"{gm}'s table", game_id=character.game_id, **rules)
    campaign.members.create(user=gm, role=Member.Role.OWNER)
    campaign.members.create(user=character.owner)
    with transaction.atomic():
        seat_character(fresh(character), campaign, character.owner)
    return campaign


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture(name="table")
def table_fixture(user, other_user, django_user_model):
    """`table(game)` seats Robin's character with Morgan as GM and Sam as a fellow player."""

    def set_up(game_or_file, **rules):
        character = make(user, game_or_file, finish=True)
        campaign = join_new_campaign(character, other_user, **rules)
        sam = django_user_model.objects.create_user("Sam")
        campaign.members.create(user=sam)
        stranger = django_user_model.objects.create_user("Stranger")
        clients = {"gm": client_of(other_user), "fellow": client_of(sam), "stranger": client_of(stranger)}
        return SimpleNamespace(character=fresh(character), campaign=campaign, sam=sam, **clients)

    return set_up


def form_with(client, path, verb=None):
    """Return what the page's form with this button would post. Without a verb, its last form."""
    for form in reversed(Controls(client.get(path)).forms):
        if verb is None or any(button.get("value") == verb for button in form["buttons"]):
            return form["fields"] | ({"do": verb} if verb else {})
    raise AssertionError(f"{path} has no button {verb}")


def press(client, character, verb, **fields):
    """Press a button of the advancement page."""
    path = url("career", character)
    return client.post(path, form_with(client, path, verb) | fields, follow=True)


def open_advance(client, character, number):
    return Tab(client, character, number, "spend")


def open_plan(client, character, number=1):
    return Tab(client, character, number, "plan_part")


def press_named(tab, verb):
    """Press the button with this verb, whatever its argument."""
    return tab.press(next(button for button in tab.buttons if button.startswith(verb)))


def totals(character, *keys):
    return tuple(fresh(character).evaluation.values.totals.get(key) for key in keys)


def advances(character):
    return fresh(character).document.advances
