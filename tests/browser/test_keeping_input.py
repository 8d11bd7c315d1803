"""The wizard never shows an answer that is not the saved one, and never drops one unasked."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, go, onward, open_step, press, saved, sign_up, start, take, write

STORY = "Born on a hulk, and sold with it."


@pytest.fixture
def story(signed_in):
    start(signed_in, "Ad Astra")
    open_step(signed_in, "details")
    write(signed_in, "Story", STORY)
    return signed_in.get_by_role("textbox", name="Story")


def test_undo_after_coming_back_takes_only_the_new_word(signed_in, story):
    go(signed_in, "Review")
    go(signed_in, "Finishing touches")
    story.press("Control+End")
    story.press_sequentially(" Twice.")
    press(signed_in, "Undo")
    expect(story).to_have_value(STORY)
    press(signed_in, "Redo")
    expect(story).to_have_value(f"{STORY} Twice.")


def test_undo_brings_back_a_story_that_was_typed_over_at_once(signed_in, story):
    story.press("Control+End")
    story.press_sequentially(" Twice.")
    story.press("Control+a")
    story.press("x")
    press(signed_in, "Undo")
    expect(story).to_have_value(f"{STORY} Twice.")


def test_undo_shows_in_a_box_that_keeps_the_focus(signed_in, story):
    """A tap on a button does not move the focus on an iPhone."""
    signed_in.locator("#undo").dispatch_event("click")
    expect(story).to_have_value("")
    expect(story).to_be_focused()


def test_two_quick_undos_leave_another_tabs_change_alone(signed_in, story):
    write(signed_in, "Appearance", "Tall.")
    other = signed_in.context.new_page()
    other.goto(signed_in.url)
    write(other, "Private notes", "An heir.")
    signed_in.context.set_offline(True)
    for _ in range(2):
        signed_in.locator("#undo").click()
    signed_in.context.set_offline(False)
    expect(story).to_have_value("")
    expect(signed_in.get_by_role("textbox", name="Private notes")).to_have_value("An heir.")


@pytest.mark.parametrize("answered", [False, True])
def test_a_double_tap_on_undo_leaves_a_change_that_the_page_never_named(signed_in, story, answered):
    other = signed_in.context.new_page()
    other.goto(signed_in.url)
    write(other, "Private notes", "An heir.")
    write(signed_in, "Appearance", "Tall.")
    undo = signed_in.locator("#undo")
    signed_in.context.set_offline(not answered)
    undo.click()
    if answered:
        expect(undo).to_contain_text("Private notes")
    undo.dispatch_event("click", {"detail": 2})
    signed_in.context.set_offline(False)
    write(signed_in, "Story", "Later.")
    expect(signed_in.get_by_role("textbox", name="Private notes")).to_have_value("An heir.")


def test_undo_stays_under_the_finger_on_a_phone(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    start(page, "Ad Astra")
    open_step(page, "details")
    write(page, "Story", STORY)
    undo = page.locator("#undo")
    undo.scroll_into_view_if_needed()
    before = undo.bounding_box()["y"]
    undo.tap()
    expect(page.locator("#news")).to_have_text("Undone: Story.")
    assert undo.bounding_box()["y"] == pytest.approx(before, abs=10)


def test_back_shows_the_saved_answer_after_an_undo(signed_in):
    take(signed_in, "psi-morphs", "Gentlepaw")
    open_step(signed_in, "form")
    before = signed_in.locator("[name=species]:checked").get_attribute("value")
    signed_in.locator(".option > label:has([name=species]:not(:checked))").first.click()
    saved(signed_in)
    onward(signed_in)
    press(signed_in, "Undo")
    signed_in.go_back()
    expect(signed_in.locator("[name=species]:checked")).to_have_value(before)


def test_a_card_and_changes_to_its_answers_made_offline_all_count(signed_in):
    start(signed_in, "Ad Astra")
    open_step(signed_in, "race")
    signed_in.context.set_offline(True)
    signed_in.get_by_role("button", name="Arcturan").click()
    signed_in.get_by_label("Race name").fill("Arcturan exile")
    signed_in.context.set_offline(False)
    saved(signed_in)
    signed_in.reload()
    expect(signed_in.get_by_label("Race name")).to_have_value("Arcturan exile")
    expect(signed_in.get_by_role("button", name="Arcturan", pressed=True)).to_be_visible()


def test_an_affinity_ticked_offline_joins_the_card_before_it(signed_in):
    start(signed_in, "Ad Astra")
    open_step(signed_in, "class")
    signed_in.context.set_offline(True)
    signed_in.get_by_role("button", name="Expert").click()
    signed_in.locator(".option > label", has_text="Nobility").click()
    signed_in.context.set_offline(False)
    saved(signed_in)
    expect(signed_in.locator("[name=class_abilities]:checked")).to_have_count(2)


@pytest.fixture
def half_written_entry(signed_in):
    start(signed_in, "Ad Astra")
    open_step(signed_in, "class")
    press(signed_in, "Add your own")
    signed_in.locator("[name=entry-text]").fill("Knows every dock.")
    return signed_in.locator("[name=entry-text]")


def test_a_half_written_entry_is_not_called_saved(signed_in, half_written_entry):
    expect(signed_in.locator("#save-status")).to_have_text("Not saved")
    signed_in.locator(".option > label", has_text="Sneak Attack").click()
    expect(signed_in.locator("#live-sheet")).to_contain_text("Sneak Attack")
    expect(signed_in.locator("#save-status")).to_have_text("Not saved")
    press(signed_in, "Cancel")


def test_an_entry_takes_no_second_tap_or_typing_while_it_is_being_saved(signed_in, half_written_entry):
    signed_in.locator("[name=entry-name]").fill("Docker")
    signed_in.context.set_offline(True)
    for _ in range(2):
        signed_in.locator("#entry-save").click()
    half_written_entry.press("x")
    expect(half_written_entry).to_have_value("Knows every dock.")
    signed_in.context.set_offline(False)
    saved(signed_in)


def test_a_link_asks_before_it_drops_a_half_written_entry(signed_in, half_written_entry):
    asked = []
    signed_in.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    signed_in.get_by_role("link", name="Musterbook").click()
    assert asked == ["Something on this page is not saved. Leave the page and lose it?"]
    expect(half_written_entry).to_have_value("Knows every dock.")


def test_a_link_asks_once_before_it_drops_an_open_clash(signed_in, story):
    other = signed_in.context.new_page()
    other.goto(signed_in.url)
    write(other, "Story", "Theirs.")
    story.fill("Mine.")
    expect(signed_in.locator(".clash")).to_be_visible()
    asked = []
    signed_in.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    signed_in.get_by_role("link", name="Musterbook").click()
    signed_in.wait_for_url("/")
    assert asked == ["confirm"]
