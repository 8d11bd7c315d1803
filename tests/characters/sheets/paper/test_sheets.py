import datetime
import re
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from PIL import ImageStat

from characters.sheets.paper import Paper, Printed, render
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.generator import generate
from rulesets.core.sheet import Line, Section
from tests.characters.sheets.paper.reading import Reading
from tests.characters.sheets.paper.samples import GAMES, huge, portrait, small, words
from tests.support import LAMPLIGHTER, case, fifth_game  # noqa: F401

SHARED = {
    "share_url": "https://table.example/s/abc",
    "player": "Robin",
    "campaign": "The Long Dark",
    "approval": "Approved by Morgan",
    "revision": 12,
    "date": datetime.date(2027, 1, 2),
    "dice_note": "Dice typed in",
}


def printed(evaluation, paper=None, **known):
    return Reading(render([Printed(evaluation, **known)], paper or Paper()))


def lost(evaluation, reading):
    """The sheet's words that the PDF lacks."""
    lines = [line for section in evaluation.sheet.sections for line in section.lines]
    wanted = " ".join(f"{line.name} {line.shown} {line.note} {line.text}" for line in lines).casefold().split()
    found = "".join(reading.text.casefold().split())
    return [word for word in wanted if word not in found]


@pytest.mark.parametrize(
    ("game", "numbers"),
    [
        ("psi-morphs", ["Gentlepaw", "Hit points 25", "Psi Atom FP 36", "Psi Energy FP 66"]),
        ("cradle", ["Ilse Kade", "HEALTH POINTS 26", "XP LEFT 3"]),
        ("ad-astra", ["Human · Soldier · Level 1", "Hit points 12"]),
        ("ail", ["Local Hero", "CP spent 100", "CP left 0"]),
    ],
)
def test_each_number_is_read_out_after_its_name(game, numbers):
    spoken = " ".join(" ".join(re.findall(r'^ *"(.*)"$', printed(small(game)).structure, re.MULTILINE)).split())
    assert [number for number in numbers if number not in spoken] == []


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("paper", "size"), [(Paper(), "(A4)"), (Paper("letter", ink_saving=True, fillable=True), "(letter)")]
)
def test_a_small_character_is_one_small_tagged_page(game, paper, size):
    evaluation = small(game)
    reading = printed(evaluation, paper)
    assert len(reading.pages) == 1
    assert reading.info["Page size"].endswith(size)
    assert len(reading.data) < 200_000
    assert reading.info["Tagged"] == "yes"
    assert "pdfuaid" in reading.metadata
    assert reading.info["Title"] == f"{evaluation.sheet.name} · {evaluation.game.name}"
    assert reading.bookmarks[:2] == [evaluation.sheet.name, evaluation.sheet.sections[0].title]
    assert evaluation.game.credit in reading.text
    assert "draft" not in reading.text.casefold()
    assert lost(evaluation, reading) == reading.strays == []


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", ["a4", "letter"])
def test_a_starting_character_takes_one_page_and_two_with_a_story(game, size):
    for seed in range(3):
        character = generate(game, Random(seed)).with_answers({"story": words("tale", 350)})
        evaluation = evaluate(character)
        assert len(printed(evaluation, Paper(size, story=False)).pages) == 1
        assert len(printed(evaluation, Paper(size)).pages) <= 2


@pytest.mark.parametrize("game", GAMES)
def test_nothing_is_cut_from_a_huge_character(game):
    evaluation = huge(game)
    reading = printed(evaluation, Paper("letter", fillable=True, working=True), **SHARED)
    assert lost(evaluation, reading) == reading.strays == []
    assert re.findall(r"tale\d+x", reading.text) == words("tale", 3000).split()
    assert len(reading.data) < 200_000
    assert "Continues on page 2" in reading.pages[0]
    for number, page in enumerate(reading.pages[1:], 2):
        assert evaluation.sheet.name in page
        assert f"Page {number}" in page


def test_the_longest_story_is_printed_whole_though_it_is_one_word():
    reading = printed(small("ail", story="ж" * 100_000))
    assert reading.text.count("ж") == 100_000
    assert reading.strays == []


def test_a_story_of_endless_short_lines_runs_on():
    reading = printed(small("ail", story="ж\n" * 5_000))
    assert reading.text.count("ж") == 5_000
    assert len(reading.pages) < 10


@pytest.mark.parametrize("game", GAMES)
def test_the_longest_unbroken_names_stay_on_the_page(game):
    evaluation = small(game, name="Щ" * 200, concept="Ж" * 200)
    extra = [Section("Debts", style, [Line("Ю" * 200, "1,000,000", text="Ф" * 300)]) for style in ("list", "numbers")]
    reading = printed(evaluation, Paper("letter"), portrait=portrait(), player="Ш" * 150, sections=extra)
    assert reading.pages[0].count("Щ") == 200
    assert [reading.text.count(letter) for letter in "ЖШЮФ"] == [200, 150, 400, 300]
    assert lost(evaluation, reading) == reading.strays == []


def test_more_pools_than_a_page_can_hold_move_behind_it():
    extra = [Section(f"Track {n}", "numbers", [Line(f"Pool{n}x", "3", pool=True)]) for n in range(12)]
    reading = printed(small("cradle"), Paper(fillable=True), sections=extra)
    assert len(re.findall(r"pool\d+x", reading.text.casefold())) == 12
    assert reading.fields == 12 + 3
    assert reading.strays == []


def test_markup_is_printed_as_text():
    name = '<b>R2</b> & "{{ x }}" -> 3x9'
    reading = printed(small("cradle", name=name, story="<img src=x>\x07</p><style>p{display:none}</style>"))
    assert name in reading.text
    assert "<img src=x> </p><style>p{display:none}</style>" in reading.text
    assert reading.info["Title"].startswith(name)


@pytest.mark.parametrize("game", GAMES)
def test_latin_greek_and_cyrillic_come_from_the_bundled_fonts(game):
    scripts = "Łódź Ωμέγα Болт"
    pdf = render([Printed(small(game, name=scripts, story=scripts))], Paper())
    reading = Reading(pdf)
    assert pdf.undrawable == ""
    assert reading.text.count(scripts) >= 2
    assert [font for font in reading.fonts if not re.search("-(latin|greek|cyrillic)", font)] == []


def test_characters_that_no_font_has_are_reported_once(caplog):
    assert render([Printed(small("ail", name="A\U0010fffdB\U0010fffd"))], Paper()).undrawable == "\U0010fffd"
    assert caplog.records == []


def test_secrets_are_printed_only_on_request_and_the_story_unless_declined():
    evaluation = small("ail", story="Raised by gulls", secrets="Is the heir")
    extra = [Section("From the GM", "list", [Line("Cursed")], private=True)]

    def shown(paper):
        text = printed(evaluation, paper, sections=extra).text
        return [words in text for words in ("Raised by gulls", "Is the heir", "Cursed")]

    assert shown(Paper()) == [True, False, False]
    assert shown(Paper(story=False)) == [False, False, False]
    assert shown(Paper(story=False, secrets=True)) == [False, True, True]


def test_a_section_that_only_shares_the_storys_title_is_not_left_out_with_it():
    extra = [Section("Story", "list", [Line("Owes the dock boss")])]
    assert "Owes the dock boss" in printed(small("cradle"), Paper(story=False), sections=extra).text


def test_written_equipment_is_not_left_out_with_the_story():
    assert "A grappling line" in printed(small("psi-morphs", equipment="A grappling line"), Paper(story=False)).text


def test_a_fillable_sheet_has_a_field_for_each_pool_and_the_notes():
    known = {"pools": {"hp": "17"}, "notes": "Owes the <dock> boss"}
    reading = printed(small("cradle"), Paper(fillable=True), **known)
    assert (reading.info["Form"], reading.fields) == ("AcroForm", 3)
    assert "17" in reading.text.split()
    assert reading.text.split().count("20.2") == 2  # Gold starts full.
    assert "Owes the <dock> boss" in reading.text
    assert printed(small("cradle"), **known).info["Form"] == "none"


@pytest.mark.parametrize("notes", ["Должен боссу", words("note", 400)])
def test_notes_that_a_field_would_hide_are_printed(notes):
    assert set(notes.split()) <= set(printed(small("cradle"), Paper(fillable=True), notes=notes).text.split())


def test_what_the_web_layer_knows_is_printed():
    reading = printed(small("cradle"), portrait=portrait(), **SHARED)
    assert "Approved by Morgan · Dice typed in · Revision 12 · 2 January 2027" in reading.text
    assert all(SHARED[key] in reading.text for key in ("share_url", "player", "campaign"))
    assert reading.images == 2
    assert reading.structure.count("Figure") == 2


@pytest.mark.parametrize(("host", "warns"), [("127.0.0.1:8000", True), ("table.example", False)])
def test_a_qr_code_that_leads_to_loopback_says_so(host, warns):
    reading = printed(small("cradle"), share_url=f"http://{host}/shared/{'x' * 24}/")
    assert ("works only on the computer" in reading.text) is warns


def test_the_working_gives_the_terms_of_each_number():
    evaluation = small("psi-morphs")
    assert "+20 Base" not in printed(evaluation).text
    assert re.search(r"Hit points 25 ?\+20 Base", printed(evaluation, Paper(working=True)).pages[1])


def test_rulings_reminders_and_entries_that_are_not_the_games_own_are_shown():
    character = case("ail") | {"rulings": {"tier_from": "budget"}}
    text = printed(evaluate(from_json(character))).text
    assert "What sets the tier: CP held" in text
    assert "Roll stat + skill + 1d10" in text
    assert re.search("Test Deadeye ?Custom", text)


def test_a_number_that_a_ruling_changed_is_marked():
    character = case("ad-astra", "AC by half level")
    assert "Armor Class†" in printed(evaluate(from_json(character))).text
    assert "†" not in printed(evaluate(from_json(character | {"rulings": {}}))).text


def test_a_ruling_is_named_beside_its_number_as_well_as_at_the_foot():
    evaluation = evaluate(from_json(case("ad-astra", "AC by half level")))
    [ruling] = evaluation.sheet.rulings
    read = printed(evaluation).structure
    assert read.index("Armor Class†") < read.index(f"† {ruling.name}: {ruling.shown}") < read.index("Melee to hit")


def test_psi_morphs_reminds_of_pools_and_sciences():
    assert "At the table A Psi rank gives 5 FP" in printed(small("psi-morphs")).text


@pytest.mark.parametrize("game", GAMES)
def test_an_empty_character_prints_as_a_draft(game):
    reading = printed(evaluate(CharacterData.blank(game)))
    assert "DRAFT, NOT YET LEGAL" in reading.text
    assert len(reading.pages) == 1


@pytest.mark.parametrize("game", GAMES)
def test_ink_saving_halves_the_ink(game):
    def ink(paper):
        return 255 - ImageStat.Stat(printed(small(game), paper).picture()).mean[0]

    assert ink(Paper(ink_saving=True)) < ink(Paper()) / 2


@pytest.mark.usefixtures("fifth_game")
def test_a_game_with_no_theme_or_emblem_prints(caplog):
    evaluation = evaluate(from_json(LAMPLIGHTER))
    reading = printed(evaluation)
    assert len(reading.pages) == 1
    assert lost(evaluation, reading) == reading.strays == caplog.records == []


def test_threads_get_the_sheets_that_they_would_get_alone():
    evaluations = [small(game, name=f"Hero {n}") for n, game in enumerate(GAMES * 2)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(printed, evaluations))
    assert [reading.data for reading in together] == [printed(evaluation).data for evaluation in evaluations]
