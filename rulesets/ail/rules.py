"""AI:L's character creation, v0.40. Each step is headed with its section of the chapter, and advances reuse them."""

from collections import Counter
from dataclasses import dataclass, field

from rulesets.ail import data, options
from rulesets.ail.data import FROM_THE_WIKI, LOCAL_HERO, MOOK, MORTAL_LIMIT, POOL_OF, STATS, THEMES, TIERS, Tier
from rulesets.core import limits
from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Meter, Step
from rulesets.core.words import counted, figure, join_words, quoted


@dataclass
class Hero:
    """What the later steps, the advances, the sheet and play need to know of the choices."""

    tier: Tier = MOOK
    bought: Counter[str] = field(default_factory=Counter)
    """The levels paid for, by value key."""
    priced: Counter[str] = field(default_factory=Counter)
    """The level that the next raise is priced from, by `raise_id`."""
    buyable: dict[str, str] = field(default_factory=dict)
    """The value key of each stat and skill, by `raise_id`."""
    heroic: list[str] = field(default_factory=list)
    ancestry: Entry | None = None
    traits: dict[str, Entry] = field(default_factory=dict)
    quirks: dict[str, Entry] = field(default_factory=dict)
    trait_points_spent: int = 0
    quirk_points_spent: int = 0
    converted: int = 0
    quirk_awards: int = 0
    features: list[str] = field(default_factory=list)
    themes: list[dict[str, str]] = field(default_factory=list)
    unstated_themes: list[str] = field(default_factory=list)
    """The table's themes on which the character has no stance yet."""


def create(build: Build) -> Hero:
    hero = Hero(buyable={raise_id(key): key for key in build.library.expand((*STATS, "skill:"))})
    cp = choose_budget(build)
    buy_stats_and_skills(build, hero, cp)

    step = build.step("ascent", "Heroic Ascent", "Each Hero level brings a free stat point and a Heroic skill.")
    if not ascend(build, hero):
        build.note(
            f"You are a {hero.tier.name}, so there is nothing to do here. You become a Hero at {LOCAL_HERO.cp} CP."
        )
    step.summary = hero.tier.name

    build.adjust()  # Adjustments come before traits, whose points and requirements they may change.
    step = build.step(
        "traits", "Ancestry and traits", "Choose one ancestry, then as many traits as your trait points pay for."
    )
    trait_points = choose_traits(build, hero)
    step.summary = trait_points.summary

    step = build.step("quirks", "Quirks", "Habits, looks and leanings that your GM rewards you for playing.")
    quirk_points = choose_quirks(build, hero, trait_points)
    step.summary = quirk_points.summary
    step.budgets.reverse()
    note_loose_ends(build, hero, trait_points, quirk_points)

    build.step("details", "Features and themes", "What makes you stand out in a crowd, and what you stand for.")
    write_features(build, hero)
    state_themes(build, hero)
    help = "Optional, and free. Take what you carry from your GM's list, or write in your own."
    build.equip("gear", "Equipment", "gear", help)
    build.story()
    return hero


def choose_budget(build: Build) -> Budget:
    """Ask for a concept, and return the Character Points to build it with."""
    step = build.step("concept", "Concept", "Who are you, and how important are you to the story?")
    step.summary = build.identity(example="Ace pilot, grounded for insolence")
    who = "Your GM sets this, and most" if build.campaign_rules.start else "Most"
    help = f"The points (CP) that buy your stats and skills. {who} players start with 100."
    total = build.number(
        "cp",
        "Character Points",
        most=limits.AMOUNT,
        default=LOCAL_HERO.cp,
        suggest=lambda: options.suggest_tiers(build),
        help=help,
    )
    build.add("cp_total", total, "At creation")
    build.add_each(dict.fromkeys(("cp_spent", "hero_level", *STATS), 0), "")
    return Budget(total, "CP", source="cp", rule="cp")


def buy_stats_and_skills(build: Build, hero: Hero, cp: Budget) -> None:
    """Character Creation Basics: buy stats and skills up from 0."""
    stats = {key: key for key in STATS}
    stat_step = build.step(
        "stats",
        "Stats",
        "Your natural talent. Levels 1 and 2 cost 2 CP each. Then level 3 costs 4, level 4 costs 6, and so on.",
    )
    buy_levels(build, hero, stat_step, stats, cp)
    skills = {key: f"skill:{key}" for key in build.library["skill"]}
    skill_step = build.step(
        "skills",
        "Skills",
        "Your training. Levels 1 and 2 cost 1 CP each. Then level 3 costs 2, level 4 costs 3, and so on.",
    )
    buy_levels(build, hero, skill_step, skills, cp, help=FROM_THE_WIKI)
    # The tier follows the CP spent in both steps, so neither can be judged before now.
    for step, keys in ((stat_step, stats), (skill_step, skills)):
        step.meters.append(tier_meter(build))
        check_mortal_limit(build, hero, step.key, keys)
    build.settle(cp)


def buy_levels(build: Build, hero: Hero, step: Step, keys: dict[str, str], cp: Budget, help: str = "") -> None:
    menu = options.level_menu(build, keys, custom_skills=step.key == "skills")
    levels = build.ranks(step.key, step.title, menu, budget=cp, cost=level_cost, look="ladder", help=help)
    for name, level in levels.items():
        raise_level(build, hero, keys[name], level, "Bought")
    step.summary = f"{figure(cp.charges[step.key])} CP" if levels else ""


def level_cost(key: str, level: int) -> int:
    """Return the CP for all levels up to this one. Past the book's table, the price of a raise goes on growing."""
    costs = data.STAT_COSTS if key in STATS else data.SKILL_COSTS
    if level <= 10:
        return costs[level]
    return costs[10] + sum(range(10, level)) * (2 if key in STATS else 1)


def raise_id(key: str) -> str:
    """Return the id under which an advance buys a stat or skill."""
    return f"stat:{key}" if key in STATS else key


def raise_level(build: Build, hero: Hero, key: str, level: int, label: str) -> None:
    before = hero.priced[raise_id(key)]
    hero.priced[raise_id(key)] = level
    hero.bought[key] += level - before
    build.add(key, level - before, label)
    ruling = "free_point_prices" if build.advance is not None and key in STATS else ""
    price = level_cost(key, level) - level_cost(key, before)
    build.add("cp_spent", price, f"{build.library.label(key)} {build[key]}", ruling)


def check_mortal_limit(build: Build, hero: Hero, at: str, keys: dict[str, str]) -> None:
    """Only a Hero may buy above 5. `keys` maps the question's option ids to value keys."""
    if tier_at(tier_cp(build)).hero_level:
        return
    reason = f"Only a Hero may go above {MORTAL_LIMIT}. That takes {LOCAL_HERO.cp} CP"
    # With enough CP still unspent, going on with the step is all the fix that is needed.
    reachable = build["cp_total"] >= LOCAL_HERO.cp
    for option in build.options(at):
        over = hero.bought[keys[option.id]] - MORTAL_LIMIT
        if over > 0 and option.rank > option.floor:
            message = f"{option.name} is {figure(option.rank)}. {reason}, and you are at {tier_cp(build)} CP."
            build.problem(at, "error", message, todo=reachable, size=over, blame=(option.id,), rule="mortal")
        if over >= 0 and not reachable and build.holds("mortal"):
            option.closed = option.closed or reason


def ascend(build: Build, hero: Hero) -> int:
    """Heroic Ascent: move to the tier that the CP give, and take its gifts. Return the Hero levels gained."""
    tier = tier_at(tier_cp(build))
    gained = tier.hero_level - hero.tier.hero_level
    hero.tier = tier
    if gained:
        build.add("hero_level", gained, f"{tier.name}, from {figure(tier.cp)} CP", ruling="tier_from")
        choose_free_stats(build, hero, gained)
        choose_heroic_skills(build, hero, gained)
    return gained


def tier_cp(build: Build) -> int:
    return build["cp_total" if build.rulings["tier_from"] == "budget" else "cp_spent"]


def tier_at(cp: int) -> Tier:
    return next((tier for tier in reversed(TIERS) if cp >= tier.cp), MOOK)


def tier_after(tier: Tier) -> Tier | None:
    return next((later for later in TIERS if later.cp > tier.cp), None)


def tier_meter(build: Build) -> Meter:
    tier = tier_at(tier_cp(build))
    return options.describe_progress(tier_cp(build), tier, tier_after(tier))


def choose_free_stats(build: Build, hero: Hero, count: int) -> None:
    menu = options.free_stat_menu(build)
    unit = "free point|free points"
    help = "Each goes on top of what you bought, and costs no CP."
    stats = build.picks(
        "free_stats", "Free stat points", menu, least=count, most=count, repeats=True, unit=unit, help=help
    )
    for stat in stats:
        if build.rulings["free_point_prices"] == "current":
            hero.priced[raise_id(stat)] += 1
        build.add(stat, 1, "Heroic Ascent")


def choose_heroic_skills(build: Build, hero: Hero, count: int) -> None:
    menu = options.heroic_skill_menu(build, hero.heroic)
    unit = "Heroic skill|Heroic skills"
    help = "On a Heroic skill you may spend Exploits to roll 2d10: a Heroic Surge."
    skills = build.picks(
        "heroic_skills", "Heroic skills", menu, least=count, most=count, unit=unit, look="chips", help=help
    )
    build.options("heroic_skills").sort(key=lambda option: option.odd)
    hero.heroic += [skill.id for skill in skills]


def choose_traits(build: Build, hero: Hero) -> Budget:
    """Traits: spend trait points on traits, and at creation on one ancestry. Return their budget."""
    earned = hero.tier.trait_points + gradual_trait_points(build, hero.tier) + build["trait_points"]
    points = Budget(earned - hero.converted - hero.trait_points_spent, "trait point|trait points", rule="traits")
    if build.advance is None:
        hero.ancestry = build.pick("ancestry", "Ancestry", build.content("ancestry"), budget=points, help=FROM_THE_WIKI)
        build.grant(hero.ancestry, at="ancestry")
    choose_new_entries(build, "trait", hero.traits, points, help=FROM_THE_WIKI)
    hero.trait_points_spent += int(points.spent)
    return points


def gradual_trait_points(build: Build, tier: Tier) -> int:
    """Return the share of the next tier's trait points that the ruling gives early."""
    following = tier_after(tier)
    if not (build.rulings["gradual_traits"] and tier.hero_level and following):
        return 0
    return (following.trait_points - tier.trait_points) * (tier_cp(build) - tier.cp) // (following.cp - tier.cp)


def choose_quirks(build: Build, hero: Hero, trait_points: Budget) -> Budget:
    """Quirks: turn trait points into quirk points, and spend those on quirks. Return their budget."""
    label = "Trait points to turn into quirk points"
    hero.converted += build.number(
        "converted", label, help="Each trait point that you give up becomes one quirk point.", budget=trait_points
    )
    earned = hero.tier.quirk_points + hero.converted + hero.quirk_awards + build["quirk_points"]
    unspent = earned - hero.quirk_points_spent
    points = Budget(unspent, "quirk point|quirk points", source=build.key("converted"), rule="quirks")
    quirks = choose_new_entries(build, "quirk", hero.quirks, points)
    hero.quirk_points_spent += int(points.spent)
    if hero.tier is MOOK and hero.quirks:
        build.close("quirks", lambda _: "A Mook may have only one quirk", "quirks")
        if quirks and (held := len(hero.quirks)) > 1:
            message = f"You have {counted(held, 'quirk|quirks')}, but a Mook may have only one."
            build.error("quirks", message, size=held - 1, rule="quirks")
    build.settle(trait_points)
    build.settle(points)
    return points


def choose_new_entries(build: Build, kind: str, held: dict[str, Entry], points: Budget, help: str = "") -> list[Entry]:
    """Ask for traits or quirks that are not `held` yet, and add them to it."""
    key = f"{kind}s"
    menu = options.new_entry_menu(build, kind, held)
    chosen = build.picks(key, key.title(), menu, budget=points, unit=f"{kind}|{kind}s", look="list", help=help)
    for entry in chosen:
        build.grant(entry, at=key)
        held[entry.id] = entry
    return chosen


def note_loose_ends(build: Build, hero: Hero, trait_points: Budget, quirk_points: Budget) -> None:
    """Point out what is unspent or at 0. Only the latest advance does so, since a later one may mend any of it."""
    done = 0 if build.advance is None else build.advance + 1
    if done < len(build.character.advances):
        return
    for stat, name in STATS.items():
        if not build[stat]:
            build.notice("buy" if done else "stats", f"{name} is still 0.", code="empty-stat")
    for at, points in (("traits", trait_points), ("quirks", quirk_points)):
        if points.left > 0:
            build.notice(at, f"You have {counted(points.left, points.unit)} unspent.", code="unspent")
    for key in hero.heroic:
        if not build[f"skill:{key}"]:
            message = f"{build.library['skill'][key].name} is Heroic, but at level 0."
            build.notice("heroic_skills", message, code=f"untrained:{key}")


def write_features(build: Build, hero: Hero) -> None:
    """Distinguishing Features: write at least three."""
    label = "Distinguishing features"
    help = "How you look, dress or talk."
    hero.features = build.lines("features", label, rule="features", least=3, unit="feature|features", help=help)


def state_themes(build: Build, hero: Hero) -> None:
    """Themes: state where the character stands on each theme in play."""
    in_play = build.campaign_rules.shared_items
    help = (
        "The GM names the first theme and each player adds one. Say where you stand on each. "
        "Outside a campaign, you can skip this."
    )
    hero.themes = build.lines(THEMES.key, THEMES.title, columns=THEMES.columns, help=help, offered=in_play)
    stated = {row["theme"] for row in hero.themes}
    hero.unstated_themes = unstated = [theme for theme in in_play if theme not in stated]
    if unstated:
        build.notice("themes", f"You have not said where you stand on {join_words(unstated)}.", code="no-stance")
    for row in hero.themes:
        if not row["stance"]:
            build.todo("themes", f"Say where you stand on {row['theme']}.")
        elif not row["theme"]:
            build.todo("themes", f"Name the theme for your stance {quoted(row['stance'])}.")


def derive(build: Build, hero: Hero) -> None:
    """Exploits: size each pool by its stat. The totals of CP, trait points and quirk points follow."""
    for stat, pool in POOL_OF.items():
        build.add_value(pool, stat)
    build.add_value("cp_left", "cp_total")
    build.add_value("cp_left", "cp_spent", times=-1)
    build.add("trait_points", hero.tier.trait_points, hero.tier.name)
    build.add("trait_points", gradual_trait_points(build, hero.tier), "Toward the next level", "gradual_traits")
    build.add("trait_points", -hero.converted, "Turned into quirk points")
    build.add("quirk_points", hero.tier.quirk_points, hero.tier.name)
    build.add("quirk_points", hero.converted, "From trait points")
    build.add("quirk_points", hero.quirk_awards, "Awarded in play")
