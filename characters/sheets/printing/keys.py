"""A copy's key is a hash of all that goes onto its pages, so nothing ever has to be struck from the cache."""

import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from characters.sheets.paper import Paper, Printed
from characters.sheets.paper.places import ROOT, STATIC, TEMPLATES
from rulesets.core.game import Game

PROGRAM = (
    ROOT / "characters" / "sheets" / "paper",
    ROOT / "rulesets" / "core",
    TEMPLATES / "paper",
    STATIC / "paper",
    STATIC / "vendor" / "fonts",
)
LIBRARIES = ("weasyprint", "pydyf", "fonttools", "segno")


def key_of(kind: str, game: Game[Any], printed: Sequence[Printed], paper: Paper, title: str = "") -> str:
    key = hashlib.sha256(ascii((edition(game), game.id, kind, paper, title)).encode())
    for each in printed:
        key.update(ascii(_contents(each, paper)).encode())
    return key.hexdigest()


def _contents(printed: Printed, paper: Paper) -> object:
    """The finished sheet stands for the file, the rulings, the campaign's content and all else that made it."""
    evaluation, sheet = printed.evaluation, printed.evaluation.sheet
    return (
        vars(printed)
        | {"evaluation": evaluation.playable, "portrait": hashlib.sha256(printed.portrait or b"").digest()},
        (sheet.name, sheet.concept, sheet.tags, sheet.key_numbers, sheet.reminders, sheet.rulings),
        printed.chosen_sections(paper),
    )


@cache
def edition(game: Game[Any]) -> str:
    """Differs when the program does, so that old and new servers can share a database."""
    found = hashlib.sha256(ascii([version(name) for name in LIBRARIES]).encode())
    for folder in (*PROGRAM, game.folder):
        for path in _files(folder):
            found.update(path.relative_to(folder).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return found.hexdigest()


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
