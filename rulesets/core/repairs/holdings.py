"""What an answer holds, as a count for each option, so that ranks, lists and single picks are edited alike."""

from collections import Counter
from collections.abc import Mapping

from rulesets.core.character import Answers
from rulesets.core.questions import Pick, Picks, Question, Ranks


def held(question: Question) -> dict[str, int]:
    """The readable part of the answer, within each option's own bounds."""
    if isinstance(question, Ranks):
        return {
            option.id: max(option.floor, min(option.rank, option.most))
            for option in question.options
            if option.rank or option.floor
        }
    if isinstance(question, Picks):
        return dict(Counter(question.answer))
    return {question.answer: 1} if isinstance(question, Pick) and question.answer else {}


def floors(question: Question) -> dict[str, int]:
    options = question.options if isinstance(question, Ranks) else ()
    return {option.id: option.floor for option in options}


def holding(question: Question, changes: Mapping[str, int]) -> Answers:
    """The answer in which these options have these counts, and the rest are as they were."""
    counts = held(question) | dict(changes)
    if isinstance(question, Ranks):
        # A rank that came free is no part of the answer.
        lowest = floors(question)
        bought = {name: rank for name, rank in counts.items() if rank > lowest[name] or name in question.answer}
        return {question.key: question.store(bought) or None}
    names = list(Counter(counts).elements())
    return {question.key: (names if isinstance(question, Picks) else next(iter(names), None)) or None}
