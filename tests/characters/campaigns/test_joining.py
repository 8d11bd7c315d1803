import uuid

import pytest
from django.test import Client
from django.urls import reverse

from characters.models import Campaign, Character
from tests.characters.campaign_support import new_user_client
from tests.characters.support import Tab, fresh, make, text_of
from tests.conftest import PASSWORD
from tests.support import case


def invitation(table):
    return reverse("invitation", args=[table.campaign.invitation])


def test_a_double_click_starts_one_campaign_whose_empty_roster_shows_its_invitation(player):
    form = {"name": "Voidborn", "game": "cradle", "token": uuid.uuid4()}
    player.post("/campaigns/", form)
    roster = player.post("/campaigns/", form, follow=True)
    assert f"/join/{Campaign.objects.get().invitation}/" in roster.text


def test_a_campaign_needs_a_name_and_a_real_game(player):
    answer = player.post("/campaigns/", {"name": " ", "game": "chess", "token": uuid.uuid4()})
    assert (answer.status_code, set(answer.context["form"].errors)) == (400, {"name", "game"})


def test_a_newcomer_goes_through_sign_up_to_the_ways_to_start(make_campaign):
    table, newcomer = make_campaign("cradle"), Client()
    sign_up = newcomer.post(invitation(table)).url
    account = {"username": "Nia", "password1": PASSWORD, "password2": PASSWORD}
    landed = newcomer.post(sign_up, account, follow=True)
    assert landed.request["PATH_INFO"] == table.url("add_character")


def test_an_invitation_tells_what_the_game_is(make_campaign):
    table = make_campaign("cradle")
    assert table.campaign.game.pitch in text_of(Client().get(invitation(table)))


def test_a_member_with_a_character_is_taken_to_the_roster(make_campaign):
    table = make_campaign("cradle")
    table.seat(table.ann)
    assert table.ann.get(invitation(table)).url == table.url("roster")


def test_a_member_without_one_is_taken_to_the_ways_to_start(make_campaign):
    table = make_campaign("cradle")
    table.start_character(table.ann)
    assert table.ann.get(invitation(table)).url == table.url("add_character")


def test_merely_following_the_link_joins_nobody(make_campaign):
    table, visitor = make_campaign("cradle"), new_user_client("Vi")
    assert "invites you to play" in visitor.get(invitation(table)).text
    assert not visitor.user.memberships.exists()


def test_pressing_join_twice_makes_no_draft(make_campaign):
    table, visitor = make_campaign("cradle"), new_user_client("Vi")
    assert visitor.post(invitation(table)).url == visitor.post(invitation(table)).url
    assert visitor.user.characters.count() == 0


def test_a_replaced_or_revoked_link_stops_working(make_campaign):
    table = make_campaign("cradle")
    for choice in ("new", "none"):
        table.campaign.refresh_from_db()
        table.gm.post(table.url("change_invitation"), {"invitation": choice})
        assert new_user_client("Vi").post(invitation(table)).status_code == 404


def test_somebody_with_a_character_is_offered_to_bring_it_and_sees_what_that_changes(make_campaign):
    table, visitor = make_campaign("cradle", rulings={"core_per": -4}), new_user_client("Vi")
    core = make(visitor.user, case("cradle", "Neuro-Core"), finish=True)
    assert "Personality 7 to 5" in text_of(visitor.post(invitation(table), follow=True))
    visitor.post(table.url("bring", core.pk))
    assert fresh(core).evaluation.values["per"].total == 9 - 4


def test_a_character_of_another_game_or_campaign_cannot_be_brought(make_campaign):
    table, other = make_campaign("cradle"), make_campaign("cradle")
    other.campaign.members.create(user=table.ann.user)
    for character, why in (
        (make(table.ann.user, "ail"), "plays The Cradle"),
        (other.seat(table.ann), "another campaign"),
    ):
        assert why in table.ann.post(table.url("bring", character.pk), follow=True).text
    assert not table.campaign.seats.exists()


def test_a_generated_character_keeps_to_the_tables_range(make_campaign):
    table = make_campaign("ail", start_least=200, start_most=400)
    table.ann.post(table.url("add_character"), {"way": "random"})
    hero = Character.objects.get()
    assert (hero.is_finished, hero.evaluation.values["hero_level"].total) == (True, 2)
    assert table.ann.post(table.url("add_character"), {"way": "random", "tier": "mook"}).status_code == 400


def test_an_invitation_links_the_games_primer(make_campaign):
    assert reverse("primer", args=["cradle"]) in Client().get(invitation(make_campaign("cradle"))).text


@pytest.mark.parametrize(("game", "start"), [("ail", (100, 100)), ("cradle", None), ("psi-morphs", None)])
def test_a_new_campaign_fixes_the_start_only_where_the_book_leaves_it_to_the_gm(player, game, start):
    player.post("/campaigns/", {"name": "The Long Haul", "game": game})
    assert Campaign.objects.get().start_range == start


@pytest.mark.parametrize(("start", "is_said"), [(100, True), (None, False)])
def test_the_wizard_says_that_the_gm_sets_the_points_only_if_the_gm_has(make_campaign, start, is_said):
    table = make_campaign("ail", start_least=start, start_most=start)
    text = Tab(table.ann, table.start_character(table.ann), "concept").text
    assert ("Your GM sets this" in text) == is_said
