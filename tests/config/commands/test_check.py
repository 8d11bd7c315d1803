import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rulesets.support import varied
from tests.server import run_command
from tests.support import case

ROOT = Path(__file__).parents[3]
FLOATER = case("cradle")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("legal.json").write_text(json.dumps(FLOATER))
    Path("young.json").write_text(json.dumps(varied(FLOATER, age=20)))
    Path("broken.json").write_text("{")


def run_alone(*arguments, then="pass", **environment):
    """In an interpreter of its own, since this one has Django loaded and its output captured."""
    program = f"import sys; from config.cli import main\ntry: main()\nfinally: {then}"
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
    return subprocess.run([sys.executable, "-c", program, "check", *arguments], env=environment, capture_output=True)


@pytest.mark.parametrize(
    ("files", "status"),
    [
        (["legal.json"], 0),
        (["young.json", "legal.json"], 1),
        (["broken.json", "young.json", "legal.json"], 2),
        (["missing.json"], 2),
    ],
)
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_exit_status_is_that_of_the_worst_file(files, status, options):
    assert run_command(["check", *options, *files]) == status


def test_plain_output_gives_the_verdict_the_character_and_its_problems(capsys):
    run_command(["check", "legal.json", "young.json", "missing.json"])
    assert capsys.readouterr().out.splitlines() == [
        "legal.json: legal",
        "  Ilse Kade · The Cradle · Floater · Age 25",
        "  HP 26, XP left 3, Gold 20.2 oz",
        "young.json: not legal",
        "  Ilse Kade · The Cradle · Floater · Age 20",
        "  HP 26, XP left -27, Gold 7.2 oz",
        "  error at skills: You have spent 57 of 30 XP.",
        "missing.json: unreadable",
        "  error at file: The file cannot be opened: No such file or directory.",
    ]


def test_json_output_is_one_line_a_file_in_order(capsys):
    run_command(["check", "--json", "./young.json", "broken.json", "legal.json"])
    young, broken, legal = map(json.loads, capsys.readouterr().out.splitlines())
    assert (young["file"], young["legal"]) == ("./young.json", False)
    assert young["problems"] == [{"at": "skills", "severity": "error", "message": "You have spent 57 of 30 XP."}]
    assert (broken["file"], broken["legal"], broken["values"]) == ("broken.json", False, {})
    assert [problem["severity"] for problem in broken["problems"]] == ["error"]
    assert (legal["legal"], legal["values"]["gold_left"], legal["problems"]) == (True, 20.2, [])


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_control_characters_never_reach_the_terminal(options, capsys):
    noise = "\x1b[2J\r\n\x07\x7f\x9b\u202e"
    Path(f"{noise}.json").write_text(json.dumps(varied(FLOATER, name=f"a{noise}b", gravity=noise)))
    run_command(["check", *options, f"{noise}.json"])
    lines = capsys.readouterr().out.removesuffix("\n").split("\n")
    assert len(lines) == (1 if options else 4)
    assert all(line.isprintable() for line in lines)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_an_ascii_console_and_a_file_name_that_is_not_text_do_no_harm(options):
    Path("bolt.json").write_text(json.dumps(varied(FLOATER, name="Болт")))
    done = run_alone(*options, "bolt.json", b"caf\xe9.json", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (2, b"")
    assert b"bolt.json" in done.stdout
    assert b"caf\\udce9.json" in done.stdout


def test_it_needs_neither_django_nor_a_data_folder():
    done = run_alone("legal.json", then="assert 'django' not in sys.modules", MUSTERBOOK_DATA="data")
    assert (done.returncode, done.stderr) == (0, b"")
    assert not Path("data").exists()
