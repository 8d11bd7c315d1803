"""Tables of players against the real server. Each run returns a line of figures and a list of faults."""

import os
import signal
import threading
import time
import traceback
from random import Random

from django.conf import settings
from django.db import connection

from rulesets.core.generator import generate
from tests.bench.audit import damage, discrepancies
from tests.bench.cast import Party
from tests.bench.disturbances import HALF_SENT_UPLOADS, UNREAD_DOWNLOADS, LargeImport, StalledClients
from tests.bench.players import GM, Line, Player, Record
from tests.bench.report import ms
from tests.characters.support import GAMES
from tests.server import serving, wait_until

AT_A_TABLE = 6
PRINTING = 2
"""Its weight among a player's acts, of about 100."""


class Crowd:
    def __init__(self, seed, size, *, reading=True, printing=False, pause=0):
        self.pause = pause
        self.chance = chance = Random(seed)
        self.line, self.faults, self.records, self.printed = Line(), [], [], []
        self._over, self._threads = threading.Event(), []
        parties = [Party(GAMES[n % len(GAMES)], chance) for n in range(max(len(GAMES), size // AT_A_TABLE))]
        for number in range(size):
            party = parties[number % len(parties)]
            party.seat(generate(party.campaign.game_id, chance))
        for party in parties:
            records = [Record.of(character) for _, character in party.players]
            self.records += records
            for (visitor, _), record in zip(party.players, records, strict=True):
                player = Player(visitor, self.line, Random(chance.random()), record)
                player.reads |= {lambda player=player: self.printed.append(player.print()): PRINTING * printing}
                self._enlist(player, reading)
            self._enlist(GM(party, self.line, Random(chance.random()), records), reading)
        self.gms = len(parties)
        connection.close()

    def _enlist(self, actor, reading):
        deeds = actor.writes | (actor.reads if reading else {})

        def act():
            try:
                while not self._over.wait(self.pause):
                    actor.chance.choices(list(deeds), list(deeds.values()))[0]()
            except Exception:
                self.faults.append(traceback.format_exc())

        self._threads.append(threading.Thread(target=act, daemon=True))
        self._threads[-1].start()

    def stop(self):
        """Everybody finishes what they are doing, so that nothing is in doubt."""
        self._over.set()
        for thread in self._threads:
            thread.join()

    def read_log(self, server):
        if "Traceback" in (log := server.output()) or " ERROR " in log:
            self.faults.append(f"The server logged:\n{log[:20_000]}")

    def audit(self):
        wrong = [each for record in self.records for each in discrepancies(record)]
        self.faults += wrong + damage()
        writes = sum(len(each.edits + each.adjustments + each.spent + each.rolls) for each in self.records)
        return {
            "Changes acknowledged": f"{writes:,}",
            "Sent twice": len(self.line.resent),
            "Cut by clients": len(self.line.cut_by_clients),
            "Discrepancies": len(wrong),
        }


def throng(seed, size, seconds, printing):
    crowd = Crowd(seed, size, printing=printing)
    samples = crowd.line.samples
    with serving(settings.DATA_DIR) as server:
        crowd.line.connect(server)
        wait_until(lambda: len(samples) >= size or crowd.faults)  # The workers' first requests load much.
        samples.clear()
        began = time.monotonic()
        time.sleep(seconds)
        crowd.stop()
        seconds = time.monotonic() - began
        crowd.read_log(server)
    line = {
        "Players": f"{size} and {crowd.gms} GMs",
        "Requests": f"{len(samples):,} in {seconds:.0f} s",
        "A second": round(len(samples) / seconds),
        "Median": ms(samples.median),
        "p95": ms(samples.p95),
        **({"PDFs": len(crowd.printed)} if printing else {}),
    }
    return line | crowd.audit() | {"Faults": len(crowd.faults)}, crowd.faults


def disturbed_throng(seed, size, seconds, imported):
    """The crowd plays among stalled clients, first for `seconds` and then for as long as a large import takes."""
    stalled = StalledClients(Random(seed))
    large_import = LargeImport(Random(seed), imported)
    crowd = Crowd(seed, size, pause=0.5)
    samples = crowd.line.samples
    with serving(settings.DATA_DIR) as server, stalled.connected(server):
        crowd.line.connect(server)
        time.sleep(seconds)
        before = len(samples)
        began = time.monotonic()
        try:
            large_import.run(server)
        except Exception:
            crowd.faults.append(traceback.format_exc())
        took = time.monotonic() - began
        crowd.stop()
        crowd.read_log(server)
    if not before:
        crowd.faults.append("Nobody was answered while the stalled clients were connected.")
    line = {
        "Stalled clients": HALF_SENT_UPLOADS + UNREAD_DOWNLOADS,
        "Requests": f"{len(samples):,}",
        "Import": f"{imported:,} in {took:.0f} s",
        "Slowest answer meanwhile": ms(max((each.seconds for each in samples[before:]), default=0)),
    }
    return line | crowd.audit() | {"Faults": len(crowd.faults)}, crowd.faults


def killings(seed, size, times):
    """A kill counts only if it cut a write off."""
    crowd, kills = Crowd(seed, size, reading=False), 0
    line = crowd.line
    while len(set(line.cut_off)) < times and not crowd.faults:
        with serving(settings.DATA_DIR) as server:
            crowd.faults += damage()
            enough = len(line.samples) + 2 * size
            line.connect(server)
            wait_until(lambda enough=enough: len(line.samples) >= enough or crowd.faults)
            time.sleep(crowd.chance.uniform(0, 0.1))
            line.up.clear()
            os.killpg(server.process.pid, signal.SIGKILL)  # `serving` gave it a process group of its own.
            kills += 1
            crowd.read_log(server)
        time.sleep(0.1)  # For the players to notice.
        if kills >= 2 * times + 2:
            crowd.faults.append("Too few kills came in mid-write.")
    with serving(settings.DATA_DIR) as server:
        line.connect(server)
        crowd.stop()
        crowd.read_log(server)
    figures = {"Kills in mid-write": len(set(line.cut_off)), "Writes cut off": len(line.cut_off)}
    return figures | crowd.audit() | {"Faults": len(crowd.faults)}, crowd.faults
