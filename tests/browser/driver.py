"""What a user does, for the browser tests to share."""

import re
import secrets
import subprocess

from playwright.sync_api import expect

from tests.conftest import PASSWORD


def sign_up(page, name=None):
    """Make an account, leave the page signed in at home, and return the name."""
    name = name or f"Player {secrets.token_hex(4)}"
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
    page.get_by_role("button", name=f"Build a character for {game}").click()
    page.wait_for_url("**/build/concept/")


def saved(page):
    expect(page.locator("#save-status")).to_have_text("Saved")


def press(page, name, times=1):
    """Press a button in the step, and wait for the answer."""
    for _ in range(times):
        page.locator("#step").get_by_role("button", name=_starting(name)).first.click()
    saved(page)


def tick(page, *names):
    """Choose options by name, opening their folded group as a player would."""
    for name in names:
        option = page.locator(".option > label").filter(has=page.locator(".name", has_text=_starting(name))).first
        _unfold(option)
        option.click()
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
        page.get_by_role("button", name="Finish", exact=True).click()
    expect(page.locator(".banner")).to_contain_text("Finished")


def number(page, key):
    """A number on the sheet, by its value key."""
    return page.locator(f'[id="v-{key}"] summary b')


def pdf_text(page):
    """Download the sheet as a player does, and read it back."""
    with page.expect_download() as download:
        page.get_by_role("link", name="Download PDF").click()
    read = ["pdftotext", "-layout", download.value.path(), "-"]
    return subprocess.run(read, capture_output=True, text=True, check=True).stdout


def _starting(name):
    return re.compile(rf"^\s*{re.escape(name).replace('/', '.')}(?!\w)")


def _unfold(locator):
    if not locator.is_visible():
        locator.locator("xpath=ancestor::details[1]/summary").click()
