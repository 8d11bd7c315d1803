"""Ascension Isle: Legacy, v0.40. Creation, advancement and derived values."""

from rulesets.ail import hero as shared
from rulesets.ail.hero import Hero
from rulesets.ail.terms import FROM_THE_WIKI, LOCAL_HERO, POOL_OF, STATS, TIERS
from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.questions import Menu, Meter, Option
from rulesets.core.words import figure, join_words, quoted


def create(build: Build) -> Hero:
    hero = Hero(buyable={shared.raise_id(key): key for key in build.library.expand((*STATS, "skill:"))})
    step = build.step("concept", "Concept", "Who are you, and how large do you loom in the story?")
    step.summary = build.identity(example="Ace pilot, grounded for insolence")
    help = "Your GM sets this. Most players start as Local Heroes."
    total = build.number("cp", "Character Points", most=limits.AMOUNT, default=LOCAL_HERO.cp, suggest=_tiers, help=help)
    build.add("cp_total", total, "At creation")
    build.add_each(dict.fromkeys(("cp_spent", "hero_level", *STATS), 0), "")
    _stats_and_skills(build, hero, Budget(total, "CP", source="cp", rule="cp"))

    step = build.step("ascent", "Heroic Ascent", "Each Hero level brings a free stat point and a Heroic skill.")
    if not shared.ascend(build, hero):
        build.note(f"You are a {hero.tier.name}, so there is nothing to do here. Heroes start at {LOCAL_HERO.cp} CP.")
    step.summary = hero.tier.name

    build.adjust()  # Before traits, whose points and requirements it may change.
    step = build.step("traits", "Ancestry and traits", "One ancestry and any traits, all paid in trait points.")
    trait_points = shared.trait_budget(build, hero)
    hero.ancestry = build.pick(
        "ancestry", "Ancestry", build.content("ancestry"), budget=trait_points, help=FROM_THE_WIKI
    )
    build.grant(hero.ancestry, at="ancestry")
    shared.choose_traits(build, hero, trait_points)
    step.summary = trait_points.summary

    step = build.step("quirks", "Quirks", "Habits, looks and leanings that your GM rewards you for playing.")
    quirk_points = shared.choose_quirks(build, hero, trait_points)
    step.summary = quirk_points.summary
    step.budgets.reverse()
    shared.note_loose_ends(build, hero, trait_points, quirk_points)

    build.step("details", "Features and themes", "What makes you stand out in a crowd, and what you stand for.")
    hero.features = build.lines(
        "features",
        "Distinguishing features",
        rule="features",
        least=3,
        unit="feature|features",
        help="How you look, dress or talk.",
    )
    hero.themes = build.lines(
        "themes",
        "Themes",
        columns={"theme": "Theme", "stance": "Your stance"},
        help="The GM names the first theme and each player adds one. Say where you stand on each. Optional alone.",
        offered=build.campaign_rules.themes,
    )
    stated = {row["theme"] for row in hero.themes}
    if unstated := [theme for theme in build.campaign_rules.themes if theme not in stated]:
        build.notice("themes", f"You have not said where you stand on {join_words(unstated)}.")
    for row in hero.themes:
        if not row["stance"]:
            build.todo("themes", f"Say where you stand on {row['theme']}.")
        elif not row["theme"]:
            build.todo("themes", f"Name the theme for your stance {quoted(row['stance'])}.")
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
    build.settle(cp)


def advance(build: Build, hero: Hero) -> None:
    step = build.advance_step("Spend your CP. Reaching a new tier brings its gifts at once.")
    award = build.number("cp", "CP awarded", most=limits.AMOUNT)
    hero.quirk_awards += build.number("quirk_award", "Quirk points awarded")
    build.add("cp_total", award, step.title)
    cp = Budget(build["cp_total"] - build["cp_spent"], "CP", rule="cp")

    menu = Menu(
        hero.buyable,
        lambda key: shared.describe(build, key, shared.raise_id(key)),
        (build.game.kind["skill"],),
        prefixed=True,
    )
    raised = build.ranks(
        "buy", "Raises", menu, budget=cp, cost=shared.level_cost, held=hero.priced, listed=True, look="ladder"
    )
    for name, level in raised.items():
        shared.buy(build, hero, hero.buyable[name], hero.priced[name], level, step.title)
    shared.check_mortal_limit(build, hero, "buy", hero.buyable)
    build.settle(cp)
    build.meter(*shared.tier_meter(build))

    before = hero.tier
    gained = shared.ascend(build, hero)
    if hero.tier is not before:
        gifts = "a free stat point, a Heroic skill and more trait points" if gained else "more trait points"
        each = f" for each of {gained} Hero levels" if gained > 1 else ""
        build.note(f"This makes you a {hero.tier.name}. Below the raises, it brings {gifts}{each}.")
    trait_points = shared.trait_budget(build, hero)
    shared.choose_traits(build, hero, trait_points)
    quirk_points = shared.choose_quirks(build, hero, trait_points)
    shared.note_loose_ends(build, hero, trait_points, quirk_points)
    step.summary = f"+{award} CP, {cp.spent} spent" + ("" if hero.tier is before else f": {hero.tier.name}")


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
