"""Ways round a table's rules, and ways to lose an approval or some typing."""

import pytest

from characters.common.errors import Refused
from characters.models import Campaign
from characters.services import seats
from characters.services.approval import get_approval
from rulesets.core.entries import Entry
from tests.characters.support import Controls, Tab, edit, fresh, text_of, url
from tests.support import case


def asks(character):
    return [problem.subject for problem, _ in get_approval(fresh(character)).asks]


def form_of(page, field):
    return next(form["fields"] for form in Controls(page).forms if field in form["fields"])


def rolled(table):
    return Tab(table.ann, table.start_character(table.ann), "stats").press("roll dice.stats")


def test_dice_changed_while_away_need_the_gms_consent_where_the_policy_forbids_that(make_campaign):
    table = make_campaign("ad-astra", rerolls="never", typed_dice=False)
    character = rolled(table).character
    table.ann.post(url("standing", character), {"standing": "gone"})
    Tab(table.ann, fresh(character), "stats").post({"dice.stats": "8 8 8 8"})
    table.ann.post(table.url("bring", character.pk))
    assert asks(character) == [
        "Arriving with dice that the server did not roll",
        "Arriving with dice that were rerolled elsewhere",
    ]
    table.save_rules(rerolls="free", typed_dice="True")
    assert asks(character) == []


def test_a_reroll_made_at_the_table_does_not_count_against_a_character_that_comes_back(make_campaign):
    table = make_campaign("ad-astra", rerolls="free")
    character = rolled(table).press("reroll dice.stats 1").character
    table.save_rules(rerolls="never")
    table.ann.post(url("standing", character), {"standing": "gone"})
    table.ann.post(table.url("bring", character.pk))
    assert asks(character) == []


def test_the_review_page_tells_of_the_players_other_drafts(make_campaign):
    table = make_campaign("ad-astra", rerolls="never")
    first = rolled(table).character
    assert "for other characters" not in table.gm.get(url("review", first)).text
    table.ann.post(url("delete", first))
    table.ann.post(url("erase", first))
    assert "1 roll for other characters" in table.gm.get(url("review", rolled(table).character)).text


def test_the_review_page_tells_of_a_copy_that_is_not_the_campaigns_version(make_campaign):
    table = make_campaign("cradle")
    table.campaign.store_entries([Entry(kind="gear", id="riggers-knife", name="Rigger's Knife", cost=9)])
    pirate = table.seat(table.ann, answers={"gear": {"riggers-knife": 1}})
    assert "1 update on offer" in table.gm.get(url("review", pirate)).text


def test_a_reroll_request_lapses_with_the_policy(make_campaign):
    table = make_campaign("ad-astra")
    character = rolled(table).press("ask-reroll dice.stats").character
    table.save_rules(rerolls="never")
    assert get_approval(fresh(character)).open_asks == 0


def test_the_ask_of_a_veteran_says_how_much_it_brings(make_campaign):
    table = make_campaign("cradle")
    veteran = table.seat(table.ann, case("cradle") | {"advances": [{"xp": 900}, {}, {"xp": 5}]})
    assert asks(veteran) == ["Arriving with 905 XP gained elsewhere"]


def test_a_player_cannot_pass_a_starting_level_off_as_earned(make_campaign):
    table = make_campaign("ad-astra", start_least=2, start_most=100)
    character = table.start_character(table.ann)
    with pytest.raises(Refused, match="only the GM"):
        edit(character, character.document.with_advances([{}]))


@pytest.mark.parametrize(("before", "after"), [(3, 1), (1, 3)])
def test_a_character_back_from_retirement_has_the_higher_starting_level(make_campaign, before, after):
    table = make_campaign("ad-astra", start_least=before, start_most=100)
    character = table.seat(table.ann)
    table.ann.post(url("standing", character), {"standing": "retired"})
    table.save_rules(start_least=after)
    table.ann.post(url("standing", character), {"standing": "active"})
    assert len(fresh(character).document.advances) == 2


def test_only_a_gm_brings_back_the_dead(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    table.gm.post(url("standing", pirate), {"standing": "dead"})
    page = table.ann.post(url("standing", pirate), {"standing": "retired"}, follow=True)
    assert (fresh(pirate).seat.standing, "Mark as" in page.text) == ("dead", False)
    table.gm.post(url("standing", pirate), {"standing": "active"})
    assert fresh(pirate).seat.standing == "active"


def test_the_bin_is_no_way_into_a_full_campaign(make_campaign, monkeypatch):
    monkeypatch.setattr(seats, "MOST_SEATS", 1)
    table = make_campaign("cradle")
    first = table.seat(table.ann)
    table.ann.post(url("delete", first))
    table.seat(table.bo)
    assert "stays in the bin" in table.ann.post(url("restore", first), follow=True).text
    assert fresh(first).deleted_at


GMS_DOINGS = {
    "a ruling": lambda table, _: table.save_rules(ruling_core_per="-4"),
    "an adjustment": lambda table, character: table.gm.post(
        url("review", character), {"do": "adjust", "adjust-key": "hp", "adjust-amount": 1, "adjust-label": "Luck"}
    ),
}


@pytest.mark.parametrize("doing", GMS_DOINGS)
def test_the_gms_own_doing_neither_takes_an_approval_away_nor_gives_one(make_campaign, doing):
    table = make_campaign("cradle")
    kept, changed = table.seat(table.ann), table.seat(table.bo)
    for character in (kept, changed):
        table.post_review(character, "approve")
    Tab(table.bo, changed, "gear").post({"gear/medkit": 2})
    for character in (kept, changed):
        GMS_DOINGS[doing](table, character)
    assert fresh(kept).revision > kept.revision
    assert [get_approval(fresh(each)).state for each in (kept, changed)] == ["approved", "changed"]


def test_my_characters_shows_what_the_gm_has_said(make_campaign):
    table = make_campaign("ad-astra")
    hulk = table.seat(table.ann, case("ad-astra", "Hulk on the worst dice"))
    table.ann.post(url("submit", hulk))
    assert "1 to review" in table.gm.get("/campaigns/").text
    table.post_review(hulk, "answer", answer=f"yes {get_approval(hulk).asks[0][0].ask}")
    table.post_review(hulk, "return", comment="Rename him.")
    assert "Returned The GM: Rename him. Allowed A third race point" in text_of(table.ann.get("/"))
    table.post_review(hulk, "approve")
    assert "The Long Haul Approved" in text_of(table.ann.get("/"))


@pytest.mark.parametrize(
    "fields", [{"do": "approve"}, {"do": "return", "comment": "No."}, {"do": "", "answer": "yes dice.stats"}]
)
def test_a_decision_sent_twice_is_made_once(make_campaign, fields):
    table = make_campaign("ad-astra")
    character = Tab(table.ann, table.seat(table.ann), "stats").press("ask-reroll dice.stats").character
    before = character.versions.count()
    assert [table.post_review(character, **fields).status_code for _ in range(2)] == [200, 200]
    assert character.versions.count() == before + 1


def test_answering_an_ask_keeps_the_comment_and_notes_being_typed(make_campaign):
    table = make_campaign("ad-astra")
    review = url("review", rolled(table).press("ask-reroll dice.stats").character)
    typed = {"comment": "Nearly there", "gm_notes": "Owes the Guild", "answer": "yes dice.stats"}
    page = table.gm.post(review, form_of(table.gm.get(review), "comment") | typed, follow=True)
    fields = form_of(page, "comment")
    assert (fields["comment"], fields["gm_notes"]) == (["Nearly there"], ["Owes the Guild"])


def test_approving_from_an_old_page_leaves_a_co_gms_notes(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    old = form_of(table.gm.get(url("review", pirate)), "comment")
    table.gm.post(url("review", pirate), old | {"do": "note", "gm_notes": "Has a twin"})
    table.gm.post(url("review", pirate), old | {"do": "approve"})
    assert (get_approval(fresh(pirate)).state, fresh(pirate).seat.gm_notes) == ("approved", "Has a twin")


def test_an_old_rules_page_does_not_silently_undo_a_co_gms_rules(make_campaign):
    table = make_campaign("cradle")
    old = form_of(table.gm.get(table.url("rules")), "rerolls")
    table.save_rules(rerolls="never")
    clash = table.gm.post(table.url("rules"), old)
    assert (clash.status_code, Campaign.objects.get().rerolls) == (409, "never")
    assert "Saving again keeps yours. Rerolls Never" in text_of(clash)
    table.gm.post(table.url("rules"), form_of(clash, "rerolls"))
    assert Campaign.objects.get().rerolls == "request"


def test_an_old_themes_page_wipes_no_stance(make_campaign):
    table = make_campaign("ail")
    for _ in range(2):
        assert "callout error" not in table.gm.post(table.url("shared_list"), {"name": "Debt"}, follow=True).text
    hero = table.seat(table.ann)
    old = form_of(table.ann.get(table.url("shared_list")), "response")
    table.ann.post(table.url("shared_list"), old | {"response": "Pay it"})
    table.ann.post(table.url("shared_list"), old)
    assert {"theme": "Debt", "stance": "Pay it"} in fresh(hero).document.answer("themes")


def test_the_invitation_stays_up_until_somebody_has_finished(make_campaign):
    table = make_campaign("cradle")
    table.start_character(table.ann)
    link = table.campaign.invitation
    assert [link in each.get(table.url("roster")).text for each in (table.gm, table.ann)] == [True, False]
    table.seat(table.bo)
    assert link not in table.gm.get(table.url("roster")).text
