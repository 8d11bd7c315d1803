"""Ascension Isle: Legacy, v0.40. Creation, advancement and derived values."""

from rulesets.ail import hero as shared
from rulesets.ail.hero import Hero
from rulesets.ail.terms import FROM_THE_WIKI, LOCAL_HERO, POOL_OF, STATS, TIERS
from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.questions import Menu, Meter, Option
from rulesets.core.words import counted, figure


def create(build: Build) -> Hero:
    hero = Hero()
    step = build.step("concept", "Concept", "Who are you, and how large do you loom in the story?")
    step.summary = build.identity(example="Ace pilot, grounded for insolence")
    help = "Your GM sets this. Most players start as Local Heroes."
    total = build.number("cp", "Character Points", most=limits.AMOUNT, default=LOCAL_HERO.cp, suggest=_tiers, help=help)
    build.add("cp_total", total, "At creation")
    build.add_each(dict.fromkeys(("cp_spent", "hero_level", *STATS), 0), "")
    _stats_and_skills(build, hero, Budget(total, "CP", source="cp"))

    step = build.step("ascent", "Heroic Ascent", "Each Hero level brings a free stat point and a Heroic skill.")
    if not shared.ascend(build, hero):
        build.note(f"You are a {hero.tier.name}, so there is nothing to do here. Heroes start at {LOCAL_HERO.cp} CP.")
    step.summary = hero.tier.name

    step = build.step("traits", "Ancestry and traits", "One ancestry and any traits, all paid in trait points.")
    trait_points = shared.trait_budget(build, hero)
    hero.ancestry = build.pick("ancestry", "Ancestry", build.content("ancestry"), budget=trait_points)
    build.grant(hero.ancestry, at="ancestry")
    shared.choose_traits(build, hero, trait_points)
    step.summary = trait_points.summary

    step = build.step("quirks", "Quirks", "Habits, looks and leanings that your GM rewards you for playing.")
    _, quirk_points = shared.choose_quirks(build, hero, trait_points)
    step.summary = quirk_points.summary
    step.budgets.reverse()
    for at, points in (("traits", trait_points), ("quirks", quirk_points)):
        if points.left > 0:
            build.notice(at, f"You have {counted(points.left, points.unit)} unspent.")
    shared.note_untrained(build, hero.heroic)

    build.step("details", "Features and themes", "What makes you stand out in a crowd, and what you stand for.")
    hero.features = build.lines(
        "features", "Distinguishing features", least=3, unit="feature|features", help="How you look, dress or talk."
    )
    hero.themes = build.lines(
        "themes",
        "Themes",
        columns={"theme": "Theme", "stance": "Your stance"},
        help="Optional. The GM names the first theme and each player adds one. Say where you stand on each.",
    )
    build.story()
    return hero


def _tiers() -> list[Option]:
    return [Option(str(tier.cp), tier.name, facts=[f"{figure(tier.cp)} CP"]) for tier in TIERS]


def _stats_and_skills(build: Build, hero: Hero, cp: Budget) -> None:
    menus = {
        "stats": ("Natural talent. A raise costs twice the current level, and at least 2.", "", tuple(STATS)),
        "skills": ("Training. A raise costs the current level, and at least 1.", "skill:", ("skill:",)),
    }
    steps, keys = [], {}
    for at, (help, prefix, family) in menus.items():
        steps.append(build.step(at, at.title(), help))
        keys[at] = {key.removeprefix(prefix): key for key in build.library.expand(family)}
        kinds = (build.game.kind["skill"],) if prefix else ()
        menu = Menu(keys[at], lambda key: shared.describe(build, key, key.rpartition(":")[2]), kinds)
        source = FROM_THE_WIKI if prefix else ""
        levels = build.ranks(at, at.title(), menu, budget=cp, cost=shared.level_cost, look="ladder", help=source)
        for name, level in levels.items():
            shared.buy(build, hero, keys[at][name], 0, level, "Bought")
        steps[-1].summary = f"{figure(cp.charges[at])} CP" if levels else ""
    for step in steps:
        step.meters.append(Meter(*shared.tier_meter(build)))
        shared.check_mortal_limit(build, hero, step.key, keys[step.key])
    for stat, name in STATS.items():
        if not hero.bought[stat]:
            build.notice("stats", f"You have bought no {name}.")
    build.settle(cp)


def advance(build: Build, hero: Hero) -> None:
    step = build.advance_step("Spend your CP. Reaching a new tier brings its gifts at once.")
    award = build.number("cp", "CP awarded", most=limits.AMOUNT)
    hero.quirk_awards += build.number("quirk_award", "Quirk points awarded")
    build.add("cp_total", award, step.title)
    cp = Budget(build["cp_total"] - build["cp_spent"], "CP")

    keys = {f"stat:{stat}": stat for stat in STATS} | {key: key for key in build.library.expand(("skill:",))}
    levels = hero.bought + hero.free if build.rulings["free_point_prices"] == "current" else hero.bought
    held = {f"stat:{key}" if key in STATS else key: level for key, level in levels.items()}
    menu = Menu(
        keys,
        lambda key: shared.describe(build, key, f"stat:{key}" if key in STATS else key),
        (build.game.kind["skill"],),
        prefixed=True,
    )
    raised = build.ranks(
        "buy", "Raises", menu, budget=cp, cost=shared.level_cost, held=held, listed=True, look="ladder"
    )
    for name, level in raised.items():
        if level > (before := held.get(name, 0)):
            shared.buy(build, hero, keys[name], before, level, step.title)
    shared.check_mortal_limit(build, hero, "buy", keys)
    build.settle(cp)
    build.meter(*shared.tier_meter(build))

    heroic = len(hero.heroic)
    gained = shared.ascend(build, hero)
    trait_points = shared.trait_budget(build, hero)
    shared.choose_traits(build, hero, trait_points)
    shared.choose_quirks(build, hero, trait_points)
    shared.note_untrained(build, hero.heroic[heroic:])
    step.summary = hero.tier.name if gained else f"+{award} CP, {cp.spent} spent"


def derive(build: Build, hero: Hero) -> None:
    for stat, pool in POOL_OF.items():
        build.add_value(pool, stat)
    build.add_value("cp_left", "cp_total")
    build.add_value("cp_left", "cp_spent", times=-1)
    build.add("trait_points", hero.tier.trait_points, hero.tier.name)
    build.add("trait_points", shared.gradual_trait_points(build, hero.tier), "Toward the next level", "gradual_traits")
    build.add("trait_points", -hero.converted, "Turned into quirk points")
    build.add("quirk_points", hero.tier.quirk_points, hero.tier.name)
    build.add("quirk_points", hero.converted, "From trait points")
    build.add("quirk_points", hero.quirk_awards, "Awarded in play")
