from playwright.sync_api import expect

from tests.browser.driver import PHONE, assert_accessible, assert_fits_a_phone, choose_from_menu, number, sign_up
from tests.conftest import PASSWORD


def test_a_player_exports_imports_makes_a_token_and_leaves_on_a_phone(new_page):
    page = new_page(**PHONE)

    def check():
        assert_accessible(page)
        assert_fits_a_phone(page)

    sign_up(page)
    page.goto("/new/cradle/")
    page.get_by_role("button", name="Take ").first.click()
    hp = number(page, "hp").first.inner_text()
    with page.expect_download() as download:
        choose_from_menu(page, "Download the file")

    page.goto("/data/")
    chooser = page.get_by_label("A character file or an archive")
    chooser.set_input_files({"name": "notes.json", "mimeType": "application/json", "buffer": b"notes"})
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Nothing was imported. Not valid JSON")).to_be_visible()
    check()
    chooser.set_input_files(download.value.path())
    page.get_by_role("button", name="Import").click()
    expect(number(page, "hp").first).to_have_text(hp)

    page.goto("/accounts/tokens/")
    page.get_by_label("What it is for").fill("A dice bot")
    page.get_by_role("button", name="Make a token").click()
    bearer = {"Authorization": f"Bearer {page.get_by_label('Your new token').input_value()}"}
    check()
    assert page.request.get("/api/v1/characters", headers=bearer).json()["count"] == 2

    page.get_by_role("link", name="the API", exact=True).click()
    page.get_by_text("Have the server roll creation dice").click()
    expect(page.locator("code", has_text="again")).to_be_visible()
    # This page is Swagger UI's own, which does not pass the accessibility checks.

    page.goto("/data/delete-account/")
    expect(page.get_by_text("2 characters")).to_be_visible()
    check()
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Delete my account for good").click()
    expect(page.get_by_text("Your account is deleted.")).to_be_visible()
    assert page.request.get("/api/v1/characters", headers=bearer).status == 401
