"""How much one character would like each option."""

from collections.abc import Iterable
from random import Random
from typing import Any

from rulesets.core.evaluation import Evaluation
from rulesets.core.generator.guide import Archetype, Guide
from rulesets.core.questions import Choice, Option
from rulesets.core.values import strip_family

NOBODY = Archetype(id="", name="")
"""Stands in where a game has no archetypes."""


def may_take(option: Option) -> bool:
    return not (option.closed or option.odd) and (option.entry is None or option.entry.source != "custom")


def requirements(evaluation: Evaluation) -> dict[str, int]:
    """How far each value is below what the chosen entries require."""
    short: dict[str, int] = {}
    for question in evaluation.questions.values():
        for option in question.options if isinstance(question, Choice) else ():
            for key, least in option.entry.requires.items() if option.chosen and option.entry else ():
                short[strip_family(key)] = max(
                    short.get(strip_family(key), 0), int(least - evaluation.values.totals.get(key, 0))
                )
    return short


class Taste:
    def __init__(self, guide: Guide, archetype: Archetype, chance: Random) -> None:
        self.guide = guide
        self.archetype = archetype
        self.chance = chance
        self.answers: dict[str, Any] = guide.answers | archetype.answers
        self.lines = guide.lines | archetype.lines
        self._wants = {name: place for place, name in enumerate(archetype.wants)}
        self._likes = frozenset((*guide.likes, *archetype.likes))

    def wants(self, key: str) -> bool:
        return key in self._wants or strip_family(key) in self._wants

    def likes(self, key: str) -> bool:
        return key in self._likes or strip_family(key) in self._likes

    def favours(self, option: Option) -> bool:
        return self.wants(option.id) or self.likes(option.id)

    def ranked(self, options: Iterable[Option]) -> list[Option]:
        """Wanted ones in order of importance, then the rest with a lean to what is liked. Each call differs."""
        return sorted(options, key=lambda option: -self._appeal(option))

    def _appeal(self, option: Option) -> float:
        if self.wants(option.id):
            # An option named in full comes before one that only shares its last part.
            return 1000 - self._wants.get(option.id, self._wants.get(strip_family(option.id), 0) + 0.5)
        effects = [(name.lower(), change) for name, _, change in option.scores]
        if option.entry:
            effects += [*option.entry.bonuses.items(), *dict.fromkeys(option.entry.requires, 1).items()]
        fit = sum(max(-2, min(change, 2)) * (2 * self.wants(key) + self.likes(key)) for key, change in effects)
        return 0.7 * self.likes(option.id) + max(-0.6, min(0.1 * fit, 0.3)) + self.chance.random()
