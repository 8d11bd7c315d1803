"""Warnings and odds, as a player on a phone meets them."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, assert_accessible, assert_fits_a_phone, open_step, press, saved, sign_up, take


@pytest.fixture
def unarmed(new_page):
    """The review of a finished pirate who has just put back the only weapon."""
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "cradle", "Ilse Kade")
    open_step(page, "gear")
    press(page, "Lower Holdout Pistol")
    open_step(page, "review")
    return page


def test_a_double_tap_on_a_warnings_fix_buys_one_weapon(unarmed):
    unarmed.get_by_role("button", name="Buy the Holdout Pistol").dblclick()
    expect(unarmed.locator("#verdict")).to_contain_text("ready to play")
    saved(unarmed)
    open_step(unarmed, "gear")
    expect(unarmed.get_by_label("Holdout Pistol", exact=True)).to_have_value("1")


@pytest.mark.parametrize(("step", "shown"), [("review", ".callout.pitfall"), ("age", ".odds-chart")])
def test_warnings_and_odds_suit_every_reader(unarmed, step, shown):
    open_step(unarmed, step)
    expect(unarmed.locator(shown)).to_be_visible()
    assert_fits_a_phone(unarmed)
    assert_accessible(unarmed)
