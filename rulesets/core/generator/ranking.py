"""Spending a budget on ranks. A plan is made from the question's prices, and then put to the rules."""

import heapq
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from rulesets.core.character import Answers
from rulesets.core.evaluation import Evaluation
from rulesets.core.generator.draft import Draft, wrongness
from rulesets.core.generator.shares import allowance
from rulesets.core.generator.taste import Taste, may_take, requirements
from rulesets.core.problems import Problem
from rulesets.core.questions import Option, Ranks
from rulesets.core.values import strip_family

ROUNDS = 40
"""Each ends at a raise that the rules refuse."""
MOST_RAISES = 10_000
MENDING_TRIALS = 150
CALLING = 2
"""The rank that a wanted skill reaches before any other is begun."""
SIDELINES = 2
"""Skills taken up beside the archetype's own."""


def ranks(draft: Draft, taste: Taste, key: str) -> None:
    question: Ranks = draft.opened(key)
    strict = key if _is_exact(question) else ""
    weights = _weights(question, taste)
    if strict and wrongness(draft.evaluation, strict):
        _mend(draft, question, weights)
    refused: set[str] = set()
    for _ in range(ROUNDS):
        question = draft.opened(key)
        options = [option for option in raisable(draft, question) if option.id not in refused]
        funds = allowance(draft.evaluation, question, taste.guide)
        plan = _plan(question, options, weights, _musts(draft, question, options, taste), funds)
        taken = draft.take_most(plan, partial(raised, draft, question), strict)
        if taken == len(plan):
            return
        # Where points are shared out, a rank that is too high now may be fine once the others have caught up.
        refused = {plan[taken]} if strict and taken else refused | {plan[taken]}


def raisable(draft: Draft, question: Ranks) -> list[Option]:
    """Leaves alone whatever the file holds that could not be read."""
    saved = draft.character.answer(question.key)
    if not isinstance(saved, type(question.answer) | None):
        return []
    written = saved if isinstance(saved, dict) else {}
    return [o for o in question.options if may_take(o) and written.get(o.id, o.rank) in (0, o.rank)]


def raised(draft: Draft, question: Ranks, names: list[str]) -> Answers:
    """The saved answer with one more rank for each name."""
    saved: Any = draft.character.answer(question.key)
    if question.listed:
        return {question.key: [*(saved or []), *names]}
    now = question.ranks
    higher = {name: now[name] + times for name, times in Counter(names).items()}
    return {question.key: question.answer | (saved or {}) | higher}


def _is_exact(question: Ranks) -> bool:
    return question.budget is not None and question.budget.exact


def _weights(question: Ranks, taste: Taste) -> dict[str, float]:
    """Ranks end up roughly in proportion to these."""
    between, exact = taste.chance.uniform, _is_exact(question)
    weights = {}
    sidelines = SIDELINES if any(map(taste.favours, question.options)) else 3 * SIDELINES
    for place, option in enumerate(taste.ranked(question.options)):
        if taste.wants(option.id):
            weight = between(0.9, 1.1) * 0.9**place
        elif option.entry is None:
            # Not an entry of a list, but a score that every character has.
            weight = between(0.25 if option.floor or not exact else 0.05, 0.6) + 0.15 * taste.likes(option.id)
        elif option.rank or taste.likes(option.id):
            weight = between(0.2, 0.55)
        elif sidelines:
            weight, sidelines = between(0.12, 0.3), sidelines - 1
        else:
            weight = 0.12 * between(0, 1) ** 2
        weights[option.id] = weight
    return weights


def _musts(draft: Draft, question: Ranks, options: list[Option], taste: Taste) -> dict[str, int]:
    """Ranks to reach before any other: what chosen entries require, and a start in whatever matters."""
    short = requirements(draft.evaluation)
    musts = {}
    for option in options:
        if option.entry:
            start = CALLING * taste.wants(option.id)
        else:
            start = int(taste.wants(option.id) or not _is_exact(question))
        musts[option.id] = max(option.rank + short.get(strip_family(option.id), 0), start)
    return musts


def _plan(
    question: Ranks, options: list[Option], weights: Mapping[str, float], musts: Mapping[str, int], funds: float
) -> list[str]:
    """Single raises in order, which use up `funds` exactly where a small change of plan allows it."""
    most = {option.id: option.most for option in options}

    def spend(begun: list[str], without: str = "") -> tuple[float, list[str]]:
        plan, now, left = [], question.ranks, funds

        def buy(name: str) -> None:
            nonlocal left
            left -= float(question.price(name, now[name]))
            now[name] += 1
            plan.append(name)

        def turn(name: str) -> tuple[bool, float, str]:
            # The cube holds the top back, so that a rich character grows broad as well as tall.
            return now[name] >= musts[name], (1 + now[name] + now[name] ** 3 / 50) / (weights[name] or 1e-9), name

        for name in begun:
            buy(name)
        queue = sorted(turn(name) for name in most if name != without)
        while queue and len(plan) < MOST_RAISES:
            name = heapq.heappop(queue)[-1]
            if now[name] < most[name] and question.price(name, now[name]) <= left:
                buy(name)
                heapq.heappush(queue, turn(name))
        return left, plan

    left, plan = spend([])
    if left and funds.is_integer():
        # The last point can matter: a tier may hang on it.
        for name in dict.fromkeys(reversed(plan)):
            last = len(plan) - 1 - plan[::-1].index(name)
            if question.ranks[name] + plan.count(name) > musts[name]:
                over, other = spend(plan[:last] + plan[last + 1 :], without=name)
                if not over:
                    return other
    return plan


def _faults(evaluation: Evaluation) -> list[Problem]:
    return [problem for problem in evaluation.errors if problem.is_fault]


def _mend(draft: Draft, question: Ranks, weights: Mapping[str, float]) -> None:
    """Looks for the few raises that make the player's own choices legal, trying the least wrong first."""
    names = sorted((option.id for option in raisable(draft, question)), key=lambda name: -weights[name])
    best = start = wrongness(draft.evaluation, question.key)
    found = None
    queue: list[tuple[Any, int, list[str], list[Problem]]] = [(start, 0, [], _faults(draft.evaluation))]
    seen: set[tuple[str, ...]] = set()
    while queue and best and len(seen) < MENDING_TRIALS:
        _, _, plan, faults = heapq.heappop(queue)
        for name in names[:MENDING_TRIALS]:
            longer = sorted([*plan, name])
            if tuple(longer) in seen:
                continue
            seen.add(tuple(longer))
            trial = draft.trial(raised(draft, question, longer))
            now = trial.questions[question.key]
            # A raise that no fault answers to leads nowhere.
            if isinstance(now, Ranks) and now.budget and now.budget.left >= 0 and _faults(trial) != faults:
                wrong = wrongness(trial, question.key)
                heapq.heappush(queue, (wrong, len(seen), longer, _faults(trial)))
                if wrong < best and draft.accepts(trial, question.key):
                    best, found = wrong, trial
    if found:
        draft.adopt(found)
