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
    """A character's creation rolls, and where the dice that stand came from."""

    def __init__(self, rolls: Iterable[CreationRoll]) -> None:
        self.rolls = list(rolls)
        self._sources: dict[str, set[str]] = {}
        self._rerolls: Counter[str] = Counter()
        for roll in self.rolls:
            if roll.again:
                self._sources.pop(roll.key, None)
                self._rerolls[roll.key] += 1
            self._sources.setdefault(roll.key, set()).add(roll.source)

    def rolled_here(self, key: str) -> bool:
        return CreationRoll.Source.SERVER in self._sources.get(key, ())

    def describe(self, key: str) -> str:
        return _describe(self._sources.get(key, set()), self._rerolls[key])

    @property
    def summary(self) -> str:
        return _describe(set().union(*self._sources.values()), self._rerolls.total())


def check_reroll(character: Character, question: DiceQuestion, *, by_server: bool) -> None:
    """Refuse to replace dice that the rules allow once. Typed faces can be corrected, but the server's stand."""
    if question.once and (by_server or DiceLog(character.logged_rolls).rolled_here(question.key)):
        raise Refused(f"{question.label} is rolled only once.")


def _describe(sources: set[str], rerolls: int) -> str:
    parts = [label for source, label in CreationRoll.Source.choices if source in sources]
    if rerolls:
        parts.append(f"replaced {counted(rerolls, 'time|times')}")
    return ", ".join(parts).capitalize()
