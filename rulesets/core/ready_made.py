"""Finished characters to start from, kept in each game's optional ready_made.json."""

from collections.abc import Mapping
from typing import Any

from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.file import from_json
from rulesets.core.game import Game


def ready_made(game: Game[Any]) -> Mapping[str, CharacterData]:
    """Return the game's ready-made characters by slug. Each is self-contained."""
    return {row["slug"]: evaluate(from_json(row["character"])).self_contained() for row in _rows(game)}


def book_examples(game: Game[Any]) -> Mapping[str, str]:
    """Return the slugs of those built on an example in the game's chapter, each with a note on what we added."""
    return {row["slug"]: row["from_book"] for row in _rows(game) if "from_book" in row}


def _rows(game: Game[Any]) -> list[dict[str, Any]]:
    return list(game.data("ready_made").get("characters", ()))
