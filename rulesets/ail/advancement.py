"""Spending awarded CP in play, by the same rules as in creation."""

from collections.abc import Iterator, Mapping

from rulesets.ail import options, rules
from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build import Build


class SheetLevels(Mapping[str, int]):
    """The level that the sheet shows for each stat and skill, by `raise_id`. Each is read only when it is needed."""

    def __init__(self, build: Build, hero: rules.Hero) -> None:
        self.build = build
        self.hero = hero

    def __getitem__(self, name: str) -> int:
        return max(0, self.build[self.hero.buyable[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(self.hero.buyable)

    def __len__(self) -> int:
        return len(self.hero.buyable)


def advance(build: Build, hero: rules.Hero) -> None:
    step = build.advance_step("Spend your CP. Reaching a new tier brings its gifts at once.")
    award = build.number("cp", "CP awarded", most=limits.AMOUNT)
    hero.quirk_awards += build.number("quirk_award", "Quirk points awarded")
    build.add("cp_total", award, step.title)
    cp = Budget(build["cp_total"] - build["cp_spent"], "CP", rule="cp")

    buy_raises(build, hero, cp, step.title)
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


def buy_raises(build: Build, hero: rules.Hero, cp: Budget, label: str) -> None:
    """Ask for raises by the levels that the sheet shows, and price them without the bonuses in those levels."""
    levels = SheetLevels(build, hero)
    # Prices are asked for after the evaluation too, when later advances have moved the levels.
    bonuses: dict[str, int] = {}

    def cost(key: str, level: int) -> int:
        name = rules.raise_id(key)
        if name not in bonuses:
            bonuses[name] = levels[name] - hero.priced[name]
        return rules.level_cost(key, max(0, level - bonuses[name]))

    menu = options.level_menu(build, hero.buyable, prefixed=True)
    raised = build.ranks("buy", "Raises", menu, budget=cp, cost=cost, held=levels, listed=True, look="ladder")
    for name, level in raised.items():
        rules.raise_level(build, hero, hero.buyable[name], level - bonuses[name], label)
