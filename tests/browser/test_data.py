import json

from playwright.sync_api import expect

from tests.browser.driver import PHONE, assert_accessible, assert_fits_a_phone, choose_from_menu, number, sign_up
from tests.characters.transfer.support import zipped
from tests.conftest import PASSWORD
from tests.support import case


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


def import_file(page, content):
    page.goto("/data/")
    upload = {"name": "upload", "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("A character file or an archive").set_input_files(upload)
    with page.expect_navigation():
        page.get_by_role("button", name="Import").click()


def test_a_gm_who_has_moved_house_hands_a_character_back_on_a_phone(new_page):
    gm = new_page(**PHONE)
    player = new_page()
    sign_up(gm)
    name = sign_up(player)
    campaign = {"name": "The Long Haul", "game": "cradle", "seats": [{"file": "ilse.json", "player": name}]}
    import_file(gm, zipped({"musterbook.json": {"format": 2, "campaigns": [campaign]}, "ilse.json": case("cradle")}))
    gm.goto(f"{gm.url}people/")
    player.goto(gm.get_by_label("Invitation link").input_value())
    player.get_by_role("button", name="Join").first.click()
    expect(player.get_by_text("your GM will hand it back to you")).to_be_visible()

    gm.reload()
    assert_accessible(gm)
    assert_fits_a_phone(gm)
    gm.get_by_role("button", name="Hand back").click()
    gm.get_by_role("button", name="Yes, hand back").click()
    expect(gm.get_by_text(f"{name} has Ilse Kade again.")).to_be_visible()
    player.goto("/")
    expect(player.get_by_role("link", name="Ilse Kade").first).to_be_visible()


def test_a_long_careers_history_fills_in_its_pending_entries(new_page):
    page = new_page()
    sign_up(page)
    files = [case("cradle") | {"advances": [{"xp": 1}] * count} for count in (200, 201, 202)]
    history = [{"revision": 1, "at": "2020-01-01T00:00Z", "event": "Granted 1 XP", "file": file} for file in files]
    import_file(page, json.dumps(files[-1] | {"record": {"finished": True, "history": history}}).encode())
    page.goto(f"{page.url}history/")
    expect(page.get_by_text("Advance 201: XP awarded")).to_be_visible()
    expect(page.get_by_text("Show what changed")).to_have_count(0)
