import re

import pytest

from characters.sheets.paper import Paper, Printed, render, render_blank, render_cards, render_party
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.ready_made import ready_made
from tests.characters.sheets.paper.reading import MM, Reading
from tests.characters.sheets.paper.samples import GAMES, huge, small, words
from tests.support import cases, fifth_game  # noqa: F401


def crew(count, game="cradle", **choices):
    return [Printed(small(game, name=f"Hand{n}x", **choices), player=f"Player{n}x") for n in range(count)]


def test_a_party_of_twenty_stands_behind_a_one_page_roster():
    reports = []
    reading = Reading(render_party(crew(20), Paper("letter"), "The <Long> Dark", lambda *done: reports.append(done)))
    assert reports == [(n, 20) for n in range(1, 21)]
    assert reading.info["Title"] == reading.bookmarks[0] == "The <Long> Dark"
    assert len(reading.pages) == 21
    for n in range(20):
        assert re.search(f"Hand{n}x ?Player{n}x 10 14 12 13 9 26 3 20.2 oz", reading.pages[0])
        assert f"Hand{n}x" in reading.pages[n + 1]
        assert f"Hand{n}x" in reading.bookmarks


def test_a_party_may_mix_games_and_keeps_its_secrets():
    party = [Printed(small(game, secrets="Is the heir")) for game in GAMES]
    reading = Reading(render_party(party, Paper(), "All sorts"))
    assert len(reading.pages) == 5
    assert all(each.evaluation.sheet.name in reading.pages[0] for each in party)
    assert "the heir" not in reading.text
    assert reading.strays == []


def test_each_character_of_a_fillable_party_has_fields_of_its_own():
    party = [Printed(small("cradle"), pools={"hp": left}) for left in ("71", "72")]
    reading = Reading(render_party(party, Paper(fillable=True), "Twins"))
    assert reading.fields == 6
    assert ["71" in page.split() for page in reading.pages] == [False, True, False]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", ["a4", "letter"])
def test_cards_come_several_to_a_page(game, size):
    reading = Reading(render_cards(crew(7, game, secrets="Is the heir", story="Gulls"), Paper(size)))
    assert len(reading.pages) == 2
    assert re.findall(r"hand(\d)x", reading.text.casefold()) == list("0123456")
    assert "the heir" not in reading.text
    assert "Gulls" not in reading.text
    assert reading.strays == []


def test_a_card_grows_to_hold_a_huge_character_and_its_secrets():
    npcs = [Printed(huge("ail")), Printed(small("ail", secrets=words("hush", 1500))), *crew(1)]
    reports = []
    reading = Reading(render_cards(npcs, Paper(secrets=True), progress=lambda *done: reports.append(done)))
    assert len(re.findall(r"Made\d+x", reading.text)) == 30
    assert len(re.findall(r"hush\d+x", reading.text)) == 1500
    assert reports == [(2, 3), (3, 3)]
    assert reading.strays == []


def test_nobody_to_print_is_refused():
    with pytest.raises(ValueError, match="no character"):
        render_party([], Paper(), "Empty")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", ["a4", "letter"])
def test_a_blank_sheet_has_a_place_for_every_number_that_a_character_can_have(game, size):
    reading = Reading(render_blank(games()[game], Paper(size, story=False)))
    sheets = [evaluate(from_json(each["character"])).sheet for each in cases(game) if each["legal"]]
    numbers = [section for sheet in sheets for section in sheet.sections if section.style in ("scores", "numbers")]
    fixed = {line.name for each in numbers for line in each.lines if line.value and ":" not in line.value.key}
    text = reading.text.casefold()
    assert [name for name in fixed | {each.title for each in numbers} if name.casefold() not in text] == []
    assert len(reading.pages) == 1
    assert reading.strays == []


def test_a_blank_sheet_can_be_fillable():
    # Health Points, Vessel HP, gold and the notes.
    assert Reading(render_blank(games()["cradle"], Paper(fillable=True))).fields == 4


def test_a_blank_sheet_has_a_second_page_for_the_story(fifth_game):  # noqa: F811
    reading = Reading(render_blank(fifth_game, Paper()))
    assert len(reading.pages) == 2
    assert "Nerve" in reading.pages[0]
    assert "STORY" in reading.pages[1]
    assert not re.search(r"\d", reading.pages[0].replace("page 2", ""))


def test_a_rosters_number_stands_under_its_heading():
    reading = Reading(render_party(crew(1), Paper(), "Alone"))
    [heading, number] = [(left + right) / 2 for left, _, right, _ in map(reading.find_word, ("AGL", "14"))]
    assert heading == pytest.approx(number, abs=1)


@pytest.mark.parametrize(("game", "mark"), [("ail", r"Drive 6 ?\(Heroic"), ("psi-morphs", r"Energy 6 ?\(2 master")])
def test_a_card_keeps_the_marks_on_its_skills(game, mark):
    first, *_ = ready_made(games()[game]).values()
    assert re.search(mark, Reading(render_cards([Printed(evaluate(first))], Paper())).text)


@pytest.mark.parametrize("key", ["hp", "ac"])
def test_a_card_draws_hit_points_and_armor_class_as_large_as_its_scores(key):
    tamsin = small("ad-astra")
    reading = Reading(render_cards([Printed(tamsin)], Paper()))
    words = (str(tamsin.values[key].total), f"{tamsin.values['str'].total:+}")
    [number, score] = [bottom - top for _, top, _, bottom in map(reading.find_word, words)]
    assert number == pytest.approx(score)


def test_a_long_sum_fits_its_field():
    printed = Printed(small("cradle"), pools={"gold_left": "123,456,789.25"})
    reading = Reading(render([printed], Paper(fillable=True)))
    left, _, right, _ = reading.find_word("123,456,789.25")
    assert right - left < 19 * MM
