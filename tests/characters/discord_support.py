"""A stand-in for Discord on loopback."""

import json
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from characters.services.discord import outbox

TOKEN = "made-up_" * 8
ADDRESS = f"https://discord.com/api/webhooks/{'1' * 18}/{TOKEN}"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stand_in = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stand_in.requests.append({"path": self.path, "agent": self.headers["User-Agent"], **body})
        stand_in.was_called.set()
        stand_in.may_answer.wait(30)
        status, headers = stand_in.replies.pop(0) if stand_in.replies else (200, {})
        if status is None:
            return
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        """Print nothing."""


class StandIn(ThreadingHTTPServer):
    """It answers with each (status, headers) of `replies`, and then with 200. A status of None hangs up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.replies = []
        self.was_called = threading.Event()
        self.may_answer = threading.Event()
        self.may_answer.set()

    def make_connection(self):
        return HTTPConnection("127.0.0.1", self.server_port, timeout=30)

    def wait_for_posts(self):
        """Return the requests, once nothing more waits to be sent."""
        self.may_answer.set()
        for each in list(outbox.outboxes.values()):
            each.thread.join(30)
        return self.requests


@contextmanager
def standing_in():
    with StandIn() as stand_in:
        threading.Thread(target=stand_in.serve_forever, args=[0.01], daemon=True).start()
        yield stand_in
        stand_in.wait_for_posts()
        stand_in.shutdown()
