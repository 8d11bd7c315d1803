"""An answer to a tap leaves out the cards that the page has already."""

import re
import secrets

import pytest

from characters.ui.fragments import SHOWN_HEADER
from tests.characters.play.support import LIVE, act, change
from tests.characters.support import GAMES, make, url


def read_fingerprints(response):
    return dict(re.findall(r' id="([^"]+)"[^>]* data-fingerprint="(\w+)"', response.text))


def tap(client, character, page, action, **fields):
    headers = LIVE | {SHOWN_HEADER: " ".join(read_fingerprints(page).values())}
    return client.post(url("play_action", character, action), {"token": secrets.token_hex(8)} | fields, headers=headers)


@pytest.mark.parametrize("game", GAMES)
def test_a_plain_roll_sends_no_card_but_the_log(player, user, game):
    character = make(user, game)
    act(player, character, "roll", dice="d6")  # Where a game has no dice, its cards remember these.
    answer = tap(player, character, player.get(url("sheet", character)), "roll", dice="d6")
    assert set(read_fingerprints(answer)) == {"recent"}


def test_a_card_that_is_left_out_keeps_its_place(player, user):
    character = make(user, "ad-astra")
    answer = tap(player, character, player.get(url("sheet", character)), "roll", dice="d6")
    assert '<section id="inventory" data-kept></section>' in answer.text


def test_a_card_that_another_tab_changed_is_sent(player, user):
    character = make(user, "ail")
    page = player.get(url("sheet", character))
    change(player, character, "willpower", -1)
    assert "pool-willpower" in read_fingerprints(tap(player, character, page, "roll", dice="d6"))
