"""What is put to the player: a repair, and a pitfall, which is a legal choice that they are likely to regret."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation


@dataclass(frozen=True)
class Repair:
    """A change that one button makes."""

    label: str
    answers: dict[str, Any]
    """Pass them to `CharacterData.with_answers`."""
    rolls: tuple[str, ...] = ()
    """The keys of the dice to roll afterwards. Only a pitfall's fix has any."""
    id: str = ""
    """What its button posts. It stands for the change itself, so it outlasts a new wording or an unrelated edit."""

    def with_id(self, character: CharacterData) -> "Repair":
        changes = {key: _isolate_change(character.answer(key), answer) for key, answer in self.answers.items()}
        text = json.dumps([changes, self.rolls], sort_keys=True)
        return replace(self, id=hashlib.blake2s(text.encode(), digest_size=8).hexdigest())


def _isolate_change(old: Any, new: Any) -> Any:
    """Return the part of an answer that is new."""
    if isinstance(old, dict) and isinstance(new, dict | None):
        new = new or {}
        return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
    if isinstance(old, list) and isinstance(new, list | None):
        counts = Counter(map(json.dumps, new or ()))
        counts.subtract(map(json.dumps, old))
        return {item: count for item, count in counts.items() if count}
    return new


@dataclass(frozen=True, eq=False)
class Pitfall:
    """A choice that is legal but regrettable. It is no problem of the evaluation, and never stops a character."""

    key: str
    """The question that it belongs to."""
    code: str
    """It tells apart the pitfalls of one question. The wizard leaves out a notice that has the same key and code."""
    message: str
    why: str
    """What the choice costs the player."""
    propose: Callable[[], Iterable[Repair]]
    """Guesses fixes, the best first. It is called only for a pitfall that is shown, and the rules judge each guess."""
    steps: tuple[str, ...] = ()
    """The steps that show it, beside that of its question."""
    early: bool = False
    """The player may just not have got there yet, so a step shows it only once they have been through that step."""
    causes: tuple[str, ...] = ()
    """The rules that may be broken because of it. Its fixes are also tried as repairs of those."""


def find_pitfalls(evaluation: Evaluation) -> list[Pitfall]:
    """Return the character's pitfalls, the gravest first."""
    find = evaluation.game.pitfalls
    found = find(evaluation, evaluation.state) if find else ()
    return [pitfall for pitfall in found if pitfall.key in evaluation.questions]


def was_ever_armed(evaluation: Evaluation) -> bool:
    """Tell whether the character has a weapon, or bought one at creation. One lost in play is no fault of the build."""
    entries = (*evaluation.used.values(), *(holding.entry for holding in evaluation.holdings.values()))
    return any(entry.is_weapon for entry in entries)
