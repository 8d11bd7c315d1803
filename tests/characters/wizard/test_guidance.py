import pytest

from characters.models import Character
from tests.characters.support import GAMES, Tab, blank, make


def follow(character, archetype):
    Character.objects.filter(pk=character.pk).update(archetype=archetype)
    return character


@pytest.fixture
def duelist(user):
    return follow(blank(user, "ail"), "duelist")


def test_a_suggested_pick_is_marked_with_its_reason(player, duelist):
    assert "This is the roll for every cut and parry." in Tab(player, duelist, "skills").text


def test_looking_at_suggestions_chooses_nothing(player, duelist):
    assert Tab(player, duelist, "skills").post().answer("skills") is None


def test_one_press_takes_only_this_steps_suggestions(player, duelist):
    tab = Tab(player, duelist, "stats").press("take add duelist")
    assert list(tab.character.document.choices) == ["stats"]
    assert "Suggestions taken" in tab.text


def test_undo_brings_back_picks_that_were_swapped_for_the_suggestions(player, duelist):
    tab = Tab(player, duelist, "stats").post({"stats/aether": 10}).press("take replace duelist")
    assert tab.answer("stats.aether") < 10
    assert tab.press("undo").answer("stats") == {"aether": 10}


def test_an_old_page_does_not_replace_picks_that_it_never_showed(player, duelist):
    old = Tab(player, duelist, "stats")
    Tab(player, duelist, "stats").post({"stats/aether": 10})
    assert old.press("take add duelist").answer("stats") == {"aether": 10}


def test_an_old_page_does_not_take_another_archetypes_suggestions(player, duelist):
    old = Tab(player, duelist, "stats")
    Tab(player, duelist, "stats").press("follow spy")
    assert (old.press("take add duelist").status, old.answer("stats")) == (400, None)


def test_dice_that_are_rolled_for_the_suggestions_are_logged(player, user):
    tab = Tab(player, follow(blank(user, "ad-astra"), "soldier"), "stats").press("take add soldier")
    assert [(roll.faces, roll.source) for roll in tab.character.logged_rolls] == [(tab.answer("dice.stats"), "server")]


def test_changing_the_archetype_keeps_the_picks(player, duelist):
    tab = Tab(player, duelist, "stats").post({"stats/senses": 2}, "follow spy")
    assert ("Following the Spy" in tab.text, tab.answer("stats")) == (True, {"senses": 2})


def test_the_marks_go_when_the_player_stops_following(player, duelist):
    assert "Suggested" not in Tab(player, duelist, "stats").press("follow").text


def test_an_unknown_archetype_is_refused(player, duelist):
    tab = Tab(player, duelist, "stats").post(do="follow dragon")
    assert (tab.status, tab.character.archetype) == (400, "duelist")


def test_an_archetype_that_the_game_has_dropped_counts_as_none(player, user):
    tab = Tab(player, follow(blank(user, "ail"), "dragon"), "stats").press("fill")
    assert (tab.status, "Follow an archetype" in tab.text) == (200, True)


def test_a_finished_character_gets_no_suggestions(player, user):
    assert "Suggested" not in Tab(player, follow(make(user, "ail", finish=True), "duelist"), "stats").text


@pytest.mark.parametrize("game", GAMES)
def test_taking_each_steps_suggestions_ends_in_a_finished_character(player, user, game):
    tab = Tab(player, follow(blank(user, game), "medic"), "concept")
    while following := tab.response.context["page"].next_item:
        for button in [each for each in ("take add medic", "fill") if each in tab.buttons][:1]:
            tab.press(button)
        tab.go(following.key)
    assert tab.press("finish").character.is_finished


def test_an_idea_is_added_to_what_the_player_wrote(player, duelist):
    tab = Tab(player, duelist, "details").post({"features": ["A limp"]}, "idea features Copper braid")
    assert tab.answer("features") == ["A limp", "Copper braid"]


def test_an_idea_does_not_replace_a_text(player, duelist):
    tab = Tab(player, duelist, "concept")
    idea = next(each for each in tab.buttons if each.startswith("idea concept"))
    assert tab.post({"concept": "My own"}, idea).answer("concept") == "My own"


def test_a_name_that_is_suggested_twice_says_which_is_which(player, user):
    tab = Tab(player, follow(blank(user, "psi-morphs"), "medic"), "groups")
    assert "Normal ranks: Psi Energy 4. Master ranks: Psi Energy 2." in tab.text


def test_undo_names_the_taking_of_all_suggestions(player, duelist):
    assert Tab(player, duelist, "concept").press("fill all").character.undo[-1]["label"] == "Take all suggestions"


def test_a_pilot_is_suggested_a_gravity_that_costs_no_agility(player, user):
    tab = Tab(player, follow(blank(user, "cradle"), "pilot"), "gravity").press("take add pilot")
    assert tab.answer("gravity") == "hopper"


def test_all_suggestions_write_a_concept_at_a_higher_starting_level(player, user):
    player.post("/new/ad-astra/", {"way": "archetype medic", "level": 4})
    assert Tab(player, user.characters.get(), "concept").post({"name": "Wren"}, "fill all").answer("concept")


@pytest.mark.parametrize(
    ("game", "archetype", "warning"),
    [("cradle", "medic", "You have no weapon"), ("psi-morphs", "blaster", "applies to none of your forces")],
)
def test_all_suggestions_make_up_for_missing_starter_content(make_campaign, game, archetype, warning):
    table = make_campaign(game, rulings={"starter_content": False})
    tab = Tab(table.ann, follow(table.start_character(table.ann), archetype), "concept")
    tab.post({"name": "Wren"}, "fill all")
    assert (tab.character.evaluation.legal, warning in tab.text) == (True, False)
