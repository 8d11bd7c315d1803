"""Open pages that hear of changes, through hidden tabs, dropped lines and the end of access."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import tab
from tests.browser.test_play import level, table, tap  # noqa: F401

# Headless Chromium shows every tab, so a test hides one as the page would learn of it.
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def gm(table):  # noqa: F811
    return table[0]


@pytest.fixture
def ann(table):  # noqa: F811
    return table[1]


def hit(gm, left):
    tap(gm, "Damage Tamsin Vor: Hit points")
    gm.wait_for_selector(f'.gauge[data-now="{left}"]')


def test_hidden_tabs_leave_room_for_more_than_six(gm, ann):
    tabs = [ann]
    for _ in range(7):
        tabs[-1].evaluate(SET_HIDDEN, True)
        tabs.append(ann.context.new_page())
        with tabs[-1].expect_response("**/*?stream"):
            tabs[-1].goto(ann.url)
    hit(gm, 11)
    expect(level(tabs[-1], "hp")).to_have_text("11")


def test_a_hidden_tab_catches_up_when_it_is_shown(gm, ann):
    ann.evaluate(SET_HIDDEN, True)
    hit(gm, 11)
    assert level(ann, "hp").text_content() == "12"
    ann.evaluate(SET_HIDDEN, False)
    expect(level(ann, "hp")).to_have_text("11")


def test_a_page_says_that_its_line_is_down_until_it_has_caught_up(gm, ann):
    ann.context.set_offline(True)
    expect(ann.locator("#live-message")).to_have_text("The server cannot be reached. This page may be behind.")
    hit(gm, 11)
    ann.context.set_offline(False)
    expect(level(ann, "hp")).to_have_text("11")
    expect(ann.locator("#live-message")).to_be_empty()


def test_a_refresh_that_is_lost_is_made_again(gm, ann):
    ann.route("**/*?tag=*", lambda route: route.abort(), times=1)
    hit(gm, 11)
    expect(level(ann, "hp")).to_have_text("11")


def test_signing_out_in_another_tab_is_told_on_the_sheet(ann):
    other = ann.context.new_page()
    other.goto("/accounts/sign-out/")
    other.get_by_role("main").get_by_role("button", name="Sign out").click()
    expect(ann.locator("#live-notice")).to_contain_text("You are signed out")
    expect(ann.get_by_role("link", name="Sign in again")).to_be_visible()


def test_a_roll_reaches_the_rolls_page(gm, ann):
    screen = gm.url
    ann.goto(screen.replace("/screen/", "/rolls/"))
    gm.get_by_label("What for").fill("Weather")
    tap(gm, "d20")
    expect(ann.locator("#log")).to_contain_text("GM: Weather")


def test_the_roster_stays_sorted_when_a_line_changes(gm, ann):
    tab(gm, "Roster")
    with gm.expect_navigation():
        gm.locator("#party-table thead a").nth(1).click()
    ann.goto(f"{ann.url}rename/")
    ann.get_by_role("textbox").fill("Tam")
    ann.get_by_role("textbox").press("Enter")
    expect(gm.locator("#party-table tbody th")).to_have_text("Tam")
    expect(gm.locator("#party-table thead th").nth(1)).to_have_attribute("aria-sort", "descending")


def test_a_sheet_that_its_owner_deletes_says_so_to_the_gm(gm, ann):
    gm.goto(ann.url)
    csrf = ann.locator("[name=csrfmiddlewaretoken]").first.input_value()
    ann.request.post(f"{ann.url}delete/", form={"csrfmiddlewaretoken": csrf})
    expect(gm.locator("#live-notice")).to_contain_text("was deleted, or is no longer open to you")
