from playwright.sync_api import expect

from tests.browser.driver import sign_up
from tests.conftest import PASSWORD


def test_a_player_signs_up_then_signs_in_on_another_device_by_keyboard(page, new_page):
    sign_up(page, "Zoë Åberg")

    phone = new_page(java_script_enabled=False)
    phone.goto("/accounts/password/")
    expect(phone.get_by_label("Name")).to_be_focused()
    phone.keyboard.type("ZOË ÅBERG")
    phone.keyboard.press("Tab")
    phone.keyboard.type(PASSWORD)
    phone.keyboard.press("Enter")

    expect(phone.get_by_role("heading", name="Change password")).to_be_visible()


def test_the_browser_refuses_an_inline_style(page, faults):
    page.goto("/accounts/sign-in/")
    with page.context.expect_event("weberror"):
        page.evaluate("document.body.setAttribute('style', 'color: red')")
    assert "Content-Security-Policy style-src" in faults.pop()
