"""The character being filled, which takes a change only where the rules find nothing new against it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from random import Random
from typing import Any

from rulesets.core.character import Answers, CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.generator.config import GeneratorConfig
from rulesets.core.questions import Choice, DiceQuestion, Number, Question
from rulesets.core.words import Amount

CANDIDATES = 20


def objection_sizes(evaluation: Evaluation, strict: str = "") -> dict[tuple[str, str], Amount]:
    """Sum the broken rules and the asks at each question. At the question `strict`, todos with blame count too."""
    sizes: dict[tuple[str, str], Amount] = defaultdict(int)
    for problem in evaluation.problems:
        blamed = problem.key == strict and problem.todo and problem.blame
        if problem.broken or problem.severity == "ask" or blamed:
            sizes[problem.key, problem.severity] += problem.size
    return sizes


def error_size(evaluation: Evaluation, strict: str = "") -> Amount:
    return sum(size for (_, severity), size in objection_sizes(evaluation, strict).items() if severity == "error")


class CharacterDraft:
    def __init__(self, evaluation: Evaluation, given: Evaluation, chance: Random) -> None:
        """`given` is the character as the player left it."""
        self.evaluation = evaluation
        self.given = given
        self.chance = chance
        self._answered = [key for key in given.questions if given.character.answer(key) is not None]

    @property
    def character(self) -> CharacterData:
        return self.evaluation.character

    def opened(self, key: str) -> Any:
        """Return a question with all of its options, which only the open step describes."""
        step = self.evaluation.step_of[key].key
        if self.evaluation.opened != step:
            self.evaluation = evaluate(self.character, step)
        return self.evaluation.questions[key]

    def is_blank(self, question: Question) -> bool:
        saved = self.character.answer(question.key)
        return saved is None or (isinstance(saved, str) and not saved.strip())

    def evaluate_with(self, answers: Answers) -> Evaluation:
        return evaluate(self.character.with_answers(answers))

    def accepts(self, trial: Evaluation, strict: str = "") -> bool:
        """Tell whether a change breaks no rule, raises no ask, and puts none of the player's answers out of use."""
        allowed = objection_sizes(self.evaluation, strict)
        return all(size <= allowed.get(at, 0) for at, size in objection_sizes(trial, strict).items()) and all(
            key in trial.questions for key in self._answered if key in self.evaluation.questions
        )

    def take_first(self, candidates: Iterable[Answers]) -> bool:
        """Take the first accepted candidate. Where a rule is already broken, it takes the one that fixes most."""
        best = None
        for answers in islice(candidates, CANDIDATES):
            trial = self.evaluate_with(answers)
            if self.accepts(trial) and (best is None or error_size(trial) < error_size(best)):
                best = trial
                if not error_size(best):
                    break
        self.evaluation = best or self.evaluation
        return best is not None

    def take_plan(self, plan: list[str], answers: Callable[[list[str]], Answers], strict: str = "") -> int:
        """Take a plan up to an addition that is not accepted, found by halving. Return how many it took."""
        best = self.evaluation
        good = 0
        length = len(plan)
        bad = length + 1
        while length > good:
            trial = self.evaluate_with(answers(plan[:length]))
            if self.accepts(trial, strict):
                best = trial
                good = length
            else:
                bad = length
            length = (good + bad) // 2
        self.evaluation = best
        return good

    def throw(self, questions: Iterable[DiceQuestion]) -> None:
        """Roll the missing dice. They always stand, so this is the one change that is not judged first."""
        thrown = {}
        for question in questions:
            faces = self.character.answer(question.key) or []
            if question.missing(faces):
                thrown[question.key] = question.completed(faces, self.chance)
        if thrown:
            self.evaluation = self.evaluate_with(thrown)


def budget_share(evaluation: Evaluation, question: Choice, config: GeneratorConfig) -> float:
    """Return what is left of a question's budget, less the shares of the questions that are still to come."""
    budget = question.budget
    if budget is None:
        return float("inf")
    keys = [key for key in budget.charges if not isinstance(evaluation.questions.get(key), Number)]
    weights = {key: config.shares.get(key.rpartition(".")[2], 1) for key in keys}
    place = keys.index(question.key)
    # An earlier question has had its turn, unless it is still empty and has a problem or a notice.
    remarked = {problem.key for problem in evaluation.problems}
    waiting = [key for key in keys[:place] if key in remarked and not budget.charges[key]] + keys[place + 1 :]
    each = float(budget.total) / sum(weights.values())
    return float(budget.left) - sum(max(0, weights[key] * each - float(budget.charges[key])) for key in waiting)
