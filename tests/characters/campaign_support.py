"""A campaign with its members, for the tests of the web side."""

import secrets
from contextlib import contextmanager

from django.db import transaction
from django.test import Client
from django.urls import reverse

from characters.models import Campaign, Character, Seat, User
from characters.services.saving import create_character
from characters.services.seats import join_campaign, starting_document
from tests.characters.support import Controls, fresh, make, url
from tests.conftest import PASSWORD


def new_user_client(name):
    """Create an account, and return a client that is signed in to it and has it as `user`."""
    client = Client()
    client.user = User.objects.create_user(f"{name} {secrets.token_hex(4)}", password=PASSWORD)
    client.force_login(client.user)
    return client


@contextmanager
def rolled_back():
    """Take back whatever the block writes to the database."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def seat_character(character, campaign, by):
    """Bring a character to a campaign, without the ask that any dice from before joining would raise."""
    join_campaign(character, campaign, by)
    seat = character.seat
    seat.brought_dice = [kind for kind in seat.brought_dice if kind != "rolled"]
    seat.save()


class SampleCampaign:
    """A campaign, with a signed-in client for its GM (`gm`) and each of two players (`ann` and `bo`)."""

    def __init__(self, game, **settings):
        self.campaign = Campaign.objects.create(name="The Long Haul", game_id=game, **settings)
        self.gm = self.add_member("Gale", "owner")
        self.ann = self.add_member("Ann")
        self.bo = self.add_member("Bo")

    def add_member(self, name, role="player"):
        client = new_user_client(name)
        client.member = self.campaign.members.create(user=client.user, role=role)
        return client

    def url(self, name, *more):
        return reverse(name, args=[self.campaign.pk, *more])

    def seat(self, client, file=None, answers=None):
        """Bring a finished character, by default the game's first case."""
        character = make(client.user, file or self.campaign.game_id, answers, finish=True)
        seat_character(character, Campaign.objects.get(pk=self.campaign.pk), client.user)
        return fresh(character)

    def start_character(self, client, *, npc=False):
        character = Character(owner=client.user, game_id=self.campaign.game_id)
        character.seat = Seat(campaign=Campaign.objects.get(pk=self.campaign.pk), npc=npc)
        create_character(character, starting_document(character), event="")
        return fresh(character)

    def post_review(self, character, do, **fields):
        fields = {"do": do, "revision": fresh(character).revision} | fields
        return self.gm.post(url("review", character), fields, follow=True)

    def post_rules(self, **changes):
        fields = Controls(self.gm.get(self.url("rules"))).forms[-1]["fields"] | changes
        return self.gm.post(self.url("rules"), fields, follow=True)

    def save_rules(self, **changes):
        """Save the rules, confirming the preview if there is one."""
        answer = self.post_rules(**changes)
        form = Controls(answer).forms[-1]
        for button in form["buttons"]:
            if button.get("name") == "confirm":
                answer = self.gm.post(self.url("rules"), form["fields"] | {"confirm": button["value"]}, follow=True)
        assert "The rules are saved" in answer.text
