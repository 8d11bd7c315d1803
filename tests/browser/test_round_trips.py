"""What the sheet and the wizard do to spare a player the wait for the server."""

from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, go, onward, open_step, saved, sign_up, start, stepper, take, write
from tests.browser.line import Line
from tests.server import wait_until


class HeldTaps(list):
    """The requests of a sheet's pools, held until the test lets them go."""

    def __init__(self, page):
        self._page = page
        page.route("**/play/pool/", lambda route: self.append(route))

    def wait_for(self, count):
        # Playwright hands over events only while it is being called.
        wait_until(lambda: self._page.evaluate("true") and len(self) >= count)

    def pass_later_ones(self):
        self._page.route("**/play/pool/", lambda route: route.continue_())


@pytest.fixture
def sheet(signed_in):
    """Tamsin Vor, with 12 HP and 3 Heroism."""
    take(signed_in, "ad-astra", "Tamsin Vor")
    return signed_in


@pytest.fixture
def stats(signed_in):
    start(signed_in, "AI:L")
    go(signed_in, "Stats")
    return signed_in


def tap(page, name, times=1):
    for _ in range(times):
        page.get_by_role("button", name=name).first.click()


def expect_confirmed(page, key, level):
    expect(page.locator("#pending")).to_be_empty()
    expect(page.locator(f"#pool-{key}")).to_have_attribute("data-now", str(level))


def title(page):
    return page.locator("#step-title")


def test_a_fast_tap_goes_at_once_with_those_that_are_unanswered(sheet):
    held = HeldTaps(sheet)
    tap(sheet, "Damage Hit points", 3)
    held.wait_for(3)
    assert [len(parse_qs(each.request.post_data).get("earlier", [])) for each in held] == [0, 1, 2]


def test_an_overtaken_answer_is_not_shown(sheet):
    held = HeldTaps(sheet)
    tap(sheet, "Damage Hit points", 2)
    held.wait_for(2)
    first = held[0].fetch()
    held[1].continue_()
    expect_confirmed(sheet, "hp", 10)
    with sheet.expect_event("requestfinished", lambda request: request == held[0].request):
        held[0].fulfill(response=first)
    assert sheet.locator("#pool-hp").get_attribute("data-now") == "10"


def test_fast_taps_that_arrived_count_once_after_a_reload(sheet):
    held = HeldTaps(sheet)
    tap(sheet, "Damage Hit points", 6)
    held.wait_for(4)
    held[3].fetch()
    held.pass_later_ones()
    sheet.reload()
    expect_confirmed(sheet, "hp", 6)


def test_undo_takes_back_fast_taps_one_by_one(sheet):
    held = HeldTaps(sheet)
    tap(sheet, "Damage Hit points", 3)
    tap(sheet, "Undo", 2)
    held.wait_for(3)
    held[2].continue_()
    expect_confirmed(sheet, "hp", 11)


def test_a_refused_tap_does_not_take_its_neighbours_with_it(sheet):
    held = HeldTaps(sheet)
    tap(sheet, "Spend Heroism", 4)
    tap(sheet, "Damage Hit points")
    held.wait_for(4)
    held.pass_later_ones()
    for route in reversed(held):
        route.continue_()
    expect_confirmed(sheet, "hp", 11)
    expect(sheet.locator("#queue-message")).to_contain_text("Not saved: Spend Heroism by 1.")


def test_a_request_that_is_held_up_cannot_do_a_refused_tap_after_a_later_one(sheet):
    tap(sheet, "Spend Heroism", 3)
    expect_confirmed(sheet, "heroism", 0)
    held = HeldTaps(sheet)
    tap(sheet, "Spend Heroism")
    tap(sheet, "Regain Heroism")
    held.wait_for(2)
    held.pass_later_ones()
    held[1].continue_()
    sheet.wait_for_timeout(1000)  # The two would go again singly now.
    held[0].fulfill(response=held[0].fetch())
    expect(sheet.locator("#queue-message")).to_contain_text("Not saved: Spend Heroism by 1.")
    expect(sheet.locator("#pending")).to_be_empty()
    sheet.reload()
    assert sheet.locator("#pool-heroism").get_attribute("data-now") == "1"


def test_a_die_moves_until_the_result_comes(sheet):
    sheet.route("**/play/roll/", lambda route: None)
    tap(sheet, "Melee attack")
    sheet.wait_for_function("() => document.getAnimations().some((each) => each.animationName === 'tumble')")


def test_a_phone_shows_one_part_of_the_sheet_before_its_scripts_have_come(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    page.route("**/js/{sheet,play,notes,offline}.*", lambda route: route.abort())
    take(page, "ad-astra", "Tamsin Vor")
    expect(page.locator("#pool-hp")).to_be_visible()
    expect(page.locator("#inventory")).to_be_hidden()


@pytest.mark.parametrize("taps", [["Raise Senses"] * 2, ["Raise Senses", "Raise Senses", "Lower Senses"]])
def test_the_budget_shows_at_once_what_the_server_will_say(stats, taps):
    budget = stats.locator("#step-head .budget b")
    before = budget.text_content()
    line = Line(stats)
    for name in taps:
        stats.get_by_role("button", name=name).click(force=True)  # Lower looks closed until the server has answered.
    at_once = budget.text_content()
    line.restore()
    saved(stats)
    stats.reload()
    assert before != at_once == budget.text_content()


def test_a_budget_shows_at_once_that_it_is_overspent(signed_in):
    start(signed_in, "Psi Morphs")
    open_step(signed_in, "groups")
    Line(signed_in)
    for place in range(2):
        signed_in.locator(".rank .stepper input").nth(place).fill("3")
    expect(signed_in.locator("#step-head .budget").first).to_have_text("2 normal ranks over")


def test_the_next_step_comes_without_a_page_load(stats):
    stats.evaluate("window.isSamePage = true")
    onward(stats)
    assert stats.evaluate("window.isSamePage")


def test_a_new_step_starts_at_its_heading(stats):
    stats.set_viewport_size({"width": 390, "height": 500})
    stats.evaluate("scrollTo(0, 300)")
    onward(stats)
    expect(title(stats)).to_be_focused()
    assert stats.evaluate("scrollY") == 0


def test_a_new_step_has_the_title_and_address_of_its_page(stats):
    onward(stats)
    shown = stats.title(), title(stats).text_content()
    stats.reload()
    assert (stats.title(), title(stats).text_content()) == shown


def test_a_double_click_on_next_goes_one_step(signed_in):
    start(signed_in, "AI:L")
    following = signed_in.locator("#next").get_attribute("value").removeprefix("go ")
    signed_in.locator("#next").dblclick(delay=120)
    saved(signed_in)
    assert signed_in.url.endswith(f"/{following}/")


def test_back_returns_to_the_place_on_the_step(stats):
    stats.set_viewport_size({"width": 390, "height": 500})
    stats.evaluate("scrollTo(0, 300)")
    stats.locator("#next").dispatch_event("click")
    expect(title(stats)).not_to_have_text("Stats")
    stats.go_back()
    expect(title(stats)).to_have_text("Stats")
    assert stats.evaluate("scrollY") == 300


def test_forward_shows_what_another_tab_saved_meanwhile(stats):
    other = stats.context.new_page()
    other.goto(stats.url)
    stats.go_back()
    expect(title(stats)).not_to_have_text("Stats")
    stepper(other, "Senses").fill("4")
    saved(other)
    stats.go_forward()
    expect(stepper(stats, "Senses")).to_have_value("4")


def test_back_first_saves_what_is_being_typed(stats):
    go(stats, "Concept")
    stats.get_by_role("textbox", name="Name", exact=True).fill("Wick")
    stats.go_back()
    expect(title(stats)).to_have_text("Stats")
    expect(stats.locator("#live-sheet h2")).to_have_text("Wick")


def test_back_asks_before_it_drops_input_that_was_refused(stats):
    go(stats, "Concept")
    write(stats, "Name", "Wick")
    name = stats.get_by_role("textbox", name="Name", exact=True)
    stats.route("**/build/concept/", lambda route: route.fulfill(status=413))
    name.fill("Unsaved")
    expect(stats.locator("#queue-message")).to_contain_text("Not saved")
    with stats.expect_event("dialog") as asked:
        stats.evaluate("history.back()")
    asked.value.dismiss()
    stats.wait_for_url("**/build/concept/")
    expect(name).to_have_value("Unsaved")


def test_the_last_step_that_was_asked_for_is_the_one_shown(stats):
    line = Line(stats)
    stats.locator("#next").click()
    stats.locator("#go-review").click()
    line.restore()
    saved(stats)
    stats.wait_for_timeout(500)  # A page load would begin now.
    assert stats.url.endswith("/review/")


def test_back_overrules_a_next_that_is_unanswered(stats):
    line = Line(stats)
    stats.locator("#next").click()
    line.wait()
    stats.go_back()
    line.restore()
    saved(stats)
    stats.wait_for_timeout(500)  # A page load would begin now.
    assert stats.url.endswith("/concept/")


def test_next_overrules_a_back_that_is_unanswered(stats):
    following = stats.locator("#next").get_attribute("value").removeprefix("go ")
    line = Line(stats)
    stats.go_back()
    line.wait()
    stats.locator("#next").click()
    line.restore()
    stats.wait_for_url(f"**/{following}/")


def test_words_typed_while_next_is_unanswered_are_saved(signed_in):
    start(signed_in, "AI:L")
    line = Line(signed_in)
    signed_in.locator("#next").click()
    signed_in.get_by_role("textbox", name="Name", exact=True).fill("Wick")
    line.restore()
    expect(title(signed_in)).not_to_have_text("Concept")
    expect(signed_in.locator("#live-sheet h2")).to_have_text("Wick")
