"""Spending an award and planning ahead, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    number,
    press,
    saved,
    sign_up,
    stepper,
    take,
)


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=re.compile(f"^{name}")).first.click()


def open_page(page, path):
    """Go by address, from any page of the character."""
    page.goto(re.sub(r"(/characters/[^/]+/).*", rf"\1{path}", page.url))


def award(page, unit, amount):
    open_page(page, "advance/career/")
    page.get_by_label(unit, exact=True).fill(str(amount))
    click(page, "Add the award")


def check(page):
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_an_award_is_granted_spent_in_five_taps_and_still_approved(new_page):
    gm = new_page(**PHONE)
    sign_up(gm)
    gm.goto("/campaigns/")
    gm.get_by_label("Campaign name").fill("The Isle")
    gm.get_by_label("AI:L").check()
    click(gm, "Start the campaign")
    roster = gm.url
    player = new_page(**PHONE)
    sign_up(player)
    player.goto(gm.get_by_label("Invitation link").input_value())
    click(player, "Join")
    click(player, "Take Joss Pellam")
    gm.goto(roster)
    click(gm, "Approve all")
    gm.goto(f"{roster}grants/")
    gm.get_by_label("CP", exact=True).fill("6")
    click(gm, "Grant the award")

    player.reload()
    taps = [
        player.get_by_role("link", name=re.compile("CP to spend")).first,
        player.get_by_role("button", name="Raise ").and_(player.locator(":not([aria-disabled])")).first,
        player.get_by_role("button", name="Done"),
    ]
    with player.expect_navigation():
        taps[0].tap()
    check(player)
    assert player.evaluate("document.documentElement.scrollHeight") < 3 * PHONE["viewport"]["height"]
    taps[1].tap()
    expect(player.locator("#changes")).to_contain_text("CP spent")
    with player.expect_navigation():
        taps[2].tap()

    expect(player.get_by_text("CP to spend")).to_have_count(0)
    gm.goto(roster)
    expect(gm.locator(".tag.approval")).to_have_text("Approved")
    click(gm, "See the changes", "link")
    expect(gm.locator(".digest")).to_contain_text("Advance 1:")
    check(gm)


def test_a_goal_is_planned_and_taken_with_one_tap_when_the_award_arrives(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "ail", "Joss Pellam")
    open_page(page, "advance/plan/")
    page.get_by_label("Work toward a goal").select_option("traits magi-adept")
    expect(page.locator("#route")).to_contain_text("The cheapest way costs")
    check(page)
    click(page, "Add it to the plan")
    expect(page.locator("#live-sheet")).to_contain_text("Magi Adept")
    award(page, "CP", 100)
    press(page, "Take it")
    check(page)
    click(page, "Done")
    expect(number(page, "hero_level")).to_have_text("1")


def test_a_new_tier_asks_for_its_gifts_before_the_way_out(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "ail", "Joss Pellam")
    award(page, "CP", 100)
    page.locator("#step").get_by_label("Senses", exact=True).fill("10")
    saved(page)
    expect(page.locator("#to-choice")).to_have_text("2 choices to make")
    page.locator("#to-choice").tap()
    expect(page.get_by_label("Free stat points, 1 of 1")).to_be_in_viewport()


@pytest.mark.parametrize("path", ["advance/1/", "advance/plan/1/"])
def test_quick_taps_all_count_in_an_advance_that_is_not_saved_yet(new_page, path):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "ail", "Joss Pellam")
    open_page(page, "build/concept/")
    page.get_by_label("Character Points", exact=True).fill("60")
    saved(page)
    open_page(page, path)
    for name in ("Aether", "Unarmed", "Aether", "Aether"):
        page.get_by_role("button", name=f"Raise {name} for").dispatch_event("click")
    saved(page)
    page.reload()
    expect(stepper(page, "Aether")).to_have_value("4")
    expect(stepper(page, "Unarmed")).to_have_value("2")
