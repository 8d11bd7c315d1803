"""The Review page is one form: no button loses what was typed for another, and no GM overrules another unawares."""

import pytest

from characters.services.approval import get_approval
from tests.characters.support import fields_of, fresh, press, text_of, url
from tests.support import case

ADJUSTMENT = {"adjust-key": "hp", "adjust-amount": "2", "adjust-label": "Tough"}


@pytest.fixture
def table(make_campaign):
    table = make_campaign("cradle")
    table.pirate = table.seat(table.ann)
    table.co_gm = table.add_member("Cass", "gm")
    table.page = table.gm.get(url("review", table.pirate))
    return table


def do(client, page, button, **typed):
    return press(client, page, {"value": button}, typed)


@pytest.mark.parametrize("button", ["waive", "adjust", "approve", "return"])
def test_every_button_saves_the_notes(table, button):
    do(table.gm, table.page, button, gm_notes="Owes the Guild", comment="Fine", **ADJUSTMENT)
    assert fresh(table.pirate).seat.gm_notes == "Owes the Guild"


@pytest.mark.parametrize("button", ["waive", "adjust", "note"])
def test_a_comment_stays_in_its_box_until_it_is_sent(table, button):
    assert fields_of(do(table.gm, table.page, button, comment="Trim it", **ADJUSTMENT))["comment"] == ["Trim it"]


def test_a_comment_that_was_sent_leaves_its_box(table):
    assert fields_of(do(table.gm, table.page, "return", comment="Trim it", waived="xp"))["comment"] == [""]


def test_a_half_typed_adjustment_outlasts_another_button_without_an_error(table):
    page = do(table.gm, table.page, "waive", **{"adjust-label": "Tough"})
    assert (fields_of(page)["adjust-label"], "is-invalid" in page.text) == (["Tough"], False)


def test_a_ticked_waiver_outlasts_another_button_and_is_said_to_be_unsaved(table):
    page = do(table.gm, table.page, "adjust", waived="xp", **ADJUSTMENT)
    assert (fields_of(page)["waived"], fresh(table.pirate).seat.waived) == (["xp"], [])
    assert "is not saved yet" in page.text


def test_a_refused_adjustment_hands_back_all_that_was_typed(table):
    typed = ADJUSTMENT | {"adjust-amount": "0", "gm_notes": "Owes", "comment": "Trim it", "waived": "xp"}
    page = do(table.gm, table.page, "adjust", **typed)
    assert page.status_code == 400
    assert {name: fields_of(page)[name][0] for name in typed} == typed


def test_reloading_a_page_that_kept_a_comment_adjusts_only_once(table):
    for _ in range(2):
        page = do(table.gm, table.page, "adjust", comment="Trim it", **ADJUSTMENT)
    assert (len(fresh(table.pirate).document.adjustments), fields_of(page)["adjust-label"]) == (1, [""])


def test_a_press_that_leaves_nothing_unsaved_redirects(table):
    assert do(table.gm, table.page, "waive", waived="xp", gm_notes="Owes").redirect_chain


def test_an_old_page_leaves_the_other_gms_notes_and_waivers_alone(table):
    do(table.co_gm, table.co_gm.get(url("review", table.pirate)), "waive", waived="xp", gm_notes="Has a twin")
    fields = fields_of(do(table.gm, table.page, "waive", comment="Trim it"))
    assert (fields["waived"], fields["gm_notes"]) == (["xp"], ["Has a twin"])


def test_an_old_page_does_not_approve_what_the_other_gm_has_returned(table):
    do(table.co_gm, table.co_gm.get(url("review", table.pirate)), "return", comment="Buy a medkit")
    page = do(table.gm, table.page, "approve", comment="Welcome")
    assert (page.status_code, get_approval(fresh(table.pirate)).state) == (409, "returned")
    assert ("Buy a medkit" in text_of(page), fields_of(page)["comment"]) == (True, ["Welcome"])


def test_an_old_page_does_not_allow_what_the_other_gm_has_refused(make_campaign):
    table = make_campaign("ad-astra")
    hulk = table.seat(table.ann, case("ad-astra", "Hulk on the worst dice"))
    [(problem, _)] = get_approval(hulk).asks
    page = table.gm.get(url("review", hulk))
    table.add_member("Cass", "gm").post(url("review", hulk), {"answer": f"no {problem.ask}"})
    page = do(table.gm, page, f"yes {problem.ask}")
    assert (page.status_code, fresh(hulk).seat.consents) == (409, {problem.ask: False})
    do(table.gm, page, f"yes {problem.ask}")
    assert fresh(hulk).seat.consents == {problem.ask: True}
