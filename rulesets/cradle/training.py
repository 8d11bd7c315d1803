"""What XP buys. Prices are the same in creation and in play."""

from dataclasses import dataclass, field

from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Option
from rulesets.core.words import signed
from rulesets.cradle.terms import Gravity

RAISE_XP = 12
TOP_RANK = 5


@dataclass
class Pirate:
    neuro_core: bool = False
    gravity: Gravity | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    """Those that the character has, from key to name."""
    age: int = 0
    ranks: dict[str, int] = field(default_factory=dict)
    """By value key: "skill:piloting", "talent:empathy"."""
    talent_count: int = 0
    gear: dict[str, int] = field(default_factory=dict)
    buyable: dict[str, str] = field(default_factory=dict)
    """All that an advance may raise, listed by the first one."""


def is_difficult(entry: Entry) -> bool:
    return entry.kind == "talent" or entry.difficulty == "difficult"


def rank_cost(entry: Entry, rank: int) -> int:
    """All ranks up to this one: 6, 9, 12, 15 and 18 XP each, doubled where Difficult."""
    return 3 * rank * (rank + 3) // 2 * (2 if is_difficult(entry) else 1)


def rank_bonus(entry: Entry, rank: int) -> int:
    return 2 * rank - 1 if rank and is_difficult(entry) else rank


def describe(build: Build, entry: Entry) -> Option:
    option = build.library.option(entry)
    if entry.kind == "skill":
        option.group = "Difficult skills" if is_difficult(entry) else "Average skills"
        option.facts = [entry.attribute.upper()] if entry.attribute else []
    return option


def train(build: Build, pirate: Pirate, entry: Entry, rank: int, label: str = "") -> None:
    """Brings a skill or talent up to a rank, and pays for it unless it is the gift that `label` names."""
    key = f"{entry.kind}:{entry.id}"
    before = pirate.ranks.get(key, 0)
    if rank <= before:
        return
    pirate.ranks[key] = rank
    if entry.kind == "talent" and not before:
        pirate.talent_count += 1
    ranks = f"Rank {rank}" if rank == before + 1 else f"Ranks {before + 1} to {rank}"
    build.add(key, rank_bonus(entry, rank) - rank_bonus(entry, before), label or ranks)
    if not label:
        build.add("xp_spent", rank_cost(entry, rank) - rank_cost(entry, before), f"{entry.name} {rank}")


def raise_attribute(build: Build, key: str, times: int = 1) -> None:
    build.add(key, times, "Raised with XP")
    build.add("xp_spent", RAISE_XP * times, f"{build.library.label(key)} {signed(times)}")


def check_talent_limit(build: Build, pirate: Pirate, at: str) -> bool:
    """Returns whether there is room for another talent."""
    held, limit = pirate.talent_count, build["talent_limit"]
    if held > limit:
        build.error(
            at, f"You have {held} talents, and PSI {build['psi']} allows {limit}.", size=held - limit, rule="talents"
        )
    return held < limit
