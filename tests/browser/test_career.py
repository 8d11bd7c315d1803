import re
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.driver import (
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    number,
    press,
    raise_to,
    sign_up,
    stepper,
    tab,
    take,
    tick,
)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=re.compile(f"^{name}")).first.click()


def check(page):
    assert_accessible(page)
    assert_fits_a_phone(page)


def open_career(page):
    page.goto(re.sub(r"(/characters/[^/]+/).*", r"\1advance/career/", page.url))


def award(page, unit, amount):
    open_career(page)
    page.get_by_label(unit, exact=True).fill(str(amount))
    click(page, "Add the award")


def test_a_career_in_each_advancing_game_and_part_of_it_undone(new_page):
    page = new_page(**PHONE)
    sign_up(page)

    page.goto("/new/ad-astra/")
    page.get_by_label("Level").fill("5")
    click(page, "Start from scratch")
    expect(page.locator("#live-sheet")).to_contain_text("Level 5")
    page.goto("/new/ad-astra/")
    click(page, "Take ")
    hp = int(number(page, "hp").inner_text())
    for level in (2, 3, 4):
        tab(page, "Advance")
        click(page, f"Gain Level {level}")
        if level == 3:
            tick(page, "Strength")
            expect(page.locator("#changes")).to_contain_text(f"Hit points {hp + 2} to {hp + 5}")
            check(page)
        click(page, "Done")
    expect(number(page, "hp")).to_have_text(str(hp + 7))
    tab(page, "Advance")
    click(page, "Undo Level 4")
    click(page, "Undo Level 3")
    tab(page, "Sheet")
    expect(number(page, "hp")).to_have_text(str(hp + 2))

    page.goto("/new/ail/")
    page.get_by_label("Tier").select_option("local-hero")
    click(page, "Surprise me")
    award(page, "CP", 200)
    press(page, "Choose for me")
    expect(page.locator("#step")).to_contain_text("This makes you a Rising Hero")
    click(page, "Done")
    expect(page.locator("#head")).to_contain_text("Rising Hero")
    open_career(page)
    click(page, "Take back the choices")
    expect(page.locator(".banner")).to_contain_text("Local Hero")
    expect(page.locator(".bank")).to_contain_text("CP to spend")
    check(page)

    page.goto("/new/cradle/")
    click(page, "Take Ilse Kade")
    award(page, "XP", 30)
    raise_to(page, "Piloting", 2)
    expect(page.locator("#step")).to_contain_text("Piloting 3 costs 24 XP: 21 more to go")
    press(page, "Lower Piloting")
    expect(stepper(page, "Piloting")).to_have_value("1")
    click(page, "Done")
    expect(number(page, "xp_left")).to_have_text("21")
    tab(page, "History")
    check(page)
    with page.expect_navigation():
        page.get_by_role("link", name="Ledger").click()
    check(page)
    page.go_back()
    with page.expect_navigation():
        page.get_by_role("link", name="View").last.click()
    check(page)
    click(page, "Restore this version")
    tab(page, "Sheet")
    expect(number(page, "xp_left")).to_have_text("3")


def test_the_history_tells_the_readers_own_time(new_page):
    page = new_page(timezone_id="Asia/Kolkata", locale="en-GB")
    sign_up(page)
    take(page, "cradle", "Ilse Kade")
    tab(page, "History")
    shown = page.locator("time").first
    at = datetime.fromisoformat(shown.get_attribute("datetime")).astimezone(ZoneInfo("Asia/Kolkata"))
    expect(shown).to_contain_text(f"{at.hour}:{at.minute:02}")
