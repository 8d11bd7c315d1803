"""Finishes a character, or makes a whole one. It reads questions and verdicts, and knows no game."""

from rulesets.core.generator.config import Archetype, UnknownChoiceError, archetypes, find_game, tier_answers, tiers
from rulesets.core.generator.steps import at_level, fill, generate

__all__ = [
    "Archetype",
    "UnknownChoiceError",
    "archetypes",
    "at_level",
    "fill",
    "find_game",
    "generate",
    "tier_answers",
    "tiers",
]
