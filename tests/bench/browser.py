"""Chromium against the real server."""

import shutil
from contextlib import contextmanager

from django.conf import settings
from playwright.sync_api import sync_playwright

from rulesets.core.questions import Ranks
from tests.bench.cast import seated_characters
from tests.bench.report import kb, ms, verdict
from tests.bench.rows import row
from tests.bench.timing import Sample, Samples
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.characters.support import url
from tests.server import serving

MOST_BYTES = 250_000
MOST_SHIFT = 0.02
SLOWEST_CLICK = 0.1
CLICKS = 10
# On loopback a font arrives before the first paint, and so could never shift anything.
SLOW_LINE = {"offline": False, "latency": 40, "downloadThroughput": 1_250_000, "uploadThroughput": 1_250_000}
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
# From the click's own time stamp to just after the frame in which a number has changed.
WATCH = """() => {
    const numbers = () => [...document.querySelectorAll("[data-number]")].map((each) => each.textContent).join();
    const before = numbers();
    let clicked;
    window.took = null;
    addEventListener("click", (event) => { clicked = event.timeStamp; }, { capture: true, once: true });
    new MutationObserver((_, observer) => {
        if (numbers() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => { window.took = performance.now() - clicked; }));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


@contextmanager
def _chromium():
    """Gives a function that opens a page with an empty cache. Django refuses queries meanwhile."""
    with serving(settings.DATA_DIR) as server, sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
        chromium = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)

        @contextmanager
        def new_page(visitor):
            with chromium.new_context(base_url=server.url) as context:
                cookies = visitor.cookies.items() if visitor else ()
                context.add_cookies([{"name": name, "value": value, "url": server.url} for name, value in cookies])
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
    with _chromium() as new_page:
        for title, pages in visits.items():
            sizes, shifts = {}, {}
            for label, visitor, address in pages:
                with new_page(visitor) as page:
                    tools = page.context.new_cdp_session(page)
                    tools.send("Network.enable")
                    tools.send("Network.emulateNetworkConditions", SLOW_LINE)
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


@row("Click to updated number")
def click(run):
    places = _places(run)
    places = {"A wizard stepper": places["a wizard step"], "A pool": places["a sheet"]}
    with _chromium() as new_page:
        for title, pages in places.items():
            samples = Samples()
            for label, visitor, address in pages:
                with new_page(visitor) as page:
                    page.goto(address)
                    samples += [Sample(label, seconds) for seconds in _clicks(page)]
            label, worst = samples.by_case()[0]
            yield {
                "Click to updated number": title,
                "Median": ms(samples.median),
                "p95": ms(samples.p95),
                "n": len(samples),
                "Slowest case": f"{label}: {ms(worst.median)}",
                "Target": f"{ms(SLOWEST_CLICK)} at p95",
                "Result": verdict(time=samples.p95 < SLOWEST_CLICK),
            }


def _clicks(page):
    """Down and up again, or up and down where nothing can be lowered. The first pair only warms up."""
    page.evaluate("document.querySelectorAll('details.group').forEach((each) => { each.open = true; })")
    lower, higher = (page.locator(f'[id^="{way}-"]:not([aria-disabled]):visible') for way in ("less", "more"))
    way, _, name = (lower if lower.count() else higher).first.get_attribute("id").partition("-")
    for number in range(CLICKS + 2):
        page.evaluate(WATCH)
        page.locator(f'[id="{way}-{name}"]').click()
        page.wait_for_function("() => window.took", polling=50)
        way = "more" if way == "less" else "less"
        if number >= 2:
            yield page.evaluate("window.took") / 1000
