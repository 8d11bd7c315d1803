"""Telling whether a change removed a problem, and whether it brought another."""

import re
from collections import defaultdict

from rulesets.core.evaluation import Evaluation
from rulesets.core.problems import Problem
from rulesets.core.words import Amount

_Identity = tuple[str, tuple[str, ...], str]
_FIGURES = re.compile(r"-?\d[\d,.]*")


def is_fault(problem: Problem) -> bool:
    """Something that the player chose is wrong, or will be unless they make up for it."""
    return problem.severity == "error" and (problem.broken or bool(problem.blame))


def _identity(problem: Problem) -> _Identity:
    # The same complaint with other numbers in it is the same problem.
    return problem.key, problem.blame, _FIGURES.sub("#", problem.message)


class Baseline:
    """The problems that a repair may leave: those that stood beside its own, and no larger than they were."""

    def __init__(self, evaluation: Evaluation, target: Problem) -> None:
        others = list(evaluation.problems)
        others.remove(target)
        self._sizes: dict[_Identity, list[Amount]] = defaultdict(list)
        for problem in others:
            self._sizes[_identity(problem)].append(problem.size)

    def outstanding(self, evaluation: Evaluation) -> list[Problem]:
        """The target if it is still there, and every fault or ask that is new or has grown."""
        unmatched = {identity: sorted(sizes) for identity, sizes in self._sizes.items()}
        outstanding = []
        for problem in evaluation.problems:
            if is_fault(problem) or problem.severity == "ask":
                sizes = unmatched.get(_identity(problem), [])
                if (match := next((size for size in sizes if size >= problem.size), None)) is None:
                    outstanding.append(problem)
                else:
                    sizes.remove(match)
        return outstanding
