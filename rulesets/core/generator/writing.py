"""Written answers, drawn from the game's lists."""

from typing import Any

from rulesets.core.generator.taste import Taste
from rulesets.core.questions import Lines, Text

SYLLABLES = (
    ("Al", "Bren", "Cor", "Dar", "El", "Fen", "Gal", "Hal", "Is", "Jor", "Kel", "Lor", "Mar", "Nor", "Os", "Tam"),
    ("a", "an", "ek", "en", "eth", "ia", "ic", "in", "is", "o", "on", "ow", "ra", "ric", "us", "wyn"),
)
CONCEPTS = ("A drifter with a past", "A veteran looking for a cause", "A newcomer with something to prove")
UNDECIDED = "To be decided"
"""For an answer that the rules need, and that the game gives no lines for."""


def text(question: Text, taste: Taste) -> str:
    """Empty where there is nothing worth writing."""
    if question.key == "name":
        named = taste.archetype if taste.archetype.names else taste.guide
        joiner = named.joiner if named.names else ""
        return joiner.join(taste.chance.choice(parts) for parts in named.names or SYLLABLES)
    lines = (taste.archetype.concepts or CONCEPTS) if question.key == "concept" else _lines(question.key, taste)
    return taste.chance.choice(lines) if lines else UNDECIDED * question.required


def rows(question: Lines, taste: Taste) -> list[Any]:
    """The rows to add, to reach the least that the rules ask for."""
    written = {str(row).casefold() for row in question.answer}
    if len(written) >= question.least:
        return []
    lines = _lines(question.key, taste)
    spare = [*taste.chance.sample(lines, len(lines)), *(f"{UNDECIDED} ({n + 1})" for n in range(question.least))]
    new = [line for line in spare if line.casefold() not in written][: question.least - len(written)]
    return [{next(iter(question.columns)): line} for line in new] if question.columns else list(new)


def _lines(key: str, taste: Taste) -> tuple[str, ...]:
    """Those for "keyterms.old-dread" itself, or else for all "keyterms"."""
    if key.startswith("advances."):
        key = key.split(".", 2)[2]
    return taste.lines.get(key) or taste.lines.get(key.partition(".")[0], ())
