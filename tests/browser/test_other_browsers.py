"""The main job in Firefox, in WebKit, and in a WebKit that has lost what Safari 15.4 lacks.

The numbers are those of Gentlepaw, the Psi Morphs chapter's example.
"""

import base64
import re
import secrets

import pytest

from tests.browser.proxy import proxying
from tests.browser.webdriver import open_firefox, open_webkit
from tests.characters.files import pdf_text
from tests.conftest import PASSWORD

OLD = "old-webkit"
LAPTOP = (1366, 850)
PHONE = (450, 850)  # MiniBrowser's window goes no narrower.
BROWSERS = {
    "firefox": (open_firefox, LAPTOP),
    "webkit": (open_webkit, PHONE),
    OLD: (lambda folder: open_webkit(folder, "--features=-PopoverAttribute"), PHONE),
}
in_every_browser = pytest.mark.parametrize("browser_name", BROWSERS)
in_the_old_browser = pytest.mark.parametrize("browser_name", [OLD])

# Posts as another device would, so that this page hears of it only from the server.
DAMAGE_FROM_ELSEWHERE = """const form = document.getElementById("step-hp");
const body = new URLSearchParams(new FormData(form));
body.set("sign", "-1");
body.set("token", "elsewhere");
fetch(form.getAttribute("action"), { method: "POST", body });"""
# Opens each popover that has a button in sight, and names those that something else is drawn over.
COVERED_POPOVERS = """const covered = [];
const buttons = [...document.querySelectorAll("[popovertarget]")].filter((each) => each.getClientRects().length);
for (const popover of new Set(buttons.map((button) => button.popoverTargetElement))) {
    popover.showPopover();
    const { left, right, top, bottom } = popover.getBoundingClientRect();
    const points = [left + 12, right - 12].flatMap((x) => [top + 12, bottom - 12].map((y) => [x, y]));
    if (points.some((point) => !popover.contains(document.elementFromPoint(...point)))) covered.push(popover.id);
    popover.hidePopover();
}
return [buttons.length, covered];"""


@pytest.fixture
def proxy(running_server, browser_name):
    with proxying(running_server, is_old=browser_name == OLD) as proxy:
        yield proxy
    if proxy.faults:
        pytest.fail("\n".join(proxy.faults), pytrace=False)


@pytest.fixture
def window(running_server, proxy, browser_name, tmp_path):
    """A browser on the first page of a new account."""
    running_server.query("DELETE FROM cache")  # Every test signs up from the same address.
    open_browser, size = BROWSERS[browser_name]
    with open_browser(tmp_path) as window:
        window.resize(*size)
        window.visit(f"{proxy.url}/accounts/sign-up/")
        window.type("[name=username]", f"Player {secrets.token_hex(4)}")
        window.type("[name=password1]", PASSWORD)
        window.type("[name=password2]", PASSWORD)
        window.click("button", "Sign up")
        window.find("a", "New character for Psi Morphs")
        yield window


def wait_until_saved(window):
    window.expect("#save-status", "Saved")


def go_on(window, title):
    window.click("#next")
    window.expect("#step-title", title)


def press_plus(window, times_by_name, within="#step"):
    for name, times in times_by_name.items():
        for _ in range(times):
            window.click(f"{within} button", f"Raise {name}")
    wait_until_saved(window)


def tick(window, *names):
    for name in names:
        window.run("for (const group of document.querySelectorAll('details.group')) group.open = true")
        window.click(".option > label .name", name)
        wait_until_saved(window)


def begin_gentlepaw(window):
    window.click("a", "New character for Psi Morphs")
    window.click("button", "Start from scratch")
    window.type("input", "Gentlepaw", "Code name")
    go_on(window, "Attributes")
    # Each starts at 1.
    press_plus(window, {"Agility": 1, "Dexterity": 2, "Resilience": 1, "Strength": 2, "Intelligence": 3, "Will": 5})


def finish_gentlepaw(window):
    tick(window, "Mammal, Aquatic", "Balanced")
    go_on(window, "Group skills")
    press_plus(window, {"Psi Energy": 4}, "#q-normal_ranks")
    press_plus(window, {"Psi Energy": 2}, "#q-master_ranks")
    go_on(window, "Other skills")
    press_plus(window, {"Misc Mental": 3, "Misc Physical": 1})
    go_on(window, "Sciences")
    tick(window, "Regeneration I", "Regeneration II", "Kinetic Shield I", "Energy Blast I", "Purge Poison I")
    tick(window, "Cure Disease I", "Empathy", "Inspire Survival I", "Psi Energy Focus A")
    window.type("input", "healing", "Keyterm for Psi Energy Focus A")
    wait_until_saved(window)
    if window.shows("#steps-button"):
        window.click("#steps-button")
    window.click("#go-review")
    window.click("#finish")


def download_pdf(window):
    """Fetch the link's target. A click would open MiniBrowser's file dialog, which WebDriver cannot close."""
    url = window.run("return [...document.links].find((link) => link.text.includes('Download PDF')).href")
    kind, _, content = window.fetch_as_data_url(url).partition(";base64,")
    assert kind == "data:application/pdf"
    return base64.b64decode(content)


def take_tamsin(window):
    window.click("a", "New character for Ad Astra")
    window.click("button", "Take Tamsin Vor")
    window.expect("#pool-heroism > .level b", "3")


@in_every_browser
def test_the_main_job_leads_from_signing_up_to_a_pdf(window):
    begin_gentlepaw(window)

    go_on(window, "Species and body")
    window.go_back()
    window.expect("#step-title", "Attributes")
    window.expect("[name='attributes/willpower']", "6")
    go_on(window, "Species and body")

    finish_gentlepaw(window)
    window.expect("#pool-hp > .level b", "25")

    window.type("#by-hp", "7")
    window.click("#less-hp")
    window.click(".one-die", "d20")
    assert window.find("#dock .total")
    window.visit(window.run("return location.href"))
    window.expect("#pool-hp > .level b", "18")

    window.run(DAMAGE_FROM_ELSEWHERE)
    window.expect("#pool-hp > .level b", "17")

    text = pdf_text(download_pdf(window)).casefold()
    assert "gentlepaw" in text
    assert re.search(r"psi energy fp \D{0,12}66\b", text)


@pytest.mark.parametrize("browser_name", ["webkit"])
def test_webkit_returns_to_the_phone_layout_after_a_term_was_opened_on_a_wide_screen(window):
    window.resize(*LAPTOP)
    take_tamsin(window)
    window.click(".term", "Knowledge")
    window.find(".definitions strong", "Knowledge")
    assert not window.shows(".pane-bar")
    window.resize(*PHONE)
    assert window.find(".pane-bar")


@in_the_old_browser
def test_an_old_browser_gets_the_colours_and_the_phone_layout(window):
    take_tamsin(window)
    style = "return getComputedStyle(document.querySelector(arguments[0])).backgroundColor"
    assert window.run(style, "body") == "rgb(245, 244, 238)"
    assert window.run(style, ".tray .roll") == "rgb(240, 239, 232)"  # The grey that stands in for a tint.
    assert window.shows(".pane-bar")
    assert window.run("return document.documentElement.scrollWidth <= innerWidth")


@in_the_old_browser
def test_an_old_browser_keeps_a_dialog_open_while_the_sheet_is_redrawn(window):
    take_tamsin(window)
    assert not window.shows("#about-pool-heroism")
    window.click("#pool-heroism > .level")
    window.click("#less-several-heroism")
    window.find("#news", "Heroism")
    assert window.shows("#about-pool-heroism")
    window.click("#about-pool-heroism .close")
    assert not window.shows("#about-pool-heroism")


@in_the_old_browser
def test_an_old_browser_draws_every_popover_over_the_page(window):
    take_tamsin(window)
    for size in (PHONE, LAPTOP):
        window.resize(*size)
        buttons, covered = window.run(COVERED_POPOVERS)
        assert buttons
        assert covered == []


def test_a_browser_with_popovers_does_not_load_the_polyfill(page):
    page.goto("/")
    loaded = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
    assert any("js/frame" in name for name in loaded)
    assert not any("popover" in name for name in loaded)
