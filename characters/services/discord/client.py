"""Reads a webhook's address, and makes one request to Discord. No error or result here holds the address."""

import json
import math
import re
from enum import Enum, auto
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any, NamedTuple

from characters.common.errors import Refused

ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(?P<id>\d{17,20})/(?P<token>[\w-]{40,200})/?(?:\?thread_id=(?P<thread>\d{17,20}))?",
    re.ASCII,
)
HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (Musterbook, 1)"}
"""Discord may block a request whose agent has another form."""
TIMEOUT_SECONDS = 5
DEFAULT_WAIT_SECONDS = 2.0
LONGEST_WAIT_SECONDS = 3600.0


class Verdict(Enum):
    """How one request to Discord ended."""

    POSTED = auto()
    LIMITED = auto()
    """It came too soon, and was not posted."""
    UNAVAILABLE = auto()
    """It was not posted, but another try may work."""
    REJECTED = auto()
    """Discord will not take this message."""
    FAILED = auto()
    """It is not to be tried again, since it may have been posted, or would fail again."""
    DEAD = auto()


class Reply(NamedTuple):
    verdict: Verdict
    problem: str = ""
    """What went wrong, in words for the GM."""
    wait: float = 0
    """The seconds that must pass before the next request."""
    is_global: bool = False
    """The wait holds for every webhook."""


def read_address(text: str) -> str:
    """Return the path to post to. Only a webhook's ids and token are taken from the text, and never its host."""
    found = ADDRESS.fullmatch(text.strip())
    if found is None:
        raise Refused(
            "That is not the address of a Discord webhook. Use Copy Webhook URL in Discord, and paste all of it. "
            "It begins with https://discord.com/api/webhooks/."
        )
    thread = f"&thread_id={found['thread']}" if found["thread"] else ""
    # Without `wait`, Discord reports no error for a message that it does not save.
    return f"/api/v10/webhooks/{found['id']}/{found['token']}?wait=true{thread}"


def make_connection() -> HTTPConnection:
    """Return a connection to Discord. No setting changes where it leads, and `http.client` follows no redirect."""
    return HTTPSConnection("discord.com", timeout=TIMEOUT_SECONDS)


def post(path: str, payload: dict[str, Any]) -> Reply:
    connection = make_connection()
    try:
        connection.connect()
    except OSError:
        connection.close()
        return Reply(Verdict.UNAVAILABLE, "This server could not reach Discord.", DEFAULT_WAIT_SECONDS)
    try:
        connection.request("POST", path, json.dumps(payload).encode(), HEADERS)
        with connection.getresponse() as response:
            return _read_reply(response)
    except (OSError, HTTPException):
        return Reply(Verdict.FAILED, "Discord did not answer.")
    finally:
        connection.close()


def _read_reply(response: HTTPResponse) -> Reply:
    status = response.status
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        is_global = response.getheader("X-RateLimit-Global") == "true"
        return Reply(Verdict.LIMITED, "Discord asks us to slow down.", _read_wait(response, "Retry-After"), is_global)
    is_spent = response.getheader("X-RateLimit-Remaining") == "0"
    wait = _read_wait(response, "X-RateLimit-Reset-After") if is_spent else 0
    if status in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
        return Reply(Verdict.POSTED, wait=wait)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        return Reply(Verdict.DEAD, "Discord does not know this webhook. It, or its channel, may have been deleted.")
    if status == HTTPStatus.FORBIDDEN:
        return Reply(Verdict.DEAD, "Discord does not let this webhook post.")
    if status == HTTPStatus.BAD_REQUEST:
        problem = "Discord refused the message. For a forum channel, end the address with ?thread_id= and a post's id."
        return Reply(Verdict.REJECTED, problem, wait)
    if status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE):
        return Reply(Verdict.UNAVAILABLE, f"Discord is unavailable ({status}).", max(wait, DEFAULT_WAIT_SECONDS))
    return Reply(Verdict.FAILED, f"Discord gave an unexpected answer ({status}).", wait)


def _read_wait(response: HTTPResponse, header: str) -> float:
    try:
        seconds = float(response.getheader(header, ""))
    except ValueError:
        return DEFAULT_WAIT_SECONDS
    return min(seconds, LONGEST_WAIT_SECONDS) if math.isfinite(seconds) and seconds > 0 else DEFAULT_WAIT_SECONDS
