"""Spending banked and awarded XP in play. The chapter gives no prices for it, so those of creation apply."""

from collections import ChainMap

from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.cradle import options, rules
from rulesets.cradle.data import RAISE_XP, TOP_RANK


def advance(build: Build, pirate: rules.Pirate) -> None:
    step = build.advance_step("Spend what you were awarded and what you had banked. Prices are as in creation.")
    award = build.number("xp", "XP awarded", most=limits.AMOUNT)
    build.add("xp_total", award, step.title)
    xp = Budget(build["xp_total"] - build["xp_spent"], "XP", rule="xp")

    attributes = {f"attribute:{key}": key for key in pirate.attributes}
    if not pirate.buyable:
        families = ("skill:",) if pirate.rolled_psi is None else ("skill:", "talent:")
        pirate.buyable = {key: key for key in build.library.expand((*families, *attributes))}

    def cost(key: str, rank: int) -> int:
        entry = build.library.entry_of(key)
        return rules.rank_cost(entry, rank) if entry else RAISE_XP * rank

    def top_rank(key: str) -> int:
        return limits.COUNT if key in attributes else TOP_RANK

    held = ChainMap(pirate.ranks, {key: max(0, build[attribute]) for key, attribute in attributes.items()})
    menu = options.advance_menu(build, pirate.buyable)
    ranks = build.ranks(
        "buy", "Raises", menu, budget=xp, cost=cost, held=held, most=top_rank, listed=True, look="ladder"
    )
    talents = pirate.talent_count
    for key, rank in ranks.items():
        if entry := build.library.entry_of(key):
            rules.train(build, pirate, entry, rank)
        else:
            rules.raise_attribute(build, attributes[key], rank - held[key])
            build.ask_gm("buy", f"Raising {pirate.attributes[attributes[key]]} to {rank} in play", blame=(key,))
    if pirate.talent_count > talents:
        rules.check_talent_limit(build, pirate, "buy")
    rules.close_new_talents(build, pirate, "buy")
    build.settle(xp)
    step.summary = f"+{award} XP, {xp.spent} spent"
