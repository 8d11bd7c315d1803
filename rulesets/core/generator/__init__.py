"""Finishes a character, or makes a whole one. It reads questions and verdicts, and knows no game."""

from rulesets.core.generator.config import Archetype, UnknownChoiceError, archetypes, find_game, tier_answers, tiers
from rulesets.core.generator.steps import at_level, fill, generate, list_due_dice
from rulesets.core.generator.suggestions import (
    StepSuggestions,
    Suggestion,
    list_ideas,
    suggest,
    take_all_suggestions,
    take_suggestions,
)

__all__ = [
    "Archetype",
    "StepSuggestions",
    "Suggestion",
    "UnknownChoiceError",
    "archetypes",
    "at_level",
    "fill",
    "find_game",
    "generate",
    "list_due_dice",
    "list_ideas",
    "suggest",
    "take_all_suggestions",
    "take_suggestions",
    "tier_answers",
    "tiers",
]
