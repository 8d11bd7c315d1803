"""Spending awarded CP in play, by the same rules as in creation."""

from rulesets.ail import options, rules
from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build import Build


def advance(build: Build, hero: rules.Hero) -> None:
    step = build.advance_step("Spend your CP. Reaching a new tier brings its gifts at once.")
    award = build.number("cp", "CP awarded", most=limits.AMOUNT)
    hero.quirk_awards += build.number("quirk_award", "Quirk points awarded")
    build.add("cp_total", award, step.title)
    cp = Budget(build["cp_total"] - build["cp_spent"], "CP", rule="cp")

    menu = options.level_menu(build, hero.buyable, prefixed=True)
    raised = build.ranks(
        "buy", "Raises", menu, budget=cp, cost=rules.level_cost, held=hero.priced, listed=True, look="ladder"
    )
    for name, level in raised.items():
        rules.raise_level(build, hero, hero.buyable[name], level, step.title)
    rules.check_mortal_limit(build, hero, "buy", hero.buyable)
    build.settle(cp)
    step.meters.append(rules.tier_meter(build))
    step.summary = f"+{award} CP, {cp.spent} spent"

    before = hero.tier
    gained = rules.ascend(build, hero)
    if hero.tier is not before:
        build.note(options.describe_new_tier(hero.tier, gained))
        step.summary += f": {hero.tier.name}"
    trait_points = rules.choose_traits(build, hero)
    quirk_points = rules.choose_quirks(build, hero, trait_points)
    rules.note_loose_ends(build, hero, trait_points, quirk_points)
