"""Two tabs on one character, driven at random: whatever was called saved is current, or can be got back."""

import html
import re
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.driver import open_step, start

MOVES = 45
IDLE = "body:has(#queue-message:empty) #save-status:not([data-state=saving])"
TEXTS = {"details": {"story": "Story", "secrets": "Private notes"}, "race": {"race_name": "Race name"}}
CARDS = ["Arcturan", "Altairan", "Ubrai"]
RACE_KEYS = {"race_name", "race_traits", "race_drawback", "robot"}


class CarelessPlayer:
    def __init__(self, page, seed):
        self.random = Random(seed)
        self.base = re.sub(r"build/.*", "", page.url)
        self.tabs = [page, page.context.new_page()]
        self.acknowledged = set()
        self.words = (f"w{number}x" for number in range(10_000))
        for tab in self.tabs:
            tab.on("dialog", lambda dialog: dialog.accept())
            for step in TEXTS:
                tab.goto(f"{self.base}build/{step}/")

    def move(self):
        tab = self.random.choice(self.tabs)
        moves = [self.append, self.append, self.type_over, self.press_card, self.undo, self.undo, self.redo]
        moves += [self.change_step, self.go_back, self.reload, self.lose_an_answer, self.work_offline]
        self.random.choice(moves)(tab)
        self.settle(tab)

    def append(self, tab, keys="Control+End"):
        box = tab.locator(f"[name={self.random.choice(list(self.texts_of(tab)))}]")
        box.press(keys)
        tab.keyboard.insert_text(f"{next(self.words)} ")
        box.blur()

    def type_over(self, tab):
        self.append(tab, "Control+a")

    def press_card(self, tab):
        if "race_name" in self.texts_of(tab):
            tab.locator(".card-button", has_text=self.random.choice(CARDS)).first.click()

    def undo(self, tab, verb="undo"):
        """It changes what its label names, and nothing else."""
        button = tab.locator(f"#{verb}")
        if button.get_attribute("aria-disabled"):
            return
        label = button.get_attribute("title").partition(": ")[2]
        named = (
            RACE_KEYS if label in CARDS else {key for texts in TEXTS.values() for key in texts if texts[key] == label}
        )
        before = self.read_saved()
        button.click()
        self.wait(tab)
        after = self.read_saved()
        changed = {key for key in before | after if before.get(key) != after.get(key)}
        assert changed <= named
        assert changed or "cannot be" in tab.locator("#refusal").inner_text()

    def redo(self, tab):
        self.undo(tab, "redo")

    def change_step(self, tab):
        open_step(tab, self.random.choice(list(TEXTS)))
        self.assert_shows_what_is_saved(tab)

    def go_back(self, tab):
        tab.go_back()
        if "/build/" not in tab.url or not self.texts_of(tab):
            tab.goto(f"{self.base}build/details/")
        self.assert_shows_what_is_saved(tab)

    def reload(self, tab):
        tab.reload()
        self.assert_shows_what_is_saved(tab)

    def lose_an_answer(self, tab):
        tab.route("**/build/**", lambda route: (route.fetch(), route.abort()), times=1)
        self.append(tab)

    def work_offline(self, tab):
        tab.context.set_offline(True)
        self.press_card(tab)
        self.random.choice([self.append, self.type_over])(tab)
        tab.context.set_offline(False)

    def settle(self, tab):
        """Wait, answer whatever the page asks, and note the texts that it then calls saved."""
        self.wait(tab)
        while (buttons := tab.locator(".clash button, .confirmation button")).count():
            buttons.nth(self.random.randrange(2)).click()
            self.wait(tab)
        if tab.locator("#save-status").inner_text() == "Saved":
            self.acknowledged |= {(key, text) for key, text in self.read_shown(tab).items() if text}

    def wait(self, tab):
        expect(tab.locator(IDLE)).to_have_count(1)

    def texts_of(self, tab):
        return TEXTS.get(tab.url.split("/")[-2], {})

    def read_shown(self, tab):
        return {key: tab.locator(f"[name={key}]").input_value().strip() for key in self.texts_of(tab)}

    def read_saved(self):
        return self.tabs[0].request.get(f"{self.base}character.json").json()["choices"]

    def assert_shows_what_is_saved(self, tab):
        saved = self.read_saved()
        assert self.read_shown(tab) == {key: saved.get(key, "") for key in self.texts_of(tab)}

    def read_history(self, key):
        texts = []
        for number in range(1, MOVES // 10 + 3):
            page = self.tabs[0].request.get(f"{self.base}history/texts/?key={key}&page={number}").text()
            texts += map(html.unescape, re.findall(r"readonly>\n(.*?)</textarea>", page, re.DOTALL))
        return texts


@pytest.mark.parametrize("seed", range(3))
def test_whatever_was_acknowledged_is_current_or_in_the_history(signed_in, seed):
    start(signed_in, "Ad Astra")
    player = CarelessPlayer(signed_in, seed)
    for _ in range(MOVES):
        player.move()
    saved = player.read_saved()
    reachable = {key: [saved.get(key, ""), *player.read_history(key)] for key, _ in player.acknowledged}
    assert len(player.acknowledged) > 10
    assert [each for each in player.acknowledged if not any(each[1] in text for text in reachable[each[0]])] == []
