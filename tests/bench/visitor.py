"""A signed-in person, whose requests go straight into the server's handler or over loopback to a server."""

import gzip
import http.client
import io
import json
import secrets
from dataclasses import dataclass
from functools import cache, cached_property
from urllib.parse import urlencode

from django.conf import settings
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from characters.models import ApiToken, User
from config.server.handler import RequestHandler
from tests.bench.in_process import HOST, through
from tests.characters.support import Controls, text_of
from tests.server import PATIENCE, begin_request

LIVE = {"HX-Request": "true"}


class WrongAnswer(Exception):
    pass


@dataclass
class Reply:
    path: str
    status: int
    headers: dict
    """By names in lower case."""
    body: bytes
    """As it travelled, compressed."""

    @cached_property
    def content(self):
        return gzip.decompress(self.body) if self.headers.get("content-encoding") == "gzip" else self.body

    @property
    def text(self):
        return self.content.decode(errors="replace")

    @property
    def request(self):
        return {"PATH_INFO": self.path}

    @property
    def forms(self):
        return Controls(self).forms

    def json(self):
        return json.loads(self.content)


@cache
def product():
    return through(RequestHandler())


def over_loopback(server):
    """One connection, kept alive, for one thread."""
    connection = http.client.HTTPConnection(HOST, server.port, timeout=PATIENCE)

    def send(method, address, headers, body):
        connection.request(method, address, body or None, headers)
        response = connection.getresponse()
        return response.status, response.getheaders(), response.read()

    return send


class CutOff(Exception):
    pass


def cut_off(server, chance):
    """A way to send requests that hangs up at a random point of the body, and raises `CutOff`."""

    def send(method, address, headers, body):
        headers = headers | {"Content-Length": len(body)}
        begin_request(server, method, address, headers, body[: chance.randrange(len(body))]).close()
        raise CutOff

    return send


class Visitor:
    def __init__(self, name="Player"):
        self.user = User.objects.create_user(f"{name} {secrets.token_hex(4)}")
        client, csrf = Client(), secrets.token_hex(16)
        client.force_login(self.user)
        session = client.cookies[settings.SESSION_COOKIE_NAME].value
        self.cookies = {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: csrf}
        self.browser_headers = {"Cookie": "; ".join(map("=".join, self.cookies.items())), "X-CSRFToken": csrf}
        self._program = {"Authorization": f"Bearer {ApiToken.issue(self.user, 'Bench')}"}
        self.send = product()

    def get(self, address, headers=None, *, expect=200):
        return self._ask("GET", address, self.browser_headers | (headers or {}), b"", expect)

    def post(self, address, fields, headers=None, *, expect=200):
        """Under a new token, unless `fields` has one."""
        body = urlencode({"token": secrets.token_hex(8)} | fields, doseq=True).encode()
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return self._ask("POST", address, self.browser_headers | form | (headers or {}), body, expect)

    def upload(self, address, fields, headers=None, *, expect=302):
        """Post a form whose bytes are files."""
        parts = {name: io.BytesIO(each) if isinstance(each, bytes) else each for name, each in fields.items()}
        headers = self.browser_headers | {"Content-Type": MULTIPART_CONTENT} | (headers or {})
        return self._ask("POST", address, headers, encode_multipart(BOUNDARY, parts), expect)

    def api(self, method, address, data=None, *, expect=200):
        body = b"" if data is None else json.dumps(data).encode()
        headers = self._program | {"Content-Type": "application/json"}
        return self._ask(method, f"/api/v1/{address}", headers, body, expect)

    def _ask(self, method, address, headers, body, expect):
        status, answered, content = self.send(method, address, headers | {"Accept-Encoding": "gzip, br"}, body)
        reply = Reply(address.partition("?")[0], status, {name.lower(): value for name, value in answered}, content)
        signed_out = "/accounts/" in reply.headers.get("location", "")
        if signed_out or status not in (expect if isinstance(expect, tuple) else (expect,)):
            raise WrongAnswer(f"{method} {address} gave {status}, not {expect}: {text_of(reply)[:1000]}")
        return reply
