import json
from decimal import Decimal

import pytest
from django.test import Client
from pydantic import ValidationError

from characters.common.hashing import fingerprint
from characters.models import PlayEvent
from characters.services.access import Access
from characters.services.character_export import export_character
from characters.services.export_formats import ExportedPlay
from characters.services.play_state import money_entries, read_form_values
from characters.sheets.play_forms import SHEET_ACTIONS
from rulesets.core.file import from_json
from tests.characters.campaign_support import rolled_back
from tests.characters.play.support import LIVE, act, change, latest, pools, refusal, watch
from tests.characters.support import GAMES, Controls, blank, edit, fresh, make, text_of, url
from tests.characters.transfer.support import moved
from tests.support import LAMPLIGHTER, case


@pytest.fixture
def soldier(user):
    return make(user, "ad-astra", finish=True)


def test_gentlepaw_is_finished_with_25_of_25_hit_points_though_played_before_the_bonuses(player, user):
    draft = blank(user, "psi-morphs")
    assert "Hit points 20 of 20" in text_of(player.get(url("sheet", draft)))
    act(player, draft, "roll", dice="d6")
    edit(fresh(draft), from_json(case("psi-morphs")), finish=True)
    assert "Hit points 25 of 25" in text_of(player.get(url("sheet", draft)))


@pytest.mark.parametrize("game", GAMES)
def test_every_button_works_without_javascript(player, user, game):
    character = make(user, game)
    act(player, character, "add_pool", name='Shots "A" <b>', size=6)
    act(player, character, "add_item", name="Sword <i>", detail="1d8")
    act(player, character, "money", sign=1, amount=100, label="Wages")
    change(player, character, "hp", -12)
    if game == "ad-astra":
        act(player, character, "roll", key="melee")
    page = player.get(url("sheet", character))
    assert '"A" <b>' not in page.text
    assert "Sword <i>" not in page.text
    typed = {"name": "Rope", "size": "3", "amount": "1", "label": "Odds", "dice": "2d6", "price": "1"}
    forms = [form for form in Controls(page).forms if "/play/" in form["action"]]
    assert len(forms) > 8
    for form in forms:
        fields = {name: typed.get(name, values) for name, values in form["fields"].items()}
        fields |= {"entry": {"ad-astra": "knife", "cradle": "medkit"}[game]} if form["id"] == "add-listed" else {}
        for button in form["buttons"]:
            with rolled_back():
                pressed = {button["name"]: button["value"]} if "name" in button else {}
                answer = player.post(button.get("formaction", form["action"]), fields | pressed)
                assert answer.status_code == 302, (form["action"], button, refusal(answer))


def test_a_game_without_a_play_function_gets_pools_and_a_roller(player, user, fifth_game):
    character = make(user, LAMPLIGHTER)
    key, size = next(iter(pools(character).items()))
    change(player, character, key, -1)
    assert pools(character)[key] == size - 1
    assert act(player, character, "roll", dice="3d6").status_code == 200


def test_play_never_touches_the_file(player, soldier):
    change(player, soldier, "hp", -4)
    assert (fresh(soldier).file, fresh(soldier).revision) == (soldier.file, soldier.revision)
    assert pools(soldier)["hp"] == 8


def test_a_resend_counts_once_and_another_button_under_the_same_token_counts_too(player, soldier):
    for _ in range(2):
        change(player, soldier, "hp", -4, token="same")
        change(player, soldier, "heroism", -1, token="same")
        act(player, soldier, "roll", key="melee", token="same")
    assert (pools(soldier)["hp"], pools(soldier)["heroism"], soldier.play_events.count()) == (8, 2, 3)


def test_undo_takes_back_the_latest_change_and_is_logged(player, soldier):
    change(player, soldier, "hp", -4)
    first = latest(soldier)
    change(player, soldier, "hp", -3)
    second = latest(soldier)
    assert act(player, soldier, "undo", event_id=first.pk).status_code == 409
    assert "Undone: Hit points -3, to 5 Robin" in text_of(act(player, soldier, "undo", event_id=second.pk))
    assert act(player, soldier, "undo", event_id=second.pk).status_code == 409
    assert pools(soldier)["hp"] == 8
    act(player, soldier, "undo", event_id=first.pk)
    assert pools(soldier)["hp"] == 12


def test_undo_is_still_offered_after_many_rolls(player, soldier):
    change(player, soldier, "hp", -4)
    for _ in range(9):
        page = act(player, soldier, "roll", key="melee")
    assert "Undo : Hit points -4" in text_of(page)


def test_a_roll_shows_its_sum_and_heroism_can_be_added_and_taken_back(player, soldier):
    page = act(player, soldier, "roll", key="str+physical")
    rolled = latest(soldier)
    (face,) = rolled.result.faces
    assert f"{face + 7} STR + Physical 1d20 {face} +2 Strength +5 Physical" in text_of(page)
    act(player, soldier, "chance", event_id=rolled.pk, key="heroism")
    assert (latest(soldier).result.total, pools(soldier)["heroism"]) == (face + 17, 2)
    assert act(player, soldier, "chance", event_id=rolled.pk, key="heroism").status_code == 409
    act(player, soldier, "undo", event_id=latest(soldier).pk)
    assert (pools(soldier)["heroism"], soldier.play_events.filter(roll__isnull=False).count()) == (3, 2)


def test_undoing_heroism_strikes_out_the_reroll_that_kept_its_bonus(player, user):
    pilot = make(user, case("ad-astra", "affinity from race and class"))
    act(player, pilot, "roll", key="str+physical")
    first = latest(pilot)
    act(player, pilot, "chance", event_id=first.pk, key="heroism")
    paid = latest(pilot)
    act(player, pilot, "chance", event_id=paid.pk, key="rerolls:vehicle-piloting")
    assert latest(pilot) != paid
    act(player, pilot, "undo", event_id=paid.pk)
    assert pools(pilot)["heroism"] == 3
    assert list(pilot.play_events.filter(roll__isnull=False, undone=False)) == [first]


def test_undo_names_the_change_when_the_dock_shows_a_later_roll(player, soldier):
    assert 'class="clip">' not in change(player, soldier, "hp", -1).text.partition('id="dock"')[2]
    hurt = latest(soldier)
    assert f'<small class="clip">{hurt}</small>' in act(player, soldier, "roll", dice="d6").text


def test_a_lone_player_awards_and_resets(player, soldier):
    change(player, soldier, "heroism", 2)
    assert pools(soldier)["heroism"] == 5
    act(player, soldier, "reset", key="session")
    assert pools(soldier)["heroism"] == 3


def test_money_keeps_an_exact_labelled_ledger_without_what_was_undone(player, user):
    floater = make(user, "cradle")
    for label in ("Mask", "Mask", "Mask", "A slip"):
        act(player, floater, "money", sign=-1, amount="0.7", label=label)
    page = act(player, floater, "undo", event_id=latest(floater).pk)
    assert "Gold 18.1 oz" in text_of(page)
    assert [(each.label, each.amount, each.by) for each in money_entries(fresh(floater))] == [
        ("Mask", Decimal("-0.7"), "Robin")
    ] * 3


def test_notes_save_and_a_clash_shows_both_until_it_is_settled(player, soldier):
    path, empty = url("play_notes", soldier), fingerprint("")
    for _ in range(2):
        assert player.post(path, {"notes": "\nOne\r\nTwo", "seen": empty}, headers=LIVE).status_code == 200
    clash = player.post(path, {"notes": "Mine", "seen": empty})
    assert (clash.status_code, read_form_values(soldier).notes) == (409, "\nOne\nTwo")
    assert "One Two" in text_of(clash)
    fields = next(form["fields"] for form in Controls(clash).forms if form["action"] == path)
    assert fields["notes"] == ["Mine"]
    for keep, kept in (("both", "\nOne\nTwo\n\nMine"), ("mine", "Mine"), ("theirs", "\nOne\nTwo")):
        with rolled_back():
            player.post(path, fields | {"keep": keep})
            assert read_form_values(soldier).notes == kept


@pytest.mark.parametrize("notes", ["x" * 100_001, "a\0b"], ids=["long", "null"])
def test_notes_that_cannot_be_kept_are_refused_and_handed_back(player, soldier, notes):
    answer = player.post(url("play_notes", soldier), {"notes": notes, "seen": fingerprint("")})
    assert (answer.status_code, read_form_values(soldier).notes) == (400, "")
    assert notes in answer.text


@pytest.mark.parametrize(
    ("what", "fields"),
    [
        *((what, {}) for what in SHEET_ACTIONS),
        ("pool", {"key": "hp", "sign": -1, "token": ""}),
        ("pool", {"key": "mana", "sign": -1}),
        ("pool", {"key": "hp", "sign": 5}),
        *(("pool", {"key": "hp", "sign": -1, "amount": amount}) for amount in ("0", "-2", "1.5", "x", 10**15)),
        ("pool", {"key": "heroism", "sign": -1, "amount": 4}),
        ("add_pool", {"name": "heroism", "size": 3}),
        ("add_pool", {"name": "x" * 201, "size": 3}),
        ("add_pool", {"name": "Shots", "size": 0}),
        ("remove_pool", {"key": "hp"}),
        ("move", {"key": "stabilised"}),
        ("reset", {"key": "scene"}),
        *(("money", {"sign": 1, "label": "A", "amount": each}) for each in ("NaN", "1e99", "0", "0.00001", "9" * 10)),
        ("money", {"sign": 1, "label": "a\0", "amount": 1}),
        *((what, {"key": "knife"}) for what in ("wear", "take_off", "sell", "drop", "use_up", "renew", "use")),
        ("add_listed", {"entry": "death-ray"}),
        ("add_item", {"name": "Ring", "bonus": 1}),
        ("add_item", {"name": "Ring", "bonus": 1, "bonus_to": "credits_left"}),
        ("add_item", {"name": "Ring", "buy": "on"}),
        ("roll", {"key": "melee", "faces": "21"}),
        ("table_dice", {"dice": "2d6"}),
        *(("add_item", {"name": "Rope", "count": count}) for count in (-1, 0, 10**15)),
        ("roll", {"dice": "1000000d6"}),
        ("roll", {"dice": "d6", "label": "x" * 201}),
        ("roll", {"key": "melee", "extras": "sneak"}),
        ("roll", {"key": "melee", "secret": "on"}),
        ("roll", {"key": "heal"}),
        ("chance", {"event_id": 1, "key": "heroism"}),
        ("undo", {"event_id": 10**30}),
    ],
)
def test_bad_input_is_refused_in_words_and_changes_nothing(player, soldier, what, fields):
    answer = act(player, soldier, what, **fields)
    assert answer.status_code in (409, 400)
    assert refusal(answer)
    assert not PlayEvent.objects.exists()


def test_a_refusal_without_javascript_keeps_what_was_typed(player, soldier):
    answer = player.post(url("play_action", soldier, "roll"), {"token": "a", "dice": "2x6", "label": "The long jump"})
    assert 'value="The long jump"' in answer.text
    assert 'value="2x6"' in answer.text


def test_only_the_owner_and_the_gm_reach_it_and_only_by_the_right_method(make_campaign):
    table, elsewhere = make_campaign("ad-astra"), make_campaign("ad-astra")
    character = table.seat(table.ann)
    page, posts = (
        url("gear_list", character),
        [url("play_notes", character), *(url("play_action", character, a) for a in SHEET_ACTIONS)],
    )
    fields = {"token": "a", "key": "hp", "sign": -1, "notes": "Mine", "seen": fingerprint("")}
    for client, status in ((table.bo, 404), (elsewhere.gm, 404), (Client(), 302)):
        assert {client.get(page).status_code, *(client.post(path, fields).status_code for path in posts)} == {status}
    assert (PlayEvent.objects.count(), read_form_values(character).notes) == (0, "")
    assert table.ann.get(page).status_code == table.gm.get(page).status_code == 200
    assert {table.ann.post(page).status_code, *(table.ann.get(path).status_code for path in posts[1:])} == {405}
    assert act(table.ann, character, "fly").status_code == 404


def test_a_refresh_is_empty_until_something_changes(player, soldier, django_assert_max_num_queries):
    refresh = watch(player, url("sheet", soldier))
    with django_assert_max_num_queries(4):
        assert refresh().status_code == 204
    change(player, soldier, "hp", -1)
    assert "Hit points 11 of 12" in text_of(refresh())
    # Two of these begin and end the transaction.
    with django_assert_max_num_queries(12):
        change(player, soldier, "hp", -1)


def test_paper_gets_current_values(player, user):
    floater = make(user, "cradle")
    change(player, floater, "hp", -6)
    player.post(url("play_notes", floater), {"notes": "Owes Goran", "seen": fingerprint("")})
    assert read_form_values(floater)[:2] == ({"hp": "20", "gold_left": "20.2"}, "Owes Goran")


def test_the_state_survives_a_trip_through_json(player, user):
    floater = make(user, "cradle")
    change(player, floater, "hp", -6)
    act(player, floater, "money", sign=1, amount="0.1", label="Tip")
    act(player, floater, "add_pool", name="Shots", size=6)
    act(player, floater, "add_item", name="Medkit")
    player.post(url("play_notes", floater), {"notes": "Owes Goran", "seen": fingerprint("")})
    twin = moved(player, floater)
    data, again = (
        json.loads(export_character(Access(each, each.owner)).content)["record"]["play"] for each in (floater, twin)
    )
    assert again == data
    assert read_form_values(twin)[:2] == ({"hp": "20", "gold_left": "20.3"}, "Owes Goran")
    with pytest.raises(ValidationError, match="does not add up"):
        ExportedPlay.model_validate(data | {"ledger": []})


def test_without_javascript_a_refused_amount_stays_in_its_pools_box(player, soldier):
    fields = {"token": "once", "key": "hp", "sign": -1, "amount": "9" * 12}
    forms = Controls(player.post(url("play_action", soldier, "pool"), fields)).forms
    assert next(form for form in forms if form.get("id") == "step-hp")["fields"]["amount"] == ["9" * 12]


def test_the_notes_have_a_page_on_which_no_other_button_can_lose_them(player, soldier):
    forms = Controls(player.get(url("play_notes", soldier))).forms
    assert [form["action"] for form in forms[1:]] == [url("play_notes", soldier)]
