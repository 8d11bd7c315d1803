"""Faults that other builders' users meet. Each test tries to provoke one through the pages."""

from decimal import Decimal
from urllib.parse import unquote

import pytest
from django.urls import reverse

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json, read
from tests.characters.files import pdf_text, picture
from tests.characters.support import GAMES, Tab, blank, fresh, make, text_of, url, use_each_control
from tests.support import case


def test_changing_race_and_back_leaves_no_old_bonus(player, user):
    tab = Tab(player, make(user, "ad-astra", {"stats": {"str": 1, "dex": 2, "mnd": 0}}), "race")
    tab.press("use race arcturan").press("use race altairan").press("use race arcturan")
    assert [tab.totals[key] for key in ("str", "hp", "mnd")] == [3, 13, 0]


def test_a_lower_age_puts_the_skills_over_budget_until_they_are_fixed(player, user):
    character = make(user, "cradle")
    tab = Tab(player, character, "age").post({"age": 20})
    assert "To fix in Skills You have spent 57 of 30 XP" in tab.text
    assert "27 XP over" in tab.go("skills").text
    assert tab.character.document.choices == character.document.choices | {"age": 20}
    assert tab.go("review").post(do="finish").character.finished_at is None


def test_two_tabs_keep_each_others_changes(player, user):
    character = make(user, "psi-morphs")
    newer, older = Tab(player, character, "details"), Tab(player, character, "details")
    newer.post({"story": "Raised by seals."})
    older.post({"weight": "9 kg"})
    assert (older.answer("story"), older.answer("weight")) == ("Raised by seals.", "9 kg")


@pytest.mark.parametrize(("button", "winner"), [("keep weight", "9 kg"), ("drop weight", "12 kg")])
def test_the_player_settles_a_clash_between_two_tabs(player, user, button, winner):
    character = make(user, "psi-morphs")
    newer, older = Tab(player, character, "details"), Tab(player, character, "details")
    newer.post({"weight": "12 kg"})
    older.post({"weight": "9 kg", "height": "1 m"}, "go review")
    assert "Saved now 12 kg Yours, here 9 kg" in older.text
    assert (older.answer("weight"), older.answer("height")) == ("12 kg", "1 m")
    assert (older.press(button).answer("weight"), older.status) == (winner, 200)


def test_a_form_sent_twice_counts_once(player, user):
    for _ in range(2):
        player.post("/new/ad-astra/", {"way": "blank", "token": "one click"})
    character = user.characters.get()
    first, second = Tab(player, character, "stats"), Tab(player, character, "stats")
    first.press("roll dice.stats").resend()
    second.press("roll dice.stats")
    assert character.creation_rolls.count() == 1
    first.press("reroll dice.stats 1").resend()
    second.press("reroll dice.stats 1")
    assert character.creation_rolls.count() == 2
    assert "Finished" in second.press("fill all").press("finish").resend().text
    assert user.characters.get().is_finished


def test_a_custom_ability_counts_against_the_race_points(player, user):
    tab = Tab(player, make(user, "ad-astra"), "race").press("entry-open race_traits ability")
    assert tab.post({"entry-name": "Wings"}, "entry-save").character.evaluation.legal
    tab.post({"race_traits": [*tab.answer("race_traits"), "ability:wings"]})

    file = case("ad-astra")
    file["choices"]["race_traits"].append("stat:str")
    [error] = evaluate(from_json(file)).errors
    assert error.message in tab.text
    assert tab.post(do="finish").character.finished_at is None


def test_a_free_stat_point_costs_no_cp(player, user):
    stats = {"senses": 5, "physique": 4, "intellect": 4, "aether": 4}
    tab = Tab(player, make(user, "ail", {"cp": 108, "stats": stats, "free_stats": None}), "ascent")
    assert (tab.totals["senses"], tab.totals["cp_spent"]) == (5, 108)
    tab.post({"free_stats": "senses"})
    assert (tab.totals["senses"], tab.totals["cp_spent"]) == (6, 108)


def test_every_page_and_download_shows_the_same_gold(player, user):
    character = make(user, "cradle", {"gear.medkit": 1})
    tab = Tab(player, character, "gear").post({"gear/medkit": 0, "gear/multi-tool": 1})
    pages = [text_of(player.get(path)) for path in ("/", url("sheet", character))]
    for text in (tab.text, *pages, pdf_text(player.get(url("pdf", character)).content)):
        assert "19.7" in text
        assert "19.2" not in text
    assert evaluate(read(player.get(url("file", character)).content)).values.totals["gold_left"] == Decimal("19.7")


def test_a_name_with_slashes_and_quotes_downloads(player, user):
    name = 'R2/D7 "Болт"'
    tab = Tab(player, make(user, "ad-astra"), "concept").post({"name": name})
    answer = player.get(url("pdf", tab.character))
    assert unquote(answer["Content-Disposition"]) == "attachment; filename*=utf-8''R2-D7-Болт.pdf"
    assert name in pdf_text(answer.content)


def test_money_shows_no_floating_point_noise(player, user):
    tab = Tab(player, blank(user, "cradle", {"age": 18}), "gear").post({"gear/breather-mask": 3})
    assert "22.9 of 25 oz left" in tab.text


@pytest.mark.slow
def test_no_button_around_the_wizard_leads_to_a_refusal(client, player, user):
    character = Tab(player, make(user, "cradle", finish=True), "details").post({"portrait": picture()}).character
    use_each_control(client, "/")
    use_each_control(player, url("sheet", character))
    use_each_control(client, reverse("shared", args=[fresh(character).share_token]))
    use_each_control(player, "/new/cradle/")
    user.characters.exclude(pk=character.pk).delete()
    use_each_control(player, "/")


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_no_button_in_the_wizard_leads_to_a_refusal(player, user, game):
    for step in [*make(user, game).evaluation.steps, "review"]:
        for do in set(Tab(player, make(user, game), step).buttons):
            if step == "concept" or not do.startswith("go "):
                assert (do, player.post(url("step", make(user, game), step), {"do": do}).status_code) == (do, 302)
