"""Random characters and campaigns, saved through the product's own write path."""

import uuid
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from characters.models import Campaign, Character, CharacterVersion, PlayEvent
from characters.services.play_state import build_kit
from characters.services.saving import create_character
from characters.services.seats import join_campaign
from rulesets.core.generator import generate
from tests.bench.visitor import LIVE, Visitor
from tests.characters.support import GAMES, fresh, url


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


def play_sessions(party, count):
    """Plays a little, and copies it into so many sessions. In each, a player has 35 rolls, 5 payments and 10 hits."""
    campaign = party.campaign
    for visitor, character in party.players:
        actions = {
            "roll": {"dice": "2d6"},
            "money": {"amount": 1, "sign": 1, "label": "Wages"},
            "pool": {"key": next(iter(build_kit(character).pools)), "sign": -1},
        }
        for action, fields in actions.items():
            visitor.post(url("play_action", character, action), fields, LIVE)
    first = list(campaign.play_events.order_by("id").values())
    evening = [event for event in first for _ in range(35 if event["roll"] else 5 if event["payment"] else 10)]
    for number in range(1, count + 1):
        at = timezone.now() - timedelta(weeks=count - number)
        campaign.sessions.create(number=number, started_at=at, digest_from=at if number == count else None)
        PlayEvent.objects.bulk_create(PlayEvent(**event | {"id": None, "at": at}) for event in evening)
        party.gm.post(url("encounter_action", campaign, "create"), {"name": f"Ambush {number}"}, expect=302)


@transaction.atomic
def multiply_characters(chance, owners, count):
    """Copies of a few random characters, each with its history, straight into the tables."""
    visitor = Visitor()
    originals = [save(visitor, generate(game, chance)) for game in GAMES * 3]
    copies = [
        (uuid.uuid4().hex, owners[n % len(owners)].pk, originals[n % len(originals)].pk.hex) for n in range(count)
    ]
    _copy_rows(Character, "id", "owner_id", copies)
    _copy_rows(CharacterVersion, "character_id", "by_id", copies)
    visitor.user.delete()


def _copy_rows(model, character, user, copies):
    table = model._meta.db_table
    rest = ", ".join(f'"{f.column}"' for f in model._meta.concrete_fields if f.column not in ("id", character, user))
    sql = f"INSERT INTO {table} ({character}, {user}, {rest}) SELECT %s, %s, {rest} FROM {table} WHERE {character} = %s"
    with connection.cursor() as cursor:
        cursor.executemany(sql, copies)
