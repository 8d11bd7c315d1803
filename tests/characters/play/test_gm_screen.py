import pytest
from django.test import Client

from characters.models import Campaign, PlayEvent, StatBlock
from characters.play.forms import SCREEN_ACTIONS, NotesForm, TurnForm
from characters.play.views.screen import ROLLS_PER_PAGE
from characters.services.play_state import money_entries
from characters.services.seats import join_campaign, leave_campaign
from characters.ui.play_forms import ActionForm
from tests.characters.campaign_support import rolled_back
from tests.characters.play.support import act, change, latest, order, pools, press, refusal, watch
from tests.characters.support import GAMES, Controls, fresh, text_of, url
from tests.support import case


@pytest.fixture
def table(make_campaign):
    table = make_campaign("ad-astra")
    table.tamsin, table.oren = table.seat(table.ann), table.seat(table.bo, answers={"name": "Oren"})
    table.both = [table.tamsin.pk, table.oren.pk]
    return table


def both(table, key):
    return pools(table.tamsin)[key], pools(table.oren)[key]


def test_the_gm_damages_several_at_once_and_a_resend_adds_nothing(table):
    for _ in range(2):
        page = order(table, "pools", characters=table.both, key="hp", sign=-1, amount=12, token="once")
    assert both(table, "hp") == (0, 0)
    assert text_of(page).count("Dying") == 2


def test_a_batch_is_all_or_nothing(table):
    change(table.bo, table.oren, "heroism", -3)
    answer = order(table, "pools", characters=table.both, key="heroism", sign=-1)
    assert "Oren: That takes 1 Heroism, with 0 left" in text_of(answer)
    assert both(table, "heroism") == (3, 0)


def test_undoing_a_batch_twice_takes_it_back_once(table):
    change(table.ann, table.tamsin, "hp", -2)
    order(table, "pools", characters=table.both, key="hp", sign=-1, amount=5)
    batch = latest(table.oren).batch
    for _ in range(2):
        order(table, "undo", batch=batch)
    assert both(table, "hp") == (10, 12)


def test_a_batch_that_was_built_on_is_not_undone_for_anybody(table):
    order(table, "pools", characters=table.both, key="hp", sign=-1, amount=5)
    batch = latest(table.oren).batch
    change(table.bo, table.oren, "hp", 4)
    assert "Oren has changed since: Hit points +4, to 11" in refusal(order(table, "undo", batch=batch))
    assert both(table, "hp") == (7, 11)


def test_a_change_to_another_pool_does_not_build_on_a_batch(table):
    order(table, "pools", characters=table.both, key="hp", sign=-1, amount=5)
    batch = latest(table.oren).batch
    change(table.bo, table.oren, "heroism", -1)
    order(table, "undo", batch=batch)
    assert (both(table, "hp"), both(table, "heroism")) == ((12, 12), (3, 2))


def test_a_gm_does_not_undo_another_gms_batch(table):
    order(table, "pools", characters=table.both, key="hp", sign=-1, amount=5)
    answer = press(table.add_member("Cy", "gm"), table.url("screen_action", "undo"), batch=latest(table.oren).batch)
    assert (answer.status_code, both(table, "hp")) == (400, (7, 7))


def test_a_player_does_not_undo_the_gms_damage(table):
    change(table.gm, table.tamsin, "hp", -5)
    assert 'aria-disabled="true">Undo' in table.ann.get(url("sheet", table.tamsin)).text
    assert "only they can undo it" in refusal(act(table.ann, table.tamsin, "undo", event_id=latest(table.tamsin).pk))
    assert pools(table.tamsin)["hp"] == 7


def test_a_player_undoes_their_own_act_from_before_the_gms_damage(table):
    change(table.ann, table.tamsin, "heroism", -1)
    own = latest(table.tamsin)
    change(table.gm, table.tamsin, "hp", -5)
    act(table.ann, table.tamsin, "undo", event_id=own.pk)
    assert (pools(table.tamsin)["heroism"], pools(table.tamsin)["hp"]) == (3, 7)


def test_the_gms_damage_lands_on_a_neuro_cores_vessel(make_campaign):
    table = make_campaign("cradle")
    core = table.seat(table.ann, case("cradle", "Neuro-Core"))
    order(table, "pools", characters=[core.pk], key="hp", sign=-1, amount=8)
    assert pools(core) == {"vessel_hp": 92, "hp": 5}


def test_the_gms_damage_raises_stress(make_campaign):
    table = make_campaign("ail")
    hero = table.seat(table.ann)
    order(table, "pools", characters=[hero.pk], key="stress", sign=-1, amount=8)
    assert pools(hero)["stress"] == 8


def test_a_sheet_shows_the_partys_state_and_open_rolls_as_they_change(table):
    refresh = watch(table.ann, url("sheet", table.tamsin))
    assert refresh().status_code == 204
    change(table.bo, table.oren, "hp", -14)
    act(table.bo, table.oren, "roll", dice="d6", label="Luck")
    page = text_of(refresh())
    assert "Oren Dying Hit points -2 of 12" in page
    assert "Oren: Luck" in page


def test_only_the_gm_awards_heroism_or_starts_a_session_or_undoes_that(table):
    change(table.ann, table.tamsin, "heroism", 1)
    order(table, "pools", characters=[table.oren.pk], key="heroism", sign=1, amount=2)
    assert act(table.bo, table.oren, "reset", key="session").status_code == 400
    assert both(table, "heroism") == (3, 5)
    change(table.ann, table.tamsin, "heroism", -3)
    order(table, "reset", key="session")
    assert act(table.bo, table.oren, "undo", event_id=latest(table.oren).pk).status_code == 400
    assert both(table, "heroism") == (3, 3)
    assert "Start game session</button>" not in table.ann.get(url("sheet", table.tamsin)).text


def test_end_scene_refills_the_partys_exploits_and_not_its_ammunition(make_campaign):
    table = make_campaign("ail")
    hero = table.seat(table.ann)
    act(table.ann, hero, "add_pool", name="Ammunition", size=6)
    for key in ("focus", "own:ammunition"):
        change(table.ann, hero, key, -2)
    order(table, "reset", key="scene")
    assert (pools(hero)["focus"], pools(hero)["own:ammunition"]) == (5, 4)


def test_the_screen_and_the_log_are_live_and_cheap_to_check(table, django_assert_max_num_queries):
    screen, log = watch(table.gm, table.url("screen")), watch(table.bo, table.url("rolls"))
    with django_assert_max_num_queries(6 + 5):
        assert screen().status_code == log().status_code == 204
    change(table.ann, table.tamsin, "hp", -5)
    with django_assert_max_num_queries(11):
        assert "Hit points 7 of 12" in text_of(screen())
    assert log().status_code == 204
    act(table.ann, table.tamsin, "roll", key="melee")
    assert "Tamsin Vor: Melee attack" in text_of(log())


def test_secret_and_npc_rolls_never_reach_a_player(table):
    npc = table.start_character(table.gm, npc=True)
    refreshes = [watch(table.ann, table.url("rolls")), watch(table.ann, url("sheet", table.tamsin))]
    order(table, "roll", dice="d20", label="Ambush", secret="on")
    act(table.gm, table.tamsin, "roll", dice="d20", label="Poison", secret="on")
    act(table.gm, npc, "roll", dice="d20", label="Lurking")
    assert [refresh().status_code for refresh in refreshes] == [204, 204]
    assert table.ann.get(url("sheet", npc)).status_code == 404
    seen = table.ann.get(table.url("rolls")).text + table.ann.get(url("sheet", table.tamsin)).text
    for word in ("Ambush", "Poison", "Lurking"):
        assert word not in seen
        assert word in table.gm.get(table.url("rolls")).text
    order(table, "roll", dice="d20", label="Weather")
    assert "GM: Weather" in text_of(refreshes[0]())


def test_a_second_chance_on_a_secret_roll_is_secret_and_not_the_players_to_take(table):
    act(table.gm, table.tamsin, "roll", key="melee", secret="on")
    rolled = latest(table.tamsin)
    assert act(table.ann, table.tamsin, "chance", event_id=rolled.pk, key="heroism").status_code == 409
    act(table.gm, table.tamsin, "chance", event_id=rolled.pk, key="heroism")
    assert latest(table.tamsin).result.total == rolled.result.total + 10
    assert "Tamsin Vor: Melee attack" not in table.ann.get(url("sheet", table.tamsin)).text


def test_nothing_passes_between_campaigns_but_the_characters_own_state(table, make_campaign):
    other = make_campaign("ad-astra")
    act(table.ann, table.tamsin, "roll", dice="d6", label="First table")
    order(table, "pools", characters=table.both, key="hp", sign=-1, amount=5)
    batch = latest(table.tamsin).batch
    leave_campaign([fresh(table.tamsin)], table.ann.user)
    other.campaign.members.create(user=table.ann.user)
    join_campaign(fresh(table.tamsin), other.campaign, table.ann.user)
    act(table.ann, table.tamsin, "roll", dice="d6", label="Second table")

    for path in (url("sheet", table.tamsin), other.url("rolls"), other.url("screen")):
        assert "First table" not in other.gm.get(path).text
    assert "First table" in table.gm.get(table.url("rolls")).text
    assert "Second table" not in table.gm.get(table.url("rolls")).text
    assert order(table, "pools", characters=table.both, key="hp", sign=-1).status_code == 409
    order(other, "undo", batch=batch)
    order(table, "undo", batch=batch)
    assert both(table, "hp") == (7, 12)


def test_the_money_ledger_outlives_the_campaign_and_the_gms_rolls_do_not(table):
    act(table.ann, table.tamsin, "money", sign=1, amount=50, label="Bounty")
    order(table, "roll", dice="d20")
    Campaign.objects.all().delete()
    assert [entry.label for entry in money_entries(fresh(table.tamsin))] == ["Bounty"]
    assert PlayEvent.objects.count() == 1


@pytest.mark.slow
def test_the_log_goes_back_a_page_at_a_time(table):
    for number in range(ROLLS_PER_PAGE + 1):
        order(table, "roll", dice="d6", label=f"Roll {number}.")
    first = table.ann.get(table.url("rolls"))
    older = next(link for link in Controls(first).links if "before" in link)
    assert "Roll 0." not in first.text
    assert "Roll 0." in table.ann.get(table.url("rolls") + older).text
    for odd in ("x", "-1", "9" * 40):
        assert table.ann.get(table.url("rolls"), {"before": odd}).status_code == 200


@pytest.mark.parametrize("game", GAMES)
def test_every_button_of_the_screen_works_without_javascript(make_campaign, game):
    table = make_campaign(game)
    assert "Nobody is in play" in table.gm.get(table.url("screen")).text
    character = table.seat(table.ann)
    order(table, "start_session")
    order(table, "block", name="Guard x2", size0=5, damage0="d6")
    order(table, "start_fight")
    order(table, "card_roll", key=f"block-{StatBlock.objects.get().pk} damage:0")
    order(table, "pools", characters=[character.pk], sign=-1)
    typed = {
        "party-form": {"characters": [character.pk], "name": "Prone"},
        "block-form": {"name": "Thug"},
        "loot-form": {"item0": "Idol"},
    }
    forms = [form for form in Controls(table.gm.get(table.url("screen"))).forms if "/screen/" in form["action"]]
    assert len(forms) >= 10
    for form in forms:
        fields = form["fields"] | {"dice": "2d6"} | typed.get(form["id"], {})
        # The rolls of one card all work alike.
        for button in form["buttons"][: 3 if form["id"].startswith("rolls-") else None]:
            pressed = {button["name"]: button["value"]} if "name" in button else {}
            with rolled_back():
                answer = table.gm.post(button.get("formaction", form["action"]), fields | pressed)
            assert answer.status_code == 302, (button, refusal(answer))


@pytest.mark.parametrize(
    ("what", "fields"),
    [
        *((what, {}) for what in SCREEN_ACTIONS if SCREEN_ACTIONS[what][0] not in (ActionForm, NotesForm, TurnForm)),
        ("pools", {"key": "hp", "sign": -1, "characters": []}),
        ("pools", {"key": "hp", "sign": -1, "characters": ["x"]}),
        ("pools", {"key": "hp", "sign": -1, "characters": [""]}),
        ("pools", {"key": "mana", "sign": -1}),
        ("pools", {"key": "hp", "sign": -1, "amount": 10**15}),
        ("reset", {"key": "scene"}),
        ("roll", {"dice": "d0"}),
        ("undo", {"batch": "a\x00b"}),
    ],
)
def test_bad_input_is_refused_in_words_and_changes_nothing(table, what, fields):
    answer = order(table, what, **{"characters": table.both} | fields)
    assert answer.status_code == 400
    assert refusal(answer)
    assert not PlayEvent.objects.exists()


@pytest.mark.parametrize("what", ["next_turn", "previous_turn", "resume_session", "end_session", "notes"])
def test_a_button_of_a_fight_or_a_session_that_is_not_there_is_refused_in_words(table, what):
    answer = order(table, what)
    assert answer.status_code == 409
    assert refusal(answer)


def test_the_screen_is_the_gms_and_the_log_the_members(table, make_campaign):
    stranger, posts = make_campaign("ad-astra").gm, [table.url("screen_action", what) for what in SCREEN_ACTIONS]
    fields = {"token": "a", "characters": table.both, "key": "hp", "sign": -1, "dice": "d6"}
    for client, status in ((table.ann, 404), (stranger, 404), (Client(), 302)):
        answers = [client.get(table.url("screen")), *(client.post(path, fields) for path in posts)]
        assert {answer.status_code for answer in answers} == {status}
    assert [client.get(table.url("rolls")).status_code for client in (table.ann, stranger, Client())] == [200, 404, 302]
    wrong = [*map(table.gm.get, posts), table.gm.post(table.url("screen")), table.gm.post(table.url("rolls"))]
    assert {answer.status_code for answer in wrong} == {405}
    assert not PlayEvent.objects.exists()
