"""The pips and price ladders beside a stepper."""

from functools import lru_cache

from django.utils.safestring import SafeString, mark_safe

from rulesets.core.questions import Option, Ranks
from rulesets.core.words import Amount, figure

RUNGS = 8


def gauge(question: Ranks, option: Option) -> str:
    if question.look == "pips" and question.budget:
        total = int(question.budget.total)
        return _pips(total if total <= 6 else min(12, total // 2), option.rank, option.ceiling)
    if question.look == "ladder":
        first = max(0, min(option.rank - RUNGS + 2, option.most - RUNGS))
        rungs = range(first, min(first + RUNGS, option.most))
        return _ladder(tuple(question.price(option.id, rank) for rank in rungs), option.rank - first)
    return ""


@lru_cache(1024)
def _pips(count: int, rank: int, ceiling: int | None) -> SafeString:
    def kind(pip: int) -> str:
        if ceiling is None or pip <= ceiling:
            return "on" if pip <= rank else "free"
        return "over" if pip <= rank else "barred"

    return mark_safe("".join(f'<i class="{kind(pip)}"></i>' for pip in range(1, count + 1)))


@lru_cache(1024)
def _ladder(prices: tuple[Amount, ...], climbed: int) -> SafeString:
    kinds = ["on"] * min(climbed, len(prices)) + ["next"] + ["free"] * len(prices)
    return mark_safe(
        "".join(f'<i class="{kind}">{figure(price)}</i>' for price, kind in zip(prices, kinds, strict=False))
    )
