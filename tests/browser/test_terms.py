"""A game's terms, its primer and Help."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    GAME_NAMES,
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    open_step,
    sign_up,
    start,
    tick,
)


def test_a_term_opens_by_keyboard_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/help/games/cradle/")
    page.get_by_role("button", name="AV", exact=True).press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Armor Value")


def test_a_term_in_a_redrawn_card_opens_offline_and_chooses_nothing(page):
    sign_up(page)
    start(page, "Psi Morphs")
    open_step(page, "form")
    tick(page, "Bird, Corvid")
    page.context.set_offline(True)
    card = page.locator(".option").filter(has_text="Reptile, Shelled")
    card.get_by_role("button", name="Resilience").click()
    expect(page.get_by_role("dialog")).to_contain_text("stands up to harm")
    expect(card.get_by_role("radio")).not_to_be_checked()


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_primer_fits_one_screen_of_a_phone(new_page, game):
    page = new_page(viewport={"width": 390, "height": 844})
    page.goto(f"/help/games/{game}/")
    expect(page.locator("#primer")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("path", ["/help/", "/help/games/ail/", "/help/players/player-guide/"])
def test_help_is_accessible_on_a_phone(new_page, path):
    page = new_page(**PHONE)
    page.goto(path)
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_an_open_definition_is_accessible(page):
    page.goto("/help/games/ail/")
    page.get_by_role("button", name="Exploits").click()
    assert_accessible(page)
