"""What the request queue does when a request gets an error in place of an answer, in the wizard and in play."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    go,
    open_step,
    saved,
    sign_up,
    start,
    take,
    write,
)
from tests.server import wait_until

POISON = "Poison"


class Failing:
    """Answers every post that holds `marker` with this reply, until it is stopped."""

    def __init__(self, page, marker=POISON, **reply):
        self.page = page
        self.marker = marker
        self.reply = reply
        self.bodies = []
        page.route("**/characters/**", self._answer)

    def _answer(self, route):
        body = route.request.post_data or ""
        if self.reply and self.marker in body:
            self.bodies.append(body)
            route.fulfill(**self.reply)
        else:
            route.continue_()

    def wait_for_tries(self, count):
        # Playwright hands over events only while it is being called.
        wait_until(lambda: self.page.evaluate("true") and len(self.bodies) >= count)

    def stop(self):
        self.reply = None


class ExceptServerErrors(list):
    def append(self, fault):
        if not fault.startswith(("500 from", "502 from", "503 from", "504 from", "507 from")):
            super().append(fault)


@pytest.fixture
def faults():
    """These tests make up server errors of their own. A script's error still fails them."""
    return ExceptServerErrors()


@pytest.fixture
def details(signed_in):
    take(signed_in, "psi-morphs", "Gentlepaw")
    open_step(signed_in, "details")
    return signed_in


@pytest.fixture
def play(signed_in):
    take(signed_in, "psi-morphs", "Gentlepaw")
    return signed_in


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def notice(page):
    return page.locator("#queue-message")


def click(page, name):
    page.get_by_role("button", name=name).first.click()


def hit_points(page):
    return page.locator("#pool-hp .level b")


def set_story_aside(page, status=413):
    failing = Failing(page, status=status)
    box(page, "Story").fill(POISON)
    expect(notice(page)).to_contain_text("Not saved: Story.")
    return failing


def write_weight(page):
    with page.expect_response(lambda response: response.ok and "9+kg" in (response.request.post_data or "")):
        box(page, "Weight").fill("9 kg")
    expect(page.locator("#save-status")).to_have_text("Not saved")


def set_damage_aside(page):
    failing = Failing(page, "amount=7", status=403)
    page.get_by_label("Hit points: by how much").fill("7")
    click(page, "Damage Hit points")
    expect(notice(page)).to_contain_text("Not saved: Damage Hit points by 7.")
    return failing


@pytest.mark.parametrize(("status", "tries"), [(500, 3), (400, 1), (403, 1), (404, 1), (413, 1)])
def test_a_change_that_cannot_succeed_is_set_aside_after_its_tries(details, status, tries):
    assert len(set_story_aside(details, status).bodies) == tries


@pytest.mark.parametrize("status", [200, 502, 503, 504])
def test_a_change_is_sent_unchanged_until_the_server_itself_answers(details, status):
    failing = Failing(details, status=status, body="<p>A proxy's page</p>")
    box(details, "Story").fill(POISON)
    failing.wait_for_tries(4)
    failing.stop()
    saved(details)
    assert len(set(failing.bodies)) == 1


@pytest.mark.parametrize("status", [503, 507])
def test_the_text_of_a_storage_fault_is_shown(details, status):
    Failing(details, status=status, content_type="text/plain; charset=utf-8", body="The disk is full.")
    box(details, "Story").fill(POISON)
    expect(notice(details)).to_contain_text("Not saved yet. The disk is full.")


def test_nothing_is_sent_until_retry_after_has_passed(details):
    details.clock.install()
    failing = Failing(details, status=503, headers={"Retry-After": "600"})
    box(details, "Story").fill(POISON)
    expect(notice(details)).to_contain_text("Not saved yet.")
    failing.stop()
    details.evaluate("() => { const send = fetch; window.sent = 0; fetch = (...all) => (sent++, send(...all)); }")
    details.clock.run_for(300_000)
    details.evaluate("dispatchEvent(new Event('online'))")
    assert details.evaluate("sent") == 0
    details.clock.run_for(300_000)
    assert details.evaluate("sent") == 1


def test_later_edits_are_saved_past_a_change_that_was_set_aside(details):
    set_story_aside(details, 500)
    write_weight(details)
    other = details.context.new_page()
    other.goto(details.url)
    expect(box(other, "Weight")).to_have_value("9 kg")


def test_a_change_that_was_set_aside_stays_on_the_page_and_is_marked(details):
    set_story_aside(details)
    write_weight(details)
    expect(details.locator("[data-unsaved] textarea")).to_have_value(POISON)


def test_try_again_saves_a_change_that_was_set_aside(details):
    failing = set_story_aside(details)
    write_weight(details)
    failing.stop()
    click(details, "Try again")
    saved(details)
    details.reload()
    expect(box(details, "Story")).to_have_value(POISON)


def test_a_new_answer_replaces_the_one_that_was_set_aside(details):
    set_story_aside(details)
    write(details, "Story", "Shorter")
    expect(notice(details)).to_be_empty()


def test_discard_brings_back_the_saved_answer(details):
    write(details, "Story", "Raised by seals.")
    set_story_aside(details)
    click(details, "Discard")
    expect(box(details, "Story")).to_have_value("Raised by seals.")


def test_next_does_not_leave_a_change_that_was_set_aside(details):
    set_story_aside(details)
    details.locator("#next").click()
    expect(details.get_by_role("button", name="Try again")).to_be_focused()


def test_a_custom_entry_that_was_set_aside_outlasts_later_edits(signed_in):
    page = signed_in
    start(page, "The Cradle")
    go(page, "Gear")
    click(page, "Add your own")
    failing = Failing(page, status=413)
    page.locator("#editor [name=entry-name]").fill(POISON)
    page.locator("#entry-save").click()
    expect(notice(page)).to_contain_text("Not saved: Save the")
    page.get_by_label("Holdout Pistol", exact=True).fill("1")
    expect(page.locator("#live-sheet")).to_contain_text("Holdout Pistol")
    expect(page.locator("#editor[data-unsaved] [name=entry-name]")).to_have_value(POISON)
    assert len(failing.bodies) == 1


def test_another_account_signing_in_is_not_taken_for_a_deletion(details):
    details.context.clear_cookies()
    sign_up(details.context.new_page())
    box(details, "Story").fill("Raised by seals.")
    expect(notice(details)).to_contain_text("was deleted, or is not open to the account that is signed in now")


def test_a_fragment_at_the_end_of_a_redirect_is_not_taken_for_a_save(details):
    Failing(details, status=302, headers={"Location": f"/accounts/sign-in/?next={urlsplit(details.url).path}"})
    box(details, "Story").fill(POISON)
    expect(notice(details)).to_contain_text("Not saved yet.")


def test_losing_every_cookie_counts_as_being_signed_out(details):
    details.context.clear_cookies()
    box(details, "Story").fill("Raised by seals.")
    expect(notice(details)).to_contain_text("Not saved yet. You are signed out.")


def test_the_notice_is_accessible_on_a_phone(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "psi-morphs", "Gentlepaw")
    open_step(page, "details")
    set_story_aside(page, 404)
    assert_accessible(page)
    assert_fits_a_phone(page)


def test_later_taps_count_past_one_that_was_set_aside(play):
    set_damage_aside(play)
    play.get_by_role("textbox", name="Notes").fill("Later")
    expect(play.locator("#notes-status")).to_have_text("Saved")
    expect(play.locator("#pool-hp[data-unsaved] [name=amount]")).to_have_value("7")


def test_try_again_counts_a_tap_that_was_set_aside(play):
    set_damage_aside(play).stop()
    click(play, "Try again")
    expect(hit_points(play)).to_have_text("18")
    expect(play.get_by_label("Hit points: by how much")).to_be_empty()


def test_tapping_again_replaces_the_tap_that_was_set_aside(play):
    set_damage_aside(play).stop()
    click(play, "Damage Hit points")
    expect(hit_points(play)).to_have_text("18")
    expect(play.get_by_role("button", name="Try again")).to_be_hidden()


def test_undo_of_a_tap_that_then_fails_leaves_the_earlier_tap_alone(play):
    click(play, "Damage Hit points")
    expect(hit_points(play)).to_have_text("24")
    held = []
    play.route("**/play/pool/", lambda route: held.append(route), times=1)
    click(play, "Damage Hit points")
    click(play, "Undo")
    play.get_by_label("Hit points: by how much").fill("10")
    click(play, "Damage Hit points")
    held[0].fulfill(status=403)
    expect(hit_points(play)).to_have_text("14")


def test_notes_that_were_set_aside_can_be_tried_again(play):
    failing = Failing(play, status=413)
    play.get_by_role("textbox", name="Notes").fill(POISON)
    expect(play.locator("#notes-status")).to_have_text("Not saved")
    failing.stop()
    click(play, "Try again")
    expect(play.locator("#notes-status")).to_have_text("Saved")
