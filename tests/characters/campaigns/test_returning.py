"""A table remembers a character that leaves and comes back, and asks about whatever it gained in between."""

import pytest

from characters.models import Character, FormerSeat, Seat
from characters.services import advancement
from characters.services.approval import get_approval
from characters.services.saving import apply_grant
from rulesets.core.belongings import Belongings, Item
from rulesets.core.career import HEAD_START, append_advance
from rulesets.core.character import Adjustment
from rulesets.core.entries import Entry
from tests.characters.support import Tab, edit, fresh, make, text_of, url
from tests.support import case

ROLLED = "Arriving with dice that were rolled before it joined"
BELONGINGS = "Arriving with money or gear gained elsewhere"
KNIFE = Entry(kind="gear", id="riggers-knife", name="Rigger's Knife", cost=1, bonuses={"hp": 1}, source="campaign")


def leave(table, character):
    table.ann.post(url("standing", character), {"standing": "gone"})
    assert fresh(character).current_seat is None


def bring(table, character):
    table.ann.post(table.url("bring", character.pk))
    return fresh(character)


def round_trip(table, character):
    leave(table, character)
    return bring(table, character)


def open_asks(character):
    return [problem.subject for problem, answer in get_approval(fresh(character)).asks if answer is None]


def allow_all(character):
    Seat.objects.update(consents={problem.ask: True for problem, _ in get_approval(fresh(character)).asks})


def grant(character, advance):
    character = fresh(character)
    apply_grant(character, append_advance(character.document, advance), by=character.owner, event="Granted")


def adjust(character, amount, source):
    character = fresh(character)
    adjustments = [*character.document.adjustments, Adjustment(key="hp", amount=amount, label="Fate", source=source)]
    apply_grant(character, character.document.with_adjustments(adjustments), by=character.owner, event="Adjusted")


def own(**belongings):
    Character.objects.update(belongings=Belongings(**belongings).as_json())


@pytest.fixture
def table(make_campaign):
    return make_campaign("cradle")


@pytest.fixture
def pirate(table):
    return table.seat(table.ann)


def test_the_dead_come_back_dead(table, pirate):
    table.gm.post(url("standing", pirate), {"standing": "dead"})
    assert round_trip(table, pirate).seat.standing == "dead"


def test_the_dead_stay_dead_when_their_player_leaves_and_joins_again(table, pirate):
    table.gm.post(url("standing", pirate), {"standing": "dead"})
    table.ann.post(table.url("leave"))
    table.campaign.members.create(user=table.ann.user)
    assert "Dead at this table" in text_of(table.ann.get(table.url("add_character")))
    assert bring(table, pirate).seat.standing == "dead"


def test_another_table_knows_nothing_of_it(table, pirate, make_campaign):
    table.gm.post(url("standing", pirate), {"standing": "dead"})
    leave(table, pirate)
    other = make_campaign("cradle")
    other.campaign.members.create(user=table.ann.user)
    table.ann.post(other.url("bring", pirate.pk))
    assert fresh(pirate).seat.standing == "active"


def test_waivers_are_remembered(table, pirate):
    table.post_review(pirate, "waive", waived="requirements")
    assert round_trip(table, pirate).seat.waived == ["requirements"]


@pytest.mark.parametrize("allowed", [True, False])
def test_the_gms_answers_are_remembered(make_campaign, allowed):
    table = make_campaign("ad-astra")
    hulk = table.seat(table.ann, case("ad-astra", "Hulk on the worst dice"))
    [(problem, _)] = get_approval(hulk).asks
    table.post_review(hulk, "", answer=f"{'yes' if allowed else 'no'} {problem.ask}")
    assert [answer for _, answer in get_approval(round_trip(table, hulk)).asks] == [allowed]


@pytest.mark.parametrize(("game", "advance"), [("ad-astra", {}), ("cradle", {"xp": 7}), ("ail", {"cp": 5})])
def test_this_tables_grants_raise_no_ask(make_campaign, game, advance):
    table = make_campaign(game)
    character = table.seat(table.ann)
    allow_all(character)
    grant(character, advance)
    assert open_asks(round_trip(table, character)) == []


@pytest.mark.parametrize(("game", "advance", "gained"), [("ad-astra", {}, "1 level"), ("cradle", {"xp": 7}, "7 XP")])
def test_only_what_was_gained_in_between_is_asked_about(make_campaign, game, advance, gained):
    table = make_campaign(game)
    character = table.seat(table.ann)
    grant(character, advance)
    leave(table, character)
    grant(character, advance)
    assert open_asks(bring(table, character)) == [f"Coming back with {gained} gained elsewhere"]


def test_an_award_that_was_raised_while_away_is_asked_about(table, pirate):
    grant(pirate, {"xp": 7})
    leave(table, pirate)
    edit(fresh(pirate), fresh(pirate).document.with_advances([{"xp": 700}]))
    assert open_asks(bring(table, pirate)) == ["Coming back with 700 XP gained elsewhere"]


def test_a_second_trip_does_not_settle_an_open_ask(table):
    veteran = table.seat(table.ann, case("cradle") | {"advances": [{"xp": 9}]})
    leave(table, veteran)
    grant(veteran, {"xp": 7})
    bring(table, veteran)
    assert open_asks(round_trip(table, veteran)) == [
        "Arriving with 9 XP gained elsewhere",
        "Coming back with 7 XP gained elsewhere",
    ]


GAINS = {
    "an award": lambda pirate, trip: grant(pirate, {"xp": 7}),
    "an adjustment": lambda pirate, trip: adjust(pirate, 1, "custom"),
    "money": lambda pirate, trip: own(money=trip),
}


@pytest.mark.parametrize("gain", GAINS)
def test_consent_to_one_trips_gains_does_not_cover_the_next(table, pirate, gain):
    for trip in (1, 2):
        allow_all(pirate)
        leave(table, pirate)
        GAINS[gain](pirate, trip)
        assert len(open_asks(bring(table, pirate))) == 1


def test_undoing_what_was_gained_away_ends_its_ask_for_good(table, pirate):
    leave(table, pirate)
    grant(pirate, {"xp": 7})
    advancement.undo_advance(bring(table, pirate), table.gm.user)
    grant(pirate, {"xp": 3})
    assert open_asks(pirate) == []


def test_starting_levels_come_back_as_starting_levels(make_campaign):
    table = make_campaign("ad-astra", start_least=3, start_most=100)
    draft = round_trip(table, table.start_character(table.ann))
    assert (draft.document.advances, open_asks(draft)) == ([{HEAD_START: True}] * 2, [])


def test_the_gms_adjustment_is_the_gms_again(table, pirate):
    adjust(pirate, 2, "campaign")
    assert [each.source for each in round_trip(table, pirate).document.adjustments] == ["campaign"]


def test_a_penalty_cannot_be_shed_by_leaving(table, pirate):
    hp = pirate.evaluation.values["hp"].total
    adjust(pirate, -2, "campaign")
    leave(table, pirate)
    edit(fresh(pirate), fresh(pirate).document.with_adjustments([]))
    assert bring(table, pirate).evaluation.values["hp"].total == hp - 2


@pytest.fixture
def knifed(table):
    table.campaign.store_entries([KNIFE])
    pirate = table.seat(table.ann)
    edit(pirate, pirate.document.with_answers({"gear": {KNIFE.id: 1}}))
    return pirate


def test_the_campaigns_entry_is_the_campaigns_again(table, knifed):
    assert KNIFE in round_trip(table, knifed).document.content


def test_an_entry_that_was_edited_while_away_is_custom(table, knifed):
    leave(table, knifed)
    better = KNIFE.model_copy(update={"source": "custom", "bonuses": {"hp": 9}})
    edit(fresh(knifed), fresh(knifed).document.with_content([better]))
    assert open_asks(bring(table, knifed)) == ["The custom entry Rigger's Knife"]


def test_this_tables_loot_raises_no_ask(table, pirate):
    own(money=50, items={KNIFE.id: Item(name=KNIFE.name, count=1, in_use=1, entry=KNIFE)})
    assert open_asks(round_trip(table, pirate)) == []


@pytest.mark.parametrize(
    ("left_with", "back_with", "asks"),
    [
        ({"money": 50}, {"money": 51}, [BELONGINGS]),
        ({"money": 50}, {"money": 20}, []),
        ({"money": -5}, {}, [BELONGINGS]),
        ({}, {"items": {"rope": Item(name="Rope", count=1)}}, [BELONGINGS]),
        ({"items": {"rope": Item(name="Rope", count=-1)}}, {}, [BELONGINGS]),
    ],
)
def test_money_and_gear_are_compared_with_what_it_left_with(table, pirate, left_with, back_with, asks):
    own(**left_with)
    leave(table, pirate)
    own(**back_with)
    assert open_asks(bring(table, pirate)) == asks


def test_the_offer_to_bring_it_names_what_the_gm_will_be_asked(table, pirate):
    leave(table, pirate)
    grant(pirate, {"xp": 7})
    text = text_of(table.ann.get(table.url("add_character")))
    assert "At this table: The GM will be asked: Coming back with 7 XP gained elsewhere" in text


def test_erasing_a_character_erases_what_the_table_remembers(table, pirate):
    leave(table, pirate)
    assert FormerSeat.objects.count() == 1
    table.ann.post(url("delete", pirate))
    table.ann.post(url("erase", pirate))
    assert FormerSeat.objects.count() == 0


def roll_outside(table):
    blank = make(table.ann.user, {"format": 1, "game": "ad-astra", "choices": {}})
    return Tab(table.ann, blank, "stats").press("roll dice.stats").character


@pytest.mark.parametrize(("rerolls", "asks"), [("never", [ROLLED]), ("request", [ROLLED]), ("free", [])])
def test_any_dice_from_before_joining_are_an_ask_unless_rerolls_are_free(make_campaign, rerolls, asks):
    table = make_campaign("ad-astra", rerolls=rerolls, typed_dice=False)
    assert open_asks(bring(table, roll_outside(table))) == asks


def test_a_seat_stored_before_that_ask_existed_never_gets_it(make_campaign):
    table = make_campaign("ad-astra", rerolls="never")
    character = bring(table, roll_outside(table))
    Seat.objects.update(brought_dice=[])
    assert open_asks(character) == open_asks(round_trip(table, character)) == []


def test_consent_to_brought_dice_does_not_cover_dice_rolled_on_a_later_trip(make_campaign):
    table = make_campaign("ad-astra", rerolls="never")
    character = bring(table, roll_outside(table))
    for rolls_seen in (1, 2):
        allow_all(character)
        leave(table, character)
        Tab(table.ann, fresh(character), "stats").press(f"reroll dice.stats {rolls_seen}")
        assert open_asks(bring(table, character)) == ["Arriving with dice that were rerolled elsewhere"]
