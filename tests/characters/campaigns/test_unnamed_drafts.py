"""A player's draft is not in the party until it has a name, nor in play until it is finished or played."""

from characters.services.party import active_characters, active_party
from tests.characters.play.support import change
from tests.characters.support import Tab, text_of


def test_an_unnamed_draft_is_not_among_those_that_the_gm_plays_or_rewards(make_campaign):
    table = make_campaign("psi-morphs")
    hero = table.seat(table.ann)
    table.start_character(table.bo)
    assert list(active_characters(table.campaign)) == list(active_party(table.campaign)) == [hero]


def test_a_name_puts_a_draft_in_the_party(make_campaign):
    table = make_campaign("psi-morphs")
    draft = Tab(table.bo, table.start_character(table.bo), "concept").post({"name": "Pounce"}).character
    assert list(active_party(table.campaign)) == [draft]


def test_a_named_draft_with_empty_pools_is_not_in_play(make_campaign):
    table = make_campaign("ail")
    hero = table.seat(table.ann)
    Tab(table.bo, table.start_character(table.bo), "concept").post({"name": "Pounce"})
    assert list(active_characters(table.campaign)) == [hero]


def test_a_draft_that_is_played_from_its_sheet_is_in_play(make_campaign):
    table = make_campaign("psi-morphs")
    draft = Tab(table.bo, table.start_character(table.bo), "concept").post({"name": "Pounce"}).character
    change(table.bo, draft, "hp", -1)
    assert list(active_characters(table.campaign)) == [draft]


def test_the_roster_counts_the_player_of_an_empty_draft_as_without_a_character(make_campaign):
    table = make_campaign("ail", start_least=200, start_most=200)
    table.seat(table.ann)
    table.start_character(table.bo)
    roster = text_of(table.gm.get(table.url("roster")))
    assert ("Unnamed" in roster, f"Without an active character: {table.bo.user}" in roster) == (False, True)


def test_the_roster_lists_an_unnamed_draft_with_dice_apart_from_the_party(make_campaign):
    table = make_campaign("ad-astra")
    Tab(table.ann, table.start_character(table.ann), "stats").press("roll dice.stats")
    roster = table.gm.get(table.url("roster")).text
    assert ('id="unnamed"' in roster, 'id="party"' in roster) == (True, False)
