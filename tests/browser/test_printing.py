from playwright.sync_api import expect

from tests.browser.driver import PHONE, assert_accessible, assert_fits_a_phone, pdf_text, sign_up, tab
from tests.characters import files


def test_a_gm_prints_on_a_phone(new_page):
    page = new_page(**PHONE, permissions=["clipboard-read", "clipboard-write"])

    def check():
        assert_accessible(page)
        assert_fits_a_phone(page)

    sign_up(page)
    with page.expect_navigation():
        page.get_by_role("link", name="Blank sheets").click()
    check()
    with page.expect_download() as blank:
        page.get_by_role("button", name="Download a blank sheet for Psi Morphs").click()
    assert "Psi Morphs" in files.pdf_text(blank.value.path().read_bytes())

    page.goto("/campaigns/")
    page.locator("[name=name]").fill("Long Dark")
    page.get_by_label("The Cradle").check()
    page.get_by_role("button", name="Start the campaign").click()
    page.get_by_role("link", name="Roster").click()
    page.get_by_role("link", name="Make NPCs").click()
    page.get_by_role("button", name="Generate").click()
    npc = page.locator("#roster a[href^='/characters/']").first.get_attribute("href").split("/")[2]
    page.get_by_role("link", name="Prepare", exact=True).click()
    page.get_by_role("link", name="Print", exact=True).click()
    page.get_by_label("Letter", exact=True).check()
    check()
    page.get_by_role("button", name="Print the cards").click()
    expect(page.locator("#job-state")).to_contain_text("Your file is ready. It shows 5 characters")
    check()
    assert "Starter" in pdf_text(page)

    page.goto(f"/characters/{npc}/")
    tab(page, "Print options")
    check()
    with page.expect_navigation():
        page.get_by_role("link", name="Copy as text").click()
    check()
    page.get_by_role("button", name="Copy Markdown").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith("## ")
