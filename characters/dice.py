"""Where a character's dice came from."""

from collections import Counter
from collections.abc import Iterable
from random import SystemRandom

from characters.models import Throw
from rulesets.core.words import counted

CHANCE = SystemRandom()


class DiceLog:
    def __init__(self, throws: Iterable[Throw]) -> None:
        self.throws = list(throws)
        self._sources: dict[str, set[str]] = {}
        self._again: Counter[str] = Counter()
        for throw in self.throws:
            if throw.again:
                self._sources.pop(throw.key, None)
                self._again[throw.key] += 1
            self._sources.setdefault(throw.key, set()).add(throw.source)

    def rolled_here(self, key: str) -> bool:
        return Throw.Source.SERVER in self._sources.get(key, ())

    def mark(self, key: str) -> str:
        return _mark(self._sources.get(key, set()), self._again[key])

    @property
    def summary(self) -> str:
        return _mark(set().union(*self._sources.values()), self._again.total())


def _mark(sources: set[str], again: int) -> str:
    parts = [label for source, label in Throw.Source.choices if source in sources]
    if again:
        parts.append(f"replaced {counted(again, 'time|times')}")
    return ", ".join(parts).capitalize()
