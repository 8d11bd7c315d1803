"""A bounded search from a problem to the few best ways out of it."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.problems import Problem
from rulesets.core.questions import DiceQuestion, Pick, Question, Ranks
from rulesets.core.repairs.candidates import candidates
from rulesets.core.repairs.labels import Alteration, is_superset, list_changes, write_label
from rulesets.core.repairs.proposals import Pitfall, Repair, find_pitfalls
from rulesets.core.words import Amount

OFFERED = 3
FIRST_MOVES = 11
LATER_MOVES = 7
DEPTH = 8
EXTRA_CHANGES = 2
"""How many more changes than the simplest repair another may make, and still be worth reading."""
ENOUGH_EFFORT = 22
"""A search that has a repair stops after this many evaluations."""
MOST_EFFORT = 70
"""A search that has none gives up after this many."""


class _Trial(NamedTuple):
    answers: dict[str, Any]
    evaluation: Evaluation
    outstanding: list[Problem]

    @property
    def distance(self) -> Amount:
        return sum(problem.size for problem in self.outstanding)


class _Offer(NamedTuple):
    loss: float
    changes: list[Alteration]
    repair: Repair
    is_regrettable: bool
    """It leads into a pitfall, or takes away what must be chosen or spent."""


def repairs(evaluation: Evaluation, problem: Problem) -> list[Repair]:
    """Return up to three fixes, least loss first. Each leaves the problem's rule met, and brings no fault or ask."""
    if not problem.is_fault:
        return []
    pitfalls = find_pitfalls(evaluation)
    search = _Search(evaluation, problem)
    causes = (pitfall for pitfall in pitfalls if problem.rule in pitfall.causes)
    guesses = (guess for pitfall in causes for guess in islice(pitfall.propose(), OFFERED))
    # Where a pitfall has caused the problem, its fix keeps all that the player chose.
    found = list(islice((guess for guess in guesses if search.is_solved_by(guess.answers)), 1))
    offers = sorted((_weigh(evaluation, pitfalls, trial) for trial in search.solutions()), key=lambda each: each.loss)
    if found or not all(offer.is_regrettable for offer in offers):
        offers = [offer for offer in offers if not offer.is_regrettable]
    fewest = min((len(offer.changes) for offer in offers), default=0)
    for offer in offers:
        is_roundabout = len(offer.changes) > fewest + EXTRA_CHANGES
        is_needless = any(is_superset(offer.changes, other.changes) for other in offers)
        if not (is_roundabout or is_needless or any(offer.repair.label == each.label for each in found)):
            found.append(offer.repair)
    return [repair.with_id(evaluation.character) for repair in found[:OFFERED]]


def _weigh(evaluation: Evaluation, pitfalls: list[Pitfall], trial: _Trial) -> _Offer:
    after = trial.evaluation
    changes = list_changes(evaluation, after, trial.answers)
    loss = sum(change.loss for change in changes) + _side_effects(evaluation, after)
    known = {(pitfall.key, pitfall.code) for pitfall in pitfalls}
    new = [pitfall for pitfall in find_pitfalls(after) if (pitfall.key, pitfall.code) not in known]
    is_regrettable = any(not pitfall.early for pitfall in new) or any(
        _is_left_open(evaluation.questions.get(key), after.questions.get(key)) for key in trial.answers
    )
    return _Offer(loss + 2 * len(new), changes, Repair(write_label(changes), trial.answers), is_regrettable)


def _is_left_open(before: Question | None, after: Question | None) -> bool:
    """Tell whether a repair has taken away a required pick, or points that must all be spent."""
    if isinstance(before, Ranks) and isinstance(after, Ranks) and before.budget and after.budget:
        return after.exact and after.budget.left > max(0, before.budget.left)
    return isinstance(after, Pick) and after.required and after.answer is None


def _side_effects(before: Evaluation, evaluation: Evaluation) -> float:
    """Weigh the answers that a repair puts out of use, the questions it leaves open, and the budget it leaves idle."""
    unused = sum(before.character.answer(key) is not None for key in before.questions.keys() - evaluation.questions)
    budgets = dict.fromkeys(budget for step in evaluation.steps.values() for budget in step.budgets)
    idle = sum(float(budget.left / budget.total) for budget in budgets if 0 < budget.left <= budget.total)
    return 3 * unused + 4 * idle + 2 * sum(problem.todo for problem in evaluation.errors)


class _Search:
    def __init__(self, evaluation: Evaluation, problem: Problem) -> None:
        self._problem = problem
        objections = list_objections(evaluation)
        targets = [other for other in objections if other is problem or _is_same_rule(evaluation, problem, other)]
        self._tolerated = [other for other in objections if other not in targets]
        self._start = _Trial({}, evaluation, _sort_for_repair(targets))
        self._seen = {"{}"}
        self._effort = 0
        self._solved: list[_Trial] = []

    def is_solved_by(self, answers: dict[str, Any]) -> bool:
        after = evaluate(self._start.evaluation.character.with_answers(answers))
        return not find_new_objections(after, self._tolerated)

    def solutions(self) -> list[_Trial]:
        first = list(islice(self._next_trials(self._start), FIRST_MOVES))
        self._solved += [trial for trial in first if not trial.outstanding]
        begun = [trial for trial in first if trial.outstanding and self._start.outstanding[0] not in trial.outstanding]
        for trial in sorted(begun, key=lambda trial: trial.distance):
            if len(self._solved) < OFFERED:
                self._descend(trial)
        question = self._start.evaluation.questions.get(self._problem.key)
        if not self._solved and question and not isinstance(question, DiceQuestion):
            # The last resort is to start the question again, and it has effort of its own.
            self._effort = min(self._effort, MOST_EFFORT - ENOUGH_EFFORT)
            if cleared := self._try({question.key: None}):
                self._descend(cleared)
        return self._solved

    def _descend(self, trial: _Trial) -> None:
        """Follow the best next move. It may make things worse at first, where one fix calls for another."""
        for _ in range(DEPTH):
            if not trial.outstanding:
                break
            tried = []
            for following in islice(self._next_trials(trial), LATER_MOVES):
                if following.outstanding != trial.outstanding:
                    tried.append(following)
                if following.distance < trial.distance:
                    break
            if not tried:
                return
            trial = min(tried, key=lambda following: following.distance)
        if not trial.outstanding:
            self._solved.append(trial)

    def _next_trials(self, trial: _Trial) -> Iterator[_Trial]:
        for move in candidates(trial.evaluation, trial.outstanding[0], self._judge):
            if self._effort >= (ENOUGH_EFFORT if self._solved else MOST_EFFORT):
                return
            if following := self._try({**trial.answers, **move}):
                yield following

    def _try(self, answers: dict[str, Any]) -> _Trial | None:
        """Evaluate the character with these answers, or return None if they were tried before."""
        character = self._start.evaluation.character
        # Compared as JSON, in which true is not 1.
        answers = {key: answer for key, answer in answers.items() if _json(answer) != _json(character.answer(key))}
        if (mark := _json(answers)) in self._seen:
            return None
        self._seen.add(mark)
        evaluation = self._judge(character.with_answers(answers), None)
        return _Trial(answers, evaluation, _sort_for_repair(find_new_objections(evaluation, self._tolerated)))

    def _judge(self, character: CharacterData, opened: str | None) -> Evaluation:
        self._effort += 1
        return evaluate(character, opened)


def _is_same_rule(evaluation: Evaluation, problem: Problem, other: Problem) -> bool:
    """Tell whether a repair of one problem must fix another too, or else it would only seem to have worked."""
    if other.key != problem.key or not other.is_fault:
        return False
    # The ranks of one question bear on each other. An entry's requirement is a rule of that entry alone.
    if isinstance(evaluation.questions.get(problem.key), Ranks):
        return True
    return bool(problem.rule) and other.rule == problem.rule and problem.code != "unmet"


def _sort_for_repair(problems: list[Problem]) -> list[Problem]:
    """Put overspending first, since points that are not there cannot be moved about."""
    return sorted(problems, key=lambda problem: problem.budget is None)


def list_objections(evaluation: Evaluation) -> list[Problem]:
    """Return the faults and the asks."""
    return [problem for problem in evaluation.problems if problem.is_fault or problem.severity == "ask"]


def find_new_objections(evaluation: Evaluation, tolerated: list[Problem]) -> list[Problem]:
    """Return every fault or ask that is not among the tolerated ones, or has grown."""
    unmatched: dict[object, list[Amount]] = defaultdict(list)
    for problem in sorted(tolerated, key=lambda problem: problem.size):
        unmatched[_identity(problem)].append(problem.size)
    new = []
    for problem in list_objections(evaluation):
        sizes = unmatched[_identity(problem)]
        if sizes and sizes[-1] >= problem.size:
            del sizes[bisect_left(sizes, problem.size)]
        else:
            new.append(problem)
    return new


def _identity(problem: Problem) -> object:
    """Return what stays the same while a problem grows or shrinks."""
    return problem.key, problem.code, problem.rule, problem.blame


def _json(answer: Any) -> str:
    return json.dumps(answer, sort_keys=True)
