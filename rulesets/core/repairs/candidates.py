"""Changes that might fix a problem, the likeliest first. They are guesses, and hold no rule."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.character import Answers, CharacterData, as_whole_number
from rulesets.core.evaluation import Evaluation
from rulesets.core.problems import Problem
from rulesets.core.questions import Choice, DiceQuestion, Number, Option, Pick, Picks, Place, Question, Ranks, Text
from rulesets.core.values import strip_family
from rulesets.core.words import Amount

Judge = Callable[[CharacterData, str | None], Evaluation]
DROPS = 9
"""How many options are dropped one at a time."""
PARTNERS = 3
"""How many options are tried as the receiver of moved points."""
SINGLE_CUTS = 5
"""How many candidates may cut one purchase only."""
PURCHASES_TRIED = 40
"""How many purchases are looked at for those candidates, the latest first."""
FEW = 5
"""A budget's number may always be raised this far."""
MOST_CUTS = 10_000


def candidates(evaluation: Evaluation, problem: Problem, judge: Judge) -> Iterator[Answers]:
    question = evaluation.questions.get(problem.key)
    if problem.code == "invalid-ruling":
        yield from ({f"rulings.{key}": None} for key in problem.blame)
    elif question is None or isinstance(question, DiceQuestion) or question.locked:
        return
    elif budget := problem.budget:
        yield from _raise_budget(evaluation, budget, judge)
        yield from budget_cuts(evaluation, budget, problem.size)
    else:
        yield from _keep_readable_part(evaluation, question)
        if isinstance(question, Ranks) and problem.blame:
            yield from _rebalance(question, problem)
        if isinstance(question, Choice):
            for option in [option for option in question.options if option.id in problem.blame][:PARTNERS]:
                yield from _meet_requirements(evaluation, question, option, judge)
            yield from _drop_options(question, problem)


def _keep_readable_part(evaluation: Evaluation, question: Question) -> Iterator[Answers]:
    saved = evaluation.character.answer(question.key)
    if isinstance(question, Ranks | Picks | Pick):
        yield with_counts(question, {})
    elif isinstance(question, Number):
        if question.answer is None:
            yield {question.key: None}
        elif question.default and question.answer < question.least <= question.default <= question.most:
            yield {question.key: question.default}
        else:
            yield {question.key: min(max(question.answer, question.least), question.most)}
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


def _raise_budget(evaluation: Evaluation, budget: Budget, judge: Judge) -> Iterator[Answers]:
    """Raise the number that sets a budget's total. It learns what one more is worth by trying it.

    It goes no further than twice the number, or its default, since more would make another character of this one.
    """
    source = evaluation.questions.get(budget.source)
    if not isinstance(source, Number) or source.locked:
        return
    now = source.least if source.answer is None else max(source.answer, source.least)
    probe = judge(evaluation.character.with_answers({source.key: now + 1}), None)
    totals = [other.total for step in probe.steps.values() for other in step.budgets if other.source == source.key]
    if totals and (gain := totals[0] - budget.total) > 0:
        enough = now + math.ceil(-budget.left / gain)
        if enough <= min(source.most, max(2 * now, source.default or 0, FEW)):
            yield {source.key: enough}


def _rebalance(question: Ranks, problem: Problem) -> Iterator[Answers]:
    """Lower the rank at fault. Points that must all be spent go to another option."""
    ranks = option_counts(question)
    name = problem.blame[0]
    size = math.ceil(problem.size)
    rank = ranks.get(name, 0)
    spare = rank - question.floors.get(name, 0)
    if question.budget and question.budget.exact:
        partners = sorted((other for other in ranks if other != name), key=lambda other: -ranks[other])[:PARTNERS]
        # Spare points go to one below the rank at fault, and of equals any will do.
        laggards = {ranks[other]: other for other in reversed(partners) if ranks[other] < rank}.values()
        # A limit that is a ratio gives way by more than 1 for each point, so less than `size` may do.
        for amount in dict.fromkeys(math.ceil(size / part) for part in (3, 2, 1)):
            for other in partners:
                if amount <= question.budget.left and other in laggards:
                    yield with_counts(question, {other: ranks[other] + amount})
                elif question.budget.left < amount <= spare:
                    yield with_counts(question, {name: rank - amount, other: ranks[other] + amount})
    yield with_counts(question, {name: rank - min(size, spare)})


def _meet_requirements(evaluation: Evaluation, question: Choice, option: Option, judge: Judge) -> Iterator[Answers]:
    """Get what a chosen entry needs: the entry that it follows, or a higher value."""
    if option.entry is None:
        return
    if (earlier := option.entry.follows) and isinstance(question, Picks) and earlier not in question.answer:
        yield with_counts(question, {earlier: 1})
        yield with_counts(question, {earlier: 1, option.id: 0})
    totals = evaluation.values.totals
    for key, least in option.entry.requires.items():
        if (short := int(least - totals.get(key, 0))) > 0:
            yield from _raise_value(evaluation, question, key, short, judge)


def _raise_value(evaluation: Evaluation, beside: Question, key: str, short: int, judge: Judge) -> Iterator[Answers]:
    """Raise a value through the ranks of the same stage: creation, or one advance."""
    stage = evaluation.step_of[beside.key].advance
    for step in evaluation.steps.values():
        if step.advance == stage and any(isinstance(q, Ranks) and not q.is_shop for q in step.questions):
            for question in judge(evaluation.character, step.key).steps[step.key].questions:
                for option in question.options if isinstance(question, Ranks) else ():
                    if strip_family(option.id) == strip_family(key):
                        yield with_counts(question, {option.id: option.rank + short})


def _drop_options(question: Choice, problem: Problem) -> Iterator[Answers]:
    counts = option_counts(question)
    lowest = question.floors
    blamed = set(problem.blame)
    suspects = [name for name in reversed(counts) if counts[name] > lowest.get(name, 0)]
    suspects = [name for name in suspects if name in blamed or not blamed]
    if isinstance(question, Ranks):
        # Points that must all be spent are moved, never dropped.
        suspects = [] if question.exact else sorted(suspects, key=counts.__getitem__)
    if (size := int(problem.size)) > 1:
        if isinstance(question, Picks) and not blamed:
            yield {question.key: question.answer[:-size] or None}
        else:
            yield with_counts(question, {name: lowest.get(name, 0) for name in suspects[:size]})
    for name in suspects[:DROPS]:
        one_less = isinstance(question, Picks) and not blamed
        yield with_counts(question, {name: counts[name] - 1 if one_less else lowest.get(name, 0)})


@dataclass(frozen=True, eq=False)
class Purchase:
    question: Choice
    option: Option
    count: int

    def refund(self, count: int) -> Amount:
        """Return what comes back on going from this count to one less."""
        if isinstance(self.question, Ranks):
            return self.question.price(self.option.id, count - 1)
        return self.option.cost or 0


def budget_cuts(
    evaluation: Evaluation, budget: Budget, over: Amount, spared: Evaluation | None = None
) -> Iterator[Answers]:
    """Yield ways to take `over` back from the questions that draw on a budget.

    Options that were raised since the evaluation `spared` are left alone.
    """
    purchases = []
    for key in reversed(budget.charges):
        question = evaluation.questions.get(key)
        if isinstance(question, Number) and question.answer:
            yield {key: max(question.least, question.answer - int(over)) or None}
        elif isinstance(question, Choice):
            counts = option_counts(question)
            earlier = option_counts(spared.questions[key]) if spared and key in spared.questions else counts
            bought = (
                option
                for option in reversed(question.options)
                if option.floor < counts.get(option.id, 0) <= earlier.get(option.id, 0)
            )
            purchases += [Purchase(question, option, counts[option.id]) for option in bought]
    # Among equals the highest rank goes first, since it is missed least.
    purchases.sort(key=lambda purchase: -purchase.count)
    singles = [found for purchase in purchases[:PURCHASES_TRIED] if (found := _trim([purchase], over, costliest=True))]
    mixed = [found for costliest in (True, False) if (found := _trim(purchases, over, costliest=costliest))]
    if singles and over > budget.total:
        mixed = []  # One number is so far off that it was mistyped, and the other purchases are not to blame.
    singles.sort(key=lambda found: found[0])
    for _, kept in sorted(singles[:SINGLE_CUTS] + mixed, key=lambda found: found[0]):
        yield _answers_after_cuts(kept)


def _trim(purchases: list[Purchase], over: Amount, *, costliest: bool) -> tuple[Amount, dict[Purchase, int]] | None:
    """Cut one rank or piece at a time until `over` is back. Return the refund and the counts that changed."""
    sign = -1 if costliest else 1
    # Among equal prices the highest count is cut first, so that no one purchase is wiped out.
    queue = [(sign * each.refund(each.count), -each.count, place) for place, each in enumerate(purchases)]
    heapq.heapify(queue)
    kept: dict[Purchase, int] = {}
    passed: list[tuple[Amount, int]] = []
    back: Amount = 0
    for _ in range(MOST_CUTS):
        if not queue:
            break
        price, _, place = heapq.heappop(queue)
        price *= sign
        purchase = purchases[place]
        if back + price > over:
            passed.append((price, place))
        elif price:
            back += price
            kept[purchase] = count = kept.get(purchase, purchase.count) - 1
            if back == over:
                return back, kept
            if count > purchase.option.floor:
                heapq.heappush(queue, (sign * purchase.refund(count), -count, place))
    if not passed:
        return None
    # No exact fit: end with the smallest cut that is enough, and take back the cuts that it makes needless.
    price, place = min(passed)
    last = purchases[place]
    kept[last] = kept.get(last, last.count) - 1
    back += price
    for purchase in kept:
        while kept[purchase] < purchase.count and back - (price := purchase.refund(kept[purchase] + 1)) >= over:
            kept[purchase] += 1
            back -= price
    return back, {purchase: count for purchase, count in kept.items() if count < purchase.count}


def _answers_after_cuts(kept: dict[Purchase, int]) -> Answers:
    answers: dict[str, Any] = {}
    for question in {cut.question.key: cut.question for cut in kept}.values():
        counts = {cut.option.id: count for cut, count in kept.items() if cut.question is question}
        answers |= with_counts(question, counts)
    return answers


def option_counts(question: Question) -> dict[str, int]:
    """Return the readable part of an answer as a count for each option, so that ranks and picks are edited alike."""
    if isinstance(question, Ranks):
        return {
            option.id: max(option.floor, min(option.rank, option.most))
            for option in question.options
            if option.rank or option.floor
        }
    if isinstance(question, Picks):
        return dict(Counter(question.answer))
    return {question.answer: 1} if isinstance(question, Pick) and question.answer else {}


def with_counts(question: Question, changes: Mapping[str, int]) -> dict[str, Any]:
    """Return the answer in which these options have these counts, and the rest are as they were."""
    counts = option_counts(question) | dict(changes)
    if isinstance(question, Ranks):
        # A rank that came free is no part of the answer.
        lowest = question.floors
        bought = {name: rank for name, rank in counts.items() if rank > lowest[name] or name in question.answer}
        return {question.key: question.store(bought) or None}
    names = list(Counter(counts).elements())
    return {question.key: (names if isinstance(question, Picks) else next(iter(names), None)) or None}
