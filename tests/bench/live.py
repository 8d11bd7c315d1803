"""Across the table: how soon one page shows what another did, and what open pages cost while nothing happens."""

import os
import time
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path

from django.conf import settings

from characters.common.streams import RECHECK_SECONDS
from config.server.streams import HEARTBEAT_SECONDS
from tests.bench.browser import open_chromium
from tests.bench.cast import Party
from tests.bench.report import ms, verdict
from tests.bench.rows import row
from tests.bench.timing import Sample, Samples
from tests.characters.support import GAMES, url
from tests.server import begin_request, serving

PARTY = 5
HITS = 20
MOST_TIMES_THE_SCREEN = 2
TABS = 500
MOST_OF_A_CORE = 0.05
IDLE_SECONDS = HEARTBEAT_SECONDS + 2
# Both pages read the one clock of this machine: at the click, and just after the frame in which a number has changed.
WATCH = """() => {
    const numbers = () => [...document.querySelectorAll("[data-number]")].map((each) => each.textContent).join();
    const before = numbers();
    window.shown = new Promise((resolve) => new MutationObserver((_, observer) => {
        if (numbers() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    }).observe(document.body, { subtree: true, childList: true, characterData: true }));
}"""
HIT = """([character, button]) => new Promise((resolve) => setTimeout(() => {
    document.getElementById(`tick-${character}`).checked = true;
    const clicked = Date.now();
    document.getElementById(button).click();
    window.shown.then((shown) => resolve([clicked, shown]));
}, 200))"""


@row("The GM's damage on the player's page")
def damage_across(run):
    tables = []
    for game in GAMES:
        party = Party(game, run.chance, PARTY)
        visitor, character = party.players[0]
        tables.append((game, party.gm, url("screen", party.campaign), visitor, character))
    own = Samples()
    across = Samples()
    with open_chromium() as new_page:
        for game, gm, screen_url, player, character in tables:
            with new_page(gm) as screen, new_page(player) as sheet:
                screen.goto(screen_url)
                sheet.goto(url("sheet", character))
                # The first few warm both workers up.
                for on_screen, on_sheet in islice(_time_hits(screen, sheet, character), 4, 4 + HITS):
                    own.append(Sample(game, on_screen))
                    across.append(Sample(game, on_sheet))
    yield {
        "Across the table": "The GM's damage on the player's page",
        "Median": ms(across.median),
        "p95": ms(across.p95),
        "n": len(across),
        "The GM's own screen": f"{ms(own.median)}, {ms(own.p95)} at p95",
        "Ratio at p95": f"{across.p95 / own.p95:.2f} x",
        "Target": f"{MOST_TIMES_THE_SCREEN} x",
        "Result": verdict(time=across.p95 <= MOST_TIMES_THE_SCREEN * own.p95),
    }


def _time_hits(screen, sheet, character):
    """Damage and heal in turn, by the buttons for the ticked, which show nothing before the server has answered."""
    for button in cycle(("take", "give")):
        screen.evaluate(WATCH)
        sheet.evaluate(WATCH)
        clicked, shown = screen.evaluate(HIT, [str(character.pk), button])
        yield (shown - clicked) / 1000, (sheet.evaluate("window.shown") - clicked) / 1000


@row("Idle pages")
def idle_pages(run):
    pages = [each for game in GAMES * 2 for each in _list_live_pages(Party(game, run.chance, PARTY))]
    requests = _count_requests(pages[:4])
    with serving(settings.DATA_DIR) as server, ExitStack() as streams:
        for visitor, address in pages * 2:
            _open_stream(server, visitor, address).close()
        began = _read_cpu_seconds(server)
        for visitor, address in islice(cycle(pages), TABS):
            streams.enter_context(closing(_open_stream(server, visitor, address)))
        time.sleep(1)
        opened = _read_cpu_seconds(server)
        time.sleep(IDLE_SECONDS)
        idle = (_read_cpu_seconds(server) - opened) / IDLE_SECONDS
    # Each stream is checked again now and then, which costs less than opening it did.
    rechecks = (opened - began) / RECHECK_SECONDS
    yield {
        "Idle pages": f"{IDLE_SECONDS} s",
        "Requests of a sheet, roster, Rolls and screen": requests,
        f"{TABS} tabs, of a core": f"{idle:.1%}",
        "With their rechecks, at most": f"{idle + rechecks:.1%}",
        "Target": f"none, {MOST_OF_A_CORE:.0%}",
        "Result": verdict(requests=not requests, processor=idle + rechecks <= MOST_OF_A_CORE),
    }


def _list_live_pages(party):
    gms = [(party.gm, url(name, party.campaign)) for name in ("screen", "roster", "rolls")]
    return gms + [(visitor, url("sheet", character)) for visitor, character in party.players]


def _count_requests(pages):
    requests = []
    with open_chromium() as new_page, ExitStack() as stack:
        tabs = [stack.enter_context(new_page(visitor)) for visitor, _ in pages]
        for tab, (_, address) in zip(tabs, pages, strict=True):
            with tab.expect_response("**/*?stream"):
                tab.goto(address)
        tabs[0].wait_for_timeout(3000)  # A sheet is still storing its copy for use offline.
        for tab in tabs:
            tab.on("request", lambda request: requests.append(request.url))
        tabs[0].wait_for_timeout(IDLE_SECONDS * 1000)
    return len(requests)


def _open_stream(server, visitor, address):
    connection = begin_request(server, "GET", f"{address}?stream", visitor.browser_headers)
    assert b"text/event-stream" in connection.recv(4096)
    return connection


def _read_cpu_seconds(server):
    """Add up the time of the server's process and of its workers."""
    ticks = 0
    parent = server.process.pid
    for pid in (parent, *Path(f"/proc/{parent}/task/{parent}/children").read_text().split()):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")
