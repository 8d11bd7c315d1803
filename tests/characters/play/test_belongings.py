"""One purse and one inventory, whichever way a character is looked at."""

import json
import re
import secrets
from decimal import Decimal

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from characters.common.errors import Refused
from characters.models import ApiToken, Character
from characters.services import trade
from characters.services.access import Access
from characters.services.approval import get_approval
from characters.services.new_characters import copy_character
from characters.services.saving import apply_grant
from characters.services.seats import join_campaign, leave_campaign
from rulesets.core.entries import Entry
from rulesets.core.evaluation import evaluate
from rulesets.core.file import read
from tests.characters import files
from tests.characters.campaign_support import SampleCampaign, rolled_back
from tests.characters.play.support import act, latest, refusal
from tests.characters.support import Tab, edit, fresh, make, text_of, url
from tests.characters.transfer.support import moved

EQUIPPED = {"dice.credits": [1, 1, 1], "armor": "patrol-vest", "gear": {"sword": 1}}
"""AC 12 and a vest of +3. Of 1,300 credits, the vest takes 450 and the sword 60, which leaves 790."""


def seat_two():
    table = SampleCampaign("ad-astra")
    table.tamsin = table.seat(table.ann, answers=EQUIPPED)
    table.oren = table.seat(table.bo, answers=EQUIPPED | {"name": "Oren"})
    return table


@pytest.fixture
def table(db):
    return seat_two()


def call(client, character, what, **body):
    if not hasattr(client, "token"):
        client.token = ApiToken.issue(client.user, "Tests")
    path = f"/api/v1/characters/{character.pk}{what}"
    headers = {"Authorization": f"Bearer {client.token}"}
    return (
        Client().post(path, body, "application/json", headers=headers) if body else Client().get(path, headers=headers)
    )


def summary(character):
    evaluation = fresh(character).evaluation
    gear = {each.name: each.number for each in evaluation.holdings.values()}
    return evaluation.money, evaluation.values.totals["ac"], gear


def test_loot_shows_on_paper(table):
    act(table.ann, table.tamsin, "money", sign=1, amount=2000, label="Loot")
    act(table.ann, table.tamsin, "add_listed", entry="armor:trooper-plate", worn="on")
    text = " ".join(files.pdf_text(table.ann.get(url("pdf", table.tamsin)).content).split())
    assert all(each in text for each in ("2,790", "Trooper Plate", "Worn", "Not worn"))


def test_the_purse_opens_to_its_ledger(table):
    act(table.ann, table.tamsin, "add_listed", entry="knife", buy="on")
    assert "In play Bought Knife -25" in text_of(table.ann.get(url("sheet", table.tamsin)))


def test_the_gear_step_cannot_spend_money_that_has_gone(table):
    act(table.ann, table.tamsin, "money", sign=-1, amount=780, label="Passage")
    character = fresh(table.tamsin)
    assert "10 credits left" in Tab(table.ann, character, "equipment").text
    with pytest.raises(Refused, match="15 more than you have, since you have spent 780 credits in play"):
        edit(character, character.document.with_answers({"gear": {"sword": 1, "knife": 1}}))


def test_the_gear_step_cannot_return_what_was_sold(table):
    act(table.ann, table.tamsin, "sell", key="sword")
    character = fresh(table.tamsin)
    with pytest.raises(Refused, match="Sword has been sold"):
        edit(character, character.document.with_answers({"gear": None}))


def test_the_gear_step_cannot_return_what_was_used(table):
    character = table.seat(table.ann, answers=EQUIPPED | {"gear": {"antitoxin-shots": 1}})
    act(table.ann, character, "use", key="antitoxin-shots")
    with pytest.raises(Refused, match="has been used in play"):
        edit(character, character.document.with_answers({"gear": None}))


def test_a_purchase_is_not_undone_once_the_gear_step_has_returned_the_item(table):
    act(table.ann, table.tamsin, "sell", key="sword")
    act(table.ann, table.tamsin, "add_listed", entry="sword", buy="on")
    character = fresh(table.tamsin)
    edit(character, character.document.with_answers({"gear": None}))
    assert "no longer carried" in refusal(act(table.ann, character, "undo", event_id=latest(character).pk))
    assert summary(character)[0] == 790 + 60


@pytest.mark.parametrize(
    "action",
    [
        lambda access: trade.sell_item(access, "sword"),
        lambda access: trade.add_item(access, entry="radium-ax", pay=True),
    ],
    ids=["the one sword", "500 of 790 credits"],
)
def test_two_requests_that_read_the_character_at_once_do_not_part_with_the_same_twice(table, action):
    first, second = (Access(fresh(table.tamsin), table.ann.user) for _ in range(2))
    assert first.character.evaluation.money == second.character.evaluation.money
    action(first)
    with pytest.raises(Refused), transaction.atomic():
        action(second)


def test_a_draft_hands_nothing_over(table):
    draft = table.start_character(table.ann)
    act(table.ann, draft, "money", sign=1, amount=5, label="Found")
    assert "Finish this character" in refusal(act(table.ann, draft, "give_money", amount=5, to=table.oren.pk))


def test_an_item_that_the_gm_makes_up_is_no_ask(table):
    act(table.gm, table.tamsin, "add_item", name="Charm", bonus=2, bonus_to="ac", worn="on")
    assert (summary(table.tamsin)[1], get_approval(fresh(table.tamsin)).asks) == (17, [])


def test_a_roll_that_comes_again_with_real_faces_counts_once(table):
    act(table.ann, table.tamsin, "roll", key="melee", token="lost")
    act(table.ann, table.tamsin, "roll", key="melee", token="lost", faces="20")
    assert table.tamsin.play_events.count() == 1


@pytest.mark.parametrize(
    "body", [{"entry": "knife", "pay": "1e9999999"}, {"entry": "knife", "detail": "9d6"}, {"count": 1}]
)
def test_the_api_refuses_a_faulty_item(table, body):
    assert call(table.ann, table.tamsin, "/items", **body).status_code == 400


def test_trade_leaves_an_approval_alone_through_a_later_edit(table):
    table.post_review(table.tamsin, "approve")
    act(table.ann, table.tamsin, "add_item", name="Charm", bonus=2, bonus_to="ac", worn="on")
    act(table.ann, table.tamsin, "sell", key="sword")
    character = fresh(table.tamsin)
    edit(character, character.document.with_answers({"story": "Sold her sword."}))
    approval = get_approval(fresh(character))
    assert (approval.state, approval.unanswered) == ("approved", 1)


def test_the_gm_sees_trade_on_the_screen_and_a_fellow_does_not(table):
    act(table.ann, table.tamsin, "money", sign=-1, amount=5, label="A bribe")
    assert "Tamsin Vor: A bribe: -5 credits" in text_of(table.gm.get(table.url("screen")))
    assert all("A bribe" not in table.bo.get(path).text for path in (table.url("rolls"), url("sheet", table.tamsin)))


def test_a_gift_is_undone_for_both(table):
    act(table.ann, table.tamsin, "give_item", key="sword", to=table.oren.pk)
    assert summary(table.oren)[2]["Sword"] == 2
    act(table.ann, table.tamsin, "undo", event_id=latest(table.tamsin).pk)
    assert summary(table.oren) == summary(table.tamsin) == (790, 15, {"Patrol Vest": 1, "Sword": 1})


def test_a_gift_that_was_spent_is_not_undone(table):
    act(table.ann, table.tamsin, "give_money", amount=100, to=table.oren.pk)
    act(table.bo, table.oren, "money", sign=-1, amount=850, label="A secret debt")
    answer = act(table.ann, table.tamsin, "undo", event_id=latest(table.tamsin).pk)
    assert refusal(answer) == "That cannot be undone, because Oren has changed since."
    assert (summary(table.tamsin)[0], summary(table.oren)[0]) == (690, 40)


def test_nothing_is_handed_to_a_character_outside_the_party(table):
    outsider = make(table.ann.user, "ad-astra")
    npc = table.start_character(table.gm, npc=True)
    for other in (outsider, npc, table.tamsin):
        assert act(table.ann, table.tamsin, "give_money", amount=1, to=other.pk).status_code == 400


def test_a_barred_entry_cannot_be_bought(table):
    table.campaign.barred = ["gear:knife"]
    table.campaign.save()
    assert "not on offer" in refusal(act(table.ann, table.tamsin, "add_listed", entry="knife"))


def test_an_item_keeps_its_figures_until_its_holder_takes_the_gms_update(table):
    shield = Entry(kind="gear", id="shield", name="Shield", bonuses={"ac": 1})
    table.campaign.store_entries([shield])
    act(table.ann, table.tamsin, "add_listed", entry="shield", worn="on")
    table.campaign.store_entries([shield.model_copy(update={"bonuses": {"ac": 2}})])
    assert summary(table.tamsin)[1] == 16
    act(table.ann, table.tamsin, "renew", key="shield")
    table.campaign.store_entries([])
    assert summary(table.tamsin)[1] == 17


def test_gains_from_elsewhere_are_asks_at_another_table(table):
    table.campaign.store_entries([Entry(kind="gear", id="shield", name="Shield", bonuses={"ac": 1})])
    act(table.ann, table.tamsin, "add_listed", entry="shield", worn="on")
    leave_campaign([fresh(table.tamsin)], table.ann.user)
    join_campaign(fresh(table.tamsin), SampleCampaign("ad-astra", rerolls="free").campaign, table.ann.user)
    asks = [problem.subject for problem, _ in get_approval(fresh(table.tamsin)).asks]
    assert asks == ["The custom item Shield", "Arriving with money or gear gained elsewhere"]


def test_a_copy_has_the_purse_and_can_be_exported(table):
    act(table.ann, table.tamsin, "money", sign=1, amount=10, label="Tip")
    copy_character(fresh(table.tamsin))
    assert summary(moved(table.ann, table.ann.user.characters.get(seat=None)))[0] == 800


def test_a_table_that_wants_server_dice_takes_no_faces(make_campaign):
    table = make_campaign("ad-astra", typed_dice=False)
    answer = act(table.ann, table.seat(table.ann), "roll", key="melee", faces="20")
    assert refusal(answer) == "At this table, the server rolls all dice."


def test_a_reader_without_the_right_to_play_gets_the_sheet_without_buttons(table):
    act(table.ann, table.tamsin, "pool", key="hp", sign=-1, amount=3)
    Character.objects.filter(pk=table.tamsin.pk).update(share_token="the-link")
    for page in (table.bo.get(url("sheet", table.tamsin)), Client().get(reverse("shared", args=["the-link"]))):
        assert "9 of 12" in text_of(page)
        assert "/play/" not in page.text


def test_the_api_buys_wears_and_sells(table):
    call(table.ann, table.tamsin, "/money", amount=2000, label="Loot")
    call(table.ann, table.tamsin, "/items", entry="trooper-plate", count=1, pay=True, worn=True)
    answer = call(table.ann, table.tamsin, "/items", name="patrol vest", count=-1, pay=100).json()
    assert (answer["money"], [(each["name"], each["worn"]) for each in answer["items"]]) == (
        790 + 2000 - 900 + 100,
        [("Sword", True), ("Trooper Plate", True)],
    )


def test_an_api_token_counts_once_and_is_refused_for_another_request(table):
    sent = [call(table.ann, table.tamsin, "/money", amount=5, label="Tip", token="a").status_code for _ in range(2)]
    others = [
        call(table.ann, table.tamsin, "/money", amount=6, label="Tip", token="a"),
        call(table.ann, table.tamsin, "/pools", pool="hp", amount=-1, token="a"),
        call(table.ann, table.tamsin, "/items", entry="knife", token="a"),
        call(table.ann, table.tamsin, "/rolls", dice="d6", token="a"),
    ]
    assert (sent, {each.status_code for each in others}, summary(table.tamsin)[0]) == ([200, 200], {409}, 795)


# The property: a plain model of two purses and packs is played beside the product, and every view must agree with it.

PRICES = {"Knife": 25, "Sword": 60, "Patrol Vest": 450, "Trooper Plate": 900}
KEYS = {"Knife": "knife", "Sword": "sword", "Patrol Vest": "armor:patrol-vest", "Trooper Plate": "armor:trooper-plate"}
ARMOR = {"Patrol Vest": 3, "Trooper Plate": 4}
VERBS = ("buy", "find", "sell", "drop", "wear", "take_off", "give", "pay", "earn", "tip", "undo", "edit", "advance")
STEPS = st.lists(
    st.tuples(st.sampled_from(VERBS), st.sampled_from(list(PRICES)), st.booleans()), min_size=4, max_size=14
)


class Model:
    def __init__(self):
        self.money = 790
        self.gear = {"Patrol Vest": 1, "Sword": 1}
        self.worn = "Patrol Vest"
        self.level = 1

    def add(self, name, count):
        self.gear = {key: n for key, n in (self.gear | {name: self.gear.get(name, 0) + count}).items() if n}
        self.worn = self.worn if self.worn in self.gear else None

    @property
    def summary(self):
        return self.money, 10 + 1 + self.level + ARMOR.get(self.worn, 0), self.gear


def play_step(table, verb, name, me, other, trail):
    """Play one step in both. `me` and `other` are each a client, a character and a model."""
    client, character, model = me
    price = PRICES[name]
    held = name in model.gear
    before = [(each, each.money, each.gear, each.worn) for each in (model, other[2])]
    if verb == "advance":
        stored = fresh(character)
        advances = [*stored.document.advances, {"raise": "mnd"}]
        apply_grant(stored, stored.document.with_advances(advances), by=table.gm.user, event="Granted")
        model.level += 1
        return
    if verb == "edit":
        stored = fresh(character)
        edit(stored, stored.document.with_answers({"story": secrets.token_hex(4)}))
        return
    if verb == "undo":
        if trail and trail[-1][0] is client:
            _, event, earlier = trail.pop()
            assert act(client, character, "undo", event_id=event).status_code == 200
            for each, *state in earlier:
                each.money, each.gear, each.worn = state
        return
    action, fields, is_allowed, money, count = {
        "buy": ("add_listed", {"entry": KEYS[name], "buy": "on"}, model.money >= price, -price, 1),
        "find": ("add_listed", {"entry": KEYS[name]}, True, 0, 1),
        "sell": ("sell", {}, held, price, -1),
        "drop": ("drop", {}, held, 0, -1),
        "give": ("give_item", {"to": other[1].pk}, held, 0, -1),
        "wear": ("wear", {}, held and name in ARMOR, 0, 0),
        "take_off": ("take_off", {}, held and name in ARMOR, 0, 0),
        "pay": ("money", {"sign": -1, "amount": price, "label": "Fine"}, True, -price, 0),
        "earn": ("money", {"sign": 1, "amount": price, "label": "Wage"}, True, price, 0),
        "tip": ("give_money", {"amount": price, "to": other[1].pk}, model.money >= price, -price, 0),
    }[verb]
    answer = act(client, character, action, key=KEYS[name], **fields)
    assert answer.status_code == (200 if is_allowed else 400), refusal(answer)
    if not is_allowed:
        return
    model.money += money
    model.add(name, count)
    if verb == "wear" or (verb == "take_off" and model.worn == name):
        model.worn = name if verb == "wear" else None
    if verb in ("give", "tip"):
        other[2].money -= money
        other[2].add(name, -count)
    if done := re.search(r'id="done" value="(\d+)"', answer.text):
        trail.append((client, done[1], before))


def assert_every_view_agrees(table, client, character, model):
    money, ac, gear = model.summary
    export = client.get(url("file", character)).content
    checked = evaluate(read(export))
    values = call(client, character, "").json()["values"]
    played = call(client, character, "/play").json()
    assert summary(character) == summary(moved(client, character)) == model.summary
    assert (checked.money, checked.values.totals["ac"]) == (values["credits_left"], values["ac"]) == (money, ac)
    assert (played["money"], {each["name"]: each["count"] for each in played["items"]}) == (money, gear)
    ledger = json.loads(export)["record"].get("play", {}).get("ledger", [])
    assert 790 + sum(Decimal(each["amount"]) for each in ledger) == money
    sheet = text_of(table.gm.get(url("sheet", character)))
    assert f"AC {ac} " in sheet
    assert f"Credits {money:,} " in sheet
    text = text_of(client.get(url("text", character)))
    assert f"{money:,}" in text
    assert [name for name in PRICES if name in text] == [name for name in PRICES if name in gear]
    assert f"AC {ac} " in text_of(client.get(reverse("home")))
    assert f"AC {ac} " in text_of(table.gm.get(table.url("screen")))
    assert f"AC {ac} " in text_of(table.gm.get(table.url("roster")))


@pytest.mark.slow
@settings(derandomize=True, max_examples=20, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(STEPS)
def test_every_view_has_the_same_money_gear_and_numbers_after_any_play(db, steps):
    with rolled_back():
        table = seat_two()
        players = [(table.ann, table.tamsin, Model()), (table.bo, table.oren, Model())]
        trail = []
        for verb, name, is_first in steps:
            play_step(table, verb, name, players[is_first], players[not is_first], trail)
        for player in players:
            assert_every_view_agrees(table, *player)
