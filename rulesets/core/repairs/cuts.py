"""Ways to take an amount back from the questions that draw on a budget."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rulesets.core.budget import Budget
from rulesets.core.character import Answers
from rulesets.core.evaluation import Evaluation
from rulesets.core.questions import Choice, Number, Option, Ranks
from rulesets.core.repairs.holdings import held, holding
from rulesets.core.words import Amount

SINGLES = 5
"""Candidates that touch one purchase only."""
WEIGHED = 40
"""Purchases looked at for those candidates, the latest first."""
MOST_CUTS = 10_000


@dataclass(frozen=True, eq=False)
class Purchase:
    question: Choice
    option: Option
    count: int

    def refund(self, count: int) -> Amount:
        """What comes back on going from this count to one less."""
        if isinstance(self.question, Ranks):
            return self.question.price(self.option.id, count - 1)
        return self.option.cost or 0


_Counts = dict[Purchase, int]


def cuts(evaluation: Evaluation, budget: Budget, over: Amount) -> Iterator[Answers]:
    purchases = []
    for key in reversed(budget.charges):
        question = evaluation.questions.get(key)
        if isinstance(question, Number) and question.answer:
            yield {key: max(question.least, question.answer - int(over)) or None}
        elif isinstance(question, Choice):
            counts = held(question)
            bought = (option for option in reversed(question.options) if counts.get(option.id, 0) > option.floor)
            purchases += [Purchase(question, option, counts[option.id]) for option in bought]
    # Among equals the highest rank goes first, since it is missed least.
    purchases.sort(key=lambda purchase: -purchase.count)
    singles = [found for purchase in purchases[:WEIGHED] if (found := _trim([purchase], over, dearest=True))]
    mixed = [found for dearest in (True, False) if (found := _trim(purchases, over, dearest=dearest))]
    singles.sort(key=lambda found: found[0])
    for _, kept in sorted(singles[:SINGLES] + mixed, key=lambda found: found[0]):
        yield _answers(kept)


def _trim(purchases: list[Purchase], over: Amount, *, dearest: bool) -> tuple[Amount, _Counts] | None:
    """Cuts one rank or piece at a time until `over` is back. Returns the refund and the counts that changed."""
    sign = -1 if dearest else 1
    queue = [(sign * purchase.refund(purchase.count), place) for place, purchase in enumerate(purchases)]
    heapq.heapify(queue)
    kept: _Counts = {}
    passed: list[tuple[Amount, int]] = []
    back: Amount = 0
    for _ in range(MOST_CUTS):
        if not queue:
            break
        price, place = heapq.heappop(queue)
        price, purchase = sign * price, purchases[place]
        if back + price > over:
            passed.append((price, place))
        elif price:
            back += price
            kept[purchase] = count = kept.get(purchase, purchase.count) - 1
            if back == over:
                return back, kept
            if count > purchase.option.floor:
                heapq.heappush(queue, (sign * purchase.refund(count), place))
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


def _answers(kept: _Counts) -> Answers:
    questions = {purchase.question.key: purchase.question for purchase in kept}
    answers: dict[str, Any] = {}
    for question in questions.values():
        answers |= holding(question, {cut.option.id: count for cut, count in kept.items() if cut.question is question})
    return answers
