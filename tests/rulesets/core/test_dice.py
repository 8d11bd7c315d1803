from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesets.core.dice import LONGEST_EXPLOSION, Dice, DiceError
from rulesets.core.play.dice import Result
from rulesets.core.stat_lines import read_stat_line


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("d20", [7], 7),
        (" 3D6 - 1 ", [1, 2, 3], 5),
        ("2d6 – 1", [3, 4], 6),
        ("2d6\u00a0−\u00a01", [3, 4], 6),
        ("2d6+1d4", [3, 4, 2], 9),
        ("2 d 6 - d4 + 3 - 1", [3, 4, 2], 7),
        ("10-d4", [3], 7),
        ("2d20kh1", [4, 17], 17),
        ("2d20KL", [4, 17], 4),
        ("4d6dl1", [2, 6, 2, 5], 13),
        ("4d6dh1", [2, 6, 2, 5], 9),
        ("4d6k3", [2, 6, 2, 5], 13),
        ("d%", [100], 100),
        ("2d6!+1", [6, 6, 2, 3], 18),
        ("2d6!kh1", [5, 6, 1], 7),
    ],
)
def test_dice_are_read_as_people_write_them(text, faces, total):
    assert Result(label="", dice=Dice.read(text), faces=faces).total == total


@pytest.mark.parametrize(
    "text",
    [
        *("", "20", "0d6", "101d6", "60d6+60d6", "d1", "d1001", "d6+1000", "٣d6", "9" * 5000 + "d6"),
        *("2d6+STR", "2d6*2", "2d6 1d4", "2d6+", "2d6 3", "2d20kh3", "4d6dl4", "2d6r1", "2d6/2"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(text):
    with pytest.raises(DiceError):
        Dice.read(text)


@settings(derandomize=True, max_examples=300)
@given(st.text("0123469d+-!khl% ", max_size=12))
def test_whatever_is_read_is_written_so_that_it_reads_the_same(text):
    try:
        dice = Dice.read(text)
    except DiceError:
        return
    assert Dice.read(str(dice)) == dice


def test_every_face_of_a_die_comes_up_and_no_other():
    assert set(Dice(100, 6).thrown(Random(0))) == {1, 2, 3, 4, 5, 6}


def test_an_explosion_ends():
    assert len(Dice.read("d2!").read_faces("2 " * LONGEST_EXPLOSION)) == LONGEST_EXPLOSION


def test_a_roll_stored_by_the_first_release_keeps_its_better_die():
    assert Result.model_validate({"label": "Surge", "dice": [2, 10, 0, True], "faces": [3, 8]}).total == 8


@pytest.mark.parametrize(
    ("faces", "cause"), [("7", "cannot show 7"), ("3", "missing"), ("1 2 3", "3 faces"), ("three", "Type the face")]
)
def test_real_faces_must_fit_the_dice(faces, cause):
    with pytest.raises(DiceError, match=cause):
        Dice(2, 6).read_faces(faces)


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("9mm, 2d6", [("2d6", "damage")]),
        ("2d6+1d4", [("2d6+1d4", "damage")]),
        ("2d6 – 1", [("2d6-1", "damage")]),
        ("1d8 fire damage (x2 on a 20)", [("1d8", "damage")]),
        ("Damage: 2D6 + 1", [("2d6+1", "damage")]),
        ("3 d8", [("3d8", "damage")]),
        ("heals 2 d4 HP", [("2d4", "healing")]),
        ("restores 1d4 Heroism", [("1d4", "other")]),
        ("adds 1d4 to checks", [("1d4", "other")]),
        *((line, [("2d6", "damage")]) for line in ("2d6 armor-piercing", "2d6 at 30 m", "2d6 Radium", "9mm 2d6")),
        ("heals 2d4", [("2d4", "healing")]),
        ("2d4 healing; lasts 1d6 hours", [("2d4", "healing"), ("1d6", "other")]),
        ("DC 15 shutdown, 3 doses, Mod2", []),
    ],
)
def test_a_stat_line_says_what_its_dice_are_for(line, found):
    assert [(str(each.dice), each.purpose) for each in read_stat_line(line)] == found


@pytest.mark.parametrize(
    "line",
    [
        "2d6+STR",
        "STR+2d6",
        "2d6 x 10",
        "2d6*2",
        "1d4 per level",
        "1d8/1d10",
        "2d6 plus 1",
        "2d6r1",
        "2 x 1d6",
        "2d6 (+2)",
        "1d8, +2",
        "2d6 fire + STR",
        "2d6 fire and 1d4 cold",
    ],
)
def test_no_part_of_a_stat_line_is_rolled_unless_the_whole_is(line):
    assert [each.dice for each in read_stat_line(line)] == [None]
