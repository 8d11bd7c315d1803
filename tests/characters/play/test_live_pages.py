"""What a live page's stream tells its reader, and which cards an answer draws."""

import re
from decimal import Decimal

import pytest

from characters.common.hashing import fingerprint
from characters.common.streams import EventStream
from characters.models import Character, Member, PlayEvent
from characters.models import characters as character_models
from characters.services import party_play
from characters.services.snapshots import load_snapshots, read_stamps
from characters.ui.fragments import SHOWN_HEADER
from tests.characters.play.support import LIVE, act, add_block, add_encounter, add_npc, change, order, prepare
from tests.characters.support import edit, fresh, url

TOKENS = re.compile(r'<input type="hidden" name="(csrfmiddlewaretoken|form-author|token)" value="[^"]*">')


@pytest.fixture
def table(make_campaign):
    table = make_campaign("ad-astra")
    table.tamsin = table.seat(table.ann)
    table.zed = table.seat(table.bo, answers={"name": "Zed"})
    return table


@pytest.fixture
def fight(table):
    table.guards = add_block(table)
    table.npc = add_npc(table)
    order(table, "start_fight")
    order(table, "join_order", who=table.npc.pk)
    return table


@pytest.fixture
def evaluated(monkeypatch):
    """The name of each saved character that is evaluated."""
    names = []
    evaluate = character_models.evaluate
    monkeypatch.setattr(character_models, "evaluate", lambda file: names.append(file.name) or evaluate(file))
    return names


def hear(client, path):
    answer = client.get(f"{path}?stream")
    assert isinstance(answer, EventStream)
    return answer.text


def list_players_pages(table):
    sheets = [url("sheet", table.tamsin), url("sheet", table.zed)]
    return [*sheets, url("step", table.tamsin, "concept"), table.url("roster"), table.url("rolls")]


def test_a_stream_begins_with_the_tag_that_its_page_has(fight):
    pages = [(fight.ann, path) for path in list_players_pages(fight)] + [(fight.gm, fight.url("screen"))]
    for client, path in pages:
        tags = re.findall(r'value="(\w+)" data-tag|data-tag="(\w+)"', client.get(path).text)
        assert hear(client, path) == f"data: {''.join(map(''.join, tags))}\n\n", path


SECRETS = {
    "the GM's own roll": lambda table: order(table, "roll", dice="d20", secret="on"),
    "a roll for the character": lambda table: act(table.gm, table.tamsin, "roll", dice="d20", secret="on"),
    "a roll for a fellow": lambda table: act(table.gm, table.zed, "roll", dice="d20", secret="on"),
    "a stat block's roll": lambda table: order(table, "card_roll", key=f"{table.guards} roll:0"),
    "a stat block's wound": lambda table: order(table, "pools", characters=f"{table.guards}-1", sign=-1),
    "an NPC's roll": lambda table: act(table.gm, table.npc, "roll", dice="d20"),
    "an NPC's wound": lambda table: change(table.gm, table.npc, "hp", -1),
    "a new encounter": lambda table: prepare(table, "create", name="Ambush"),
    "the GM's notes": lambda table: table.post_review(table.tamsin, "note", gm_notes="A spy", seen=fingerprint("")),
}


@pytest.mark.parametrize("secret", SECRETS)
def test_no_stream_of_a_player_tells_of(fight, secret):
    before = [hear(fight.ann, path) for path in list_players_pages(fight)]
    assert SECRETS[secret](fight).status_code == 200
    assert [hear(fight.ann, path) for path in list_players_pages(fight)] == before


def test_no_stream_of_a_player_tells_of_a_fellows_notes(table):
    before = [hear(table.ann, path) for path in list_players_pages(table)]
    seen = re.search(r'name="seen" value="(\w+)"', table.bo.get(url("sheet", table.zed)).text)[1]
    table.bo.post(url("play_notes", table.zed), {"notes": "Ann is a spy", "seen": seen, "token": "one"})
    assert fresh(table.zed).play.notes == "Ann is a spy"
    assert [hear(table.ann, path) for path in list_players_pages(table)] == before


def test_a_sheet_in_a_fight_hears_of_its_own_tap_for_its_line_in_the_order(fight):
    sheet = url("sheet", fight.tamsin)
    party_tag = re.search(r'id="party-tag" value="(\w+)"', fight.ann.get(sheet).text)[1]
    change(fight.ann, fight.tamsin, "hp", -1)
    assert party_tag not in hear(fight.ann, sheet)


def test_a_sheet_with_a_condition_hears_of_its_own_tap_between_fights(table):
    order(table, "condition", characters=table.tamsin.pk, name="Prone")
    sheet = url("sheet", table.tamsin)
    party_tag = re.search(r'id="party-tag" value="(\w+)"', table.ann.get(sheet).text)[1]
    change(table.ann, table.tamsin, "hp", -1)
    assert party_tag not in hear(table.ann, sheet)


def test_a_retired_character_leaves_the_order_on_its_own_sheet(fight):
    fight.ann.post(url("standing", fight.tamsin), {"standing": "retired"})
    lines = re.findall(r'id="fellow-([\w-]+)"', fight.ann.get(url("sheet", fight.tamsin)).text)
    assert set(lines) == {str(fight.zed.pk), str(fight.npc.pk), fight.guards}


def test_the_rolls_hear_of_a_session_that_divides_them(make_campaign):
    table = make_campaign("ail")
    order(table, "roll", dice="d6")
    before = hear(table.ann, table.url("rolls"))
    order(table, "start_session")
    assert hear(table.ann, table.url("rolls")) != before


def test_a_page_that_is_gone_says_so_in_a_header(table):
    assert "Musterbook-Not-Found" in table.ann.get(table.url("screen"), headers=LIVE)


def test_a_player_gets_no_stream_of_the_screen(table):
    assert table.ann.get(f"{table.url('screen')}?stream").status_code == 404


def test_a_visitor_by_the_share_link_gets_no_stream(table, client):
    Character.objects.filter(pk=table.tamsin.pk).update(share_token="the-link")
    assert not isinstance(client.get("/shared/the-link/?stream"), EventStream)


def test_the_roster_hears_of_a_player_who_joins(table):
    before = hear(table.gm, table.url("roster"))
    table.add_member("Cy")
    assert hear(table.gm, table.url("roster")) != before


def list_drawn(answer):
    return re.findall(r'id="(?:card|line)-([\w-]+)" data-fingerprint', answer.text)


def refresh(client, path, page):
    shown = " ".join(re.findall(r'data-fingerprint="(\w+)"', page.text))
    return client.get(path, headers=LIVE | {SHOWN_HEADER: shown})


def test_the_screen_draws_only_the_card_that_changed(fight):
    page = fight.gm.get(fight.url("screen"))
    change(fight.ann, fight.tamsin, "hp", -1)
    assert list_drawn(refresh(fight.gm, fight.url("screen"), page)) == [str(fight.tamsin.pk)]


def test_the_roster_draws_only_the_line_that_changed(table):
    page = table.gm.get(table.url("roster"))
    edit(table.zed, table.zed.document.with_answers({"name": "Zee"}))
    assert list_drawn(refresh(table.gm, table.url("roster"), page)) == [str(table.zed.pk)]


@pytest.mark.parametrize("name", ["screen", "roster", "digest", "grants"])
def test_only_the_character_that_changed_is_evaluated(table, name, evaluated):
    table.gm.get(table.url(name))
    edit(table.zed, table.zed.document.with_answers({"name": "Zee"}))
    evaluated.clear()
    table.gm.get(table.url(name))
    assert evaluated == ["Zee"]


def test_loot_holds_the_lock_without_evaluating_the_party_again(table, evaluated):
    table.gm.get(table.url("screen"))
    evaluated.clear()
    gm = Member.objects.get(campaign=table.campaign, role="owner")
    assert len(party_play.give_loot(gm, None, Decimal(10), "The wreck", [])) == 2
    assert evaluated == []


def test_loot_given_twice_adds_up(table):
    before = fresh(table.zed).evaluation.money
    table.gm.get(table.url("screen"))
    for _ in range(2):
        order(table, "loot", money="10")
    assert fresh(table.zed).evaluation.money == before + 10


def test_a_snapshot_is_charged_for_its_long_texts(table):
    story = "Once upon a time. " * 5_000
    edit(table.zed, table.zed.document.with_answers({"story": story}))
    stamps = read_stamps(Character.objects.filter(seat__campaign=table.campaign).order_by("name"))
    [(tamsin, _), (zed, _)] = load_snapshots(table.campaign, stamps)
    assert zed.size - tamsin.size > len(story)


def find_marked(html):
    """Yield the fingerprint and the whole markup of each element that has one."""
    for start in re.finditer(r'<(\w+)[^>]* data-fingerprint="(\w+)">', html):
        depth = 0
        for tag in re.finditer(rf"<(/?){start[1]}\b", html[start.start() :]):
            depth += -1 if tag[1] else 1
            if depth == 0:
                yield start[2], TOKENS.sub("", html[start.start() : start.start() + tag.end()])
                break


def test_what_the_screen_leaves_out_would_have_been_drawn_the_same(table):
    guards = add_block(table)
    steps = [
        lambda: order(table, "start_session"),
        lambda: order(table, "start_fight"),
        lambda: order(table, "next_turn"),
        lambda: order(table, "card_roll", key=f"{guards} damage:0"),
        lambda: order(table, "hit", characters=table.zed.pk, event_id=PlayEvent.objects.latest("id").pk),
        lambda: order(table, "pools", characters=table.zed.pk, sign=1, amount=0),
        lambda: order(table, "condition", characters=f"{guards}-2", name="Prone"),
        lambda: order(table, "leave_order", who=table.zed.pk),
        lambda: order(table, "loot", money="5", item0="Rope"),
        lambda: order(table, "loot", count0="2"),
        lambda: order(table, "bring", encounter=add_encounter(table).pk),
        lambda: order(table, "clear", encounter=table.campaign.encounters.first().pk),
        lambda: order(table, "end_fight"),
        lambda: order(table, "end_session"),
    ]
    drawn = {}
    for number, step in enumerate(steps):
        for mark, markup in find_marked(step().text):
            assert drawn.setdefault(mark, markup) == markup, f"Step {number}"
    assert len(drawn) > len(steps)


def test_a_sheet_takes_no_more_queries_for_a_longer_log(table, django_assert_max_num_queries):
    for _ in range(3):
        act(table.bo, table.zed, "roll", dice="d6")
        act(table.ann, table.tamsin, "money", sign=1, amount=5, label="Pay")
    table.ann.get(url("sheet", table.tamsin))  # The fellow is read once, and then kept.
    with django_assert_max_num_queries(9):
        table.ann.get(url("sheet", table.tamsin))
