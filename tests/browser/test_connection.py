import pytest
from playwright.sync_api import expect

from tests.browser.driver import go, number, open_step, press, saved, sign_up, start, stepper, take, write
from tests.browser.line import Line
from tests.conftest import PASSWORD


@pytest.fixture
def attributes(signed_in):
    start(signed_in, "Psi Morphs")
    go(signed_in, "Attributes")
    return signed_in


def click(page, *names):
    for name in names:
        page.locator("#step").get_by_role("button", name=name).click()


def assert_stored(page, ranks):
    page.reload()
    for name, rank in ranks.items():
        expect(stepper(page, name)).to_have_value(str(rank))


def test_fast_clicks_on_a_slow_and_then_dropped_connection_are_neither_lost_nor_reordered(attributes):
    page, line = attributes, Line(attributes)
    click(page, "Raise Agility", "Raise Agility", "Raise Strength")
    line.deliver()
    line.wait()
    expect(number(page, "agility")).to_have_text("2")
    expect(stepper(page, "Agility")).to_have_value("3")

    click(page, "Raise Strength", "Lower Agility", "Raise Willpower")
    line.lose_request()
    expect(page.locator("#queue-message")).to_contain_text("The server cannot be reached")
    line.lose_response()
    line.restore()

    saved(page)
    assert_stored(page, {"Agility": 2, "Strength": 3, "Willpower": 2})
    assert line.sent[1] == line.sent[2] == line.sent[3]


def test_an_undo_whose_answer_was_lost_undoes_once(attributes):
    page = attributes
    press(page, "Raise Agility")
    line = Line(page)
    click(page, "Raise Strength", "Raise Willpower", "Undo")
    line.deliver()
    line.deliver()
    line.lose_response()
    line.restore()
    saved(page)
    assert_stored(page, {"Agility": 2, "Strength": 2, "Willpower": 1})


def test_clicks_made_while_waiting_to_leave_are_saved_first(attributes):
    page, line = attributes, Line(attributes)
    click(page, "Raise Agility", "Raise Agility", "Next: Species", "Raise Agility")
    with page.expect_navigation(url="**/form/"):
        line.restore()
    expect(number(page, "agility")).to_have_text("4")


def test_a_double_click_throws_one_set_of_dice(signed_in):
    page = signed_in
    start(page, "Ad Astra")
    go(page, "Stats")
    for mark in ("Rolled here", "Rolled here, replaced 1 time"):
        page.locator("[id='roll-dice.stats']").dblclick(delay=60)
        saved(page)
        expect(page.locator(".throw legend")).to_have_text(f"Stat dice 4d8 · {mark}")


def test_a_save_never_wipes_typing(signed_in):
    page = signed_in
    start(page, "Psi Morphs")
    line, name = Line(page), page.get_by_label("Code name")
    name.press_sequentially("Gentle ")
    line.wait()
    name.press_sequentially("paw")
    name.press("Home")
    line.restore()
    saved(page)
    page.keyboard.type("Old ")
    expect(name).to_have_value("Old Gentle paw")
    expect(page.locator("#live-sheet h2")).to_have_text("Old Gentle paw")


def test_a_save_never_wipes_half_typed_dice_or_refills_an_emptied_number(signed_in):
    page = signed_in
    start(page, "The Cradle")
    go(page, "Attributes")
    line = Line(page)
    click(page, "Roll Strength")
    page.get_by_text("Type real dice for Agility").click()
    page.get_by_label("Dice for Agility").press_sequentially("55")
    line.restore()
    saved(page)
    page.keyboard.type("4\n")
    expect(number(page, "agl")).to_have_text("14")
    expect(page.get_by_label("Dice for Agility")).to_have_value("")

    go(page, "Gear")
    stepper(page, "Holdout Pistol").fill("")
    saved(page)
    page.keyboard.type("2")
    expect(stepper(page, "Holdout Pistol")).to_have_value("2")


@pytest.fixture
def two_tabs(signed_in):
    take(signed_in, "psi-morphs", "Gentlepaw")
    open_step(signed_in, "details")
    newer = signed_in.context.new_page()
    newer.goto(signed_in.url)
    write(newer, "Story", "Raised by seals.")
    return signed_in, newer


def test_two_tabs_keep_both_changes_and_show_a_clash(two_tabs):
    older, newer = two_tabs
    write(older, "Weight", "9 kg")
    expect(older.get_by_role("textbox", name="Story")).to_have_value("Raised by seals.")

    newer.get_by_role("textbox", name="Weight").fill("12 kg")
    expect(newer.locator(".clash dd")).to_have_text(["9 kg", "12 kg"])
    press(newer, "Keep mine")
    older.reload()
    expect(older.get_by_role("textbox", name="Weight")).to_have_value("12 kg")


def test_a_pause_after_a_space_does_not_hide_a_clash(two_tabs):
    older, _ = two_tabs
    story = older.get_by_role("textbox", name="Story")
    story.press("Control+End")
    story.press("Space")
    saved(older)
    story.press("x")
    expect(older.locator(".clash")).to_contain_text("Raised by seals.")


def test_an_expired_session_loses_nothing(page):
    name = sign_up(page)
    start(page, "Ad Astra")
    page.context.clear_cookies(name="musterbook_session")
    page.get_by_label("Name").fill("Tamsin Vor")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Name").fill(name)
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.get_by_label("Password").press("Enter")
    saved(page)
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Tamsin Vor")
