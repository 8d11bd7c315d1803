import pytest

from rulesets.core.game import games
from rulesets.core.ready_made import ready_made
from tests.characters.support import GAMES, Tab, text_of, url


def test_a_blank_character_opens_at_its_first_step(player, user):
    answer = player.post("/new/cradle/", {"way": "blank"}, follow=True)
    assert answer.request["PATH_INFO"] == url("step", user.characters.get(), "concept")


@pytest.mark.parametrize("game", GAMES)
def test_one_click_gives_a_finished_named_character(player, user, game):
    player.post(f"/new/{game}/", {"way": "random"})
    character = user.characters.get()
    assert character.is_finished
    assert character.name


def test_a_random_hero_is_of_the_tier_asked_for(player, user):
    form = player.get("/new/ail/").context["form"]
    tier = next(key for key, name in form.fields["tier"].choices if name.startswith("Rising Hero"))
    player.post("/new/ail/", {"way": "random", "tier": tier, "archetype": form.fields["archetype"].choices[1][0]})
    assert user.characters.get().evaluation.values.totals["cp_total"] == 200


@pytest.mark.parametrize("game", GAMES)
def test_each_ready_made_character_can_be_taken(player, user, game):
    for slug in ready_made(games()[game]):
        assert f'value="ready {slug}"' in player.get(f"/new/{game}/").text
        player.post(f"/new/{game}/", {"way": f"ready {slug}"})
    assert sum(character.is_finished for character in user.characters.all()) >= 3


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({}, "Choose a way to start"),
        ({"way": "ready nobody"}, "no such ready-made"),
        ({"way": "archetype dragon"}, "no such archetype"),
        ({"way": "ready ione-marsh", "tier": "mook"}, "Ione Marsh (Local Hero · Common Human) cannot start that low"),
        ({"way": "random", "archetype": "dragon"}, "dragon is not one of"),
    ],
)
def test_a_malformed_start_names_its_fault(player, user, form, cause):
    answer = player.post("/new/ail/", form)
    assert (answer.status_code, user.characters.count()) == (400, 0)
    assert cause in answer.text


def test_an_unknown_game_is_not_found(player):
    assert player.get("/new/chess/").status_code == 404


@pytest.mark.parametrize("level", [11, 10**15])
def test_a_level_above_the_cap_is_refused_by_name(player, level):
    answer = player.post("/new/ad-astra/", {"way": "random", "level": level})
    assert (answer.status_code, "Its levels end at 10" in answer.text) == (400, True)


def test_an_archetype_opens_an_empty_draft_that_follows_it(player, user):
    answer = player.post("/new/ail/", {"way": "archetype duelist"}, follow=True)
    draft = user.characters.get()
    assert (draft.archetype, draft.finished_at) == ("duelist", None)
    assert answer.request["PATH_INFO"] == url("step", draft, "concept")


def test_going_back_to_choose_another_way_leaves_one_draft(player, user):
    for way in ("archetype duelist", "blank", "archetype spy"):
        player.post("/new/ail/", {"way": way})
    assert user.characters.get().archetype == "spy"


def test_a_draft_with_an_answer_is_never_taken_over(player, user):
    player.post("/new/cradle/", {"way": "blank"})
    Tab(player, user.characters.get(), "concept").post({"concept": "Gunner"})
    player.post("/new/cradle/", {"way": "blank"})
    assert user.characters.count() == 2


def test_an_empty_draft_of_another_level_is_not_taken_over(player, user):
    for level in (1, 3):
        player.post("/new/ad-astra/", {"way": "blank", "level": level})
    assert {each.evaluation.values["level"].total for each in user.characters.all()} == {1, 3}


def test_an_empty_draft_in_a_campaign_is_the_one_that_its_player_starts(make_campaign):
    table = make_campaign("ad-astra", start_least=3, start_most=3)
    left_empty = table.start_character(table.ann)
    assert table.ann.post(table.url("add_character"), {"way": "archetype medic"}).url == url("resume", left_empty)


def test_a_begun_draft_in_a_campaign_is_offered_first(make_campaign):
    table = make_campaign("cradle")
    Tab(table.ann, table.start_character(table.ann), "concept").post({"name": "Ada"})
    assert "Resume Ada" in text_of(table.ann.get(table.url("add_character")))


@pytest.mark.parametrize(
    ("game", "form", "key", "total"),
    [
        ("ad-astra", {"way": "ready tamsin-vor", "level": 5}, "level", 5),
        ("ad-astra", {"way": "ready senna-quade", "level": 2}, "level", 2),
        ("ad-astra", {"way": "ready senna-quade", "level": 1}, "level", 4),
        ("ail", {"way": "ready ione-marsh", "tier": "famous-hero"}, "cp_spent", 400),
        ("ail", {"way": "ready joss-pellam", "tier": "local-hero"}, "cp_spent", 25),
    ],
)
def test_a_ready_made_character_is_finished_at_a_changed_start_or_else_at_its_own(player, user, game, form, key, total):
    player.post(f"/new/{game}/", form)
    character = user.characters.get()
    assert (character.evaluation.values[key].total, character.is_finished) == (total, True)


def test_raising_a_ready_made_character_is_announced(player):
    answer = player.post("/new/ad-astra/", {"way": "ready tamsin-vor", "level": 5}, follow=True)
    assert "We made the extra choices that Tamsin Vor gets" in text_of(answer)


@pytest.mark.parametrize(
    ("game", "slug", "start", "key"),
    [("ad-astra", "tamsin-vor", 5, "level"), ("ail", "ione-marsh", 200, "cp_spent")],
)
def test_a_ready_made_character_is_raised_to_its_campaigns_start(make_campaign, game, slug, start, key):
    table = make_campaign(game, start_least=start, start_most=start)
    table.ann.post(table.url("add_character"), {"way": f"ready {slug}"})
    character = table.ann.user.characters.get()
    assert (character.evaluation.values[key].total, character.is_finished) == (start, True)


def test_a_books_example_that_the_campaign_raises_does_not_pass_for_the_books(make_campaign):
    table = make_campaign("cradle", start_least=35, start_most=40)
    assert "Floater · Age 35 We raise this one" in text_of(table.ann.get(table.url("add_character")))


def test_a_books_example_at_its_own_start_is_credited_to_the_book(player):
    assert "Floater · Age 25 The chapter's unnamed Floater" in text_of(player.get("/new/cradle/"))
