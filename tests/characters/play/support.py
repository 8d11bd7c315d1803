"""Pressing play mode's buttons as its script does."""

import re
import secrets

from characters.services.play_state import build_kit
from tests.characters.support import fresh, url

LIVE = {"HX-Request": "true"}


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
    """Opens a live page, and returns a function that polls it."""
    tag = "".join(re.findall(r'value="(\w+)" data-tag', client.get(path).text))
    return lambda: client.get(path, {"tag": tag}, headers=LIVE)
