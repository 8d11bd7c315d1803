"""Sample characters, and a fifth game, for any test."""

import json
import sys
from pathlib import Path

import pytest

import rulesets
from rulesets.core.game import games

CASES = Path(__file__).parent / "rulesets" / "cases"
FIFTH = Path(__file__).parent / "rulesets" / "fifth"

LAMPLIGHTER = {
    "format": 1,
    "game": "lamplighters",
    "dice": {"oil": [3, 4]},
    "choices": {"name": "Wick", "virtues": {"nerve": 3, "wit": 2}, "lamp": "storm-lantern"},
}
"""A legal character of the fifth game: Nerve 4, Wit 2, Glow 18, Oil 7."""


def cases(game):
    """A game's cases, read afresh. Each has `case` (its name), `legal`, `values` and `character`."""
    return [json.loads(line) for line in (CASES / f"{game}.jsonl").read_bytes().splitlines()]


def case(game, name_or_index=0):
    """The character file of one case, as a dict that the caller may change."""
    found = cases(game)
    if isinstance(name_or_index, int):
        return found[name_or_index]["character"]
    return {each["case"]: each["character"] for each in found}[name_or_index]


@pytest.fixture
def fifth_game(monkeypatch):
    """Lamplighters, found as if its folder stood in rulesets/."""
    monkeypatch.setattr(rulesets, "__path__", [*rulesets.__path__, str(FIFTH)])
    games.cache_clear()
    yield games()["lamplighters"]
    del sys.modules["rulesets.lamplighters"]
    games.cache_clear()
