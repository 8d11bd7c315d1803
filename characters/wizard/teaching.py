"""What the wizard says to a player who has not read the book."""

from collections.abc import Iterator
from typing import NamedTuple

from rulesets.core.evaluation import Evaluation
from rulesets.core.questions import Choice, Step
from rulesets.core.words import figure

MOST_STRENGTHS = 3
"""The most values of one group that are named as strengths."""


class Strength(NamedTuple):
    label: str
    shown: str
    """The number as the sheet prints it, so that a bonus is not taken for a rank."""
    use: str


def find_strengths(evaluation: Evaluation) -> Iterator[Strength]:
    """Yield what a character is good at: the highest values that stand above their group's average."""
    library = evaluation.library
    totals = evaluation.values.totals
    shown = {line.value.key: line.shown for each in evaluation.sheet.sections for line in each.lines if line.value}
    for group in evaluation.game.meanings.strengths:
        # An untrained skill counts as 0, but an attribute that this character lacks does not count.
        scores = {key: totals.get(key, 0) for key in library.expand(group) if key in totals or key not in group}
        above = [key for key, score in scores.items() if score > 0 and score * len(scores) > sum(scores.values())]
        for key in sorted(above, key=lambda key: -scores[key])[:MOST_STRENGTHS]:
            yield Strength(library.label(key), shown.get(key, figure(totals[key])), library.meaning(key).short)


def list_option_texts(step: Step) -> Iterator[str]:
    """Yield all that a step's options say. Their terms are listed once below them, for the keyboard to reach."""
    for question in step.questions:
        for option in question.options if isinstance(question, Choice) else ():
            yield option.text
            yield from option.facts
