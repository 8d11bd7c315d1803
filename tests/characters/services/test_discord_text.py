"""Addresses and messages as text. Nothing here is sent."""

import logging

import pytest

from characters.common.errors import Refused
from characters.services.discord.client import read_address
from characters.services.discord.messages import Message, describe_roll, escape
from config.server.logs import RedactingFormatter
from rulesets.core.play.dice import Dice, Result, Target
from tests.characters.discord_support import ADDRESS, TOKEN

PATH = f"/api/v10/webhooks/{'1' * 18}/{TOKEN}?wait=true"


@pytest.mark.parametrize(
    "start", ["discord.com/api", "discordapp.com/api", "ptb.discord.com/api", "discord.com/api/v9"]
)
def test_each_form_of_discords_address_gives_the_same_path(start):
    assert read_address(f" {ADDRESS.replace('discord.com/api', start)}\n") == PATH


def test_a_thread_is_kept():
    assert read_address(f"{ADDRESS}?thread_id={'2' * 18}") == f"{PATH}&thread_id={'2' * 18}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("https", "http"),
        ("discord.com", "discord.com.example"),
        ("discord.com", "discord.com@other.example"),
        ("discord.com", "user@discord.com"),
        ("discord.com", "discord.com:8443"),
        ("discord.com", "notdiscord.com"),
        ("discord.com", "other.example/discord.com"),
        ("webhooks", "channels"),
        ("1", "١"),
        (TOKEN, ""),
        (TOKEN, f"{TOKEN}/../other"),
        (TOKEN, f"{TOKEN}/slack"),
        (TOKEN, f"{TOKEN}?wait=false"),
        (TOKEN, f"{TOKEN}\r\nHost: other.example"),
    ],
)
def test_any_other_address_is_refused(old, new):
    with pytest.raises(Refused, match="not the address of a Discord webhook"):
        read_address(ADDRESS.replace(old, new))


def test_the_log_hides_an_address():
    assert TOKEN not in RedactingFormatter().format(logging.makeLogRecord({"name": "any", "msg": f"POST {PATH}"}))


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("**a** _b_ ~~c~~ `d` ||e||", r"\*\*a\*\* \_b\_ \~\~c\~\~ \`d\` \|\|e\|\|"),
        ("@everyone <@&1> <t:1>", r"\@everyone \<\@&1\> \<t\:1\>"),
        ("[a](https://b.example)", r"\[a\]\(https\:\/\/b\.example\)"),
        ("a\n# b\n- c\u202e\\", r"a \# b \- c\\"),
    ],
)
def test_markup_stays_text(text, escaped):
    assert escape(text) == escaped


@pytest.mark.parametrize("name", ["Clyde Barrow", "Lady DISCORDia", "everyone", "Guard #2", "\u200b"])
def test_a_name_that_discord_bars_stands_in_the_text(name):
    payload = Message(name, "7").build_payload()
    assert (payload["username"], payload["content"]) == ("Musterbook", f"**{escape(name) or 'Unnamed'}**\n7")


def test_a_long_name_is_cut_to_80_characters():
    assert Message("a" * 200, "7").build_payload()["username"] == "a" * 79 + "…"


def test_a_roll_shows_its_total_its_dice_and_its_terms():
    result = Result(
        label="Hold on",
        dice=Dice(2, 20, keep=1),
        faces=[4, 17],
        terms=(("Level", 3),),
        target=Target(20, "lives", "dies"),
    )
    assert describe_roll(result) == f"Hold on: **20** · Against 20\\: lives\n-# {result.dice} (~~4~~, 17) +3 Level"


def test_the_largest_roll_fits_a_message():
    result = Result(label="*" * 900, dice=Dice(100, 100), faces=[100] * 100, terms=(("_" * 200, 1),) * 20)
    assert len(Message("#" * 200, describe_roll(result)).build_payload()["content"]) <= 2000
