"""Every game that discovery finds explains each of its options, values and terms."""

import re
from random import Random

import pytest

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from rulesets.core.generator import generate
from rulesets.core.library import Library
from rulesets.core.meanings import Glossary, Meaning, Meanings
from rulesets.core.questions import Choice, Number
from rulesets.core.rulings_step import RULINGS_STEP
from tests.rulesets.support import entry, judge
from tests.support import case, cases, fifth_game  # noqa: F401

FEWEST_WORDS = 5
PRIMER_WORDS = 150
"""So many fit one screen of a phone."""
ABBREVIATION = re.compile(r"\b[A-Z]{2,}s?\b")
COMMON_ABBREVIATIONS = {"GM", "II", "AI"}
GENTLEPAW = case("psi-morphs")


@pytest.fixture(params=[*games(), "lamplighters"])
def game(request):
    return request.getfixturevalue("fifth_game") if request.param == "lamplighters" else games()[request.param]


@pytest.fixture
def characters(game):
    """Legal characters that hold nothing of their own. The cases among them reach the rare steps."""
    files = [each["character"] | {"content": []} for each in cases(game.id) if each["legal"]]
    return [generate(game.id, Random(1)), *map(from_json, files)]


@pytest.fixture
def steps(characters):
    """Each step as the wizard opens it, once for each set of questions that it can have."""
    found = {}
    for character in characters:
        for key, step in evaluate(character).steps.items():
            asked = frozenset(question.key.rpartition(".")[2] for question in step.questions)
            if key != RULINGS_STEP and asked not in found:
                found[asked] = evaluate(character, key).steps[key]
    return list(found.values())


def is_explained(text):
    return len(text.split()) >= FEWEST_WORDS


def list_options(step):
    offering = (question for question in step.questions if isinstance(question, Choice | Number))
    return [option for question in offering for option in question.options]


def list_value_keys(game):
    return [*game.labels, *Library(game, ()).expand(f"{family}:" for family in game.families)]


def test_every_shipped_entry_is_described(game):
    assert [each.id for kind in game.shipped.values() for each in kind.values() if not is_explained(each.text)] == []


def test_every_option_says_what_it_means(game, steps):
    shorts = {meaning.short for meaning in game.meanings.values.values() if meaning.short}
    # A number on offer, such as an age, is explained by what it brings.
    named = [option for step in steps for option in list_options(step) if not (option.name.isdigit() and option.facts)]
    assert named
    assert [option.name for option in named if not is_explained(option.text) and option.text not in shorts] == []


def test_every_value_has_a_meaning_and_a_short_form(game, characters):
    library = Library(game, ())
    keys = {*list_value_keys(game), *(key for character in characters for key in evaluate(character).values)}
    meanings = {
        key: library.meaning(key) for key in keys if key in game.labels or library.entry_of(key) or ":" not in key
    }
    assert [key for key, meaning in meanings.items() if not (is_explained(meaning.line) and meaning.short)] == []


def test_every_term_has_a_name_a_spelling_and_a_definition(game):
    terms = game.glossary.terms
    assert [key for key, term in terms.items() if not (term.name and term.words and is_explained(term.text))] == []


def test_no_spelling_opens_two_definitions(game):
    spellings = [word for term in game.glossary.terms.values() for word in term.words]
    assert len(spellings) == len(set(spellings))


def test_every_abbreviation_that_a_player_meets_is_a_term(game, characters, steps):
    sheets = [evaluate(character).sheet for character in characters]
    lines = [line for sheet in sheets for part in sheet.sections if part.style != "prose" for line in part.lines]
    texts = {
        *game.labels.values(),
        *game.meanings.primer.values(),
        *game.meanings.advice.values(),
        game.meanings.roll,
        *(text for sheet in sheets for text in sheet.reminders),
        *(text for line in lines for text in (line.short, line.note, line.text)),
        *(text for step in steps for text in (step.help, *step.notes, *(each.help for each in step.questions))),
        *(text for step in steps for option in list_options(step) for text in (option.text, *option.facts)),
    }
    known = {found for term in game.glossary.terms.values() for word in term.words for found in word.split()}
    assert {found for text in texts for found in ABBREVIATION.findall(text)} - known - COMMON_ABBREVIATIONS == set()


def test_the_primer_says_how_a_roll_works_within_one_screen(game):
    meanings = game.meanings
    assert is_explained(meanings.roll)
    assert meanings.primer
    assert len(" ".join([meanings.roll, *meanings.primer.values()]).split()) <= PRIMER_WORDS


def test_meanings_name_only_values_and_steps_that_exist(game, steps):
    meanings = game.meanings
    keys = {*list_value_keys(game), *(f"{family}:" for family in game.families)}
    assert {*meanings.values, *(key for group in meanings.strengths for key in group)} - keys == set()
    assert meanings.advice.keys() - {step.key for step in steps} == set()


def find_terms(text, game="psi-morphs"):
    return [(piece, key) for piece, key in games()[game].glossary.split(text) if key]


def test_the_longest_spelling_wins():
    assert find_terms("3 Psi Atom FP") == [("Psi Atom FP", "pa_fp")]


def test_a_term_is_marked_once_in_a_text():
    assert find_terms("Keyterms: a keyterm is a keyterm") == [("Keyterms", "keyterm")]


def test_part_of_a_word_or_a_plain_phrase_is_no_term():
    assert find_terms("Mind your cape, the STRANGE statue and the check-in", "ad-astra") == []


def test_the_pieces_of_a_text_add_up_to_it():
    text = "Spend 3 PA FP, or 2 ISPs."
    assert "".join(piece for piece, _ in games()["psi-morphs"].glossary.split(text)) == text


def test_a_game_without_meanings_leaves_a_text_whole():
    assert list(Glossary(Meanings(), {}).split("Glow 3")) == [("Glow 3", "")]


def test_our_note_is_marked_as_ours():
    assert Meaning(text="The book says.", note="we add.").line == "The book says. Our note: we add."


def test_a_custom_skill_means_what_its_writer_says():
    juggling = entry("skill", "juggling", text="Keep three knives in the air while you talk.")
    meaning = judge(case("ail"), content=[juggling]).library.meaning("skill:juggling")
    assert (meaning.short, meaning.line) == ("Keep three knives in the air…", juggling["text"])


def science_notes(**changes):
    sections = judge(GENTLEPAW, **changes).sheet.sections
    return {line.name: line.note for section in sections for line in section.lines}


def test_the_sheet_marks_the_forces_that_a_focus_applies_to():
    notes = science_notes(keyterms={"psi-energy-focus-a": "Healing"})
    marked = {name for name, note in notes.items() if "Psi Energy Focus A applies" in note}
    assert marked == {"Regeneration I", "Regeneration II", "Purge Poison I", "Cure Disease I"}


def test_a_focus_that_applies_to_nothing_says_so():
    notes = science_notes(keyterms={"psi-energy-focus-a": "cheese"})
    assert "None of your Psi Energy forces carries cheese" in notes["Psi Energy Focus A (cheese)"]


@pytest.mark.parametrize(("keyterm", "marked"), [("cold", {"flash-freeze-i", "flash-freeze-ii"}), ("mind", set())])
def test_the_wizard_marks_the_forces_of_its_own_group_that_a_focus_would_apply_to(keyterm, marked):
    options = (
        judge(GENTLEPAW, keyterms={"psi-energy-focus-a": keyterm}, opened="sciences").questions["sciences"].options
    )
    assert {option.id for option in options if "Psi Energy Focus A applies" in option.facts} == marked
