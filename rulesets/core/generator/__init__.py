"""Finishes a character, or makes a whole one. It reads questions and verdicts, and knows no game."""

from rulesets.core.generator.filling import at_level, fill, generate
from rulesets.core.generator.guide import Archetype, UnknownChoiceError, archetypes, find_game, tier_answers, tiers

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
