"""Sample characters, and a fifth game, for any test."""

import json
import sys
from pathlib import Path

import pytest

import rulesets
from rulesets.core.game import games

CASES = Path(__file__).parent / "rulesets" / "cases"
FIFTH = Path(__file__).parent / "rulesets" / "fifth"

SHIPPED = ("ad-astra", "ail", "cradle", "psi-morphs")
"""Musterbook's own games, which are held to more than a game that somebody adds."""

LAMPLIGHTER = {
    "format": 1,
    "game": "lamplighters",
    "dice": {"oil": [3, 4]},
    "choices": {"name": "Wick", "virtues": {"nerve": 3, "wit": 2}, "lamp": "storm-lantern"},
}
"""A legal character of the fifth game: Nerve 4, Wit 2, Glow 18, Oil 7."""


def cases(game):
    """A game's cases, read afresh. Each has `case` (its name), `legal`, `values` and `character`."""
    path = CASES / f"{game}.jsonl"
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def case(game, name_or_index=0):
    """The character file of one case, as a dict that the caller may change."""
    found = cases(game)
    if isinstance(name_or_index, int):
        return found[name_or_index]["character"]
    return {each["case"]: each["character"] for each in found}[name_or_index]


@pytest.fixture
def fifth_game(request, monkeypatch):
    """Lamplighters, found as if its folder stood in rulesets/. A parameter names another folder that holds it."""
    monkeypatch.setattr(rulesets, "__path__", [*rulesets.__path__, str(getattr(request, "param", FIFTH))])
    games.cache_clear()
    yield games()["lamplighters"]
    del sys.modules["rulesets.lamplighters"]
    games.cache_clear()


SEARCHES = [
    ("Eowyn", "Éowyn", True),
    ("éowyn", "EOWYN", True),
    ("e\u0301owyn", "Éowyn", True),
    ("varo kess", "Kess Varo", True),
    ("Varo, Kess", "Kess Varo", True),
    ("soren lukasz", "Søren Łukasz", True),
    ("strasse", "Straße", True),
    ("aethel", "Æthelred", True),
    ("ilker isik", "İlker Işık", True),
    ("oneil", "O’Neil", True),
    ("o'neil", "O’Neil", True),
    ("half-elf", "Half elf", True),
    ("οδυσσευς", "ΟΔΥΣΣΕΎΣ", True),
    ("петр", "Пётр", True),
    ("nguyen dung", "Nguyễn Đức Dũng", True),
    ("ｋｅｓｓ", "Kess", True),
    ("  ", "Kess", True),
    ("kess orin", "Kess Varo", False),
    (".*", "Kess", False),
    ("%", "Kess", False),
    ("か", "が", False),
    ("하", "한", False),
]
"""A query, a text, and whether the one finds the other. The server and the browser must both agree."""
