"""Spends a budget on ranks or gear. A plan is made from the question's prices, and then put to the rules."""

import heapq
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from rulesets.core.character import Answers
from rulesets.core.evaluation import Evaluation
from rulesets.core.generator.draft import CharacterDraft, budget_share, error_size
from rulesets.core.generator.preferences import Preferences, may_take, unmet_requirements
from rulesets.core.problems import Problem
from rulesets.core.questions import Option, Ranks
from rulesets.core.values import strip_family

ROUNDS = 40
"""How many plans are made for one question. A new one is made whenever the rules refuse a raise."""
MOST_RAISES = 10_000
MOST_FIX_TRIALS = 150
WANTED_RANK = 2
"""A wanted skill reaches this rank before any other is begun."""
PLAIN_SKILLS = 6
"""How many skills are taken up where the archetype favours none."""
GEAR_COUNT = (6, 9)
"""The fewest and the most different things to aim for."""
RESERVE = 0.1
"""The part of the purse that only a wanted thing may touch."""


def buy_ranks(draft: CharacterDraft, preferences: Preferences, key: str) -> None:
    question: Ranks = draft.opened(key)
    strict = key if question.exact else ""
    weights = _draw_weights(question, preferences)
    if strict and error_size(draft.evaluation, strict):
        _fix_by_raising(draft, question, weights)
    refused: set[str] = set()
    for _ in range(ROUNDS):
        question = draft.opened(key)
        options = [option for option in _raisable_options(draft, question) if option.id not in refused]
        funds = budget_share(draft.evaluation, question, preferences.config)
        plan = _plan_raises(question, options, weights, _minimum_ranks(draft, question, options, preferences), funds)
        taken = draft.take_plan(plan, partial(_answer_with_raises, draft, question), strict)
        if taken == len(plan):
            return
        # Where points are shared out, a rank that is too high now may be fine once the others have caught up.
        refused = {plan[taken]} if strict and taken else refused | {plan[taken]}


def _raisable_options(draft: CharacterDraft, question: Ranks) -> list[Option]:
    """Return the options that may be raised. One whose saved rank could not be read is left alone."""
    saved = draft.character.answer(question.key)
    if not isinstance(saved, type(question.answer) | None):
        return []
    written = saved if isinstance(saved, dict) else {}
    return [o for o in question.options if may_take(o) and written.get(o.id, o.rank) in (0, o.rank)]


def _answer_with_raises(draft: CharacterDraft, question: Ranks, names: list[str]) -> Answers:
    """Return the saved answer with one more rank for each name."""
    saved: Any = draft.character.answer(question.key)
    if question.listed:
        return {question.key: [*(saved or []), *names]}
    now = question.ranks
    higher = {name: now[name] + times for name, times in Counter(names).items()}
    return {question.key: question.answer | (saved or {}) | higher}


def _draw_weights(question: Ranks, preferences: Preferences) -> dict[str, float]:
    """Draw a weight for each option. Ranks end up roughly in proportion to the weights."""
    between = preferences.chance.uniform
    weights = {}
    extras = preferences.extra_skills if any(map(preferences.favours, question.options)) else PLAIN_SKILLS
    for place, option in enumerate(preferences.ranked(question.options)):
        if preferences.wants(option.id):
            weight = between(0.9, 1.1) * 0.9**place
        elif option.entry is None:
            # Not an entry of a list, but a score that every character has.
            least = 0.05 if question.exact and not option.floor else 0.25
            weight = between(least, 0.6) + 0.15 * preferences.likes(option.id)
        elif option.rank or preferences.likes(option.id):
            weight = between(0.2, 0.55)
        elif extras:
            weight = between(0.12, 0.3)
            extras -= 1
        else:
            weight = 0.12 * between(0, 1) ** 2
        weights[option.id] = weight
    return weights


def _minimum_ranks(
    draft: CharacterDraft, question: Ranks, options: list[Option], preferences: Preferences
) -> dict[str, int]:
    """Return the ranks to reach first: what chosen entries require, and a start in whatever matters."""
    short = unmet_requirements(draft.evaluation)
    minimums = {}
    for option in options:
        if option.entry:
            start = WANTED_RANK * preferences.wants(option.id)
        else:
            start = int(preferences.wants(option.id) or not question.exact)
        minimums[option.id] = max(option.rank + short.get(strip_family(option.id), 0), start)
    return minimums


def _plan_raises(
    question: Ranks, options: list[Option], weights: Mapping[str, float], minimums: Mapping[str, int], funds: float
) -> list[str]:
    """Return single raises in order, which use up `funds` exactly where a small change of plan allows it."""
    most = {option.id: option.most for option in options}

    def spend(begun: list[str], without: str = "") -> tuple[float, list[str]]:
        plan = []
        now = question.ranks
        left = funds

        def buy(name: str) -> None:
            nonlocal left
            left -= float(question.price(name, now[name]))
            now[name] += 1
            plan.append(name)

        def priority(name: str) -> tuple[bool, float, str]:
            # The cube holds the top back, so that a rich character grows broad as well as tall.
            return now[name] >= minimums[name], (1 + now[name] + now[name] ** 3 / 50) / (weights[name] or 1e-9), name

        for name in begun:
            buy(name)
        queue = sorted(priority(name) for name in most if name != without)
        while queue and len(plan) < MOST_RAISES:
            name = heapq.heappop(queue)[-1]
            if now[name] < most[name] and question.price(name, now[name]) <= left:
                buy(name)
                heapq.heappush(queue, priority(name))
        return left, plan

    left, plan = spend([])
    if left and funds.is_integer():
        # The last point can matter: a tier may hang on it.
        for name in dict.fromkeys(reversed(plan)):
            last = len(plan) - 1 - plan[::-1].index(name)
            if question.ranks[name] + plan.count(name) > minimums[name]:
                over, other = spend(plan[:last] + plan[last + 1 :], without=name)
                if not over:
                    return other
    return plan


def _faults(evaluation: Evaluation) -> list[Problem]:
    return [problem for problem in evaluation.errors if problem.is_fault]


def _fix_by_raising(draft: CharacterDraft, question: Ranks, weights: Mapping[str, float]) -> None:
    """Look for the few raises that make the player's own choices legal, trying the least wrong first."""
    names = sorted((option.id for option in _raisable_options(draft, question)), key=lambda name: -weights[name])
    best = error_size(draft.evaluation, question.key)
    found = draft.evaluation
    queue: list[tuple[Any, int, list[str], list[Problem]]] = [(best, 0, [], _faults(draft.evaluation))]
    seen: set[tuple[str, ...]] = set()
    while queue and best and len(seen) < MOST_FIX_TRIALS:
        _, _, plan, faults = heapq.heappop(queue)
        for name in names[:MOST_FIX_TRIALS]:
            longer = sorted([*plan, name])
            if tuple(longer) in seen:
                continue
            seen.add(tuple(longer))
            trial = draft.evaluate_with(_answer_with_raises(draft, question, longer))
            now = trial.questions[question.key]
            # A raise that changes none of the faults is not worth building on.
            if isinstance(now, Ranks) and now.budget and now.budget.left >= 0 and _faults(trial) != faults:
                wrong = error_size(trial, question.key)
                heapq.heappush(queue, (wrong, len(seen), longer, _faults(trial)))
                if wrong < best and draft.accepts(trial, question.key):
                    best = wrong
                    found = trial
    draft.evaluation = found


def buy_gear(draft: CharacterDraft, preferences: Preferences, key: str) -> None:
    """Buy gear that suits the character, and leave some money over."""
    question: Ranks = draft.opened(key)
    funds = budget_share(draft.evaluation, question, preferences.config)
    reserve = RESERVE * float(question.budget.total if question.budget else 0)
    groups = Counter(option.group for option in question.options if option.rank)
    # A player who has been shopping gets only what the archetype cannot do without.
    size = 0 if groups else preferences.chance.randint(*GEAR_COUNT)
    options = [option for option in _raisable_options(draft, question) if not option.rank]
    favoured = [option for option in options if preferences.favours(option)]
    plan: list[str] = []
    for option in preferences.ranked(favoured if preferences.archetype.likes else options):
        price = float(option.cost or 0)
        room = groups[option.group] < preferences.config.most_of_group.get(option.group, GEAR_COUNT[1])
        if room and (price <= funds if preferences.wants(option.id) else price <= funds - reserve and len(plan) < size):
            plan.append(option.id)
            groups[option.group] += 1
            funds -= price
    draft.take_plan(plan, partial(_answer_with_raises, draft, question))
