import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, open_step, sign_up, start
from tests.characters.files import picture


@pytest.fixture(params=[{}, PHONE], ids=["laptop", "phone"])
def crop_page(new_page, request):
    page = new_page(**request.param)
    sign_up(page)
    start(page, "The Cradle")
    open_step(page, "details")
    photo = {"name": "a.jpg", "mimeType": "", "buffer": picture((300, 900)).read()}
    page.get_by_label("Portrait").set_input_files(photo)
    page.get_by_role("link", name="Choose the crop").click()
    expect(page.get_by_text("Drag it")).to_be_visible()
    return page


def test_dragging_the_square_moves_the_preview(crop_page):
    box = crop_page.locator("#picture").bounding_box()
    crop_page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 10)
    crop_page.mouse.down()
    crop_page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"])
    expect(crop_page.locator("#preview")).to_have_attribute("viewBox", "0 600 300 300")


def test_a_crop_chosen_by_keyboard_is_saved(crop_page):
    crop_page.get_by_label("Zoom").press("End")
    crop_page.get_by_role("button", name="Save the crop").press("Enter")
    crop_page.get_by_role("link", name="Choose the crop").click()
    expect(crop_page.locator("#preview")).to_have_attribute("viewBox", "120 0 60 60")
