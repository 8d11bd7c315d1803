"""The answer to a save was lost, so the very same request comes again."""

from tests.characters.support import Tab, blank, make


def test_a_resent_undo_undoes_once(player, user):
    tab = Tab(player, make(user, "cradle"), "gear").post({"gear/medkit": 1}).post({"gear/medkit": 2})
    assert tab.press("undo").resend().answer("gear")["medkit"] == 1


def test_a_resent_request_does_not_clash_with_its_own_outcome(player, user):
    tab = Tab(player, blank(user, "psi-morphs"), "attributes").post({"attributes/agility": 2}, "fill")
    revision = tab.character.revision
    assert (tab.resend().status, tab.character.revision) == (200, revision)


def test_resent_dice_are_taken_once(player, user):
    tab = Tab(player, make(user, "cradle", {"age": 27}), "age").post({"dice.income": "4 4"}).resend()
    assert (tab.status, len(tab.answer("dice.income"))) == (200, 9)


def test_what_was_refused_is_refused_again(player, user):
    tab = Tab(player, make(user, "cradle"), "concept").post({"name": "x" * 201, "concept": "Gunner"}, "go age").resend()
    assert (tab.status, tab.fields["name"], tab.answer("concept")) == (400, ["x" * 201], "Gunner")


def test_a_resent_entry_is_saved_once_and_a_faulty_one_stays_open(player, user):
    tab = Tab(player, make(user, "cradle"), "gear").press("entry-open gear gear")
    tab.post({"gear/medkit": 1, "entry-name": "Rope", "entry-cost": "-1"}, "entry-save").resend()
    assert tab.fields["entry-name"] == ["Rope"]
    tab.post({"entry-cost": "1"}, "entry-save").resend()
    assert (tab.status, [entry.name for entry in tab.character.document.content]) == (200, ["Rope"])
