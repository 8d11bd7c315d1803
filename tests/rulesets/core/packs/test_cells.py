from decimal import Decimal

import pytest

from rulesets.core.game import games
from rulesets.core.packs import list_columns
from tests.rulesets.core.packs.samples import cell, entries, fault, read, workbook


@pytest.mark.parametrize(
    ("written", "cost"),
    [
        ("0,3", "0.3"),
        ("0.125", "0.125"),
        ("1.234,5", "1234.5"),
        ("1,234.5", "1234.5"),
        ("1\xa0234,5\xa0oz", "1234.5"),
        ("1’234.50", "1234.5"),
        ("1,000,000", "1000000"),
        ("1234.567", "1234.567"),
        ("1.2340", "1.234"),
        ("2 OZ", "2"),
        ("1E-04", "0.0001"),
        ("0.30000000000000004", "0.3"),
        ("Free", "0"),
    ],
)
def test_a_cost_is_exact_however_it_is_written(written, cost):
    assert str(cell("cost", written)) == cost


def test_a_dash_is_no_cost():
    assert cell("cost", "–") is None


@pytest.mark.parametrize("written", ["1,200", "1.200", "1 200 credits", "1200.00", "1.200,00"])
def test_a_whole_cost_has_only_one_reading(written):
    assert cell("cost", written, "ad-astra") == 1200


@pytest.mark.parametrize("written", ["1.234", "1,234"])
def test_an_ambiguous_cost_stops_with_the_row_the_value_and_the_fix(written):
    assert fault(f"name;cost\nRope;2\nSled;{written}") == (
        f'Row 3, cost: "{written}" could be 1234 or a fraction. Write 1234, or 1.2340 for the fraction.'
    )


@pytest.mark.parametrize(("other", "cost"), [("0,5", "1234"), ("0.5", "1.234"), ("1.000.000", "1234")])
def test_the_other_costs_settle_an_ambiguous_one(other, cost):
    assert entries(f"name;cost\nSled;1.234\nRope;{other}")[0].cost == Decimal(cost)


def test_costs_that_disagree_settle_nothing():
    assert "could be 1234" in fault("name;cost\nSled;1.234\nRope;0,5\nHook;0.5")


def test_a_number_in_a_workbook_is_never_ambiguous_or_noisy():
    rows = [["name", "cost"], ["Sled", 1.234], ["Rope", 100.1 - 100]]
    assert [entry.cost for entry in entries(workbook(Sheet=rows))] == [Decimal("1.234"), Decimal("0.1")]


@pytest.mark.parametrize(
    "written",
    [
        "+1 Strength, -2 Hit points",
        "strength +1; hp: -2",
        "STRENGTH+1, HP−2",
    ],
)
def test_bonuses_are_read_as_people_write_them(written):
    assert cell("bonuses", written, "psi-morphs", "body") == {"strength": 1, "hp": -2}


@pytest.mark.parametrize("written", ["Physique 5, Firearms 3", "physique: 5; skill:firearms 3"])
def test_requirements_name_values_and_skills(written):
    assert cell("requires", written, "ail", "trait") == {"physique": 5, "skill:firearms": 3}


@pytest.mark.parametrize("written", ["3 skills", "Skill: 3"])
def test_a_bonus_that_the_player_places_is_a_count_and_a_family(written):
    assert cell("choose", written, "ail", "trait") == {"skill": 3}


@pytest.mark.parametrize(("written", "taken"), [("Yes", True), ("x", True), ("TRUE", True), ("no", False), ("", False)])
def test_keyterm_is_yes_or_no(written, taken):
    assert cell("keyterm", written, "ail", "quirk") is taken


def test_an_option_is_known_by_id_label_or_abbreviation():
    skills = entries("name,difficulty,attribute\nA,AVERAGE,AGL\nB,Diff.,agility\nC,avg,Agi", kind="skill")
    assert [skill.difficulty for skill in skills] == ["average", "difficult", "average"]
    assert {skill.attribute for skill in skills} == {"agl"}
    assert cell("group", "Psi Energy", "psi-morphs", "science") == "psi_energy"


def test_an_abbreviation_that_was_worked_out_is_noted():
    reading = read("name,difficulty\nDance,avg", kind="skill")
    assert reading.notes == ['Read "avg" as Average.']


@pytest.mark.parametrize(
    ("field", "written", "message"),
    [
        ("cost", "1,5", "must be a whole number"),
        ("cost", "-1", "must be at least 0"),
        ("cost", "2000000", "may be at most 1,000,000"),
        ("cost", "5 oz", "is not a number of credits"),
        ("cost", "1 2", "is not a number"),
        ("bonuses", "+1 CON", 'cannot give a bonus to "CON". It can add to Strength'),
        ("bonuses", "+1 Heroism", 'cannot give a bonus to "heroism"'),
        ("bonuses", "Strength", "not a name with a whole number"),
        ("bonuses", "Strength - 1", "not a name with a whole number"),
        ("bonuses", "Strength 1.5", "not a name with a whole number"),
        ("bonuses", "Strength .5", "not a name with a whole number"),
        ("bonuses", "+1.5 Strength", "not a name with a whole number"),
        ("bonuses", "Strength +1 and Dexterity +2", 'cannot give a bonus to "Strength +1 and Dexterity"'),
        ("bonuses", "+1 Strength +2 Dexterity", "cannot give a bonus to"),
        ("bonuses", "str +1, Strength +2", "listed twice"),
        ("bonuses", "str +1000", "may be at most 999"),
        ("keyterm", "maybe", "Write yes or no"),
        ("id", "my rope", "may hold only letters"),
        ("text", "a" * 2001, "at most 2,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_cell_is_named(field, written, message):
    found = fault(f"name\t{field}\nRope\t{written}", "ad-astra")
    assert found.startswith(f"Row 2, {field}: ")
    assert message in found


def test_a_needed_column_that_is_missing_is_a_fault():
    assert fault("name\nDance", kind="skill") == "Row 2, difficulty: Its difficulty must be average or difficult."


def test_a_cost_that_the_kind_has_no_use_for_is_noted():
    assert "no cost" in read("name,cost\nDowsing,3", kind="talent").notes[0]


@pytest.mark.parametrize(("game", "kind"), [(game.id, kind) for game in games().values() for kind in game.kind])
def test_the_examples_of_every_kind_make_a_sound_row(game, kind):
    offered = list_columns(games()[game], kind)
    reading = read("\n".join(map("\t".join, zip(*((c.name, c.example) for c in offered), strict=True))), game, kind)
    assert (reading.faults, reading.notes) == ([], [])
    assert all(getattr(reading.entries[0], column.name) for column in offered)


@pytest.mark.parametrize("heading", ["award_reminder", "Award reminder"])
def test_a_column_marks_an_award_reminder(heading):
    reading = read(f"name,{heading}\nTutor,yes\nRope,")
    assert [entry.award_reminder for entry in reading.entries] == [True, False]
