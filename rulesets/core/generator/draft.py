"""The character being filled. It takes a change only where the rules find nothing more against it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from random import Random
from typing import Any

from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.questions import Dice, Question
from rulesets.core.words import Amount

CANDIDATES = 20


def objections(evaluation: Evaluation, strict: str = "") -> dict[tuple[str, str], Amount]:
    """The size of the broken rules and of the asks at each question. At `strict`, blamed todos count as well."""
    sizes: dict[tuple[str, str], Amount] = defaultdict(int)
    for problem in evaluation.problems:
        blamed = problem.key == strict and problem.todo and problem.blame
        if problem.broken or problem.severity == "ask" or blamed:
            sizes[problem.key, problem.severity] += problem.size
    return sizes


def wrongness(evaluation: Evaluation, strict: str = "") -> Amount:
    return sum(size for (_, severity), size in objections(evaluation, strict).items() if severity == "error")


class Draft:
    def __init__(self, evaluation: Evaluation, given: Evaluation, chance: Random) -> None:
        """`given` is the character as the player left it."""
        self.evaluation = evaluation
        self.given = given
        self.chance = chance
        self.step = ""
        self._is_open = False
        self._answered = [key for key in given.questions if given.character.answer(key) is not None]

    @property
    def character(self) -> CharacterData:
        return self.evaluation.character

    def enter(self, step: str) -> None:
        self.step, self._is_open = step, False

    def opened(self, key: str) -> Any:
        """A question of the current step with all of its options. They are described only on demand."""
        if not self._is_open:
            self.evaluation, self._is_open = evaluate(self.character, self.step), True
        return self.evaluation.questions[key]

    def is_blank(self, question: Question) -> bool:
        saved = self.character.answer(question.key)
        return saved is None or (isinstance(saved, str) and not saved.strip())

    def adopt(self, evaluation: Evaluation) -> None:
        self.evaluation, self._is_open = evaluation, False

    def trial(self, answers: Answers) -> Evaluation:
        return evaluate(self.character.with_answers(answers))

    def accepts(self, trial: Evaluation, strict: str = "") -> bool:
        """A change may not break a rule, raise an ask, or put one of the player's answers out of use."""
        allowed = objections(self.evaluation, strict)
        return all(size <= allowed.get(at, 0) for at, size in objections(trial, strict).items()) and all(
            key in trial.questions for key in self._answered if key in self.evaluation.questions
        )

    def take_first(self, candidates: Iterable[Answers]) -> bool:
        """Takes the first that is accepted; or where a rule is broken already, the first that mends most."""
        best = None
        for answers in islice(candidates, CANDIDATES):
            trial = self.trial(answers)
            if self.accepts(trial) and (best is None or wrongness(trial) < wrongness(best)):
                best = trial
                if not wrongness(best):
                    break
        if best:
            self.adopt(best)
        return best is not None

    def take_most(self, plan: list[str], answers: Callable[[list[str]], Answers], strict: str = "") -> int:
        """Takes a plan up to an addition that is not accepted, found by halving. Returns how many it took."""
        best, good, bad, length = None, 0, len(plan) + 1, len(plan)
        while length > good:
            trial = self.trial(answers(plan[:length]))
            if self.accepts(trial, strict):
                best, good = trial, length
            else:
                bad = length
            length = (good + bad) // 2
        if best:
            self.adopt(best)
        return good

    def throw(self, questions: Iterable[Dice]) -> None:
        """Whatever the dice show stands, so this is the one change that is not judged first."""
        thrown = {}
        for question in questions:
            faces = self.character.answer(question.key) or []
            if question.missing(faces):
                thrown[question.key] = question.completed(faces, self.chance)
        if thrown:
            self.adopt(self.trial(thrown))
