"""Work that takes long shows that it is under way, and holds up nothing else."""

import json
from random import Random

import pytest
from playwright.sync_api import expect

from characters.wizard.page import LONG_CAREER
from rulesets.core.generator import fill, generate
from tests.browser.driver import PHONE, saved, sign_up, take
from tests.server import wait_until

LAST = LONG_CAREER + 1
CLICK_AND_LOOK = """(link) => {
    link.click();
    return { isNoted: Boolean(document.querySelector(".wait-note")), cookie: document.cookie.includes("download") };
}"""


def choose_file(page, file):
    page.goto("/data/")
    upload = {"name": "hero.json", "mimeType": "application/json", "buffer": json.dumps(file).encode()}
    page.get_by_label("A character file or an archive").set_input_files(upload)


def open_overspent_advance(page):
    """Import a hero with a long career, whose last advance buys more than its award pays for."""
    sign_up(page)
    chance = Random(1)
    hero = fill(generate("ail", chance).with_advances([{"cp": 1} for _ in range(LAST)]), chance)
    choose_file(page, hero.with_answers({f"advances.{LAST - 1}.buy": ["stat:senses"] * 4}).as_json())
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/characters/**")
    character = page.url.split("/")[4]
    page.goto(f"/characters/{character}/advance/{LAST}/")
    expect(page.locator("#troubles")).to_contain_text("You have spent")


def test_a_long_careers_fixes_arrive_by_themselves_and_work(new_page):
    page = new_page(**PHONE)
    open_overspent_advance(page)
    page.locator("#troubles").get_by_role("button", name="Lower Senses").click()
    saved(page)
    expect(page.locator("#troubles .error")).to_have_count(0)


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_link_finds_the_fixes_where_no_script_has(new_page, has_scripts):
    page = new_page(java_script_enabled=has_scripts)
    page.route(
        "**/?fixes", lambda route: route.abort() if route.request.resource_type == "fetch" else route.continue_()
    )
    open_overspent_advance(page)
    page.get_by_role("link", name="Look for fixes").click()
    expect(page.locator("#troubles").get_by_role("button", name="Lower Senses")).to_be_visible()


def test_a_form_that_is_not_answered_at_once_says_so(signed_in):
    choose_file(signed_in, {})
    # After a 204 a browser stays on the page, as it does while it waits.
    signed_in.route("**/data/", lambda route: route.fulfill(status=204))
    signed_in.get_by_role("button", name="Import").click(no_wait_after=True)
    expect(signed_in.get_by_role("status").filter(has_text="Working…")).to_be_visible()


def test_a_pdf_says_that_it_is_being_made_until_it_arrives(signed_in):
    take(signed_in, "ad-astra", "Tamsin Vor")
    for _ in range(2):  # The first download's cookie must not end the second wait.
        with signed_in.expect_download():
            shown = signed_in.get_by_role("link", name="Download PDF").evaluate(CLICK_AND_LOOK)
        assert shown == {"isNoted": True, "cookie": False}
        expect(signed_in.locator(".wait-note")).to_have_count(0)


def test_the_browsers_stop_button_ends_a_wait(signed_in):
    assert signed_in.evaluate("""() => {
        document.querySelector("a[href='/campaigns/']").click();
        const wasNoted = Boolean(document.querySelector(".wait-note"));
        stop();
        return wasNoted && !document.querySelector(".wait-note");
    }""")


def test_a_jump_within_a_page_is_no_wait(signed_in):
    assert not signed_in.locator(".skip").evaluate(CLICK_AND_LOOK)["isNoted"]


def test_a_tap_in_play_shows_a_ring_until_it_is_answered(signed_in):
    has_ring = "() => getComputedStyle(document.getElementById('pending'), '::after').content !== 'none'"
    take(signed_in, "ad-astra", "Tamsin Vor")
    held = []
    signed_in.route("**/play/*/", lambda route: held.append(route))
    signed_in.get_by_role("button", name="Damage Hit points").click()
    signed_in.wait_for_function(has_ring)
    wait_until(lambda: signed_in.evaluate("true") and held)
    held[0].continue_()
    expect(signed_in.locator("#news")).to_contain_text("Hit points -1")
    assert not signed_in.evaluate(has_ring)


def test_nothing_is_said_to_be_under_way_after_signing_out_is_called_off(signed_in):
    signed_in.evaluate("localStorage.setItem(`unsent ${document.body.dataset.user} /a-sheet/ tap 1`, '{}')")
    signed_in.locator(".account-button").click()
    signed_in.get_by_role("button", name="Sign out").click()  # Playwright answers the question with Cancel.
    signed_in.wait_for_timeout(100)
    assert signed_in.locator(".wait-note").count() == 0


def test_nothing_is_said_to_be_under_way_after_choosing_to_stay(signed_in):
    choose_file(signed_in, {})
    signed_in.evaluate("addEventListener('beforeunload', (event) => event.preventDefault())")  # As the queue does.
    signed_in.on("dialog", lambda dialog: dialog.dismiss())
    with signed_in.expect_event("dialog"):
        signed_in.get_by_role("button", name="Import").click(no_wait_after=True)
    signed_in.wait_for_timeout(100)
    assert signed_in.locator(".wait-note").count() == 0
