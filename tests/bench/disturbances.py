"""What goes on around a crowd of players: clients that stall, and one person's large import."""

import http.client
from contextlib import ExitStack, contextmanager
from random import Random

from django.urls import reverse

from characters.services.portraits import save_portrait
from rulesets.core.generator import generate
from tests.bench.cast import multiply_characters, save
from tests.bench.visitor import Visitor, over_loopback
from tests.characters.support import GAMES
from tests.server import begin_request

HALF_SENT_UPLOADS = 30
UNREAD_DOWNLOADS = 10


class StalledClients:
    """An account whose archive is larger than the buffers between the server and a client."""

    def __init__(self, chance):
        self.visitor = Visitor("Stalled")
        for number in range(40):
            character = save(self.visitor, generate(GAMES[0], chance))
            save_portrait(character, Random(number).randbytes(300_000))

    @contextmanager
    def connected(self, server):
        headers = self.visitor.browser_headers
        with ExitStack() as stack:
            for _ in range(HALF_SENT_UPLOADS):
                upload = begin_request(server, "POST", reverse("data"), headers | {"Content-Length": 10**6}, b"half")
                stack.enter_context(upload)
            for _ in range(UNREAD_DOWNLOADS):
                download = stack.enter_context(begin_request(server, "GET", reverse("account_archive"), headers))
                response = stack.enter_context(http.client.HTTPResponse(download))
                response.begin()
                assert response.status == 200, f"The archive gave {response.status}"
            yield


class LargeImport:
    """An archive of many characters, and an account to import it into."""

    def __init__(self, chance, size):
        exporter = Visitor("Exporter")
        multiply_characters(chance, [exporter.user], size)
        self.archive = exporter.get(reverse("account_archive")).content
        self.size = size
        self.visitor = Visitor("Importer")

    def run(self, server):
        self.visitor.send = over_loopback(server)
        self.visitor.upload(reverse("data"), {"file": self.archive})
        stored = self.visitor.user.characters.count()
        assert stored == self.size, f"The import stored {stored} of {self.size} characters"
