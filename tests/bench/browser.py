"""Chromium against the real server."""

import json
import re
import shutil
import time
from contextlib import contextmanager, nullcontext

from django.conf import settings
from playwright.sync_api import sync_playwright

from rulesets.core.questions import Ranks
from tests.bench.cast import seated_characters
from tests.bench.report import kb, ms, verdict
from tests.bench.rows import row
from tests.bench.slow_line import RTT, slow_line
from tests.bench.timing import Sample, Samples
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.characters.support import url
from tests.server import serving

MOST_BYTES = 250_000
MOST_SHIFT = 0.02
# On loopback a font arrives before the first paint, and so could never shift anything.
FONT_LINE = {"offline": False, "latency": 40, "downloadThroughput": 1_250_000, "uploadThroughput": 1_250_000}
LOADED = """async () => {
    await document.fonts.ready;
    await new Promise((done) => setTimeout(done, 150));
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type: "layout-shift", buffered: true });
    const files = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
    return {
        shift: observer.takeRecords().reduce((sum, each) => sum + each.value, 0),
        // The copy for use offline reads each file again, from the cache.
        files: files.filter((each) => each.transferSize)
            .map((each) => [new URL(each.name).pathname, each.encodedBodySize]),
    };
}"""
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SLOWDOWN = 4
# Chromium otherwise loads its address bar's pages for each new context, which takes the processor for seconds.
NO_ADDRESS_BAR = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PaintHolding"
TRIES = 4
FAST_TAPS = 8
TAP_GAP = 0.12
# Times the latest tap, from its own time stamp to just after the first frame for which `isDone` holds.
WATCH = """(isDone) => {
    window.took = null;
    addEventListener("click", (event) => { window.tapped = event.timeStamp; }, { capture: true });
    new MutationObserver((_, observer) => {
        if (!isDone()) return;
        observer.disconnect();
        requestAnimationFrame(() => scheduler.postTask(() => {
            window.took = performance.now() - tapped;
        }, { priority: "user-blocking" }));
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}"""
# A page may be painted before all of it has come, so this waits for a frame that holds the whole first screen.
WATCH_PAINT = """requestAnimationFrame(function look() {
    if (!document.getElementById("second-lane")) return requestAnimationFrame(look);
    scheduler.postTask(() => { window.drawn = performance.now(); }, { priority: "user-blocking" });
})"""
PAINTED = """() => {
    const [paint] = performance.getEntriesByName("first-contentful-paint");
    return paint && window.drawn && Math.max(paint.startTime, drawn);
}"""


@contextmanager
def open_chromium(line=lambda server: nullcontext(server.url), **options):
    """Gives a function that opens a page with an empty cache. Django refuses queries meanwhile."""
    with serving(settings.DATA_DIR) as server, line(server) as address, sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
        chromium = playwright.chromium.launch(executable_path=path, args=[*CHROMIUM_FLAGS, NO_ADDRESS_BAR])

        @contextmanager
        def new_page(visitor):
            with chromium.new_context(base_url=address, **options) as context:
                cookies = visitor.cookies.items() if visitor else ()
                context.add_cookies([{"name": name, "value": value, "url": address} for name, value in cookies])
                yield context.new_page()

        yield new_page


def _places(run):
    places = {"a wizard step": [], "a sheet": []}
    for label, visitor, character in seated_characters(run.chance):
        places["a wizard step"].append((label, visitor, url("step", character, _priced_step(character))))
        places["a sheet"].append((label, visitor, url("sheet", character)))
    return places


def _priced_step(character):
    asked = ((key, each) for key, step in character.evaluation.steps.items() for each in step.questions)
    return next(key for key, question in asked if isinstance(question, Ranks) and question.budget)


@row("First visit")
def first_visit(run):
    visits = {"the front page, signed out": [("front", None, "/")], **_places(run)}
    with open_chromium() as new_page:
        for title, pages in visits.items():
            sizes, shifts = {}, {}
            for label, visitor, address in pages:
                with new_page(visitor) as page:
                    tools = page.context.new_cdp_session(page)
                    tools.send("Network.enable")
                    tools.send("Network.emulateNetworkConditions", FONT_LINE)
                    assert page.goto(address).ok
                    loaded = page.evaluate(LOADED)
                sizes[label], shifts[label] = sum(size for _, size in loaded["files"]), loaded["shift"]
                for name, size in sorted(loaded["files"], key=lambda file: -file[1]) if run.options.cases else ():
                    run.tables.add({"Page": f"{label}, {title}", "File": name, "Sent": kb(size)})
            heaviest, shakiest = max(sizes, key=sizes.get), max(shifts, key=shifts.get)
            yield {
                "First visit": title,
                "Sent, at most": f"{kb(sizes[heaviest])} ({heaviest})",
                "Layout shift, at most": f"{shifts[shakiest]:.5f} ({shakiest})" if shifts[shakiest] else "0",
                "Target": f"{kb(MOST_BYTES)}, shift under {MOST_SHIFT}",
                "Result": verdict(size=sizes[heaviest] <= MOST_BYTES, shift=shifts[shakiest] < MOST_SHIFT),
            }


@row("On a slow phone")
def phone(run):
    places = _places(run)
    steps = places["a wizard step"]
    sheets = places["a sheet"]
    rows = [
        ("A pool's number, after a tap", 0.5, sheets, _time_pool),
        ("The budget, after a stepper's tap", 0.5, steps, _time_budget),
        ("Eight fast pool taps, confirmed after the last", 2, sheets, _time_fast_taps),
        ("A roll's result", 1.5, sheets, _time_roll),
        ("The next wizard step, ready", 2, steps, _time_next_step),
        ("The sheet painted, first visit", 5, sheets, _time_first_visit),
        ("The sheet painted, again", 2, sheets, _time_later_visit),
    ]
    with open_chromium(slow_line, **PHONE) as new_page:
        for title, most, pages, measure in rows:
            samples = Samples()
            for label, visitor, address in pages:
                if run.options.case in f"{label}: {title}":
                    with new_page(visitor) as page:
                        samples += [Sample(label, each / 1000) for each in measure(page, address)]
            if samples:
                label, worst = samples.by_case()[0]
                yield {
                    "On a slow phone": title,
                    "Median": ms(samples.median),
                    "p95": ms(samples.p95),
                    "n": len(samples),
                    "Ratio": f"{samples.median / RTT:.2f} RTT",
                    "Slowest case": f"{label}: {worst.median / RTT:.2f} RTT",
                    "Target": f"{most} RTT",
                    "Result": verdict(time=samples.median <= most * RTT),
                }


def _slow_down(page):
    tools = page.context.new_cdp_session(page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return tools


def _open(page, address):
    page.goto(address)
    _slow_down(page)


def _rest(page):
    """Wait until all is saved, and then for what the page does at leisure."""
    page.wait_for_function("() => !document.querySelector('#pending:not(:empty), [data-state=saving]')", polling=100)
    page.wait_for_timeout(700)


def _time_taps(page, button, is_done, count=1):
    """Tap a button, and return the milliseconds from the last tap until the script `is_done` holds on the screen."""
    button.evaluate("(button) => button.scrollIntoView({ block: 'center' })")
    _rest(page)
    box = button.bounding_box()
    page.evaluate(f"() => ({WATCH})(() => {is_done})")
    began = time.monotonic()
    for number in range(count):
        time.sleep(max(0, began + number * TAP_GAP - time.monotonic()))
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    # Asking the page sooner would take its processor.
    time.sleep(3 * RTT)
    return page.wait_for_function("() => window.took", polling=200).json_value()


def _differs(page, selector, read="textContent"):
    """Return a script that tells whether something about these elements is no longer as it is now."""
    script = f"[...document.querySelectorAll({selector!r})].map((each) => each.{read}).join()"
    return f"{script} !== {json.dumps(page.evaluate(script))}"


def _find_fullest_pool(page):
    return max(page.locator(".tile[data-pool]").all(), key=lambda pool: int(pool.get_attribute("data-now")))


def _time_pool(page, address):
    _open(page, address)
    pool = _find_fullest_pool(page)
    for way in ("less", "more") * (TRIES // 2):
        yield _time_taps(page, pool.locator(f".tap.{way}").first, _differs(page, ".tile [data-number]"))


def _time_fast_taps(page, address):
    _open(page, address)
    pool = _find_fullest_pool(page)
    if int(pool.get_attribute("data-now")) < FAST_TAPS:
        return
    for way, sign in (("less", -1), ("more", 1)) * (TRIES // 2):
        level = int(pool.get_attribute("data-now")) + sign * FAST_TAPS
        is_done = f"document.getElementById({pool.get_attribute('id')!r}).dataset.now === '{level}'"
        yield _time_taps(page, pool.locator(f".tap.{way}").first, is_done, FAST_TAPS)


def _time_roll(page, address):
    _open(page, address)
    for box in page.locator("#table-dice").all():
        box.fill("2d6")
    for _ in range(TRIES):
        yield _time_taps(page, page.locator(".tray [data-formula]").first, _differs(page, "#news > *", "id"))


def _time_budget(page, address):
    _open(page, address)
    page.evaluate("document.querySelectorAll('details.group').forEach((each) => { each.open = true; })")
    lower, higher = (page.locator(f'.ranks [id^="{way}-"]:not([aria-disabled]):visible') for way in ("less", "more"))
    way, _, name = (lower if lower.count() else higher).first.get_attribute("id").partition("-")
    for _ in range(TRIES):
        yield _time_taps(page, page.locator(f'[id="{way}-{name}"]'), _differs(page, "#pinned .budget b"))
        way = "more" if way == "less" else "less"


def _time_next_step(page, address):
    """Time every step of the game, from the first to the review."""
    _open(page, re.sub(r"[^/]+/$", "concept/", address))
    while page.locator("#next").count():
        yield _time_taps(page, page.locator("#next"), _differs(page, "#step-title"))


def _time_visit(page, address):
    page.goto(address)
    return page.wait_for_function(PAINTED, polling=200).json_value()


def _time_first_visit(page, address):
    page.add_init_script(WATCH_PAINT)
    # A bare page of the same site starts the browser's process, so that it is slow from the start.
    page.goto("/health/")
    _slow_down(page)
    yield _time_visit(page, address)


def _time_later_visit(page, address):
    page.add_init_script(WATCH_PAINT)
    _open(page, address)
    for _ in range(TRIES):
        _rest(page)
        page.goto("/")
        page.wait_for_timeout(500)
        yield _time_visit(page, address)
