import pytest

from rulesets.core.entries import Entry
from rulesets.core.game import games
from tests.characters.files import pdf_text
from tests.characters.support import GAMES, Tab, blank, make, url
from tests.support import LAMPLIGHTER


def fill_every_step(tab):
    while True:
        if "fill" in tab.buttons:
            tab.press("fill")
        following = tab.response.context["page"].next_item
        if following is None:
            return tab
        tab.go(following.key)


@pytest.mark.parametrize("game", GAMES)
def test_filling_each_step_ends_in_a_finished_character(player, user, game):
    tab = fill_every_step(Tab(player, blank(user, game), "concept")).press("finish")
    assert tab.character.is_finished
    assert f"{games()[game].name} · Finished" in tab.text


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_saving_an_untouched_step_changes_nothing(player, user, game):
    for character in (make(user, game), blank(user, game)):
        for step in [*character.evaluation.steps, "review"]:
            tab = Tab(player, character, step).post()
            assert (step, tab.status, tab.character.revision) == (step, 200, 1)


def test_a_fifth_game_goes_through_the_wizard_to_its_sheets(fifth_game, player, user):
    assert "Lamplighters" in player.get("/").text
    assert player.get("/new/lamplighters/").status_code == 200
    player.post("/new/lamplighters/", {"way": "blank"})
    tab = Tab(player, user.characters.get(), "concept").post({"name": "Wick"}, "go virtues")
    tab.post({"virtues/nerve": 3, "virtues/wit": 2, "dice.oil": "3 4"}, "go lamp")
    tab.post({"lamp": "storm-lantern"}, "go review").press("finish")
    assert tab.character.file == LAMPLIGHTER
    assert "Glow 18" in tab.text
    assert "Wick" in pdf_text(player.get(url("pdf", tab.character)).content)


def test_resume_returns_to_the_last_step(player, user):
    character = make(user, "cradle")
    Tab(player, character, "concept").go("gear")
    assert player.get(url("resume", character)).url == url("step", character, "gear")


def test_a_step_that_no_longer_applies_leads_to_one_that_does(player, user):
    character = make(user, "cradle")
    old = Tab(player, character, "gravity")
    Tab(player, character, "concept").post({"body": "neuro-core"})
    assert "That step no longer applies" in old.post({"gravity": "brick"}).text
    assert old.answer("gravity") == "floater"
    assert player.get(url("step", character, "gravity"), follow=True).status_code == 200


def test_a_step_not_yet_visited_is_not_shouted_at(player, user):
    tab = Tab(player, blank(user, "psi-morphs"), "concept")
    assert "Not complete" not in tab.text
    assert "to fix" not in tab.text
    assert "Concept Not complete" in tab.go("attributes").text


def test_a_search_narrows_the_list_and_keeps_what_was_chosen(player, user):
    tab = Tab(player, make(user, "cradle"), "gear").post({"find:gear": "MEDK"})
    assert "gear/medkit" in tab.fields
    assert "gear/multi-tool" not in tab.fields
    tab.post({"gear/medkit/set": 1})
    assert tab.answer("gear") == {"holdout-pistol": 1, "armored-vac-suit": 1, "medkit": 1}
    assert "Nothing matches “zzz”" in tab.post({"find:gear": "zzz"}).text


@pytest.mark.parametrize(("game", "step"), [("ad-astra", "equipment"), ("cradle", "gear")])
def test_a_step_does_not_grow_with_a_long_list(make_campaign, game, step):
    table = make_campaign(game)
    character = table.seat(table.ann)
    widgets = [Entry(kind="gear", id=f"w{n}", name=f"Widget {n}", cost=1) for n in range(2000)]
    sizes = []
    for entries in widgets[:200], widgets[200:]:
        table.campaign.store_entries(entries)
        sizes.append(len(table.ann.get(url("step", character, step)).content))
    assert sizes[1] < 1.1 * sizes[0]


def test_a_rank_above_the_highest_can_be_lowered_to_it(player, user):
    tab = Tab(player, make(user, "cradle"), "skills").post({"skills/perception": 6})
    assert "Perception must be at most 5, not 6" in tab.text
    assert tab.post({"skills/perception/set": 5}).answer("skills")["perception"] == 5


def test_the_script_gets_a_fragment(player, user):
    character = make(user, "cradle")
    answer = player.post(url("step", character, "concept"), {"name": "Ada"}, headers={"HX-Request": "true"})
    assert "Musterbook-Fragment" in answer
    assert "<html" not in answer.text


def test_a_script_gets_the_next_step_in_the_answer_to_next(player, user):
    character = make(user, "cradle")
    answer = player.post(url("step", character, "concept"), {"do": "go age"}, headers={"HX-Request": "true"})
    assert answer.headers["HX-Push-Url"] == url("step", character, "age")
    assert 'data-question="age"' in answer.text
