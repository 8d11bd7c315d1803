"""Pressing play mode's buttons as its script does."""

import re
import secrets

from characters.models import StatBlock
from characters.services.play_state import build_kit
from tests.characters.support import fresh, url

LIVE = {"HX-Request": "true"}
GUARDS = {"name": "Guard x5", "size0": 8, "defence": "14", "roll0": "Pistol", "dice0": "+3", "damage0": "2d6"}


def press(client, path, **fields):
    return client.post(path, {"token": secrets.token_hex(8)} | fields, headers=LIVE)


def act(client, character, what, **fields):
    return press(client, url("play_action", character, what), **fields)


def change(client, character, key, amount, **more):
    return act(client, character, "pool", key=key, sign=1 if amount > 0 else -1, amount=abs(amount), **more)


def refusal(answer):
    found = re.search(r'<p class="refusal"[^>]*>(.+?)</p>', answer.text)
    return found and found[1]


def pools(character):
    return {key: pool.current for key, pool in build_kit(fresh(character)).pools.items()}


def latest(character):
    return character.play_events.latest("id")


def watch(client, path):
    """Opens a live page, and returns a function that refreshes it."""
    tag = "".join(re.findall(r'value="(\w+)" data-tag', client.get(path).text))
    return lambda: client.get(path, {"tag": tag}, headers=LIVE)


def order(table, what, **fields):
    return press(table.gm, table.url("screen_action", what), **fields)


def prepare(table, what, **fields):
    return table.gm.post(table.url("encounter_action", what), {"token": what} | fields, follow=True)


def add_block(table, **fields):
    answer = order(table, "block", **GUARDS | fields)
    assert not refusal(answer)
    return f"block-{StatBlock.objects.latest('id').pk}"


def add_encounter(table, name="Ambush", **fields):
    prepare(table, "create", name=name)
    encounter = table.campaign.encounters.latest("id")
    table.gm.post(table.url("add_stat_block", encounter.pk), GUARDS | {"token": name} | fields)
    return encounter


def add_npc(table, client=None):
    """Return a finished NPC, made like the game's first case."""
    npc = table.seat(client or table.gm, answers={"name": "Vex"})
    npc.seat.npc = True
    npc.seat.save()
    return fresh(npc)
