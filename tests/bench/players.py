"""Players and GMs who act at random against a server, and keep a record of all that it acknowledged."""

import http.client
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field

from characters.services import play
from characters.services.access import Access
from characters.wizard.fields import mark_text
from rulesets.core import limits
from tests.bench.timing import Sample, Samples
from tests.bench.visitor import LIVE, CutOff, cut_off, over_loopback
from tests.characters.support import url
from tests.server import PATIENCE

POOL = "own:tally"
"""So large that no change to it is ever cut short."""
RESENT = 0.15
CUT = 0.05


@dataclass
class Record:
    """What one character should hold. Its player and its GM only ever append to the lists."""

    character: object
    story: str
    appearance: str
    spent: list = field(default_factory=list)
    rolls: list = field(default_factory=list)
    """Labels, each with its faces if the answer gave them."""
    adjustments: list = field(default_factory=list)
    edits: list = field(default_factory=list)

    @classmethod
    def of(cls, character):
        play.add_pool(Access(character, character.owner, ""), "Tally", limits.AMOUNT)
        return cls(character, *(character.document.answer(key) or "" for key in ("story", "appearance")))


class Line:
    """The way to the server that is up now."""

    def __init__(self):
        self.server, self.up = None, threading.Event()
        self.samples, self.resent, self.cut_off = Samples(), [], []
        self.cut_by_clients = []

    def connect(self, server):
        self.server = server
        self.up.set()


class Actor:
    def __init__(self, visitor, line, chance):
        self.visitor, self.line, self.chance, self._server = visitor, line, chance, None

    def ask(self, request, *, writes=False):
        """Like the pages' scripts, it sends the same again until it has an answer, if the server was killed."""
        line = self.line
        while True:
            assert line.up.wait(PATIENCE), "The server did not come back"
            if self._server is not (server := line.server):
                self._server, self.visitor.send = server, over_loopback(server)
            try:
                if writes and self.chance.random() < CUT:
                    self._send_cut_off(request, server)
                began = time.perf_counter()
                reply = request(self.visitor)
            except (OSError, http.client.HTTPException) as error:
                if line.up.is_set() and line.server is server:
                    raise
                if writes and not isinstance(error, ConnectionRefusedError):
                    line.cut_off.append(server.process.pid)
            else:
                line.samples.append(Sample("write" if writes else "read", time.perf_counter() - began))
                return reply

    def _send_cut_off(self, request, server):
        """If the server took the part for the whole, the audit finds a wrong text or a change made twice."""
        unlucky = copy(self.visitor)
        unlucky.send = cut_off(server, self.chance)
        with suppress(CutOff):
            request(unlucky)
        self.line.cut_by_clients.append(request)

    def write(self, request):
        """Sometimes twice, on two connections at once or one after the other, as a double click or a retry is."""
        if self.chance.random() >= RESENT:
            return self.ask(request, writes=True)
        self.line.resent.append(request)
        twin = Actor(copy(self.visitor), self.line, self.chance)
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(twin.ask, request, writes=True)
            if self.chance.random() < 0.5:
                first.result()
            self.ask(request, writes=True)
            return first.result()

    def post(self, address, fields, headers=None, expect=200):
        fields = fields | {"token": secrets.token_hex(8)}
        return self.write(lambda visitor: visitor.post(address, fields, headers, expect=expect))

    def call(self, address, data):
        data = data | {"token": secrets.token_hex(8)}
        return self.write(lambda visitor: visitor.api("POST", address, data))

    def read(self, address):
        return self.ask(lambda visitor: visitor.get(address))


class Player(Actor):
    def __init__(self, visitor, line, chance, record):
        super().__init__(visitor, line, chance)
        self.record, self.character, self.api = record, record.character, f"characters/{record.character.pk}"
        self.writes = {self.edit: 25, self.replace: 5, self.tap: 20, self.api_tap: 5, self.roll: 15, self.api_roll: 5}
        self.reads = {self.look: 25}

    def edit(self):
        """It says which story it saw, so the loss of an earlier edit shows at once, as a clash."""
        record, mark = self.record, secrets.token_hex(4)
        story = f"{record.story} {mark}".strip()
        fields = {"story": story, "seen:story": mark_text(record.story)}
        self.post(url("step", self.character, "details"), fields, LIVE)
        record.story = story
        record.edits.append(mark)

    def replace(self):
        """Reads, changes and writes the whole file, and starts again if the GM came in between."""
        record, mark = self.record, secrets.token_hex(4)
        while mark not in (read := self.ask(lambda visitor: visitor.api("GET", self.api))).text:
            whole = read.json()
            choices = whole["file"]["choices"]
            choices["appearance"] = f"{choices.get('appearance', '')} {mark}".strip()
            request = ("PUT", f"{self.api}?revision={whole['revision']}", whole["file"])
            if self.ask(lambda v, request=request: v.api(*request, expect=(200, 409)), writes=True).status == 200:
                break
        record.appearance = f"{record.appearance} {mark}".strip()
        record.edits.append(mark)

    def tap(self):
        amount = self.chance.randint(1, 9)
        self.post(url("play_action", self.character, "pool"), {"key": POOL, "sign": -1, "amount": amount}, LIVE)
        self.record.spent.append(amount)

    def api_tap(self):
        amount = self.chance.randint(1, 9)
        self.call(f"{self.api}/pools", {"pool": POOL, "amount": -amount})
        self.record.spent.append(amount)

    def roll(self):
        label = secrets.token_hex(4)
        self.post(url("play_action", self.character, "roll"), {"dice": "4d20", "label": label}, LIVE)
        self.record.rolls.append((label, None))

    def api_roll(self):
        label = secrets.token_hex(4)
        self.record.rolls.append(
            (label, self.call(f"{self.api}/rolls", {"dice": "4d20", "label": label}).json()["faces"])
        )

    def look(self):
        character = self.character
        pages = (url("sheet", character), url("sheet", character), url("roster", character.seat.campaign))
        self.read(self.chance.choice(pages))

    def print(self):
        assert self.read(url("pdf", self.character)).content.startswith(b"%PDF"), "The answer is no PDF"


class GM(Actor):
    def __init__(self, party, line, chance, records):
        super().__init__(party.gm, line, chance)
        self.campaign, self.records = party.campaign, records
        self.writes, self.reads = {self.adjust: 2, self.hit_the_party: 2}, {self.look: 1}

    def adjust(self):
        record, label = self.chance.choice(self.records), secrets.token_hex(4)
        key = next(key for key in self.campaign.game.adjustable if key in record.character.evaluation.values)
        amount = -1 if len(record.adjustments) % 2 else 1
        fields = {"do": "adjust", "adjust-key": key, "adjust-amount": amount, "adjust-label": label}
        self.post(url("review", record.character), fields, expect=302)
        record.adjustments.append(label)

    def hit_the_party(self):
        amount, party = self.chance.randint(1, 9), [record.character.pk for record in self.records]
        fields = {"key": POOL, "sign": -1, "amount": amount, "characters": party}
        self.post(url("screen_action", self.campaign, "pools"), fields, LIVE)
        for record in self.records:
            record.spent.append(amount)

    def look(self):
        self.read(url("screen", self.campaign))
