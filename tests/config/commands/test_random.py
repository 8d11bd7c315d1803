import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import games
from tests.server import run_command

ROOT = Path(__file__).parents[3]


def printed(capsys, *arguments):
    assert run_command(["random", *arguments]) == 0
    return capsys.readouterr().out.splitlines()


@pytest.mark.parametrize("game", games())
def test_each_line_is_a_file_that_check_finds_legal(game, capsys, tmp_path):
    lines = printed(capsys, game, "--count", "5", "--seed", "1")
    assert len(set(lines)) == 5
    for number, line in enumerate(lines):
        (tmp_path / f"{number}.json").write_text(line)
    assert run_command(["check", *map(str, tmp_path.iterdir())]) == 0


def test_a_seed_gives_the_same_characters_in_every_process_and_django_stays_unloaded():
    program = (
        "import sys; from config.cli import app\n"
        f"for game in {list(games())}: app(['random', game, '--count', '15', '--seed', 'tea'], standalone_mode=False)\n"
        "assert 'django' not in sys.modules"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": salt})
        for salt in "12"
    )
    assert first == second
    assert len(first.splitlines()) == 15 * len(games())


def test_another_seed_or_none_gives_other_characters(capsys):
    assert len({printed(capsys, "ail", *seed)[0] for seed in ([], [], ["--seed", "0"], ["--seed", "1"])}) == 4


@pytest.mark.parametrize("level", [1, 3, 10])
def test_a_level_can_be_asked_for(level, capsys):
    for line in printed(capsys, "ad-astra", "--level", str(level), "--count", "3", "--seed", "1"):
        evaluation = evaluate(from_json(json.loads(line)))
        assert (evaluation.legal, evaluation.values["level"].total) == (True, level)


def test_an_archetype_and_a_tier_can_be_asked_for(capsys):
    [line] = printed(capsys, "ail", "--archetype", "ace-pilot", "--tier", "mook", "--seed", "1")
    choices = json.loads(line)["choices"]
    assert choices["cp"] == 25
    assert choices["skills"]["drive"] >= 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chess"], 'There is no game "chess". Choose ad-astra,'),
        (["cradle", "--archetype", "bard"], 'The Cradle has no archetype "bard". Choose pirate,'),
        (["ail", "--tier", "god"], 'AI:L has no tier "god". Choose mook,'),
        (["cradle", "--tier", "mook"], "The Cradle has no tiers."),
        (["cradle", "--level", "2"], "The Cradle has no levels."),
        (["ad-astra", "--level", "11"], "Its levels end at 10."),
        (["ad-astra", "--level", "9" * 30], "Its levels end at 10."),
        (["ad-astra", "--level", "0"], "Its levels start at 1."),
    ],
)
def test_an_unknown_name_is_refused_with_the_known_ones(arguments, message, capsys):
    assert run_command(["random", *arguments]) == 2
    output = capsys.readouterr()
    assert message in output.err
    assert output.out == ""


@pytest.mark.parametrize("count", ["0", "-1", "10001", "many"])
def test_the_count_is_bounded(count, capsys):
    assert run_command(["random", "ail", "--count", count]) == 2
    assert "Invalid value for '--count'" in capsys.readouterr().err
