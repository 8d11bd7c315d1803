"""Finding and recognising characters."""

from playwright.sync_api import expect

from tests.browser.driver import PHONE, assert_accessible, assert_fits_a_phone, sign_up, take
from tests.support import SEARCHES


def test_the_browser_searches_as_the_server_does(page):
    page.goto("/")
    answers = page.evaluate("(searches) => searches.map(([query, text]) => matchesSearch(query, text))", SEARCHES)
    assert answers == [found for _, _, found in SEARCHES]


def test_my_characters_narrows_as_one_types_and_back_returns_to_that(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    for game, name in (("ad-astra", "Tamsin"), ("ad-astra", "Oren"), ("cradle", "Ilse"), ("psi-morphs", "Gentlepaw")):
        take(page, game, name)
    page.goto("/")
    assert_fits_a_phone(page)
    names = page.locator("#found-list h2")
    page.get_by_label("Order").select_option("By name")
    expect(names).to_have_text(["Gentlepaw", "Ilse Kade", "Oren Halcyon", "Tamsin Vor"])
    page.get_by_label("Game").select_option("Ad Astra")
    page.get_by_label("Search by name").fill("vór tam")
    expect(names).to_have_text(["Tamsin Vor"])
    assert_accessible(page)
    with page.expect_navigation():
        page.locator("#found-list .banner").tap()
    page.go_back()
    expect(names).to_have_text(["Tamsin Vor"])


def test_a_number_on_the_first_pages_sheet_opens_to_its_sum(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    page.get_by_role("link", name="Psi Morphs", exact=True).tap()
    expect(page.locator("#example")).to_contain_text("Gentlepaw")
    assert_fits_a_phone(page)
    page.get_by_role("button", name="Hit points 25").tap()
    expect(page.get_by_role("dialog", name="Hit points")).to_contain_text("In all 25")
    assert_accessible(page)
