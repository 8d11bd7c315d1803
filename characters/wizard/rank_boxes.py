"""The row of numbered boxes under a rank. A tap on a box buys up to its rank, or sells back down to it."""

from typing import NamedTuple

from rulesets.core.questions import Option, Ranks
from rulesets.core.words import Amount, counted

MOST_BOXES = 7
"""This many boxes, each wide enough for a finger, fit the narrowest phone."""
FAST_TAPS = 3
"""A stepper's row carries the costs of this many taps either way. By then the first tap's answer has brought more."""


class RankBox(NamedTuple):
    rank: int
    price: str
    """What it costs to get here from the rank that is held. It is empty where all ranks cost one point."""
    refusal: str
    is_over: bool
    """It is held, but higher than the rules allow as things stand."""


def list_boxes(question: Ranks, option: Option) -> list[RankBox]:
    """Return the boxes from rank 1 up or, once the rank is too high for that, those that end at the next rank."""
    budget = question.budget
    if question.look not in ("pips", "ladder") or budget is None:
        return []
    most = option.most
    if budget.exact and not budget.waived:
        most = min(most, option.floor + int(budget.total))
    last = min(most, MOST_BOXES if option.rank <= MOST_BOXES else option.rank + 1)
    boxes = []
    cost: Amount = 0
    for rank in range(max(1, last - MOST_BOXES + 1), last + 1):
        if rank <= option.rank:
            refusal = f"{option.name} cannot go below {option.floor}" if rank < option.floor else ""
            boxes.append(RankBox(rank, "", refusal, option.ceiling is not None and rank > option.ceiling))
        else:
            cost += question.price(option.id, rank - 1)
            price = counted(cost, budget.unit) if question.look == "ladder" else ""
            boxes.append(RankBox(rank, price, option.closed or budget.refusal(cost), is_over=False))
    return boxes


def describe_costs(question: Ranks, option: Option, boxes: list[RankBox]) -> str:
    """Return what it costs to go to each rank that a box or a few taps reach, as in "1:-6 3:9 4:21" at rank 2."""
    if option.rank > option.most:
        return ""
    lowest = max(option.floor, min(option.rank - FAST_TAPS, boxes[0].rank if boxes else option.rank))
    highest = min(option.most, max(option.rank + FAST_TAPS, boxes[-1].rank if boxes else option.rank))
    costs: dict[int, Amount] = {option.rank: 0}
    for rank in range(option.rank, highest):
        costs[rank + 1] = costs[rank] + question.price(option.id, rank)
    for rank in range(option.rank, lowest, -1):
        costs[rank - 1] = costs[rank] - question.price(option.id, rank - 1)
    return " ".join(f"{rank}:{costs[rank]}" for rank in sorted(costs) if rank != option.rank)
