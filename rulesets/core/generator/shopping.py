"""A kit that suits the character, with some money left over."""

from collections import Counter
from functools import partial

from rulesets.core.generator.draft import Draft
from rulesets.core.generator.ranking import raisable, raised
from rulesets.core.generator.shares import allowance
from rulesets.core.generator.taste import Taste
from rulesets.core.questions import Ranks

KIT = (6, 9)
"""The fewest and the most different things to aim for."""
POCKET = 0.1
"""The part of the purse that only a wanted thing may touch."""


def shop(draft: Draft, taste: Taste, key: str) -> None:
    question: Ranks = draft.opened(key)
    funds = allowance(draft.evaluation, question, taste.guide)
    pocket = POCKET * float(question.budget.total if question.budget else 0)
    groups = Counter(option.group for option in question.options if option.rank)
    # A player who has been shopping gets only what the archetype cannot do without.
    size = 0 if groups else taste.chance.randint(*KIT)
    options = [option for option in raisable(draft, question) if not option.rank]
    favoured = [option for option in options if taste.favours(option)]
    plan: list[str] = []
    for option in taste.ranked(favoured if taste.archetype.likes else options):
        price = float(option.cost or 0)
        room = groups[option.group] < taste.guide.most_of_group.get(option.group, KIT[1])
        if room and (price <= funds if taste.wants(option.id) else price <= funds - pocket and len(plan) < size):
            plan.append(option.id)
            groups[option.group] += 1
            funds -= price
    draft.take_most(plan, partial(raised, draft, question))
