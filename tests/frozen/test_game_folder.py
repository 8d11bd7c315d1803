"""The sample game as the first release had it, which every later one must load. Never edit games/: add a folder."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from rulesets.core.dice import KnownFaces
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.generator import generate
from rulesets.core.play import outcomes
from rulesets.core.play.dice import Dice, Roll
from rulesets.core.play.kit import Kit, Reset, Tray
from rulesets.core.play.state import PlayState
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


@pytest.fixture
def kit(fifth_game):
    """Wick, with 2 oil spent, under the `play` that the first manual shows, with the imports of that release."""

    def play(kit, lamplighter):
        kit.pool("oil")
        kit.trays.append(Tray("tests", "Tests", [Roll("nerve", "Nerve", Dice(2, 6), (kit.term("nerve"),))]))
        kit.resets.append(Reset("dawn", "Dawn", "The lamp is refilled.", ("oil",)))

    evaluation = evaluate(from_json(LAMPLIGHTER))
    evaluation.game = replace(fifth_game, play=play)
    return Kit(evaluation, PlayState(spent={"oil": 2}))


def test_the_manuals_pool_counts(kit):
    assert kit.pools["oil"].current == 7 - 2


def test_the_manuals_roll_adds_its_term(kit):
    assert outcomes.roll(kit, KnownFaces([2, 5]), "nerve").result.total == 2 + 5 + 4


def test_the_manuals_reset_refills_its_pool(kit):
    assert kit.state.after(outcomes.reset(kit, "dawn").effect).spent == {}
