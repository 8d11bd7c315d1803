import json
import os
import subprocess
import sys

import pytest

from characters.sheets import pango
from tests.characters.sheets.paper.reading import Reading
from tests.characters.sheets.paper.samples import words
from tests.server import run_command
from tests.support import case


@pytest.fixture
def saved(tmp_path):
    def save(**choices):
        character = case("cradle")
        character["choices"] |= choices
        (path := tmp_path / "ilse.json").write_text(json.dumps(character))
        return path

    return save


def sheet(*args):
    return run_command(["sheet", *map(str, args)])


def test_the_command_writes_the_pdf_and_nothing_else(saved, tmp_path):
    file = saved(story=words("tale", 900))
    (home := tmp_path / "home").mkdir()
    places = {"HOME": home, "TMPDIR": home, "MUSTERBOOK_DATA": home / "data", "XDG_CACHE_HOME": tmp_path / "fonts"}
    program = "from config.cli import main; main()"
    command = [sys.executable, "-c", program, "sheet", file, "-o", tmp_path / "out.pdf", "--working"]
    done = subprocess.run(command, env=os.environ | places, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "Ilse Kade" in Reading((tmp_path / "out.pdf").read_bytes()).text
    assert list(home.iterdir()) == []


def test_importing_the_paper_sheets_needs_no_pango():
    program = "import sys, characters.sheets.paper.blocks; sys.exit('weasyprint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_options_reach_the_paper(saved, tmp_path):
    file, out = saved(story="Raised by gulls", secrets="Is the heir"), tmp_path / "out.pdf"
    assert sheet(file, "-o", out) == 0
    plain = Reading(out.read_bytes())
    assert sheet(file, "-o", out, "--paper", "Letter", "--fillable", "--no-story", "--secrets") == 0
    chosen = Reading(out.read_bytes())
    assert ("A4" in plain.info["Page size"], plain.fields) == (True, 0)
    assert ("letter" in chosen.info["Page size"], chosen.fields) == (True, 3)
    assert [("gulls" in each.text, "heir" in each.text.split()) for each in (plain, chosen)] == [
        (True, False),
        (False, True),
    ]


def test_an_illegal_character_prints_as_a_draft_with_a_warning(saved, tmp_path, capsys):
    assert sheet(saved(age=20), "-o", tmp_path / "out.pdf") == 0
    assert "marked as a draft" in capsys.readouterr().err
    assert "DRAFT" in Reading((tmp_path / "out.pdf").read_bytes()).text


def test_a_character_that_no_font_has_is_named(saved, tmp_path, capsys):
    assert sheet(saved(name="A\U0010fffd"), "-o", tmp_path / "out.pdf") == 0
    assert "No font here has U+10FFFD" in capsys.readouterr().err


def test_an_unreadable_file_leaves_an_earlier_pdf_alone(tmp_path, capsys):
    (file := tmp_path / "broken.json").write_text("{")
    (out := tmp_path / "out.pdf").write_text("earlier")
    assert sheet(file, "-o", out) == 2
    assert "Not valid JSON" in capsys.readouterr().err
    assert out.read_text() == "earlier"


@pytest.mark.parametrize("out", ["absent/out.pdf", "."])
def test_an_output_that_cannot_be_written_is_named(saved, tmp_path, capsys, out):
    assert sheet(saved(), "-o", tmp_path / out) == 2
    assert "cannot be written" in capsys.readouterr().err


def test_the_character_file_is_never_overwritten(saved, tmp_path, capsys):
    file = saved()
    before = file.read_bytes()
    (tmp_path / "link.pdf").symlink_to(file)
    for out in (file, tmp_path / "link.pdf"):
        assert sheet(file, "-o", out) == 2
        assert "the character file itself" in capsys.readouterr().err
    assert file.read_bytes() == before


def test_without_pango_the_command_gives_the_cause(saved, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(pango, "find_fault", lambda: "wrong architecture")
    assert sheet(saved(), "-o", tmp_path / "out.pdf") == 2
    assert "did not load: wrong architecture" in capsys.readouterr().err
    assert not (tmp_path / "out.pdf").exists()
