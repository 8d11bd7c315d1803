"""A sheet in play and the GM's screen, against the real server."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    open_step,
    show_part,
    sign_up,
    tab,
    take,
    write,
)
from tests.server import PATIENCE

TAPPER = """
import json, secrets, sys
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

url, cookies, fields, times = json.loads(sys.argv[1])
headers = {"Cookie": "; ".join(map("=".join, cookies.items())), "HX-Request": "true"}
print("ready", flush=True)
input()
for _ in range(times):
    body = fields | {"token": secrets.token_hex(8), "csrfmiddlewaretoken": cookies["musterbook_csrf"]}
    build_opener(ProxyHandler({})).open(Request(url, urlencode(body).encode(), headers)).read()
"""
COVER = """([element, { x, y, width, height }]) => Object.assign(element.style, {
  position: "fixed", left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`, zIndex: 99,
})"""


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def tap(page, name):
    page.get_by_role("button", name=name).first.click()


def level(page, key):
    return page.locator(f"#pool-{key} > .level b")


@pytest.fixture
def table(new_page):
    """A GM at the screen, and a player on a phone with Tamsin Vor."""
    gm, ann = new_page(), new_page(**PHONE)
    sign_up(gm)
    gm.goto("/campaigns/")
    gm.get_by_label("Campaign name").fill("The Long Haul")
    gm.get_by_label("Ad Astra").check()
    click(gm, "Start the campaign")
    sign_up(ann)
    take(ann, "ad-astra", "Tamsin Vor")
    sheet = ann.url
    ann.goto(gm.get_by_label("Invitation link").input_value())
    click(ann, "Join and choose a character")
    click(ann, "Bring Tamsin Vor")
    ann.goto(sheet)
    tab(gm, "Play")
    return gm, ann


def test_an_award_arrives_while_the_player_types_and_text_caret_and_focus_stay(table):
    gm, ann = table
    ann.get_by_label("Hit points: by how much").fill("7")
    show_part(ann, "Story")
    notes = ann.get_by_role("textbox", name="Notes")
    notes.fill("The captain lies")
    notes.evaluate("box => box.setSelectionRange(4, 4)")
    gm.get_by_role("checkbox", name="Tamsin Vor").check()
    gm.get_by_role("combobox", name="Pool").select_option("Heroism")
    tap(gm, "Heal or award")

    expect(level(ann, "heroism")).to_have_text("4")
    ann.keyboard.type("new ")
    expect(notes).to_have_value("The new captain lies")
    expect(ann.get_by_label("Hit points: by how much")).to_have_value("7")
    expect(ann.locator("#notes-status")).to_have_text("Saved")

    gm.get_by_role("checkbox", name="Tamsin Vor").check()
    gm.get_by_role("combobox", name="Pool").select_option("Heroism")
    gm.get_by_label("What for").fill("Ambu")
    show_part(ann, "Act")
    tap(ann, "Melee attack")
    expect(gm.locator("#log")).to_contain_text("Tamsin Vor: Melee attack")
    gm.keyboard.type("sh")
    expect(gm.get_by_role("combobox", name="Pool")).to_have_value("heroism")
    expect(gm.get_by_role("checkbox", name="Tamsin Vor")).to_be_checked()
    tap(gm, "d20")
    expect(gm.locator("#log")).to_contain_text("GM: Ambush")
    tap(gm, "Start session 1")
    expect(level(ann, "heroism")).to_have_text("3")
    assert_accessible(gm)
    gm.set_viewport_size(PHONE["viewport"])
    assert_fits_a_phone(gm)

    ann.reload()
    show_part(ann, "Story")
    expect(notes).to_have_value("The new captain lies")
    ann.goto(gm.url.replace("screen", "rolls"))
    assert_accessible(ann)
    assert_fits_a_phone(ann)


def test_a_list_that_had_the_focus_when_it_changed_catches_up(table):
    gm, ann = table
    tap(gm, "Loot")
    gm.locator("#loot-to").focus()
    open_step(ann, "concept")
    write(ann, "Name", "Wick")
    expect(gm.locator("#party")).to_contain_text("Wick")
    expect(gm.get_by_label("Wick: Hit points: by how much")).to_be_visible()
    gm.keyboard.press("Escape")
    gm.get_by_role("button", name="d6", exact=True).click()
    expect(gm.locator("#loot-to")).to_contain_text("Wick")


def test_a_double_click_that_closes_a_dialog_presses_nothing_under_it(table):
    gm, _ = table
    tap(gm, "Loot")
    gm.get_by_label("Item 1").fill("Idol")
    hand_out = gm.get_by_role("button", name="Hand out")
    tick = gm.get_by_role("checkbox", name="Tamsin Vor")
    # Whatever the layout, the party's tick now lies under the button.
    gm.evaluate(COVER, [tick.element_handle(), hand_out.bounding_box()])
    hand_out.dblclick()
    expect(gm.locator("#log")).to_contain_text("Idol")
    expect(tick).not_to_be_checked()


def test_undo_on_a_dropped_line_keeps_the_notes_that_wait(table):
    gm, _ = table
    tap(gm, "Start session 1")
    expect(gm.locator("#open-notes")).to_be_visible()
    gm.context.set_offline(True)
    for text in ("The docks are ours.", "The captain lies."):
        tap(gm, "Notes")
        gm.get_by_label("Notes for all").fill(text)
        tap(gm, "Add to the notes")
    gm.locator("#undo").press("Enter")
    gm.context.set_offline(False)
    expect(gm.locator("#pending")).to_be_empty()
    gm.goto(gm.url.replace("screen", "sessions"))
    expect(gm.get_by_label("Notes for all")).to_have_value("The docks are ours.\n\nThe captain lies.")


def test_a_gm_runs_two_rounds_against_five_guards_and_ends_the_session_without_leaving_the_screen(table):
    gm, ann = table
    loads = []
    gm.on("framenavigated", loads.append)
    party = ann.locator("#party-card")
    show_part(ann, "Party")
    tap(gm, "Start session 1")
    tap(gm, "Add NPCs")
    typed = {"name": "Guard x5", "size0": "6", "defence": "14", "roll0": "Pistol", "dice0": "+3", "damage0": "1d2"}
    for name, text in (typed | {"initiative": "50"}).items():
        gm.locator(f"#block-{name}").fill(text)
    tap(gm, "Put on the screen")
    tap(gm, "Roll initiative")
    expect(gm.locator("#turn")).to_have_text("Round 1 Guard ×5")
    expect(party).to_contain_text("Their turn")

    # An NPC's attack is three taps.
    full = int(level(ann, "hp").text_content())
    gm.get_by_label("Roll in the open").check()
    tap(gm, "Guard, Pistol:")
    tap(gm, "Guard, Pistol damage")
    deal = gm.get_by_role("button", name=re.compile(r"Deal \d to Tamsin Vor"))
    damage = int(deal.inner_text().split()[-1])
    deal.click()
    expect(level(ann, "hp")).to_have_text(str(full - damage))
    expect(ann.locator("#log")).to_contain_text("Guard: Pistol")
    expect(deal).to_be_hidden()

    tap(gm, "Next turn")
    expect(party).to_contain_text("Your turn")
    ticks = [gm.get_by_role("checkbox", name=f"Guard {number}") for number in range(1, 6)]
    for box in ticks[:2]:
        box.check()
    gm.get_by_label("Amount").fill("6")
    tap(gm, "Damage or spend")
    expect(party).to_contain_text("2 down")
    expect(ticks[0]).not_to_be_checked()

    tap(gm, "Next turn")
    expect(party).to_contain_text("Round 2")
    ticks[2].check()
    gm.get_by_label("Condition").fill("Prone")
    gm.keyboard.press("Enter")
    expect(gm.get_by_role("button", name="Remove Prone from Guard 3")).to_be_visible()
    earlier = gm.get_by_role("button", name="Move Tamsin Vor earlier")
    earlier.press("Enter")
    expect(gm.locator("#order li").first).to_contain_text("Tamsin Vor")
    expect(earlier).to_be_focused()
    tap(gm, "Move Tamsin Vor later")
    expect(gm.locator("#order li").last).to_contain_text("Tamsin Vor")
    assert_accessible(gm)
    gm.set_viewport_size(PHONE["viewport"])
    assert_fits_a_phone(gm)
    tap(gm, "Next turn")
    for box in ticks[2:]:
        box.check()
    gm.get_by_label("Amount").fill("6")
    tap(gm, "Damage or spend")
    expect(party.get_by_text("Down", exact=True)).to_be_visible()
    tap(gm, "Clear: Unplanned")

    tap(gm, "Loot")
    gm.get_by_label("Credits", exact=True).fill("150")
    gm.get_by_label("Item 1").fill("Harbour pass")
    tap(gm, "Hand out")
    expect(ann.locator("#inventory")).to_contain_text("Harbour pass")
    tap(gm, "End session 1")
    gm.get_by_label("Notes for all").fill("The docks are ours.")
    tap(gm, "End the session")
    expect(gm.locator("#digest")).to_contain_text("Tamsin Vor Loot: 150 credits and Harbour pass")
    assert not loads

    ann.goto(gm.url.replace("screen", "sessions"))
    expect(ann.locator("main")).to_contain_text("The docks are ours.")
    assert_accessible(ann)
    assert_fits_a_phone(ann)


def test_a_gm_prepares_an_encounter_on_a_phone_and_brings_it_on(table):
    gm, _ = table
    gm.set_viewport_size(PHONE["viewport"])
    tab(gm, "Prepare")
    gm.get_by_label("New encounter").fill("Ambush")
    click(gm, "Add")
    click(gm, "Type a stat block", "link")
    gm.get_by_label("Name", exact=True).fill("Thug x3")
    gm.get_by_label("Mook").check()
    assert_accessible(gm)
    assert_fits_a_phone(gm)
    click(gm, "Save")
    assert_accessible(gm)
    assert_fits_a_phone(gm)
    click(gm, "Bring on")
    tap(gm, "Drop Thug 2")
    expect(gm.get_by_role("button", name="Raise Thug 2")).to_be_visible()
    tap(gm, "Undo")
    expect(gm.get_by_role("button", name="Drop Thug 2")).to_be_visible()


def test_simultaneous_changes_by_gm_and_player_from_separate_processes_all_count(table):
    gm, ann = table
    full, times = int(level(ann, "hp").inner_text()), 15
    tamsin = gm.get_by_role("checkbox", name="Tamsin Vor").get_attribute("value")
    damage = {"key": "hp", "sign": -1, "characters": tamsin}
    jobs = [
        (ann, f"{ann.url}play/pool/", 1),
        (ann, f"{ann.url}play/pool/", 2),
        (gm, f"{ann.url}play/pool/", 4),
        (gm, f"{gm.url}pools/", 8),
    ]
    tappers = []
    for page, url, amount in jobs:
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        command = [sys.executable, "-c", TAPPER, json.dumps([url, cookies, damage | {"amount": amount}, times])]
        tappers.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
    for tapper in tappers:
        tapper.stdout.readline()
    for tapper in tappers:
        tapper.stdin.write(b"\n")
        tapper.stdin.flush()
    for tapper in tappers:
        tapper.communicate(timeout=PATIENCE)
        assert tapper.returncode == 0
    expect(level(ann, "hp")).to_have_text(str(full - times * (1 + 2 + 4 + 8)))


def test_fast_taps_all_count_in_order_even_when_an_answer_is_lost(signed_in):
    page = signed_in
    take(page, "psi-morphs", "Gentlepaw")
    expect(page.locator("#pool-hp")).to_contain_text("25 of 25")
    held = []
    page.route("**/play/pool/", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Damage Hit points").click(click_count=3)
    page.get_by_role("button", name="Undo").click(force=True)
    page.get_by_label("Hit points: by how much").fill("10")
    tap(page, "Damage Hit points")
    # The first damage reaches the server, and its answer does not come back.
    held[0].fetch()
    held[0].abort()
    expect(page.locator("#news")).to_contain_text("Hit points -10, to 13")
    expect(page.locator("#queue-message")).to_be_empty()


def test_a_clash_of_notes_shows_both_and_can_keep_both(signed_in):
    page = signed_in
    take(page, "cradle", "Ilse Kade")
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("textbox", name="Notes").fill("Theirs")
    expect(other.locator("#notes-status")).to_have_text("Saved")
    page.get_by_role("textbox", name="Notes").fill("Mine")
    expect(page.locator(".theirs")).to_have_text("Theirs")
    click(page, "Keep both")
    expect(page.get_by_role("textbox", name="Notes")).to_have_value("Theirs\n\nMine")


def test_it_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    sign_up(page)
    take(page, "ad-astra", "Tamsin Vor")
    click(page, "Melee attack")
    click(page, "Heroism +10")
    page.get_by_role("link", name="Edit the notes").click()
    page.get_by_role("textbox", name="Notes").fill("By hand")
    click(page, "Save the notes")
    expect(level(page, "heroism")).to_have_text("2")
    expect(page.locator("#notes-link")).to_contain_text("By hand")
