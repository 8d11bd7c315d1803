"""Answers that are one option, a list of them, a number or a placing of scores."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rulesets.core.character import Answers
from rulesets.core.generator.draft import CANDIDATES, Draft
from rulesets.core.generator.shares import allowance
from rulesets.core.generator.taste import Taste, may_take
from rulesets.core.questions import Choice, Number, Option, Pick, Picks, Place, Shortcuts

ROUNDS = 30
"""Each ends at an addition that the rules refuse."""
UNBOUNDED_PICKS = 2
"""For a list that has neither a budget nor a limit."""


def number(draft: Draft, taste: Taste, key: str) -> None:
    """Leans to the low end, and climbs from there if the player has spent what only a higher number pays for."""
    question: Number = draft.opened(key)
    suggested = [int(option.id) for option in question.options] or [question.least, question.least + 10]
    bounds = taste.guide.ranges.get(key, (min(suggested), max(suggested)))
    low, high = (min(max(bound, question.least), question.most) for bound in bounds)
    first = round(taste.chance.triangular(low, high, low + (high - low) / 3))
    higher = (min(first + step**2, question.most) for step in range(CANDIDATES))
    draft.take_first({key: number} for number in dict.fromkeys(higher))


def place(draft: Draft, taste: Taste, question: Place) -> None:
    key = question.key
    saved = draft.character.answer(key) or {}
    # Scores that the player has seen stand in the order rolled are an answer too.
    seen = draft.given.questions.get(key)
    if not isinstance(saved, dict) or (not saved and seen and seen.answer):
        return
    scores = Counter(question.scores) - Counter(question.answer.values() if saved else ())
    empty = taste.ranked(option for option in question.options if saved.get(option.id) is None)
    if placed := dict(zip((option.id for option in empty), sorted(scores.elements(), reverse=True), strict=False)):
        draft.take_first([{key: saved | placed}])


def shortcut(draft: Draft, taste: Taste, key: str) -> None:
    question: Shortcuts = draft.opened(key)
    if any(option.chosen for option in question.options):
        return

    def is_open(answer: Any, fill: Any) -> bool:
        if isinstance(answer, list) and isinstance(fill, list):
            return all(answer.count(item) <= fill.count(item) for item in answer)
        return answer is None or (answer or None) == (fill or None)

    def crowds_out(option: Option) -> bool:
        """It would take the place of something that the archetype names itself."""
        filled = [draft.evaluation.questions.get(name) for name in option.fills]
        return any(o.id in taste.archetype.wants for q in filled if isinstance(q, Choice) for o in q.options)

    def additions(option: Option) -> Answers:
        return {name: fill for name, fill in option.fills.items() if fill is not None}

    fitting = [
        option
        for option in question.options
        if may_take(option) and all(is_open(draft.character.answer(name), fill) for name, fill in option.fills.items())
    ]
    favoured = [option for option in fitting if taste.favours(option)]
    candidates = favoured or [option for option in fitting if not crowds_out(option)]
    draft.take_first(map(additions, taste.ranked(candidates)))


def pick(draft: Draft, taste: Taste, key: str) -> None:
    question: Pick = draft.opened(key)
    funds = allowance(draft.evaluation, question, taste.guide)

    def is_dear(option: Option) -> bool:
        return (option.cost or 0) > funds and not taste.wants(option.id)

    options = taste.ranked(option for option in question.options if may_take(option) and not question.refusal(option))
    if not question.required:
        # An optional purchase is made only to taste, unless the character has none.
        options = [o for o in options if not is_dear(o) and (taste.favours(o) or not taste.archetype.likes)]
    draft.take_first({key: question.stored.get(option.id, option.id)} for option in sorted(options, key=is_dear))


def picks(draft: Draft, taste: Taste, key: str) -> None:
    if not isinstance(draft.character.answer(key), list | None):
        return
    refused: set[str] = set()
    order: dict[str, int] = {}
    for _ in range(ROUNDS):
        question: Picks = draft.opened(key)
        order = order or {option.id: place for place, option in enumerate(taste.ranked(question.options))}
        options = [option for option in question.options if may_take(option) and option.id not in refused]
        options.sort(key=lambda option: order.get(option.id, len(order)))
        plan = list(_plan(question, options, allowance(draft.evaluation, question, taste.guide)))
        taken = draft.take_most(plan, lambda names: {key: [*(draft.character.answer(key) or []), *names]})
        if taken == len(plan):
            return
        refused.add(plan[taken])


def _plan(question: Picks, options: list[Option], funds: float) -> Iterator[str]:
    held = list(question.answer)
    most = question.most
    if most is None:
        most = len(held) + len(options) if question.budget else max(question.least, UNBOUNDED_PICKS)
    while len(held) < most:
        needed = len(held) < question.least
        affordable = (option for option in options if needed or (option.cost or 0) <= funds)
        ready = [o for o in affordable if not (o.entry and o.entry.follows and o.entry.follows not in held)]
        if question.repeats:
            # The favourite comes round again, but not every time.
            places = {option.id: place for place, option in enumerate(ready)}
            ready.sort(key=lambda option: 1.5 * held.count(option.id) + places[option.id])
        option = next((option for option in ready if question.repeats or option.id not in held), None)
        if option is None:
            return
        held.append(option.id)
        funds -= float(option.cost or 0)
        yield option.id
