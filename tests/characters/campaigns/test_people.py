import re

import pytest
from django.urls import reverse

from characters.models import Campaign, Member
from rulesets.core.entries import Entry
from tests.characters.support import edit, fresh, press, url
from tests.support import case


def move(table, actor, target, what):
    return actor.post(table.url("member", target.member.pk), {"do": what}, follow=True)


def role(client):
    return Member.objects.get(pk=client.member.pk).role


def test_the_gm_makes_a_co_gm_and_hands_over(make_campaign):
    table = make_campaign("cradle")
    move(table, table.gm, table.ann, "promote")
    assert table.ann.get(table.url("creation_dice")).status_code == 200
    move(table, table.gm, table.ann, "hand-over")
    assert (role(table.gm), role(table.ann)) == ("gm", "owner")


@pytest.mark.parametrize("what", ["remove", "demote", "hand-over"])
def test_a_co_gm_cannot_unseat_the_gm(make_campaign, what):
    table = make_campaign("cradle")
    move(table, table.add_member("Co", "gm"), table.gm, what)
    assert role(table.gm) == "owner"


def test_the_gm_cannot_leave_without_handing_over(make_campaign):
    table = make_campaign("cradle")
    assert "Hand the campaign over" in table.gm.post(table.url("leave"), follow=True).text


def test_a_removed_player_cannot_use_the_link_until_let_back_in(make_campaign):
    table = make_campaign("cradle")
    move(table, table.gm, table.ann, "remove")
    assert (
        "You were removed" in table.ann.post(reverse("invitation", args=[table.campaign.invitation]), follow=True).text
    )
    move(table, table.gm, table.ann, "readmit")
    assert table.ann.get(table.url("roster")).status_code == 200


def test_npcs_stay_with_the_campaign_when_their_maker_goes(make_campaign):
    table = make_campaign("cradle")
    co_gm = table.add_member("Co", "gm")
    npc = table.start_character(co_gm, npc=True)
    move(table, table.gm, co_gm, "demote")
    assert co_gm.get(url("sheet", npc)).status_code == 404
    assert fresh(npc).owner == table.gm.user


ENDINGS = {
    "leaves": lambda table, _: table.ann.post(table.url("leave")),
    "is removed": lambda table, _: move(table, table.gm, table.ann, "remove"),
    "takes it out": lambda table, character: table.ann.post(url("standing", character), {"standing": "gone"}),
    "is deleted": lambda table, _: table.gm.post(table.url("delete_campaign"), {"name": "the long haul"}),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_player_keeps_the_character_and_its_numbers_whatever_becomes_of_the_campaign(make_campaign, ending):
    table = make_campaign("cradle", rulings={"core_per": -4})
    table.campaign.store_entries([Entry(kind="gear", id="flare", name="Flare", cost="0.3")])
    core = table.seat(table.ann, case("cradle", "Neuro-Core"))
    edit(core, core.document.with_answers({"gear": {"flare": 2}}))
    table.gm.post(
        url("review", core), {"do": "adjust", "adjust-key": "int", "adjust-amount": 1, "adjust-label": "Upgrade"}
    )
    table.post_review(core, "waive", waived="xp")

    ENDINGS[ending](table, core)
    after = fresh(core)
    totals = after.evaluation.values.totals
    assert (totals["per"], totals["int"], str(totals["gold_left"])) == (9 - 4, 13 + 1, "40.4")
    assert after.is_finished
    assert not hasattr(after, "seat")
    assert table.gm.get(url("sheet", core)).status_code == 404


def test_nothing_that_one_gm_gave_counts_as_given_at_the_next_table(make_campaign):
    first, second = make_campaign("cradle"), make_campaign("cradle")
    first.campaign.store_entries([Entry(kind="gear", id="flare", name="Flare", cost=0)])
    pirate = first.seat(first.ann)
    edit(pirate, pirate.document.with_answers({"gear": {"flare": 1}}))
    first.gm.post(
        url("review", pirate), {"do": "adjust", "adjust-key": "hp", "adjust-amount": 5, "adjust-label": "Tough"}
    )
    first.post_review(
        pirate, "note", gm_notes="A traitor", seen=first.gm.get(url("review", pirate)).context["notes_seen"]
    )
    first.post_review(pirate, "approve")
    first.ann.post(first.url("leave"))
    second.campaign.members.create(user=first.ann.user)
    first.ann.post(second.url("bring", pirate.pk))

    review = second.gm.get(url("review", pirate))
    approval = review.context["approval"]
    assert [ask.subject for ask, _ in approval.asks] == [
        "The custom entry Flare",
        "The adjustment Tough (+5 Health Points)",
        "Arriving with dice that were rolled before it joined",
    ]
    assert approval.state == "none"
    assert "traitor" not in review.text


def test_deleting_needs_the_campaigns_name(make_campaign):
    table = make_campaign("cradle")
    assert "Nothing was deleted" in table.gm.post(table.url("delete_campaign"), {"name": "?"}, follow=True).text
    assert Campaign.objects.exists()


def test_a_welcome_that_another_gm_has_changed_is_shown_before_it_is_overwritten(make_campaign):
    table = make_campaign("cradle")
    save = {"class": "btn btn-primary"}
    page = table.gm.get(table.url("about_campaign"))
    press(table.gm, page, save, {"about": "Bring snacks"})
    clash = press(table.gm, page, save, {"about": "Bring dice"})
    assert (clash.status_code, "Bring snacks" in clash.text) == (409, True)
    press(table.gm, clash, save)
    table.campaign.refresh_from_db()
    assert table.campaign.about == "Bring dice"


def test_a_line_break_counts_as_one_character_of_a_welcome(make_campaign):
    table = make_campaign("cradle")
    lines = ["a" * 999, "b" * 1000]
    page = table.gm.get(table.url("about_campaign"))
    press(table.gm, page, {"class": "btn btn-primary"}, {"about": "\r\n".join(lines)})
    table.campaign.refresh_from_db()
    assert table.campaign.about == "\n".join(lines)


@pytest.mark.parametrize("value", ["promote", "hand-over", "remove", "new", "none"])
def test_a_far_reaching_button_asks_first(make_campaign, value):
    table = make_campaign("cradle")
    page = table.gm.get(table.url("people")).text
    outside_dialogs = re.sub(r'(?s)<div id="confirm-.*?</div>', "", page)
    assert (f'value="{value}"' in page, f'value="{value}"' in outside_dialogs) == (True, False)
