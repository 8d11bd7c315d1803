"""Finds the cheapest way to an entry whose requirements or price a character does not meet yet.

No game is asked how it works. Raises are tried on the evaluation, to see which of them move the numbers needed.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from rulesets.core import career
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.milestones import list_milestones
from rulesets.core.planning.projection import (
    add_funded_advance,
    describe_choices,
    describe_cost,
    list_held,
    project,
    sketch_advance,
)
from rulesets.core.problems import Problem
from rulesets.core.questions import Choice, Option, Picks, Ranks, Step
from rulesets.core.values import strip_family
from rulesets.core.words import Amount, counted, figure, join_words

MOST_SPARE = 4_096
"""How much is spent on other things at most, to see whether spending alone leads to the goal."""
SPARE_BOUNDS = (16, 128)
MOST_FREE_RAISES = 5
"""How many of the needed raises are tried as a milestone's gift."""
RETRIES = 4


class Goal(NamedTuple):
    question: Choice
    option: Option
    needs: str
    """Its requirements, in words."""

    @property
    def id(self) -> str:
        return f"{career.get_name(self.question)} {self.option.id}"


class Route(NamedTuple):
    """The way to a goal, as one more part of the plan."""

    part: dict[str, Any]
    choices: str
    cost: str
    needed: str
    """The raises that the goal itself calls for."""
    spare: str
    """The share of the cost that may go to anything, since only the total matters. The part holds a suggestion."""
    shortfall: str
    """What must be awarded for it, beyond what the rest of the plan needs."""


def list_goals(evaluation: Evaluation, step: Step) -> list[Goal]:
    """Return the entries that an opened advance offers, and that have a requirement or a price of their own."""
    goals = []
    for question in step.questions:
        if isinstance(question, Picks) and question.budget and not question.least:
            held = {*list_held(evaluation, question), *question.answer}
            options = [option for option in question.options if option.id not in held]
        elif isinstance(question, Ranks) and question.listed:
            options = [each for each in question.options if each.entry and each.entry.requires and not each.rank]
        else:
            continue
        for option in options:
            requires = option.entry.requires if option.entry else {}
            needs = join_words(f"{evaluation.library.label(key)} {figure(least)}" for key, least in requires.items())
            goals.append(Goal(question, option, needs))
    return goals


def find_route(character: CharacterData, goal_id: str) -> Route | str:
    """Return the cheapest way from the end of the plan to a goal, or say why there is none."""
    base = project(character)
    opened = evaluate(career.append_advance(base), career.get_step_key(len(base.advances)))
    goal = next((each for each in list_goals(opened, career.list_steps(opened)[-1]) if each.id == goal_id), None)
    if goal is None:
        return "Your plan has that already, or it is not on offer."
    return _RouteSearch(base, opened, goal).run()


class _RouteSearch:
    def __init__(self, base: CharacterData, opened: Evaluation, goal: Goal) -> None:
        self.base = base
        self.goal = goal
        self.totals = opened.values.totals
        step = career.list_steps(opened)[-1]
        self.ranks = next((each for each in step.questions if isinstance(each, Ranks) and each.listed), None)
        self.options = {option.id: option for option in (self.ranks.options if self.ranks else ())}

    def run(self) -> Route | str:
        needed = self._list_needed_raises()
        gifts: list[str] = []
        best: Route | None = None
        most = MOST_SPARE + self._price_all(needed)
        first = self._try(needed, 0, gifts)
        # A milestone on the way may give a raise for nothing, so the dearest are left to it in turn.
        for _ in range(MOST_FREE_RAISES + 1):
            price = self._price_all(needed)
            spare = self._find_least_spare(needed, gifts, int(most - price))
            if spare is not None:
                best = self._build_route(needed, spare, gifts)
                most = price + spare - 1
            if not needed:
                break
            dearest = max(needed, key=lambda key: self._price(key, needed[key] - 1))
            needed = needed - Counter([dearest])
            gifts = [*gifts, dearest]
        return best or f"No raises lead there. {_list_faults(first)[0].message}"

    def _build_route(self, needed: Counter[str], spare: int, gifts: list[str]) -> Route:
        evaluation = self._try(needed, spare, gifts)
        step = career.list_steps(evaluation)[-1]
        advances = evaluation.character.advances
        budget = self.ranks and self.ranks.budget
        return Route(
            sketch_advance(evaluation, len(advances) - 1),
            describe_choices(evaluation, step),
            describe_cost(step),
            join_words(f"{self.options[key].name} {self.options[key].floor + times}" for key, times in needed.items()),
            counted(spare, budget.unit) if spare and budget else "",
            career.describe_awards(evaluation.game, advances[-1]),
        )

    def _list_needed_raises(self) -> Counter[str]:
        """Return the cheapest raises for those of the goal's requirements that raises move directly."""
        needed = Counter[str]()
        entry = self.goal.option.entry
        for key, least in (entry.requires if entry else {}).items():
            missing = least - self._count_after(needed, key)
            ways = list(self._list_ways(needed, key, missing)) if missing > 0 else []
            needed = min(ways, key=self._price_all, default=needed)
        return needed

    def _list_ways(self, needed: Counter[str], key: str, missing: Amount) -> Iterator[Counter[str]]:
        """Yield the raises so far with enough of one more thing, for each thing that steadily moves the value."""
        own = [name for name, option in self.options.items() if option.entry is None]
        for name in [key] if key in self.options else own:
            now, once, twice = (self._count_after(needed + Counter({name: times}), key) for times in range(3))
            if twice > once > now:
                yield needed + Counter({name: math.ceil(missing / (once - now))})

    def _count_after(self, raises: Counter[str], key: str) -> Amount:
        totals = self.totals
        if raises:
            totals = evaluate(career.append_advance(self.base, self._store(raises))).values.totals
        return totals.get(key, 0)

    def _store(self, raises: Counter[str]) -> dict[str, Any]:
        return {career.get_name(self.ranks): list(raises.elements())} if self.ranks and raises else {}

    def _price(self, name: str, bought: int) -> Amount:
        """Return the price of one more raise, after `bought` raises in this advance."""
        return self.ranks.price(name, self.options[name].floor + bought) if self.ranks else 0

    def _price_all(self, raises: Counter[str]) -> Amount:
        return sum(self._price(name, bought) for name, times in raises.items() for bought in range(times))

    def _find_least_spare(self, needed: Counter[str], gifts: list[str], most: int) -> int | None:
        """Return the least that must be spent on other things as well, or None if `most` is not enough."""

        def is_enough(spare: int) -> bool:
            return not _list_faults(self._try(needed, spare, gifts))

        if most < 0:
            return None
        if is_enough(0):
            return 0
        if not is_enough(most):
            return None
        # The answer is usually small, and so are the trials that are quick to evaluate.
        bounds = [bound for bound in SPARE_BOUNDS if bound < most]
        enough = next(filter(is_enough, bounds), most)
        too_little = max((bound for bound in bounds if bound < enough), default=0)
        return bisect_left(range(enough), True, lo=too_little + 1, key=is_enough)

    def _try(self, needed: Counter[str], spare: int, gifts: list[str]) -> Evaluation:
        """Evaluate the goal with the needed raises, and `spare` spent on others that the rules do not object to."""
        avoided = {*needed, *gifts, self.goal.option.id}
        for _ in range(RETRIES):
            others = self._spend(spare, avoided)
            advance = self._store(needed + others)
            name = career.get_name(self.goal.question)
            advance[name] = [*advance.get(name, []), self.goal.option.id]
            evaluation = _pick_milestones(self.base, add_funded_advance(self.base, advance), gifts or list(needed))
            blamed = {key for problem in _list_faults(evaluation) for key in problem.blame} & others.keys()
            if not blamed:
                break
            avoided |= blamed
        return evaluation

    def _spend(self, amount: Amount, avoided: Collection[str]) -> Counter[str]:
        """Return raises for this amount, cheapest first: of what the character has, and new things for the change."""
        raises = Counter[str]()
        options = [each for each in self.options.values() if each.id not in avoided]
        owned = [each for each in options if each.floor]

        def find_cheapest(among: list[Option]) -> tuple[Amount, str] | None:
            offers = (
                (self._price(each.id, raises[each.id]), each.id)
                for each in among
                if each.floor + raises[each.id] < each.most
            )
            return min((offer for offer in offers if offer[0] > 0), default=None)

        while amount > 0:
            offer = find_cheapest(owned)
            if offer is None or offer[0] > amount:
                offer = find_cheapest(options)
            if offer is None:
                break
            amount -= offer[0]
            raises[offer[1]] += 1
        return raises


def _list_faults(evaluation: Evaluation) -> list[Problem]:
    return [problem for problem in career.list_steps(evaluation)[-1].problems if problem.is_fault]


def _pick_milestones(base: CharacterData, evaluation: Evaluation, wanted: list[str]) -> Evaluation:
    """Make the picks that the latest advance has brought, with those that raise what is `wanted` first."""
    step = career.list_steps(evaluation)[-1]
    if not list_milestones(step.questions):
        return evaluation
    advance = career.chosen_part(evaluation.game, evaluation.character.advances[-1])
    for question in list_milestones(evaluate(evaluation.character, step.key).steps[step.key].questions):
        offered = [each.id for each in sorted(question.options, key=lambda each: each.odd) if not each.closed]
        picks = [name for name in map(strip_family, wanted) if name in offered]
        picks = picks + offered * question.least if question.repeats else list(dict.fromkeys(picks + offered))
        advance[career.get_name(question)] = picks[: question.least]
    return add_funded_advance(base, advance)
