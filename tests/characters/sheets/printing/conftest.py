from types import SimpleNamespace

import pytest
from django.test import Client

from characters.models import Campaign, Character, Member, Seat
from tests.characters.support import fresh, make


@pytest.fixture
def table(user, player, django_user_model):
    """Robin's shared character at a table, an NPC, and a client for each kind of reader."""
    campaign, clients, users = Campaign.objects.create(name="Long Dark", game_id="cradle"), {}, {}
    Member.objects.create(campaign=campaign, user=user)
    for name, role in {"gm": "owner", "co_gm": "gm", "fellow": "player", "stranger": None}.items():
        users[name], clients[name] = django_user_model.objects.create_user(name), Client()
        clients[name].force_login(users[name])
        if role:
            Member.objects.create(campaign=campaign, user=users[name], role=role)
    character = make(user, "cradle", {"story": "Born adrift.", "secrets": "Informer"}, finish=True)
    npc = make(users["gm"], "cradle", {"name": "Villain", "secrets": "Coward"}, finish=True)
    Seat.objects.create(character=character, campaign=campaign)
    Seat.objects.create(character=npc, campaign=campaign, npc=True)
    Character.objects.filter(pk=character.pk).update(share_token="token")
    return SimpleNamespace(
        campaign=campaign, character=fresh(character), npc=fresh(npc), owner=player, visitor=Client(), **clients
    )
