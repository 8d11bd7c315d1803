"""The sheet on a phone: its first screen, a fight in each game, and its gear."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, assert_accessible, assert_fits_a_phone, show_part, sign_up, take

LARGER_PHONE = PHONE | {"viewport": {"width": 390, "height": 844}}
HEROES = {"ad-astra": "Tamsin Vor", "ail": "Ione", "cradle": "Ilse Kade", "psi-morphs": "Gentlepaw"}
UNCOVERED = """(element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height - 4));
}"""


@pytest.fixture
def phone(new_page):
    page = new_page(**LARGER_PHONE)
    sign_up(page)
    return page


def tap(page, name):
    page.wait_for_timeout(400)  # Any sooner, a tap in the same place would be the second half of a double tap.
    page.get_by_role("button", name=name).first.tap()


def level(page, key):
    return page.locator(f"#pool-{key} > .level b")


def hurt(page, label, amount):
    page.get_by_label(f"{label}: by how much").fill(str(amount))
    tap(page, f"Damage {label}")


def roll_real(page, name, faces, total):
    tap(page, name)
    page.get_by_label("The face of each die").fill(faces)
    tap(page, "Enter")
    expect(page.locator("#news .total")).to_have_text(str(total))
    expect(page.locator("#news .total")).to_be_in_viewport()


@pytest.mark.parametrize("game", HEROES)
def test_the_first_screen_has_the_pools_defence_stats_and_first_rolls(phone, game):
    take(phone, game, HEROES[game])
    tap(phone, "d20")
    expect(phone.locator("#news .total")).to_be_in_viewport()
    phone.evaluate("scrollTo(0, 0)")
    wanted = ".pool > .level, .pool > .stepper .tap, .fact:not(.purse) > .level, .stat > button"
    for element in phone.locator(f"{wanted}, #first-lane .tray .lines > li:nth-child(-n + 2) > .roll").all():
        assert element.evaluate(UNCOVERED), element.evaluate("each => each.outerHTML")


def test_a_fight_in_ad_astra(phone):
    """Tamsin has 12 HP, ranged +3, and +1 to a radium pistol's 2d6."""
    take(phone, "ad-astra", "Tamsin Vor")
    phone.get_by_label("I throw real dice").check()
    roll_real(phone, "Radium pistol, to hit", "4", 7)
    tap(phone, "Heroism +10")
    expect(phone.locator("#news .total")).to_have_text("17")
    roll_real(phone, "Radium pistol damage", "3 5", 9)
    hurt(phone, "Hit points", 14)
    expect(phone.locator("#alert-dying")).to_be_in_viewport()
    show_part(phone, "Abilities")
    roll_real(phone, "Use: Heroic heal", "1 2", 5)
    expect(level(phone, "hp")).to_have_text("3")
    expect(level(phone, "heroism")).to_have_text("1")


def test_a_fight_in_ail(phone):
    """Ione has Senses 6, and so 6 Focus, and Firearms 3."""
    take(phone, "ail", "Ione")
    phone.get_by_label("I throw real dice").check()
    phone.locator("#card-attacks").get_by_label("Edge +2").check()
    roll_real(phone, "Senses + Firearms", "5", 5 + 6 + 3 + 2)
    expect(level(phone, "focus")).to_have_text("5")
    phone.get_by_label("Physical Stress: by how much").fill("12")
    tap(phone, "Raise Physical Stress")
    tap(phone, "End scene")
    expect(level(phone, "focus")).to_have_text("6")
    expect(level(phone, "stress")).to_have_text("12")


def test_a_fight_in_the_cradle(phone):
    """Ilse has 26 HP, Ranged Combat +3, and Agility 14 for +4."""
    take(phone, "cradle", "Ilse Kade")
    phone.get_by_label("The book gives no dice").fill("2D6")
    tap(phone, "Keep")
    expect(phone.locator("#name-dice")).to_have_count(0)
    tap(phone, "Holdout Pistol, to hit")
    expect(phone.locator("#news .sum")).to_contain_text("+3 Ranged Combat +4 Agility")
    expect(phone.locator("#news .sum i")).to_have_count(2)
    hurt(phone, "Health Points", 26)
    expect(phone.locator("#alert-down")).to_be_in_viewport()


def test_a_fight_in_psi_morphs(phone):
    """Gentlepaw has 25 HP, 66 Psi Energy FP and 6 ranks of Psi Energy."""
    take(phone, "psi-morphs", "Gentlepaw")
    phone.get_by_label("The book gives no dice").fill("d20")
    phone.get_by_label("I throw real dice").check()
    roll_real(phone, "Psi Energy: +6", "9", 15)
    tap(phone, "Psi Energy FP 66")
    phone.get_by_label("Psi Energy FP: by how much").fill("10")
    phone.get_by_role("dialog").get_by_role("button", name="Spend").tap()
    tap(phone, "Close")
    expect(level(phone, "pe_fp")).to_have_text("56")
    hurt(phone, "Hit points", 25)
    expect(phone.locator("#alert-out-of-hit-points")).to_be_in_viewport()


def test_a_typed_amount_and_a_double_click_count_once(signed_in):
    take(signed_in, "psi-morphs", "Gentlepaw")
    signed_in.get_by_label("Hit points: by how much").fill("5")
    signed_in.get_by_role("button", name="Damage Hit points").dblclick()
    signed_in.get_by_role("button", name="d20").click()
    expect(signed_in.locator("#news .total")).to_be_visible()
    expect(level(signed_in, "hp")).to_have_text("20")


def test_enter_in_the_purse_spends_nothing(signed_in):
    take(signed_in, "ad-astra", "Tamsin Vor")
    signed_in.get_by_role("button", name="Credits 560").click()
    signed_in.get_by_label("Amount").fill("50")
    signed_in.locator("#money-label").fill("Loot")
    signed_in.keyboard.press("Enter")
    signed_in.get_by_role("button", name="Receive", exact=True).click()
    expect(signed_in.locator("#purse > .level b")).to_have_text("610")


def test_looted_armor_is_worn_and_the_old_one_sold(phone):
    """Tamsin has 560 credits, and AC 15 in a Patrol Vest of +3."""
    take(phone, "ad-astra", "Tamsin Vor")
    show_part(phone, "Gear")
    tap(phone, "Buy or find")
    phone.get_by_label("Search the list").fill("plate troop")
    phone.get_by_role("radio").check()
    tap(phone, "Add for free")
    tap(phone, "Wear: Trooper Plate")
    expect(phone.locator("#fact-1 > .level b")).to_have_text("16")
    tap(phone, "Patrol Vest")
    phone.get_by_role("dialog").get_by_label("Sell for, in all").fill("200")
    tap(phone, "Sell")
    expect(phone.locator("#purse > .level b")).to_have_text("760")
    tap(phone, "Undo")
    expect(phone.locator("#purse > .level b")).to_have_text("560")


@pytest.mark.parametrize("game", HEROES)
def test_every_part_is_accessible_and_fits_a_small_phone(new_page, game):
    page = new_page(**PHONE)
    sign_up(page)
    take(page, game, HEROES[game])
    tap(page, "d20")
    expect(page.locator("#news .total")).to_be_visible()
    for part in ("Act", "Abilities", "Story", "Log", "Gear"):
        show_part(page, part)
        assert_fits_a_phone(page)
    tap(page, "Add your own")
    assert_fits_a_phone(page)
    page.set_viewport_size({"width": 1280, "height": 720})
    assert_accessible(page)


def test_answers_that_leave_cards_out_add_up_to_the_whole_sheet(phone):
    take(phone, "ad-astra", HEROES["ad-astra"])
    hurt(phone, "Hit points", 50)
    show_part(phone, "Gear")
    tap(phone, "Take off")
    expect(phone.get_by_role("button", name="Wear:")).to_be_visible()
    tap(phone, "Undo")
    expect(phone.locator("#news")).to_contain_text("Undone")
    read = "() => document.getElementById('body').textContent.split(/\\s+/)"
    morphed = phone.evaluate(read)
    phone.reload()
    assert phone.evaluate(read) == morphed
