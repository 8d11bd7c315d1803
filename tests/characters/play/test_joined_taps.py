"""A fast tap brings along the earlier ones that its page has no answer to yet."""

import re
from urllib.parse import urlencode

import pytest

from characters.ui.play_forms import MOST_PRESSES
from tests.characters.play.support import act, pools, refusal
from tests.characters.support import make


@pytest.fixture
def character(user):
    return make(user, "ad-astra")


def make_tap(token, key="hp", sign=-1, amount=1):
    return {"token": token, "key": key, "sign": sign, "amount": amount}


def send(client, character, *taps):
    return act(client, character, "pool", **taps[-1], earlier=[urlencode(tap) for tap in taps[:-1]])


@pytest.mark.parametrize("requests", [["abc"], ["a", "ab", "abc"], ["abc", "ab", "a"], ["ab", "bc", "b", "c"]])
def test_each_tap_counts_once_however_the_requests_overlap(player, character, requests):
    full = pools(character)["hp"]
    taps = {"a": make_tap("a", amount=1), "b": make_tap("b", amount=2), "c": make_tap("c", amount=4)}
    for names in requests:
        send(player, character, *(taps[name] for name in names))
    assert pools(character)["hp"] == full - 7


def test_taps_are_carried_out_in_order(player, character):
    full = pools(character)["hp"]
    send(player, character, make_tap("a", sign=1), make_tap("b"))
    assert pools(character)["hp"] == full - 1


def test_the_answer_names_what_undo_takes_back_for_each_tap(player, character):
    answer = send(player, character, make_tap("a"), make_tap("b", sign=1), make_tap("c", sign=1))
    damage, healing = character.play_events.order_by("id")
    assert re.search(r'id="done" value="(.*?)"', answer.text)[1] == f"{damage.pk},{healing.pk},"


def test_nothing_after_a_refused_tap_is_carried_out(player, character):
    before = pools(character)
    send(player, character, make_tap("a"), make_tap("b", "heroism", amount=9), make_tap("c"))
    assert pools(character) == before | {"hp": before["hp"] - 1}


def test_too_many_taps_are_refused(player, character):
    answer = send(player, character, *(make_tap(number) for number in range(MOST_PRESSES + 1)))
    assert refusal(answer) == "At most 20 taps can be sent together."
