import os
import subprocess
import sys

import pytest

from characters.sheets.paper import Paper, render_blank
from rulesets.core.game import games
from tests.characters.sheets.paper.reading import Reading

# It is a process of its own, because Pango keeps the fonts that it has opened, and other tests have opened all.
PRINT_TWICE = """
import shutil, sys, tempfile
from pathlib import Path
from characters.sheets.paper import Paper, render_blank
from rulesets.core.game import games

render_blank(games()["cradle"], Paper())
[folder] = Path(tempfile.gettempdir()).glob("weasyprint-*")
{clean_up}
sys.stdout.buffer.write(render_blank(games()["ail"], Paper()).data)
"""


@pytest.mark.parametrize("clean_up", ["shutil.rmtree(folder)", "for file in folder.iterdir(): file.unlink()"])
def test_a_sheet_looks_the_same_after_a_clean_up_of_the_temporary_folder(tmp_path, clean_up):
    command = [sys.executable, "-c", PRINT_TWICE.format(clean_up=clean_up)]
    printed = subprocess.run(command, env=os.environ | {"TMPDIR": str(tmp_path)}, capture_output=True, check=True)
    assert Reading(printed.stdout).picture() == Reading(render_blank(games()["ail"], Paper())).picture()
