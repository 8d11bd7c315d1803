"""The rules that creation and every advance share: raises, Heroic Ascent, traits and quirks."""

from collections import Counter
from dataclasses import dataclass, field

from rulesets.ail.terms import FROM_THE_WIKI, LOCAL_HERO, MOOK, POOL_OF, POOLS, STATS, TIERS, Tier
from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Menu, Option, menu_of
from rulesets.core.words import counted, figure

MORTAL_LIMIT = 5


@dataclass
class Hero:
    tier: Tier = MOOK
    bought: Counter[str] = field(default_factory=Counter)
    """Levels paid for, by value key."""
    priced: Counter[str] = field(default_factory=Counter)
    """The levels that the next raise is priced from, by the id that an advance buys."""
    buyable: dict[str, str] = field(default_factory=dict)
    """Those ids, to value keys."""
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


def level_cost(key: str, level: int) -> int:
    """All levels up to this one. Each costs the level before it, at least 1; a stat costs double."""
    return (level * (level - 1) // 2 + 1 if level else 0) * (2 if key in STATS else 1)


def raise_id(key: str) -> str:
    return f"stat:{key}" if key in STATS else key


def describe(build: Build, key: str, id: str) -> Option:
    """A stat or skill, by its value key."""
    skill = build.library.entry_of(key)
    if skill is None:
        return Option(id, STATS[key], f"Also the size of your {POOLS[POOL_OF[key]]} pool", group="Stats")
    option = build.library.option(skill)
    option.id, option.facts = id, [STATS[skill.attribute]] if skill.attribute else []
    return option


def buy(build: Build, hero: Hero, key: str, before: int, level: int, label: str) -> None:
    hero.bought[key] += level - before
    hero.priced[raise_id(key)] += level - before
    build.add(key, level - before, label)
    ruling = "free_point_prices" if build.advance is not None and key in STATS else ""
    price = level_cost(key, level) - level_cost(key, before)
    build.add("cp_spent", price, f"{build.library.label(key)} {level}", ruling)


def tier_cp(build: Build) -> int:
    return build["cp_total" if build.rulings["tier_from"] == "budget" else "cp_spent"]


def tier_at(cp: int) -> Tier:
    return next((tier for tier in reversed(TIERS) if cp >= tier.cp), MOOK)


def tier_after(tier: Tier) -> Tier | None:
    return next((later for later in TIERS if later.cp > tier.cp), None)


def tier_meter(build: Build) -> tuple[str, int, int, str]:
    cp = tier_cp(build)
    tier = tier_at(cp)
    if following := tier_after(tier):
        return tier.name, cp, following.cp, f"{figure(following.cp - cp)} CP more to {following.name}"
    return tier.name, tier.cp, tier.cp, "The highest tier"


def check_mortal_limit(build: Build, hero: Hero, at: str, keys: dict[str, str]) -> None:
    """`keys` maps the question's option ids to value keys."""
    if tier_at(tier_cp(build)).hero_level:
        return
    hero_cp = f"Only a Hero, at {LOCAL_HERO.cp} CP, may buy above {MORTAL_LIMIT}"
    for option in build.options(at):
        over = hero.bought[keys[option.id]] - MORTAL_LIMIT
        # With enough CP still unspent, going on with the step is all the fix that is needed.
        reachable = build["cp_total"] >= LOCAL_HERO.cp
        if over > 0 and option.rank > option.floor:
            message = f"{option.name} is {figure(option.rank)}. {hero_cp}, and you are at {tier_cp(build)} CP."
            build.problem(at, "error", message, todo=reachable, size=over, blame=(option.id,), rule="mortal")
        if over >= 0 and not reachable and build.holds("mortal"):
            option.closed = option.closed or hero_cp


def ascend(build: Build, hero: Hero) -> int:
    """Moves to the tier that the CP now give. Returns the Hero levels gained."""
    before, hero.tier = hero.tier, tier_at(tier_cp(build))
    gained = hero.tier.hero_level - before.hero_level
    if not gained:
        return 0
    build.add("hero_level", gained, f"{hero.tier.name}, from {figure(hero.tier.cp)} CP", ruling="tier_from")
    for stat in build.picks(
        "free_stats",
        "Free stat points",
        menu_of(STATS, lambda key: Option(key, STATS[key], facts=[f"from {build[key]}"])),
        least=gained,
        most=gained,
        repeats=True,
        unit="free point|free points",
        help="Each goes on top of what you bought, and costs no CP.",
    ):
        if build.rulings["free_point_prices"] == "current":
            hero.priced[raise_id(stat)] += 1
        build.add(stat, 1, "Heroic Ascent")

    def describe_heroic(skill: Entry) -> Option:
        level = build[f"skill:{skill.id}"]
        closed = "It is Heroic already" if skill.id in hero.heroic else ""
        name = f"{skill.name} {level}" if level else skill.name
        return Option(
            skill.id, name, group="Your skills" if level else "Untrained", closed=closed, entry=skill, odd=not level
        )

    skills = build.picks(
        "heroic_skills",
        "Heroic skills",
        Menu(build.library["skill"], describe_heroic),
        least=gained,
        most=gained,
        unit="Heroic skill|Heroic skills",
        look="chips",
        help="On a Heroic skill you may spend Exploits to roll 2d10: a Heroic Surge.",
    )
    build.options("heroic_skills").sort(key=lambda option: option.odd)
    hero.heroic += [skill.id for skill in skills]
    return gained


def note_loose_ends(build: Build, hero: Hero, trait_points: Budget, quirk_points: Budget) -> None:
    """Speaks only after the latest advance, or after creation if there is none: a later one may tie any of them up."""
    done = 0 if build.advance is None else build.advance + 1
    if done < len(build.character.advances):
        return
    for stat, name in STATS.items():
        if not build[stat]:
            build.notice("buy" if done else "stats", f"{name} is still 0.")
    for at, points in (("traits", trait_points), ("quirks", quirk_points)):
        if points.left > 0:
            build.notice(at, f"You have {counted(points.left, points.unit)} unspent.")
    for key in hero.heroic:
        if not build[f"skill:{key}"]:
            build.notice("heroic_skills", f"{build.library['skill'][key].name} is Heroic, but at level 0.")


def gradual_trait_points(build: Build, tier: Tier) -> int:
    following = tier_after(tier)
    if not (build.rulings["gradual_traits"] and tier.hero_level and following):
        return 0
    return (following.trait_points - tier.trait_points) * (tier_cp(build) - tier.cp) // (following.cp - tier.cp)


def trait_budget(build: Build, hero: Hero) -> Budget:
    earned = hero.tier.trait_points + gradual_trait_points(build, hero.tier) + build["trait_points"]
    return Budget(earned - hero.converted - hero.trait_points_spent, "trait point|trait points", rule="traits")


def choose_traits(build: Build, hero: Hero, points: Budget) -> None:
    _once_each(build, "trait", hero.traits, points, help=FROM_THE_WIKI)
    hero.trait_points_spent += int(points.spent)


def choose_quirks(build: Build, hero: Hero, trait_points: Budget) -> Budget:
    converted = build.number(
        "converted", "Trait points to turn into quirk points", help="One for one.", budget=trait_points
    )
    hero.converted += converted
    earned = hero.tier.quirk_points + hero.converted + hero.quirk_awards + build["quirk_points"]
    points = Budget(
        earned - hero.quirk_points_spent, "quirk point|quirk points", source=build.key("converted"), rule="quirks"
    )
    quirks = _once_each(build, "quirk", hero.quirks, points)
    hero.quirk_points_spent += int(points.spent)
    if hero.tier is MOOK and hero.quirks:
        build.close("quirks", lambda _: "A Mook holds only one quirk", "quirks")
        if quirks and (held := len(hero.quirks)) > 1:
            build.error(
                "quirks",
                f"You have {counted(held, 'quirk|quirks')}, and a Mook holds only one.",
                size=held - 1,
                rule="quirks",
            )
    build.settle(trait_points)
    build.settle(points)
    return points


def _once_each(build: Build, kind: str, held: dict[str, Entry], points: Budget, help: str = "") -> list[Entry]:
    def describe_new(entry: Entry) -> Option:
        option = build.library.option(entry)
        if entry.id in held:
            option.closed, option.rule = "You have it already", ""
        return option

    key, menu = f"{kind}s", build.content(kind, describe_new)
    chosen = build.picks(key, key.title(), menu, budget=points, unit=f"{kind}|{kind}s", look="list", help=help)
    for entry in chosen:
        build.grant(entry, at=key)
        held[entry.id] = entry
    return chosen
