"""From signing up to a downloaded PDF, by the real controls. The numbers are the chapters' and the rule cases'."""

import re

from playwright.sync_api import expect

from tests.browser.driver import (
    finish,
    go,
    number,
    onward,
    pdf_text,
    press,
    raise_to,
    saved,
    start,
    tick,
    type_dice,
    write,
)


def assert_printed(page, name, numbers):
    """`numbers` maps a value's key to its label on paper and its figure, which is the next number there."""
    finish(page)
    text = pdf_text(page).casefold()
    assert name.casefold() in text
    for key, (label, figure) in numbers.items():
        expect(number(page, key)).to_have_text(figure)
        assert re.search(rf"{label.casefold()} \D{{0,12}}{re.escape(figure)}(?![\d.])", text), (label, text)


def raise_all(page, ranks, within="#step"):
    for name, rank in ranks.items():
        raise_to(page, name, rank, within)


def test_gentlepaw(signed_in):
    page = signed_in
    start(page, "Psi Morphs")
    write(page, "Code name", "Gentlepaw")
    onward(page)
    raise_all(page, {"Agility": 2, "Dexterity": 3, "Resilience": 2, "Strength": 3, "Intelligence": 4, "Willpower": 6})
    onward(page)
    tick(page, "Mammal, Aquatic", "Balanced")
    onward(page)
    raise_to(page, "Psi Energy", 4, "#q-normal_ranks")
    raise_to(page, "Psi Energy", 2, "#q-master_ranks")
    onward(page)
    raise_all(page, {"Misc Mental": 3, "Misc Physical": 1})
    onward(page)
    tick(page, "Regeneration I", "Regeneration II", "Kinetic Shield I", "Energy Blast I", "Purge Poison I")
    tick(page, "Cure Disease I", "Empathy", "Inspire Survival I", "Psi Energy Focus A")
    write(page, "Keyterm for Psi Energy Focus A", "healing")

    numbers = {"hp": ("Hit points", "25"), "pa_fp": ("Psi Atom FP", "36"), "pe_fp": ("Psi Energy FP", "66")}
    assert_printed(page, "Gentlepaw", numbers)


def begin_a_pirate(page, body, dice):
    start(page, "The Cradle")
    write(page, "Name", "Ilse Kade")
    tick(page, body)
    onward(page)
    for attribute, faces in dice.items():
        type_dice(page, attribute, faces)
    onward(page)


def train_a_pirate(page, *raises):
    press(page, "25")
    type_dice(page, "Income", "1 2 3 4 1 2 3")
    onward(page)
    tick(page, *raises)
    onward(page)
    raise_all(page, {"Ranged Combat": 3, "Perception": 1})
    onward(page)
    raise_all(page, {"Holdout Pistol": 1, "Armored Vac-Suit": 1})


def test_the_chapters_floater(signed_in):
    page = signed_in
    dice = {"Strength": "444", "Agility": "554", "Intellect": "334", "Health": "445", "Personality": "333"}
    begin_a_pirate(page, "Flesh and bone", dice)
    tick(page, "Floater")
    onward(page)
    train_a_pirate(page, "Agility", "Health")

    numbers = {"hp": ("Health Points", "26"), "xp_left": ("XP left", "3"), "gold_left": ("Gold", "20.2 oz")}
    assert_printed(page, "Ilse Kade", numbers)
    expect(page.locator(".dice-log summary")).to_have_text("Typed in")


def test_a_neuro_core(signed_in):
    page = signed_in
    begin_a_pirate(page, "Living Neuro-Core", {"Intellect": "334", "Personality": "333"})
    train_a_pirate(page, "Intellect")

    assert_printed(page, "Living Neuro-Core", {"hp": ("Health Points", "5"), "vessel_hp": ("Vessel HP", "100")})
    expect(number(page, "int")).to_have_text("13")
    expect(number(page, "per")).to_have_text("7")


def test_a_human_soldier(signed_in):
    page = signed_in
    start(page, "Ad Astra")
    write(page, "Name", "Tamsin Vor")
    onward(page)
    type_dice(page, "Stat dice", "6 5 1 4")
    press(page, "Strength +2")
    press(page, "Dexterity +1")
    onward(page)
    press(page, "Human")
    onward(page)
    press(page, "Soldier")

    numbers = {"hp": ("Hit points", "12"), "ac": ("Armor Class", "12"), "melee": ("Melee to hit", "+4")}
    assert_printed(page, "Tamsin Vor", numbers)


def test_a_local_hero_on_100_cp_with_an_ancestry_of_her_own(signed_in):
    page = signed_in
    start(page, "AI:L")
    write(page, "Name", "Ione Marsh")
    onward(page)
    raise_all(page, dict.fromkeys(("Senses", "Physique", "Intellect", "Aether"), 4))
    onward(page)
    raise_all(page, dict.fromkeys(("Alertness", "Athleticism", "Firearms", "Tactics"), 5))
    onward(page)
    page.get_by_role("combobox").select_option("senses")
    tick(page, "Firearms")
    onward(page)
    press(page, "Add your own ancestry")
    page.keyboard.type("Islander")
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Islander")).to_be_checked()
    go(page, "Features")
    for row, feature in enumerate(("Copper braid", "Hums when aiming", "Patched flight coat"), 1):
        page.get_by_label(f"Distinguishing features {row}").fill(feature)
    saved(page)

    numbers = {"cp_spent": ("CP spent", "100"), "focus": ("Focus", "5")}
    assert_printed(page, "Local Hero", numbers | {"adrenaline": ("Adrenaline", "4")})
