import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import run_command

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gear.xlsx").write_bytes("Prices\nName;Cost\nÉpée;12,5\n".encode())


def test_only_the_pack_is_printed_whatever_the_file_is_called(capsys):
    assert run_command(["pack", "cradle", "gear", "gear.xlsx"]) == 0
    out, err = capsys.readouterr()
    epee = {"kind": "gear", "id": "épée", "name": "Épée", "cost": 12.5}
    assert json.loads(out) == {"format": 1, "game": "cradle", "content": [epee]}
    assert err.startswith("note: Skipped")


def test_any_takes_the_kinds_from_the_file(capsys):
    assert run_command(["pack", "ail", "any", str(ROOT / "rulesets/ail/starter.json")]) == 0
    assert {entry["kind"] for entry in json.loads(capsys.readouterr().out)["content"]} == {"ancestry", "trait", "quirk"}


def test_the_files_name_tells_the_kind(tmp_path, capsys):
    (tmp_path / "Long Haul quirks.csv").write_text("name,cost\nRestless,1\n")
    assert run_command(["pack", "ail", "any", str(tmp_path / "Long Haul quirks.csv")]) == 0
    assert [entry["kind"] for entry in json.loads(capsys.readouterr().out)["content"]] == ["quirk"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["ad-astra", "gear", "gear.xlsx"], 1, "error: Row 3, Cost: Its cost must be a whole number."),
        (["cradle", "spell", "gear.xlsx"], 1, "Choose skill, gear or talent."),
        (["chess", "gear", "gear.xlsx"], 2, 'There is no game "chess"'),
        (["cradle", "gear", "missing\x1b.csv"], 2, "missing\\x1b.csv cannot be opened"),
    ],
)
def test_a_fault_prints_no_pack(capsys, arguments, status, message):
    assert run_command(["pack", *arguments]) == status
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err


def test_it_needs_no_django_no_data_folder_and_no_unicode_terminal():
    program = "import sys, config.cli\ntry: config.cli.main()\nfinally: assert 'django' not in sys.modules"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "MUSTERBOOK_DATA": "data", "PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output(
        [sys.executable, "-c", program, "pack", "cradle", "gear", "gear.xlsx"], env=environment
    )
    assert json.loads(out)["content"][0]["name"] == "Épée"
    assert not Path("data").exists()
