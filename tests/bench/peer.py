"""dungeon-sheets, in a virtual environment and a warm process of its own."""

import atexit
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

NAME = "dungeon-sheets"
VENV = Path(__file__).parents[2] / ".venv" / "peer"
PYTHON = VENV / "bin" / "python"
CHARACTER = """
dungeonsheets_version = "0.19.0"
name = "Odda Brack"
player_name = "Bench"
classes = ["Fighter"]
levels = [1]
subclasses = [None]
background = "Soldier"
race = "Hill Dwarf"
alignment = "Lawful good"
hp_max = 13
strength, dexterity, constitution, intelligence, wisdom, charisma = 15, 12, 16, 10, 13, 8
skill_proficiencies = ("athletics", "intimidation", "perception", "survival")
languages = "Common, Dwarvish"
gp = 10
weapons = ("battleaxe", "light crossbow")
armor = "chain mail"
shield = "shield"
equipment = "Rope, a lantern and a week of hard bread."
personality_traits = "Counts the doors of every room."
ideals = "A debt is paid."
bonds = "The ferry town that took her in."
flaws = "Cannot leave a wager alone."
"""
PRINTER = """
import sys
from pathlib import Path
from dungeonsheets.make_sheets import make_sheet

answers, sys.stdout = sys.stdout, sys.stderr
for _ in sys.stdin:
    for old in Path().glob("*.pdf"):
        old.unlink()
    make_sheet(Path("odda.py"))
    assert any(Path().glob("*.pdf"))
    print("Printed", file=answers, flush=True)
"""


def install():
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "dungeonsheets==0.19.*"], check=True)


def lacking():
    if not (VENV / "bin" / "makesheets").exists():
        return 'it is not installed, and "make bench PEER=1" installs it'
    return "" if shutil.which("pdftk") else "pdftk is not on PATH (Debian calls it pdftk-java)"


def warm_process():
    """A function that has it print one sheet."""
    folder = Path(mkdtemp(prefix="musterbook-peer-"))
    atexit.register(shutil.rmtree, folder)
    (folder / "odda.py").write_text(CHARACTER)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([PYTHON, "-c", PRINTER], cwd=folder, stderr=log, **pipes)
    atexit.register(process.communicate)

    def print_one():
        print(file=process.stdin, flush=True)
        assert process.stdout.readline(), (folder / "log").read_text()

    print_one()
    return print_one
