"""The sample game as the first release had it, which every later one must load. Never edit games/: add a folder."""

from pathlib import Path
from random import Random

import pytest

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.generator import generate
from tests.support import LAMPLIGHTER

FROZEN = Path(__file__).parent / "games"

pytestmark = pytest.mark.parametrize("fifth_game", [FROZEN], indirect=True, ids=["released"])


def test_it_is_the_frozen_folder_that_loads(fifth_game):
    assert fifth_game.folder == FROZEN / "lamplighters"


def test_a_character_has_its_verdict_and_numbers(fifth_game):
    report = evaluate(from_json(LAMPLIGHTER)).as_json()
    assert report == {
        "legal": True,
        "values": {"nerve": 3 + 1, "wit": 2, "oil": 3 + 4, "glow": 10 + 2 * 4},
        "problems": [],
    }


def test_a_character_has_its_sheet(fifth_game):
    assert [section.title for section in evaluate(from_json(LAMPLIGHTER)).sheet.sections] == ["Virtues", "Pools"]


def test_a_random_character_is_legal(fifth_game):
    assert evaluate(generate(fifth_game.id, Random(1))).legal
