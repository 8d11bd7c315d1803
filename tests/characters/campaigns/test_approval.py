"""What costs an approval and what does not, and the GM's digest."""

from decimal import Decimal

import pytest

from characters.common.errors import Refused
from characters.models import Campaign, Seat
from characters.services import advancement, trade
from characters.services.access import Access
from characters.services.approval import get_approval
from characters.services.content import prepare_deletion, prepare_entries
from rulesets.core.character import Adjustment
from rulesets.core.entries import Entry
from tests.characters.advancement_support import open_advance, open_plan, press_named
from tests.characters.support import edit, fresh, press, text_of, url
from tests.support import case


def state(character):
    return get_approval(fresh(character)).state


def answer(character, answers):
    character = fresh(character)
    edit(character, character.document.with_answers(answers))


def grant(table, character, **awards):
    advancement.grant_advance(fresh(character), table.gm.user, awards)


def approved(table, *arguments):
    character = table.seat(table.ann, *arguments)
    table.post_review(character, "approve")
    return character


def spent(table, buy="skill:piloting"):
    pirate = approved(table)
    grant(table, pirate, xp=30)
    answer(pirate, {"advances.0.buy": [buy]})
    return pirate


@pytest.fixture
def table(make_campaign):
    return make_campaign("cradle")


def test_spending_an_award_stays_approved(table):
    assert state(spent(table)) == "approved"


def test_a_campaign_can_review_all_spending(table):
    table.save_rules(review_spending="True")
    assert state(spent(table)) == "changed"


def test_spending_that_asks_waits_only_for_the_answer(table):
    pirate = spent(table, "attribute:str")
    assert state(pirate) == "changed"
    table.post_review(pirate, "answer", answer=f"yes {get_approval(fresh(pirate)).asks[-1][0].ask}")
    assert state(pirate) == "approved"


def test_overspending_is_a_change(table):
    pirate = spent(table)
    answer(pirate, {"advances.0.buy": ["skill:piloting"] * 3})
    assert state(pirate) == "changed"


def test_swapping_a_purchase_that_the_gm_has_seen_is_a_change(table):
    pirate = spent(table)
    press(table.gm, table.gm.get(table.url("digest")), {"value": "seen"})
    answer(pirate, {"advances.0.buy": ["skill:medicine"]})
    assert state(pirate) == "changed"


def test_buying_from_before_an_adjustment_is_a_change(table):
    pirate = spent(table)
    advancement.add_adjustment(fresh(pirate), table.gm.user, Adjustment(key="agl", amount=-1, label="Limp"))
    answer(pirate, {"advances.0.buy": ["skill:piloting", "skill:medicine"]})
    assert state(pirate) == "changed"


def test_a_player_cannot_move_an_adjustment_in_time(table):
    pirate = spent(table)
    advancement.add_adjustment(fresh(pirate), table.gm.user, Adjustment(key="agl", amount=1, label="Gift"))
    pirate = fresh(pirate)
    backdated = [pirate.document.adjustments[0].model_copy(update={"from_advance": 0})]
    with pytest.raises(Refused, match="only the GM"):
        edit(pirate, pirate.document.with_adjustments(backdated))


def test_a_morph_stays_approved_when_it_takes_the_science_of_a_new_rank(make_campaign):
    table = make_campaign("psi-morphs")
    table.campaign.store_entries([Entry(kind="science", id="zap", name="Zap", group="psi_energy")])
    morph = approved(table)
    rank = Adjustment(key="psi_energy", amount=1, label="Training", source="campaign")
    advancement.add_adjustment(fresh(morph), table.gm.user, rank)
    answer(morph, {"sciences": [*morph.document.answer("sciences"), "zap"]})
    assert state(morph) == "approved"


def test_the_digest_keeps_spending_through_the_next_award(table):
    pirate = spent(table)
    grant(table, pirate, xp=5)
    assert "Advance 1: Piloting 0 to 1" in text_of(table.gm.get(table.url("digest")))


def test_what_is_marked_as_seen_leaves_the_digest(table):
    grant(table, spent(table), xp=5)
    press(table.gm, table.gm.get(table.url("digest")), {"value": "seen"})
    assert "Nothing new" in table.gm.get(table.url("digest")).text


def test_approve_all_leaves_out_a_character_with_an_ask(make_campaign):
    table = make_campaign("ad-astra")
    party = [table.seat(table.ann), table.seat(table.bo, case("ad-astra", "Hulk on the worst dice"))]
    press(table.gm, table.gm.get(table.url("roster")), {"value": "approve"})
    assert [state(each) for each in party] == ["approved", "none"]


def test_approve_all_leaves_out_a_character_that_changed_meanwhile(table):
    party = [table.seat(table.ann), table.seat(table.bo)]
    page = table.gm.get(table.url("digest"))
    answer(party[1], {"gear.medkit": 2})
    assert "Look again at Ilse Kade" in text_of(press(table.gm, page, {"value": "approve"}))
    assert [state(each) for each in party] == ["approved", "none"]


def test_accepting_the_gms_edit_of_an_entry_stays_approved(table):
    plating = Entry(kind="gear", id="plating", name="Plating", cost=1, bonuses={"hp": 2})
    table.campaign.store_entries([plating])
    pirate = table.seat(table.ann)
    answer(pirate, {"gear.plating": 1})
    table.post_review(pirate, "approve")
    table.campaign.store_entries([plating.model_copy(update={"bonuses": {"hp": 4}})])
    press(table.ann, table.ann.get(url("updates", pirate)), {"name": "accept"})
    assert (fresh(pirate).evaluation.values["hp"].total, state(pirate)) == (2 * 13 + 4, "approved")


def test_a_bar_that_is_lifted_costs_no_approval_even_across_an_award(table):
    pirate = approved(table)
    campaigns = Campaign.objects.filter(pk=table.campaign.pk)
    campaigns.update(barred=["gear:holdout-pistol"])
    grant(table, pirate, xp=5)
    assert state(pirate) == "changed"
    campaigns.update(barred=[])
    assert state(pirate) == "approved"


def test_a_lower_starting_level_takes_nothing_from_an_approved_character(make_campaign):
    table = make_campaign("ad-astra", start_least=3, start_most=100)
    soldier = table.seat(table.ann)
    answer(soldier, {"advances.1.raise": "str"})
    table.post_review(soldier, "approve")
    table.save_rules(start_least=1)
    assert (fresh(soldier).evaluation.values["level"].total, state(soldier)) == (3, "approved")


def test_a_lower_starting_level_binds_a_draft(make_campaign):
    table = make_campaign("ad-astra", start_least=3, start_most=100)
    draft = table.start_character(table.ann)
    table.save_rules(start_least=2)
    assert fresh(draft).evaluation.values["level"].total == 2


def test_a_lower_starting_level_raises_no_ask_about_brought_levels(make_campaign):
    table = make_campaign("ad-astra", start_least=4, start_most=100)
    soldier = approved(table, case("ad-astra", "level 4 Soldier"))
    table.save_rules(start_least=1)
    assert get_approval(fresh(soldier)).asks == []


def test_a_new_range_does_not_bind_an_approved_character(table):
    pirate = approved(table)
    table.save_rules(start_least=18, start_most=20)
    assert state(pirate) == "approved"


@pytest.mark.parametrize("rulings", [["budget"], ["budget", "spent"]])
def test_the_ruling_on_tiers_keeps_the_free_point_and_heroic_skill(make_campaign, rulings):
    table = make_campaign("ail")
    # The first award brings the CP held to 210, and the second advance the CP spent.
    ascent = {"buy": ["skill:alertness"] * 11, "free_stats": ["aether"], "heroic_skills": ["alertness"]}
    hero = approved(table, case("ail") | {"advances": [{"cp": 110}, ascent]})
    before = fresh(hero).evaluation
    for ruling in rulings:
        table.save_rules(ruling_tier_from=ruling)
    after = fresh(hero).evaluation
    assert (after.values.totals, after.state.heroic, after.legal) == (before.values.totals, before.state.heroic, True)


def test_the_digest_leaves_out_what_play_did_to_the_purse(table):
    pirate = spent(table)
    grant(table, pirate, xp=5)
    trade.change_money(Access(fresh(pirate), table.ann.user), Decimal(7), "Loot")
    assert "Gold" not in [each.label.split()[0] for each in get_approval(fresh(pirate)).digest]


def test_an_ask_that_a_new_dice_policy_raises_does_not_hold_up_spending(table):
    pirate = spent(table)
    table.save_rules(typed_dice="False")
    answer(pirate, {"advances.0.buy": ["skill:piloting", "skill:medicine"]})
    assert (get_approval(fresh(pirate)).unanswered, state(pirate)) == (1, "approved")


def test_spending_past_the_award_under_a_waiver_is_a_change(table):
    pirate = spent(table)
    Seat.objects.filter(character=pirate).update(waived=["xp"])
    answer(pirate, {"advances.0.buy": ["skill:piloting"] * 4})
    assert (fresh(pirate).evaluation.legal, state(pirate)) == (True, "changed")


def test_spending_points_from_creation_before_any_award_is_a_change(table):
    pirate = fresh(approved(table, None, {"skills.perception": None}))
    edit(pirate, pirate.document.with_advances([{"buy": ["skill:perception"]}]))
    assert (pirate.evaluation.legal, state(pirate)) == (True, "changed")


def test_an_adjustment_closes_an_advance_even_while_the_approval_is_in_doubt(table):
    pirate = spent(table)
    answer(pirate, {"advances.0.buy": ["skill:piloting"] * 3})
    advancement.add_adjustment(fresh(pirate), table.gm.user, Adjustment(key="agl", amount=-1, label="Limp"))
    answer(pirate, {"advances.0.buy": ["skill:piloting", "skill:medicine"]})
    assert state(pirate) == "changed"


def test_a_brought_award_cannot_be_moved_out_of_its_ask(table):
    pirate = table.seat(table.ann, case("cradle") | {"advances": [{"xp": 500}]})
    with pytest.raises(Refused, match="gained elsewhere"):
        edit(pirate, pirate.document.with_advances([{}, {"xp": 500}]))


def plan_to_take(table, entry):
    """Return an approved hero with an award, whose plan names this trait of the campaign's."""
    table.campaign.store_entries([entry])
    hero = approved(table)
    open_plan(table.ann, hero).post({"advances.0.traits": [entry.id]})
    grant(table, hero, cp=3)
    return hero


def test_a_plan_does_not_keep_an_entrys_old_price(make_campaign):
    table = make_campaign("ail")
    keen = Entry(kind="trait", id="keen", name="Keen", cost=0)
    hero = plan_to_take(table, keen)
    prepare_entries(table.campaign, table.gm.user, [keen.model_copy(update={"cost": 9})])()
    assert ("The plan no longer works" in open_advance(table.ann, hero, 1).text, state(hero)) == (True, "approved")


def test_taking_a_planned_entry_that_the_gm_has_deleted_is_an_ask(make_campaign):
    table = make_campaign("ail")
    keen = Entry(kind="trait", id="keen", name="Keen", cost=0)
    hero = plan_to_take(table, keen)
    prepare_deletion(table.campaign, table.gm.user, keen)()
    press_named(open_advance(table.ann, hero, 1), "take-planned")
    assert (get_approval(fresh(hero)).unanswered, state(hero)) == (1, "changed")


def test_the_digest_folds_the_numbers_that_follow_from_a_purchase(table):
    spent(table)
    shown, _, folded = table.gm.get(table.url("digest")).text.partition("numbers changed</summary>")
    assert ("Advance 1: Piloting" in shown, "XP spent" in shown, "XP spent" in folded) == (True, False, True)


def test_spending_that_the_gm_undoes_leaves_the_digest(table):
    pirate = spent(table)
    advancement.undo_advance(fresh(pirate), table.gm.user)
    assert "Nothing new" in table.gm.get(table.url("digest")).text
