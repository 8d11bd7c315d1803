"""Where a character's dice came from."""

from collections import Counter
from collections.abc import Iterable
from random import SystemRandom

from characters.common.errors import Refused
from characters.models import Character, CreationRoll
from rulesets.core.questions import DiceQuestion
from rulesets.core.words import counted

RANDOM = SystemRandom()


class DiceLog:
    def __init__(self, throws: Iterable[CreationRoll]) -> None:
        self.throws = list(throws)
        self._sources: dict[str, set[str]] = {}
        self._again: Counter[str] = Counter()
        for throw in self.throws:
            if throw.again:
                self._sources.pop(throw.key, None)
                self._again[throw.key] += 1
            self._sources.setdefault(throw.key, set()).add(throw.source)

    def rolled_here(self, key: str) -> bool:
        return CreationRoll.Source.SERVER in self._sources.get(key, ())

    def mark(self, key: str) -> str:
        return _mark(self._sources.get(key, set()), self._again[key])

    @property
    def summary(self) -> str:
        return _mark(set().union(*self._sources.values()), self._again.total())


def check_reroll(character: Character, question: DiceQuestion, *, by_server: bool) -> None:
    """Of dice that the rules allow once, typed faces can be corrected. What the server rolled stands."""
    if question.once and (by_server or DiceLog(character.thrown).rolled_here(question.key)):
        raise Refused(f"{question.label} is rolled only once.")


def _mark(sources: set[str], again: int) -> str:
    parts = [label for source, label in CreationRoll.Source.choices if source in sources]
    if again:
        parts.append(f"replaced {counted(again, 'time|times')}")
    return ", ".join(parts).capitalize()
