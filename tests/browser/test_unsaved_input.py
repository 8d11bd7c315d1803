"""Typed input outlasts links, other buttons and an ended sign-in."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, assert_accessible, assert_fits_a_phone, open_step, sign_up, tab, take
from tests.conftest import PASSWORD


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def start_campaign(page):
    page.goto("/campaigns/")
    page.get_by_label("Campaign name").fill("Long Haul")
    page.get_by_label("The Cradle").check()
    click(page, "Start the campaign")
    return page.url


@pytest.fixture
def gm(new_page):
    """A GM on a phone, with a `campaign`. Any question before leaving a page is noted in `asked`, and declined."""
    page = new_page(**PHONE)
    page.asked = []

    def decline(dialog):
        page.asked.append(dialog.type)
        dialog.dismiss()

    page.on("dialog", decline)
    sign_up(page)
    page.campaign = start_campaign(page)
    return page


@pytest.fixture
def review(gm):
    gm.goto(f"{gm.campaign}add/")
    with gm.expect_navigation():
        gm.get_by_role("button", name="Take Ilse Kade").click()
    tab(gm, "Review")
    return gm


def leave_by_link(page):
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Musterbook").click(no_wait_after=True)


def test_a_link_asks_before_it_leaves_unsaved_text(review):
    review.get_by_label("GM notes").fill("Owes the Guild")
    leave_by_link(review)
    expect(review.get_by_label("GM notes")).to_have_value("Owes the Guild")


def test_back_asks_before_it_leaves_unsaved_text(review):
    review.get_by_label("GM notes").press_sequentially("Owes")
    with review.expect_event("dialog"):
        review.evaluate("history.back()")
    expect(review.get_by_label("GM notes")).to_have_value("Owes")


def test_nothing_is_asked_once_the_text_is_saved(review):
    review.get_by_label("GM notes").fill("Owes the Guild")
    click(review, "Save the notes")
    click(review, "Musterbook", "link")
    assert review.asked == []


def test_a_comment_that_outlasted_another_button_is_still_guarded(review):
    review.get_by_label("Comment for the player").fill("Trim it")
    click(review, "Save the waivers")
    assert_accessible(review)
    assert_fits_a_phone(review)
    leave_by_link(review)
    expect(review.get_by_label("Comment for the player")).to_have_value("Trim it")


def test_enter_in_an_adjustment_adds_it_and_approves_nothing(review):
    review.get_by_label("By").fill("2")
    review.get_by_label("Why").fill("Tough")
    review.get_by_label("Why").press("Enter")
    expect(review.get_by_role("status")).to_have_text("Added the adjustment Tough.")
    expect(review.get_by_text("Not submitted")).to_be_visible()


def test_cancel_leaves_without_asking(gm):
    gm.goto(f"{gm.campaign}content/gear/add/")
    gm.get_by_label("Name").fill("Rope")
    click(gm, "Cancel", "link")
    assert gm.asked == []


def test_a_tick_outlasts_a_search_by_enter(gm):
    gm.goto(f"{gm.campaign}content/?kind=gear")
    assert_fits_a_phone(gm)
    gm.get_by_label("Allowed : Medkit").uncheck()
    gm.get_by_label("Search the entries").fill("medkit")
    with gm.expect_navigation():
        gm.get_by_label("Search the entries").press("Enter")
    assert "q=medkit" in gm.url
    expect(gm.get_by_label("Allowed : Medkit")).not_to_be_checked()


def test_a_file_is_used_again_after_its_kind_is_chosen(gm):
    gm.goto(f"{gm.campaign}content/import/")
    gm.get_by_label("Or choose a file").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": b"name\nRope"}
    )
    click(gm, "Preview")
    assert_accessible(gm)
    assert_fits_a_phone(gm)
    click(gm, "Gear")
    expect(gm.locator(".tally")).to_contain_text("1 new")


def test_without_javascript_a_step_outlasts_an_ended_sign_in(new_page):
    page = new_page(java_script_enabled=False)
    name = sign_up(page)
    take(page, "cradle", "Ilse Kade")
    open_step(page, "details")
    step = page.url
    page.get_by_role("textbox", name="Story").fill("Born adrift.\n\nSold for salt.")
    page.context.clear_cookies()
    with page.expect_navigation():
        page.locator("#next").click()
    page.locator("[name=login]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)
    click(page, "Sign in")
    click(page, "Send it now")
    page.goto(step)
    expect(page.get_by_role("textbox", name="Story")).to_have_value("Born adrift.\n\nSold for salt.")
