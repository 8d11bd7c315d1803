"""The paper layout, printed by the browser itself."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    GAME_NAMES,
    PHONE,
    assert_accessible,
    open_step,
    print_text,
    sign_up,
    tab,
    take,
    write,
)
from tests.characters.sheets.paper.reading import Reading
from tests.characters.sheets.paper.samples import huge


def print_pages(page):
    page.evaluate("document.fonts.ready")
    return Reading(page.pdf(prefer_css_page_size=True))


def list_words(reading):
    return sorted(reading.text.casefold().split())


def import_veteran(page, game):
    page.goto("/data/")
    file = {"name": "old.json", "mimeType": "", "buffer": json.dumps(huge(game).character.as_json()).encode()}
    page.get_by_label("A character file or an archive").set_input_files(file)
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/characters/**")
    return re.match(r".*/characters/[^/]+/", page.url)[0]


@pytest.mark.parametrize("game", GAME_NAMES)
def test_printing_the_web_sheet_gives_the_words_and_pages_of_the_pdf(signed_in, game):
    page = signed_in
    page.goto(f"/new/{game}/")
    page.get_by_role("button", name="Take ").first.click()
    page.wait_for_url("**/characters/*/")
    pdf = Reading(page.request.get(f"{page.url}sheet.pdf").body())
    printed = print_pages(page)
    assert list_words(printed) == list_words(pdf)
    assert len(printed.pages) == len(pdf.pages)


def test_the_cradle_brackets_a_modifier_on_screen_and_on_paper(signed_in):
    take(signed_in, "cradle", "Ilse Kade")
    expect(signed_in.get_by_role("button", name="STR 10 [+3]")).to_be_visible()
    assert "[+3]" in print_text(signed_in)


def test_printing_after_play_fills_in_the_pools_as_they_now_stand(signed_in):
    page = signed_in
    take(page, "cradle", "Ilse Kade")
    tab(page, "Print options")
    sheet = page.url.removesuffix("print/")
    page.get_by_label("Fillable").check()
    page.get_by_role("button", name="Print from this browser").click()
    page.wait_for_url("**/paper/*")
    page.goto(sheet)
    page.pdf()
    page.locator("#by-hp").fill("7")
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.locator("#less-hp").click()
    assert re.search(r"\b19 now\b", print_text(page))


def test_the_web_sheet_is_as_it_was_after_printing(new_page):
    page = new_page(viewport={"width": 1366, "height": 400})
    sign_up(page)
    take(page, "cradle", "Ilse Kade")
    page.evaluate("scrollTo({ top: 200, behavior: 'instant' })")
    describe = "[scrollY, getComputedStyle(document.body).font, document.body.innerText]"
    page.evaluate("document.fonts.ready")
    before = page.evaluate(describe)
    page.pdf()
    assert page.evaluate(describe) == before


def test_offline_the_web_sheet_prints_without_its_secrets(signed_in):
    page = signed_in
    take(page, "cradle", "Ilse Kade")
    sheet = page.url
    open_step(page, "details")
    write(page, "Private notes", "Is the heir")
    page.goto(sheet)
    page.context.set_offline(True)
    page.locator("#notes-text").fill("Owes the captain")
    text = print_text(page)
    assert "Ilse Kade" in text
    assert not re.search("heir|captain", text)


def test_offline_narrow_paper_gets_every_part_of_a_phones_sheet(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "cradle", "Ilse Kade")
    page.context.set_offline(True)
    text = Reading(page.pdf(format="A5")).text
    assert "Ranged Combat" in text
    assert "Armored Vac-Suit" in text


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_veteran_loses_no_word(signed_in, new_page, has_scripts):
    sheet = import_veteran(signed_in, "ad-astra")
    page = new_page(storage_state=signed_in.context.storage_state(), java_script_enabled=has_scripts)
    page.goto(f"{sheet}paper/")
    words = set(Reading(page.pdf(prefer_css_page_size=True)).text.split())
    assert {f"of{entry}w{n}x" for entry in range(30) for n in range(40)} <= words
    assert {f"tale{n}x" for n in range(3000)} <= words


def test_a_full_front_page_stays_one_page_and_the_rest_are_headed_and_numbered(signed_in):
    signed_in.goto(import_veteran(signed_in, "ad-astra") + "paper/")
    front, *behind = print_pages(signed_in).pages
    assert "Continues on page 2" in front
    assert all("Tamsin Vor" in text and f"Page {number}" in text for number, text in enumerate(behind, 2))


def test_on_a_phone_the_layout_fits_and_its_button_prints(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, "cradle", "Ilse Kade")
    tab(page, "Print options")
    page.get_by_role("button", name="Print from this browser").click()
    page.wait_for_url("**/paper/*")
    page.evaluate("() => { window.print = () => (document.title = 'Printing'); }")
    page.get_by_role("button", name="Print or save as PDF").click()
    expect(page).to_have_title("Printing")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    assert_accessible(page)
