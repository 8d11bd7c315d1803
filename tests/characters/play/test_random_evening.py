"""Whatever happens at a table, an open page shows what a new one would.

That holds only if a trigger announces each write, each tag changes with its page, and no snapshot or element is kept
under a key that misses one of its inputs.
"""

import re
from functools import partial
from random import Random

import pytest
from django.db import transaction

from characters.models import Campaign, Character
from characters.services import snapshots
from characters.services.content import prepare_entries
from characters.ui.fragments import SHOWN_HEADER
from rulesets.core.entries import Entry
from tests.characters.campaign_support import SampleCampaign, rolled_back
from tests.characters.play.support import LIVE, act, add_block, add_encounter, add_npc, order, prepare, press
from tests.characters.support import GAMES, Controls, edit, fresh, url
from tests.config.database.support import list_announced, triggers  # noqa: F401

STEPS = 12
SEEDS = 1
STAT_BLOCK = {"name": "Guard x2", "dice0": "2d6+3"}
TOKENS = re.compile(r'<input type="hidden" name="(csrfmiddlewaretoken|form-author|token)" value="[^"]*">')
KEPT = re.compile(r'<(\w+) id="([^"]+)" data-kept></\1>')


def find_element(html, name, element_id):
    start = re.search(rf'<{name}\b[^>]* id="{re.escape(element_id)}"', html).start()
    depth = 0
    for tag in re.finditer(rf"<(/?){name}\b[^>]*>", html[start:]):
        depth += -1 if tag[1] else 1
        if depth == 0:
            return html[start : start + tag.end()]
    raise AssertionError(f"#{element_id} has no end.")


def list_lines(html):
    return TOKENS.sub("", html).replace(">", ">\n").split()


class OpenPage:
    """A live page, which does as its stream and live.js do."""

    def __init__(self, client, path):
        self.client = client
        self.path = path
        self.html = client.get(path, headers=LIVE).text
        self.stream = client.get(f"{path}?stream")

    def hear(self, topics):
        if not topics & self.stream.topics:
            return
        self.stream = self.client.get(f"{self.path}?stream")
        tag = "".join(re.findall(r'value="(\w+)" data-tag', self.html))
        if self.stream.text != f"data: {tag}\n\n":
            shown = " ".join(re.findall(r'data-fingerprint="(\w+)"', self.html))
            answer = self.client.get(self.path, {"tag": tag}, headers=LIVE | {SHOWN_HEADER: shown})
            self.html = KEPT.sub(lambda kept: find_element(self.html, *kept.groups()), answer.text)

    def draw_afresh(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(snapshots, "_snapshots", {})
            return self.client.get(self.path, headers=LIVE).text


def press_any_button(random, client, path, **typed):
    forms = Controls(client.get(path, headers=LIVE)).forms
    buttons = {}
    for form in forms:
        for button in form["buttons"]:
            buttons.setdefault(button.get("formaction", form["action"]), []).append((form, button))
    address = random.choice([each for each in buttons if re.search("/(play|screen)/", each)])
    form, button = random.choice(buttons[address])
    pressed = {button["name"]: button.get("value", "")} if "name" in button else {}
    press(client, address, **form["fields"] | typed | pressed)


def list_operations(table, random):
    character = fresh(random.choice([table.tamsin, table.zed, table.npc]))
    campaign = Campaign.objects.get(pk=table.campaign.pk)
    word = random.choice(["Ash", "Birch", "Cedar"])
    encounter = random.choice(campaign.encounters.order_by("pk")).pk

    def rename():
        edit(character, character.document.with_answers({"name": word}))

    def rename_in_vain():
        with rolled_back():
            edit(fresh(character), character.document.with_answers({"name": "Never saved"}))
            table.gm.get(table.url("roster"))
        rename()

    @transaction.atomic
    def save_entry():
        kind = random.choice(campaign.game.gear_kinds or list(campaign.game.shipped))
        prepare_entries(campaign, table.gm.user, [Entry(kind=kind, id="relic", name=word)])()

    on_screen = partial(press_any_button, random, table.gm, table.url("screen"), characters=character.pk, dice="d6")
    on_sheet = partial(press_any_button, random, table.ann, url("sheet", table.tamsin), dice="d6")
    return [
        *[on_screen] * 6,
        *[on_sheet] * 3,
        rename,
        rename_in_vain,
        save_entry,
        lambda: Character.objects.filter(pk=character.pk).update(portrait_tag=word),
        lambda: act(table.gm, character, "add_item", name=word, detail="1d6"),
        lambda: act(table.gm, character, "table_dice", dice="2d6"),
        lambda: order(table, "loot", money="5", item0=word),
        lambda: order(table, "condition", characters=character.pk, name=word),
        lambda: prepare(table, "rename", encounter=encounter, name=word, token=random.random()),
        lambda: prepare(table, "add_npc", encounter=encounter, npc=table.npc.pk, token=random.random()),
        lambda: table.post_review(character, random.choice(["approve", "return"]), comment=word),
        lambda: table.post_review(character, "waive", waived="content"),
        lambda: table.gm.post(url("standing", character), {"standing": random.choice(["active", "retired"])}),
        lambda: table.save_rules(rerolls=random.choice(["free", "never"])),
        lambda: table.seat(table.add_member(word)),
    ]


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("game", GAMES)
def test_an_open_page_shows_what_a_new_one_would(triggers, game, seed):  # noqa: F811
    random = Random(f"{game} {seed}")
    table = SampleCampaign(game)
    table.tamsin = table.seat(table.ann)
    table.zed = table.seat(table.bo, answers={"name": "Zed"})
    table.npc = add_npc(table)
    add_block(table, **STAT_BLOCK)
    add_encounter(table, **STAT_BLOCK)
    order(table, "start_fight")
    pages = [
        OpenPage(table.gm, table.url("screen")),
        OpenPage(table.gm, table.url("roster")),
        OpenPage(table.ann, table.url("roster")),
        OpenPage(table.ann, table.url("rolls")),
        OpenPage(table.ann, url("sheet", table.tamsin)),
        OpenPage(table.bo, url("sheet", table.tamsin)),
    ]
    for step in range(STEPS):
        topics = list_announced(random.choice(list_operations(table, random)))
        for page in pages:
            page.hear(topics)
            assert list_lines(page.html) == list_lines(page.draw_afresh()), (step, page.path)
