"""What a user does, for the browser tests to share."""

import re
import secrets

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.characters import files
from tests.conftest import PASSWORD

GAME_NAMES = {"ad-astra": "Ad Astra", "ail": "AI:L", "cradle": "The Cradle", "psi-morphs": "Psi Morphs"}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# A tick box is as large as the label around it. A term or link in a heading or sentence repeats a button, or is prose.
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input, select, textarea, summary")]
    .filter((each) => each.checkVisibility() && !each.matches(".skip, .term, :is(h2, p) > a, article a"))
    .map((each) => each.matches("[type=checkbox], [type=radio]") ? each.labels[0] : each)
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => `${each.offsetWidth} x ${each.offsetHeight}: ${each.outerHTML.slice(0, 120)}`)"""
# Voice control finds a control by the words that it shows. axe-core checks this too, but passes over closed dialogs.
MISNAMED_CONTROLS = """() => [...document.querySelectorAll(":is(a, button, summary)[aria-label]")]
    .filter((each) => !each.ariaLabel.includes(each.textContent.trim().replace(/\\s+/g, " ")))
    .map((each) => `"${each.textContent.trim()}" is named "${each.ariaLabel}"`)"""


def sign_up(page, name=None):
    """Make an account, leave the page signed in at home, and return the name."""
    # The name is on a button of every page, so its letters must not spell what a test looks for, such as "d6".
    name = name or "Player " + "".join(secrets.choice("bcfgjkqvxz") for _ in range(9))
    page.goto("/accounts/sign-up/")
    page.locator("[name=username]").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    page.wait_for_url("/")
    return name


def start(page, game):
    """Begin a blank character of the game with this name, from the first page."""
    page.goto("/")
    page.get_by_role("link", name=f"New character for {game}").click()
    page.get_by_role("button", name="Start from scratch").click()
    page.wait_for_url("**/build/concept/")


def take(page, game_id, name):
    """Take a ready-made character, and end on its sheet."""
    page.goto(f"/new/{game_id}/")
    page.get_by_role("button", name=f"Take {name}").click()
    page.wait_for_url("**/characters/*/")


def open_step(page, key):
    """Go by address, from any page of the character."""
    page.goto(re.sub(r"(/characters/[^/]+/).*", rf"\1build/{key}/", page.url))


def saved(page):
    expect(page.locator("#save-status")).to_have_text("Saved")


def press(page, name):
    """Press a button in the step, and wait for the answer."""
    page.locator("#step").get_by_role("button", name=_starting(name)).first.click()
    saved(page)


def tick(page, *names):
    """Choose options by name, opening their folded group as a player would."""
    for name in names:
        option = page.locator(".option > label").filter(has=page.locator(".name", has_text=_starting(name))).first
        _unfold(option)
        option.locator(".name").click()  # The middle of a card may be a term, which opens its definition.
        saved(page)


def raise_to(page, name, rank, within="#step"):
    """Press + until a stepper shows this rank."""
    box = page.locator(within).get_by_label(name, exact=True)
    _unfold(box)
    for _ in range(rank - int(box.input_value())):
        box.locator("xpath=following-sibling::button").click()
    saved(page)


def type_dice(page, label, faces):
    throw = page.locator(".throw").filter(has=page.locator("legend", has_text=_starting(label)))
    if not throw.get_by_role("textbox").is_visible():
        throw.get_by_text("Type real dice").click()
    throw.get_by_role("textbox").fill(faces)
    throw.get_by_role("button", name="Use").click()
    saved(page)


def stepper(page, name):
    return page.locator("#step").get_by_label(name, exact=True)


def write(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    saved(page)


def onward(page):
    with page.expect_navigation():
        page.locator("#next").click()


def go(page, title):
    if page.locator("#steps-button").is_visible():
        page.locator("#steps-button").click()
    with page.expect_navigation():
        page.locator("#steps").get_by_role("button", name=_starting(title)).click()


def finish(page):
    go(page, "Review")
    with page.expect_navigation():
        page.get_by_role("button", name=re.compile("^Finish( without submitting)?$")).click()
    expect(page.locator("#origins")).to_contain_text("Finished")


def show_part(page, name):
    """Turn to one part of the sheet, as a phone needs."""
    link = page.locator(".pane-bar").get_by_role("link", name=name)
    if link.is_visible():
        link.click()


def tab(page, name):
    """Go to another page of a character or campaign. The sheet has those under More."""
    links = page.locator(".tabs, #head, #sheet-menu").get_by_role("link", name=_starting(name))
    if not links.count():
        page.get_by_role("button", name="More", exact=True).click()
    with page.expect_navigation():
        links.first.click()


def choose_from_menu(page, name):
    """Press something under the sheet's More that stays on the page. For a link to another page, use `tab`."""
    page.get_by_role("button", name="More", exact=True).click()
    page.locator("#sheet-menu").get_by_text(name).click()


def number(page, key):
    """A number on the sheet, by its value key."""
    return page.locator(f'[id="v-{key}"] summary b, [data-value="{key}"]').first


def pdf_text(page):
    """Download the sheet as a player does, and read it back."""
    if not page.get_by_role("link", name="Download PDF").is_visible():
        page.get_by_role("button", name="More", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download PDF").click()
    return files.pdf_text(download.value.path().read_bytes())


def print_text(page):
    """Print the page as the browser's "Save as PDF" does, and read it back."""
    page.wait_for_load_state()
    page.evaluate("document.fonts.ready")
    return files.pdf_text(page.pdf(prefer_css_page_size=True))


def assert_accessible(page):
    """axe-core finds nothing in light, nor in dark, where only the colours differ."""
    page.wait_for_load_state()
    assert not (misnamed := page.evaluate(MISNAMED_CONTROLS)), f"{page.url}: {misnamed}"
    for scheme, options in (("light", {}), ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]})):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.wait_for_function("() => !document.getAnimations().length")
        results = Axe().run(page, options={"resultTypes": ["violations"], **options})
        assert results.violations_count == 0, f"{page.url}, {scheme}: {results.generate_report()}"


def assert_fits_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"], page.url
    assert not (small := page.evaluate(SMALL_TARGETS)), f"{page.url}: {small}"


def _starting(name):
    return re.compile(rf"^\s*{re.escape(name).replace('/', '.')}(?!\w)")


def _unfold(locator):
    if not locator.is_visible():
        locator.locator("xpath=ancestor::details[1]/summary").click()
