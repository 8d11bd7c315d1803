"""A sheet on bad Wi-Fi. The server is on loopback, which browsers trust as they do HTTPS."""

import re

import pytest
from playwright.sync_api import Error, expect

from tests.browser.driver import sign_up, take
from tests.server import wait_until


def open_sheet(page):
    sign_up(page)
    take(page, "ad-astra", "Tamsin Vor")
    return page


@pytest.fixture
def sheet(new_page):
    """Tamsin Vor with 12 HP, once her sheet is kept on the device."""
    page = open_sheet(new_page(service_workers="allow"))
    expect(page.locator("html")).to_have_attribute("data-offline", "ready")
    page.wait_for_function("() => navigator.serviceWorker.controller")
    return page


def cut_off(page):
    page.context.set_offline(True)
    # Chromium's switch does not reach a service worker's own requests.
    page.context.route("**/*", lambda route: route.abort())


def reconnect(page):
    page.context.unroute("**/*")
    page.context.set_offline(False)


def tap(page, name):
    page.get_by_role("button", name=name).first.click()


def hit_points(page):
    return page.locator("#pool-hp > .level b")


def test_a_pools_number_moves_before_the_server_answers(page):
    open_sheet(page).route("**/play/pool/", lambda route: None)
    tap(page, "Damage Hit points")
    expect(hit_points(page)).to_have_text("11")


def test_taps_and_notes_wait_through_a_reload_and_count_once(sheet):
    tap(sheet, "Damage Hit points")
    expect(sheet.locator("#news")).to_contain_text("to 11")
    wait_until(lambda: "to 11" in sheet.evaluate("async () => (await caches.match(location.pathname)).text()"))
    cut_off(sheet)
    tap(sheet, "Damage Hit points")
    tap(sheet, "Take off: Patrol Vest")
    sheet.get_by_role("textbox", name="Notes").fill("In the tunnel")
    sheet.reload()
    expect(hit_points(sheet)).to_have_text("10")
    expect(sheet.get_by_role("textbox", name="Notes")).to_have_value("In the tunnel")
    second = sheet.context.new_page()
    second.goto(sheet.url)
    reconnect(sheet)
    expect(sheet.locator("#notes-status")).to_have_text("Saved")
    for page in (sheet, second):
        expect(page.locator("#fact-1 > .level b")).to_have_text("12")
        expect(page.locator("#pending")).to_be_empty()
        expect(hit_points(page)).to_have_text("10")


def test_a_tap_whose_answer_was_lost_shows_once_after_a_reload(page):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    open_sheet(page).route("**/play/pool/", lose_the_answer)
    tap(page, "Damage Hit points")
    expect(page.locator("#pending")).to_contain_text("Waiting")
    page.reload()
    expect(page.locator("#pending")).to_contain_text("Waiting")
    expect(hit_points(page)).to_have_text("11")
    tap(page, "Damage Hit points")
    expect(hit_points(page)).to_have_text("10")
    page.unroute_all(behavior="wait")
    expect(page.locator("#pending")).to_be_empty(timeout=15_000)
    expect(hit_points(page)).to_have_text("10")


def test_undo_takes_back_a_tap_that_is_waiting(sheet):
    cut_off(sheet)
    for name in ("Damage Hit points", "Spend Heroism", "Undo", "Undo"):
        tap(sheet, name)
        sheet.wait_for_timeout(600)  # Or the second Undo would be the second half of a double click.
    expect(hit_points(sheet)).to_have_text("12")
    reconnect(sheet)
    expect(sheet.locator("#news")).to_contain_text("Undone: Hit points -1")
    expect(sheet.locator("#pool-heroism > .level b")).to_have_text("3")


def test_undo_names_the_waiting_tap_and_then_the_saved_one_again(sheet):
    undo = sheet.locator("#undo")
    tap(sheet, "Damage Hit points")
    expect(undo).to_have_accessible_name(re.compile("Hit points -1"))
    cut_off(sheet)
    tap(sheet, "Use: Trail Rations")
    tap(sheet, "Spend Heroism")
    expect(undo).to_have_attribute("title", "Undo: Spend Heroism by 1")
    expect(undo).to_have_accessible_name("Undo")
    undo.click()
    expect(undo).to_have_attribute("title", re.compile("Undo: Use: Trail Rations"))
    reconnect(sheet)
    expect(undo).to_have_accessible_name(re.compile("Trail Rations -1, to 6"))


def test_a_waiting_tap_that_is_refused_says_so_after_later_ones(sheet):
    cut_off(sheet)
    tap(sheet, "Buy or find")
    sheet.get_by_role("radio", name="Electrostaff").first.check()
    sheet.get_by_role("button", name="Buy", exact=True).click()
    tap(sheet, "Use: Trail Rations")
    expect(sheet.locator(".uses")).to_have_text("6 of 7 left")
    reconnect(sheet)
    expect(sheet.locator("#news")).to_contain_text("Trail Rations -1, to 6")
    expect(sheet.locator("#queue-message")).to_contain_text("Buy: Electrostaff. That takes 3,000 credits")


def test_without_a_service_worker_a_roll_shows_its_formula_and_takes_its_faces(page):
    open_sheet(page)
    page.route("**/*", lambda route: route.abort())
    tap(page, "Sword damage")
    expect(page.locator("#prompt-formula")).to_have_text("1d8+1")
    page.get_by_label("The face of each die").fill("6")
    tap(page, "Enter")
    page.unroute("**/*")
    expect(page.locator("#news .total")).to_have_text("7")
    expect(page.locator("#log li")).to_have_count(1)


def test_signing_out_clears_what_the_device_kept(sheet):
    address = sheet.url
    sheet.locator(".account-button").click()
    tap(sheet, "Sign out")
    expect(sheet.get_by_role("link", name="Sign in").first).to_be_visible()
    assert sheet.evaluate("async () => [await caches.keys(), localStorage.length]") == [[], 0]
    cut_off(sheet)
    with pytest.raises(Error, match="ERR_"):
        sheet.goto(address)


def test_the_sheet_can_be_installed(sheet):
    manifest = sheet.context.new_cdp_session(sheet).send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["startUrl"] == sheet.url
    assert all(sheet.request.get(icon["url"]).ok for icon in manifest["manifest"]["icons"])


def test_a_computer_without_a_network_that_serves_itself_rolls_its_dice(page):
    page.add_init_script("Object.defineProperty(navigator, 'onLine', { value: false })")
    tap(open_sheet(page), "Sword damage")
    expect(page.locator("#prompt-formula")).to_be_empty()
    expect(page.locator("#news .total")).to_be_visible()
