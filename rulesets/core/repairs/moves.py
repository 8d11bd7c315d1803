"""Changes that might help with a problem, the likeliest first. They are guesses, and hold no rule."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.character import Answers, CharacterData, as_whole_number
from rulesets.core.evaluation import Evaluation
from rulesets.core.problems import Problem
from rulesets.core.questions import Choice, Dice, Number, Option, Pick, Picks, Place, Question, Ranks, Text
from rulesets.core.repairs.cuts import cuts
from rulesets.core.repairs.holdings import floors, held, holding
from rulesets.core.values import strip_family

Judge = Callable[[CharacterData, str | None], Evaluation]

DROPS = 9
"""Options tried one at a time."""
PARTNERS = 3
"""Options tried as the other end of a move."""


def moves(evaluation: Evaluation, problem: Problem, judge: Judge) -> Iterator[Answers]:
    question = evaluation.questions.get(problem.key)
    if problem.code == "invalid-ruling":
        yield from ({f"rulings.{key}": None} for key in problem.blame)
    elif question is None or isinstance(question, Dice) or question.locked:
        return
    elif budget := problem.budget:
        yield from _more_budget(evaluation, budget, judge)
        yield from cuts(evaluation, budget, problem.size)
    else:
        yield from _readable(evaluation, question)
        if isinstance(question, Ranks) and problem.blame:
            yield from _rebalanced(question, problem)
        if isinstance(question, Choice):
            for option in [option for option in question.options if option.id in problem.blame][:PARTNERS]:
                yield from _qualified(evaluation, question, option, judge)
            yield from _dropped(question, problem)


def _readable(evaluation: Evaluation, question: Question) -> Iterator[Answers]:
    saved = evaluation.character.answer(question.key)
    if isinstance(question, Ranks | Picks | Pick):
        yield holding(question, {})
    elif isinstance(question, Number):
        readable = question.answer is not None
        yield {question.key: min(max(question.answer, question.least), question.most) if readable else None}
    elif isinstance(question, Place) and isinstance(saved, dict):
        # The highest of the unused scores goes where the player aimed highest.
        unused = sorted((Counter(question.scores) - Counter(question.answer.values())).elements())
        aims = {option.id: as_whole_number(saved.get(option.id)) for option in question.options if not option.chosen}
        wrong = sorted((aim, name) for name, aim in aims.items() if aim is not None)
        placed = {name: score for (_, name), score in zip(reversed(wrong), reversed(unused), strict=False)}
        yield {question.key: question.answer | placed or None}
    elif isinstance(question, Text) and isinstance(saved, str):
        yield {question.key: question.answer[: limits.STORY if question.long else limits.LINE]}
    else:
        yield {question.key: question.answer or None}


def _more_budget(evaluation: Evaluation, budget: Budget, judge: Judge) -> Iterator[Answers]:
    """Learns what one more of the source is worth by trying it."""
    source = evaluation.questions.get(budget.source)
    if not isinstance(source, Number) or source.locked:
        return
    now = source.least if source.answer is None else max(source.answer, source.least)
    probe = judge(evaluation.character.with_answers({source.key: now + 1}), None)
    totals = [other.total for step in probe.steps.values() for other in step.budgets if other.source == source.key]
    if totals and (gain := totals[0] - budget.total) > 0:
        enough = now + math.ceil(-budget.left / gain)
        if enough <= source.most:
            yield {source.key: enough}


def _rebalanced(question: Ranks, problem: Problem) -> Iterator[Answers]:
    """Lowers the rank at fault. Points that must all be spent go to another option."""
    ranks, name, size = held(question), problem.blame[0], math.ceil(problem.size)
    rank = ranks.get(name, 0)
    spare = rank - floors(question).get(name, 0)
    if question.budget and question.budget.exact:
        partners = sorted((other for other in ranks if other != name), key=lambda other: -ranks[other])[:PARTNERS]
        # Spare points go to one below the rank at fault, and of equals any will do.
        laggards = {ranks[other]: other for other in reversed(partners) if ranks[other] < rank}.values()
        # A limit that is a ratio gives way by more than 1 for each point, so less than `size` may do.
        for amount in dict.fromkeys(math.ceil(size / part) for part in (3, 2, 1)):
            for other in partners:
                if amount <= question.budget.left and other in laggards:
                    yield holding(question, {other: ranks[other] + amount})
                elif question.budget.left < amount <= spare:
                    yield holding(question, {name: rank - amount, other: ranks[other] + amount})
    yield holding(question, {name: rank - min(size, spare)})


def _qualified(evaluation: Evaluation, question: Choice, option: Option, judge: Judge) -> Iterator[Answers]:
    """Gets what a chosen entry needs: the entry that it follows, or a higher value."""
    if option.entry is None:
        return
    if (earlier := option.entry.follows) and isinstance(question, Picks) and earlier not in question.answer:
        yield holding(question, {earlier: 1})
        yield holding(question, {earlier: 1, option.id: 0})
    totals = evaluation.values.totals
    for key, least in option.entry.requires.items():
        if (short := int(least - totals.get(key, 0))) > 0:
            yield from _raised(evaluation, question, key, short, judge)
            return


def _raised(evaluation: Evaluation, beside: Question, key: str, short: int, judge: Judge) -> Iterator[Answers]:
    """Raises a value through the ranks of the same stage: creation, or one advance."""
    stage = next(step.advance for step in evaluation.steps.values() if any(beside is q for q in step.questions))
    for step in evaluation.steps.values():
        if step.advance == stage and any(isinstance(q, Ranks) and q.look != "shop" for q in step.questions):
            for question in judge(evaluation.character, step.key).steps[step.key].questions:
                for option in question.options if isinstance(question, Ranks) else ():
                    if strip_family(option.id) == strip_family(key):
                        yield holding(question, {option.id: option.rank + short})


def _dropped(question: Choice, problem: Problem) -> Iterator[Answers]:
    counts, lowest = held(question), floors(question)
    blamed = set(problem.blame)
    suspects = [name for name in reversed(counts) if counts[name] > lowest.get(name, 0)]
    suspects = [name for name in suspects if name in blamed or not blamed]
    if isinstance(question, Ranks):
        # Points that must all be spent are moved, never dropped.
        suspects = [] if question.budget and question.budget.exact else sorted(suspects, key=counts.__getitem__)
    if (size := int(problem.size)) > 1:
        if isinstance(question, Picks) and not blamed:
            yield {question.key: question.answer[:-size] or None}
        else:
            yield holding(question, {name: lowest.get(name, 0) for name in suspects[:size]})
    for name in suspects[:DROPS]:
        one_less = isinstance(question, Picks) and not blamed
        yield holding(question, {name: counts[name] - 1 if one_less else lowest.get(name, 0)})
