"""The wizard on a phone: how few taps a character takes, and how lists and rank boxes behave under a finger."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    GAME_NAMES,
    PHONE,
    assert_accessible,
    assert_fits_a_phone,
    open_step,
    saved,
    sign_up,
    start,
    stepper,
)

# The browser itself counts the taps, across pages.
COUNT_TAPS = """addEventListener("pointerup", () => { sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1; })"""


class Player:
    """A player who only taps, from the first page on, and types nothing but a name."""

    def __init__(self, page):
        self.page = page
        self.uncounted = 0
        self.taps_at_next = None

    @property
    def taps(self):
        return int(self.page.evaluate("sessionStorage.taps")) + self.uncounted

    def begin(self, game, way):
        self.leave_by(self.page.get_by_role("link", name=f"New character for {GAME_NAMES[game]}"))
        self.leave_by(self.page.get_by_role("button", name=way))
        self.page.locator("#in-name").tap()
        self.page.keyboard.type("Wren")

    def tap(self, control):
        if not control.is_visible():
            control.locator("xpath=ancestor::details[1]/summary").tap()
        control.tap()
        saved(self.page)

    def leave_by(self, control):
        if self.taps_at_next and self.taps_at_next == self.taps:
            self.page.wait_for_timeout(500)  # Or this would be the second half of a double tap.
        with self.page.expect_navigation():
            control.tap()

    def press(self, name):
        self.tap(self.page.locator("#step").get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first)

    def pick(self, key, *ids):
        for each in ids:
            self.tap(self.page.locator(f'[id="in-{key}/{each}"]'))

    def buy(self, key, ranks):
        for name, rank in ranks.items():
            self.tap(box(self.page, f"{key}/{name}", rank))

    def select(self, value):
        """A drop-down list is the phone's own, and takes a tap to open and one to choose."""
        self.page.get_by_role("combobox").select_option(value)
        self.uncounted += 2
        saved(self.page)

    def next(self):
        self.leave_by(self.page.locator("#next"))
        self.taps_at_next = self.taps

    def finish(self):
        while self.page.locator("#next").count():
            self.next()
        self.leave_by(self.page.locator("#finish"))
        expect(self.page.locator("#origins")).to_contain_text("Finished")


def box(page, name, rank):
    return page.locator(f'.rank-boxes [name="{name}/set"][value="{rank}"]')


def build_a_soldier(player):
    player.next()
    player.press("Roll")
    rows = player.page.locator(".placings")
    player.tap(rows.nth(0).locator("button").first)
    player.tap(rows.nth(1).locator(".free").first)
    player.next()
    player.press("Human")
    player.next()
    player.press("Soldier")
    player.next()
    player.press("Roll")
    player.pick("armor", "spacers-jacket")
    player.tap(player.page.locator('[id="more-gear/knife"]'))


def build_a_hero(player):
    player.next()
    player.buy("stats", {"senses": 4, "physique": 4, "intellect": 4, "aether": 4})
    player.next()
    player.buy("skills", {"alertness": 5, "athleticism": 5, "firearms": 5, "tactics": 5})
    player.next()
    player.select("senses")
    player.pick("heroic_skills", "firearms")
    player.next()
    player.pick("ancestry", "lantern-eyed")
    player.pick("traits", "hair-trigger", "between-heartbeats")
    player.next()
    player.pick("quirks", "word-is-iron", "fair-warning")
    player.next()
    for place in range(3):
        player.tap(player.page.locator("#ideas-features button").nth(place))


def build_a_pirate(player):
    player.pick("body", "standard")
    player.next()
    player.press("Roll all")
    player.next()
    player.pick("gravity", "floater")
    player.next()
    player.press("25")
    player.press("Roll")
    player.next()
    player.pick("raises", "agl", "hlth")
    player.next()
    player.buy("skills", {"ranged-combat": 3, "perception": 1})
    player.next()
    for item in ("holdout-pistol", "armored-vac-suit"):
        player.tap(player.page.locator(f'[id="more-gear/{item}"]'))


def build_a_morph(player):
    player.next()
    scores = {"agility": 2, "dexterity": 3, "resilience": 2, "strength": 3, "intelligence": 4, "willpower": 6}
    player.buy("attributes", scores)
    player.next()
    player.pick("species", "mammal-aquatic")
    player.pick("body", "balanced")
    player.next()
    player.buy("normal_ranks", {"psi_energy": 4})
    player.buy("master_ranks", {"psi_energy": 2})
    player.next()
    player.buy("misc_ranks", {"misc_mental": 3, "misc_physical": 1})
    player.next()
    player.pick("sciences", "regeneration-i", "regeneration-ii", "kinetic-shield-i", "energy-blast-i", "purge-poison-i")
    player.pick("sciences", "cure-disease-i", "empathy", "inspire-survival-i", "psi-energy-focus-a")
    player.tap(player.page.locator(".ideas button").first)


BUILDS = {"ad-astra": build_a_soldier, "ail": build_a_hero, "cradle": build_a_pirate, "psi-morphs": build_a_morph}


@pytest.fixture
def phone(new_page):
    page = new_page(**PHONE)
    sign_up(page)
    return page


@pytest.fixture
def player(phone):
    phone.add_init_script(COUNT_TAPS)
    phone.reload()
    return Player(phone)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_character_is_built_by_hand_in_40_taps(player, game):
    player.begin(game, "Start from scratch")
    BUILDS[game](player)
    player.finish()
    assert player.taps <= 40


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_character_is_built_from_an_archetype_in_10_taps(player, game):
    player.begin(game, "Follow Medic")
    player.leave_by(player.page.get_by_role("button", name="Take all suggestions"))
    player.finish()
    assert player.taps <= 10


def test_a_box_sells_back_down_to_its_rank(phone):
    start(phone, "AI:L")
    open_step(phone, "stats")
    for rank in (5, 2):
        box(phone, "stats/senses", rank).tap()
        saved(phone)
    expect(phone.locator("#pinned .budget b")).to_have_text("96")


def test_a_box_fills_before_the_server_answers(phone):
    start(phone, "AI:L")
    open_step(phone, "stats")
    phone.context.set_offline(True)
    box(phone, "stats/senses", 4).tap()
    expect(phone.locator(".rank-boxes .on")).to_have_count(4)


def test_a_box_buys_its_rank_with_javascript_off(new_page):
    page = new_page(java_script_enabled=False)
    sign_up(page)
    start(page, "AI:L")
    open_step(page, "stats")
    with page.expect_navigation():
        box(page, "stats/senses", 4).click()
    expect(stepper(page, "Senses")).to_have_value("4")


def test_a_row_stays_under_the_finger_and_leads_the_list_next_time(phone):
    start(phone, "AI:L")
    open_step(phone, "skills")
    target = box(phone, "skills/stealth", 3)
    target.tap(trial=True)
    before = target.bounding_box()["y"]
    target.tap()
    saved(phone)
    assert target.bounding_box()["y"] == pytest.approx(before, abs=10)
    phone.reload()
    expect(phone.locator(".rank .name").first).to_have_text("Stealth")


def test_clearing_a_search_leaves_a_box_that_is_asked_for_in_sight(phone):
    start(phone, "AI:L")
    open_step(phone, "traits")
    phone.get_by_role("searchbox").fill("GROUND hóme")
    expect(phone.locator("#q-traits .option")).to_have_count(1)
    phone.get_by_role("checkbox", name="Home Ground").tap()
    saved(phone)
    phone.get_by_role("searchbox").fill("")
    expect(phone.locator("#q-traits details.group").first).to_be_visible()
    expect(phone.locator('[id="in-keyterms.home-ground"]')).to_be_in_viewport()


def test_an_archetype_is_chosen_and_dropped_accessibly(phone):
    start(phone, "AI:L")
    open_step(phone, "stats")
    phone.get_by_role("button", name="Follow an archetype").tap()
    assert_accessible(phone)
    phone.get_by_role("button", name="Duelist").tap()
    expect(phone.locator(".suggestion")).to_have_count(4)
    assert_accessible(phone)
    assert_fits_a_phone(phone)
    phone.get_by_role("button", name="Change the archetype").tap()
    phone.get_by_role("button", name="Stop following", exact=True).tap()
    expect(phone.locator(".suggestion")).to_have_count(0)
