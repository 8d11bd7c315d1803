"""Whole characters by keyboard alone, by touch on a small phone, and without JavaScript."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    GAME_NAMES,
    PHONE,
    assert_fits_a_phone,
    number,
    open_step,
    pdf_text,
    saved,
    sign_up,
    start,
    take,
)


def tab_to(page, control):
    target = control.element_handle()
    for _ in range(150):
        if target.evaluate("(control) => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {control}")


def test_a_character_is_built_by_keyboard_alone(signed_in):
    page, keys = signed_in, signed_in.keyboard

    def button(name):
        return page.get_by_role("button", name=re.compile(rf"^{re.escape(name)}")).last

    def use(control, key="Enter"):
        tab_to(page, control)
        keys.press(key)
        saved(page)
        expect(control).to_be_focused()

    def leave_by(name):
        tab_to(page, button(name))
        with page.expect_navigation():
            keys.press("Enter")

    tab_to(page, page.get_by_role("link", name="New character for Ad Astra"))
    with page.expect_navigation():
        keys.press("Enter")
    leave_by("Start from scratch")
    tab_to(page, page.get_by_label("Name"))
    keys.type("Tamsin Vor")
    leave_by("Next: Stats")
    use(page.locator("[id='roll-dice.stats']"))
    use(page.get_by_text("Type real dice"))
    keys.press("Tab")
    keys.type("6514")
    use(page.get_by_label("Dice for"))
    use(button("Strength +2"))
    use(button("Dexterity +1"))
    leave_by("Next: Race")
    use(button("Human"))
    leave_by("Next: Class")
    use(page.get_by_role("checkbox", name="Combat Bonus").first, "Space")
    use(page.get_by_role("checkbox", name="Physical Bonus"), "Space")
    leave_by("Next: Equipment")
    use(button("Raise Armor bonus"))
    use(button("Undo"))
    leave_by("Review")
    leave_by("Finish")
    expect(page.locator("#head")).to_contain_text("Human · Soldier")
    expect(number(page, "ac")).to_have_text("12")


def test_focus_stays_close_when_the_pressed_button_goes_away(signed_in):
    page = signed_in
    start(page, "Psi Morphs")
    page.get_by_role("button", name="Next: Attributes").click()
    page.get_by_label("Willpower", exact=True).fill("15")
    for button in (page.locator("#troubles .buttons button").first, page.get_by_role("button", name="Undo")):
        button.press("Enter")
        saved(page)
        expect(page.locator("#step :focus")).to_be_in_viewport()
    expect(page.locator("#announcer")).to_contain_text("Willpower 15 is more than twice")


def test_a_problem_stays_in_view_on_a_phone_and_leads_to_its_fixes(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "cradle", "Ilse Kade")
    open_step(page, "skills")
    box = page.get_by_label("Perception", exact=True)
    box.fill("2")
    expect(page.locator("#to-fixes")).to_be_in_viewport()
    box.tap(trial=True)  # Fails if something lies over it.
    page.get_by_role("link", name="To fix").tap()
    expect(page.locator("#troubles .buttons button").first).to_be_in_viewport()


@pytest.mark.parametrize("game", GAME_NAMES.values())
def test_a_character_is_built_by_touch_at_360_px(new_page, game):
    page = new_page(**PHONE)
    sign_up(page)
    page.get_by_role("link", name=f"New character for {game}").tap()
    expect(page.get_by_role("heading", name="From scratch")).to_be_visible()
    assert_fits_a_phone(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Start from scratch").tap()
    while page.locator("#next").count():
        assert_fits_a_phone(page)
        # One choice by hand where the step has such a control, and the rest by the button for it.
        for control in (".stepper [data-step='1']", ".card-button", ".option > label", "#fill"):
            open_ones = page.locator(f"{control}:visible:not([aria-disabled], :has([aria-disabled]))")
            if open_ones.count() and (control == "#fill" or not page.url.endswith("/concept/")):
                open_ones.first.tap()
                saved(page)
        assert_fits_a_phone(page)
        expect(page.locator("#pinned")).to_be_in_viewport()
        page.wait_for_timeout(400)  # Or after a step with nothing to tap, this would be half of a double tap.
        with page.expect_navigation():
            page.locator("#next").tap()
    for step in ("Rulings", "Review"):
        page.locator("#steps-button").tap()
        assert_fits_a_phone(page)
        with page.expect_navigation():
            page.locator("#steps").get_by_role("button", name=step).tap()
    with page.expect_navigation():
        page.locator("#finish").tap()
    expect(page.locator("#origins")).to_contain_text("Finished")
    assert_fits_a_phone(page)


def test_a_character_is_built_with_javascript_off(new_page):
    page = new_page(java_script_enabled=False)

    def press(name):
        with page.expect_navigation():
            page.get_by_role("button", name=name).last.click()

    sign_up(page)
    start(page, "The Cradle")
    page.get_by_label("Name").fill("Ilse Kade")
    page.get_by_label("Flesh and bone").check()
    press("Next: Attributes")
    page.get_by_text("Type real dice for Health").click()
    page.get_by_label("Dice for Health").fill("445")
    press("Roll all")
    press("Next: Gravity")
    page.get_by_role("radio", name="Floater").check()
    press("Next: Age")
    press("18 XP")
    press("Next: Raises")
    page.get_by_role("checkbox", name="Health").check()
    press("Next: Skills")
    press("Raise Perception")
    press("Next: Gear")
    page.get_by_role("searchbox").fill("breather")
    press("Search")
    for _ in range(3):
        press("Raise Breather Mask")
    expect(page.get_by_role("searchbox")).to_have_value("breather")
    press("Add your own")
    page.get_by_label("Name").fill("Lucky coin")
    press("Save the gear")
    press("Review")
    press("Finish")

    for key, figure in {"hp": "26", "xp_left": "0", "gold_left": "22.9 oz"}.items():
        expect(number(page, key)).to_have_text(figure)
    assert "Lucky coin" in pdf_text(page)
