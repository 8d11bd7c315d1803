import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    GAME_NAMES,
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    choose_from_menu,
    go,
    onward,
    open_step,
    press,
    saved,
    sign_up,
    start,
    stepper,
    take,
    write,
)
from tests.characters.files import picture


@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_step_and_the_sheet_are_accessible(signed_in, game):
    page = signed_in
    page.goto(f"/new/{game}/")
    assert_accessible(page)
    page.get_by_role("button", name="Take ").first.click()
    page.locator(".numbers summary").first.click()
    assert_accessible(page)
    open_step(page, "concept")
    while page.locator("#next").count():
        assert_accessible(page)
        onward(page)
    assert_accessible(page)
    go(page, "Rulings")
    assert_accessible(page)


@pytest.fixture(params=["desktop", "phone"])
def screen(request, new_page):
    """A signed-in page, and the checks that suit its size."""
    page = new_page(**PHONE if request.param == "phone" else {})

    def check():
        assert_accessible(page)
        if request.param == "phone":
            assert_fits_a_phone(page)

    return page, check


def test_the_pages_around_the_wizard_are_accessible(screen, new_page):
    page, check = screen
    for path in ("/", "/accounts/sign-up/", "/accounts/sign-in/", "/no-such-page/"):
        page.goto(path)
        check()
    sign_up(page)
    check()
    take(page, "cradle", "Ilse Kade")
    choose_from_menu(page, "Share")
    check()
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Share link").input_value()
    check()
    visitor = new_page()
    visitor.goto(link)
    assert_accessible(visitor)
    page.goto("/")
    page.get_by_role("button", name="More for").click()
    check()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("is in the bin")).to_be_visible()
    check()
    for path in ("/bin/", "/accounts/password/", "/accounts/sign-out/"):
        page.goto(path)
        check()


def test_the_wizard_is_accessible_when_things_are_open_or_wrong(screen):
    page, check = screen
    sign_up(page)
    start(page, "The Cradle")
    go(page, "Attributes")
    page.get_by_text("Type real dice").first.click()
    page.get_by_label("Dice for Strength").fill("7")
    page.keyboard.press("Enter")
    expect(page.get_by_text("cannot show")).to_be_visible()
    check()
    open_step(page, "review")
    check()

    take(page, "cradle", "Ilse Kade")
    open_step(page, "age")
    stepper(page, "Age").fill("20")
    expect(page.get_by_text("To fix in Skills").first).to_be_visible()
    check()
    go(page, "Gear")
    page.get_by_role("searchbox").fill("suit")
    press(page, "Add your own")
    page.get_by_role("button", name="Save the gear").click()
    expect(page.get_by_text("This field is required")).to_be_visible()
    check()

    open_step(page, "details")
    page.get_by_label("Portrait").set_input_files({"name": "a.jpg", "mimeType": "", "buffer": picture().read()})
    expect(page.locator("#live-sheet img")).to_be_visible()
    saved(page)
    other = page.context.new_page()
    other.goto(page.url)
    write(other, "Story", "Theirs")
    page.get_by_role("textbox", name="Story").fill("Mine")
    expect(page.locator(".clash")).to_be_visible()
    check()
