"""What the wizard says to a player who has not read the book."""

from collections.abc import Iterator

from rulesets.core.evaluation import Evaluation
from rulesets.core.meanings import Meaning
from rulesets.core.questions import Choice, Step
from rulesets.core.values import Value

MOST_STRENGTHS = 3
"""The most values of one group that are named as strengths."""


def find_strengths(evaluation: Evaluation) -> Iterator[tuple[Value, Meaning]]:
    """Yield what a character is good at: the highest values that stand above their group's average."""
    library = evaluation.library
    totals = evaluation.values.totals
    for group in evaluation.game.meanings.strengths:
        # An untrained skill counts as 0, but an attribute that this character lacks does not count.
        scores = {key: totals.get(key, 0) for key in library.expand(group) if key in totals or key not in group}
        above = [key for key, score in scores.items() if score > 0 and score * len(scores) > sum(scores.values())]
        for key in sorted(above, key=lambda key: -scores[key])[:MOST_STRENGTHS]:
            yield evaluation.values[key], library.meaning(key)


def list_option_texts(step: Step) -> Iterator[str]:
    """Yield all that a step's options say. Their terms are listed once below them, for the keyboard to reach."""
    for question in step.questions:
        for option in question.options if isinstance(question, Choice) else ():
            yield option.text
            yield from option.facts
