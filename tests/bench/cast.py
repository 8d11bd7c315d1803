"""Random characters and campaigns, saved through the product's own write path."""

from django.db import transaction

from characters.models import Campaign, Character
from characters.services.saving import create_character
from characters.services.seats import join_campaign
from rulesets.core.generator import generate
from tests.bench.visitor import Visitor
from tests.characters.support import GAMES, fresh


def save(visitor, document, *, finish=True):
    character = Character(owner=visitor.user)
    create_character(character, document, event="Generated", finish=finish)
    return fresh(character)


class Party:
    def __init__(self, game, chance, size=0):
        self.campaign = Campaign.objects.create(name="The Long Haul", game_id=game, rerolls=Campaign.Rerolls.FREE)
        self.gm, self.players = Visitor("GM"), []
        self.campaign.members.create(user=self.gm.user, role="owner")
        for _ in range(size):
            self.seat(generate(game, chance))

    @transaction.atomic
    def seat(self, document, *, finish=True):
        """A new player with this character."""
        visitor = Visitor()
        self.campaign.members.create(user=visitor.user)
        character = save(visitor, document, finish=finish)
        join_campaign(character, Campaign.objects.get(pk=self.campaign.pk), visitor.user)
        self.players.append((visitor, fresh(character)))
        return self.players[-1]


def seated_characters(chance, *, finish=True):
    """One of each game in a campaign, each with a label and its player."""
    for game in GAMES:
        yield f"{game} seated", *Party(game, chance).seat(generate(game, chance), finish=finish)


def starting_characters(chance, *, finish=True):
    """And one of each game outside any."""
    for game in GAMES:
        visitor = Visitor()
        yield game, visitor, save(visitor, generate(game, chance), finish=finish)
    yield from seated_characters(chance, finish=finish)
