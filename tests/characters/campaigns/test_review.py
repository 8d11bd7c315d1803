from characters.models import Character
from characters.services.approval import get_approval
from tests.characters.support import Tab, fresh, text_of, url
from tests.support import case


def state(character):
    return get_approval(fresh(character)).state


def test_the_player_submits_and_the_gm_returns_then_approves(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    table.ann.post(url("submit", pirate))
    assert state(pirate) == "submitted"
    assert "Say what the player should change" in table.post_review(pirate, "return").text
    table.post_review(pirate, "return", comment="Buy a <b>medkit</b>")
    assert "Buy a <b>medkit</b>" in Tab(table.ann, pirate, "gear").text
    table.ann.post(url("submit", pirate))
    table.post_review(pirate, "approve")
    assert state(pirate) == "approved"


def test_an_illegal_character_can_be_neither_submitted_nor_approved(make_campaign):
    table = make_campaign("cradle")
    draft = table.start_character(table.ann)
    assert "Only a legal character" in table.ann.post(url("submit", draft), follow=True).text
    assert "Only a legal character" in table.post_review(draft, "approve").text
    assert state(draft) == "none"


def test_the_gm_cannot_approve_a_revision_that_they_have_not_seen(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    Tab(table.ann, pirate, "gear").post({"gear/medkit": 1})
    assert "has changed since you opened" in table.post_review(pirate, "approve", revision=pirate.revision).text
    assert state(pirate) == "none"


def test_a_later_change_to_the_build_shows_as_a_difference_and_a_story_does_not(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    table.post_review(pirate, "approve")
    Tab(table.ann, pirate, "details").post({"story": "Born adrift."})
    assert state(pirate) == "approved"

    tab = Tab(table.ann, pirate, "gear").post({"gear/medkit": 2})
    review = text_of(table.gm.get(url("review", pirate)))
    assert state(pirate) == "changed"
    assert "Medkit 0 to 2" in review
    assert "Gold 20.2 to 18.2" in review
    tab.press("undo")
    assert state(pirate) == "approved"


def test_the_gm_answers_a_third_race_point(make_campaign):
    table = make_campaign("ad-astra")
    hulk = table.seat(table.ann, case("ad-astra", "Hulk on the worst dice"))
    [(ask, answer)] = get_approval(hulk).asks
    assert (ask.subject, answer) == ("A third race point for a drawback (-1 Mind)", None)
    table.post_review(hulk, "answer", answer=f"no {ask.ask}")
    assert not fresh(hulk).evaluation.legal
    table.post_review(hulk, "answer", answer=f"yes {ask.ask}")
    assert fresh(hulk).evaluation.legal
    assert get_approval(fresh(hulk)).open_asks == 0


def test_a_waiver_lets_the_player_go_over_and_the_sheet_says_so(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    table.post_review(pirate, "waive", waived="xp")
    Tab(table.ann, pirate, "skills").post({"skills/piloting": 1})
    assert fresh(pirate).is_finished
    assert "The XP budget Waived by the GM" in text_of(table.bo.get(url("sheet", pirate)))
    table.post_review(pirate, "waive")  # From a page that was opened before the waiver.
    assert fresh(pirate).is_finished
    assert 'name="was_waived" value="xp"' in table.gm.get(url("review", pirate)).text
    table.post_review(pirate, "waive", was_waived="xp")
    assert not fresh(pirate).is_finished


def test_an_adjustment_is_added_once_shown_and_beyond_the_players_undo(make_campaign):
    table = make_campaign("psi-morphs")
    gentlepaw = table.seat(table.ann)
    Tab(table.ann, gentlepaw, "details").post({"age": "25"})
    form = {"do": "adjust", "adjust-key": "hp", "adjust-amount": 3, "adjust-label": "Hardened", "token": "once"}
    for _ in range(2):
        table.gm.post(url("review", gentlepaw), form)
    table.ann.post(url("step", gentlepaw, "details"), {"do": "undo"})
    assert fresh(gentlepaw).evaluation.values["hp"].total == 25 + 3
    assert "Hardened (adjustment) +3" in text_of(table.ann.get(url("sheet", gentlepaw)))


def test_two_gms_notes_do_not_overwrite_each_other(make_campaign):
    table = make_campaign("cradle")
    pirate = table.seat(table.ann)
    seen = table.gm.get(url("review", pirate)).context["notes_seen"]
    table.post_review(pirate, "note", gm_notes="Owes the Guild", seen=seen)
    clash = table.post_review(pirate, "note", gm_notes="Has a twin", seen=seen).text
    assert "Owes the Guild" in clash
    assert "Has a twin" in clash
    assert fresh(pirate).seat.gm_notes == "Owes the Guild"


def test_a_legal_draft_cannot_be_approved(make_campaign):
    table = make_campaign("cradle")
    draft = table.seat(table.ann)
    Character.objects.update(finished_at=None)
    page = table.post_review(draft, "approve")
    assert "is still a draft" in page.text
    assert 'value="approve"' not in page.text
    assert fresh(draft).seat.approved_file is None
