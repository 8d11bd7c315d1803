"""How AI:L's choices look in the wizard, and which of them are closed."""

from collections.abc import Container

from rulesets.ail.data import STATS, TIERS, Tier
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Menu, Meter, Option, menu_of
from rulesets.core.words import figure


def suggest_tiers(build: Build) -> list[Option]:
    return [
        Option(str(tier.cp), tier.name, build.explain(tier.name), facts=[f"{figure(tier.cp)} CP"]) for tier in TIERS
    ]


def describe_progress(cp: int, tier: Tier, following: Tier | None) -> Meter:
    if following:
        return Meter(tier.name, cp, following.cp, f"{figure(following.cp - cp)} CP more to {following.name}")
    return Meter(tier.name, tier.cp, tier.cp, "The highest tier")


def describe_new_tier(tier: Tier, levels_gained: int) -> str:
    gifts = "a free stat point, a Heroic skill and more trait points" if levels_gained else "more trait points"
    each = f" for each of {levels_gained} Hero levels" if levels_gained > 1 else ""
    return f"This makes you a {tier.name}. You gain {gifts}{each}, further down this page."


def level_menu(build: Build, keys: dict[str, str], *, custom_skills: bool = True, prefixed: bool = False) -> Menu[str]:
    """`keys` maps option ids to value keys. An advance lists stats and skills together, so its ids are `prefixed`."""

    def describe(key: str) -> Option:
        skill = build.library.entry_of(key)
        if skill is None:
            return Option(f"stat:{key}" if prefixed else key, STATS[key], build.explain(key), group="Stats")
        option = build.library.option(skill, prefix="skill:" if prefixed else "")
        option.facts = [STATS[skill.attribute]] if skill.attribute else []
        return option

    return Menu(keys, describe, (build.game.kind["skill"],) if custom_skills else (), prefixed)


def free_stat_menu(build: Build) -> Menu[str]:
    def describe(key: str) -> Option:
        return Option(key, STATS[key], build.library.meaning(key).short, facts=[f"now {build[key]}"])

    return menu_of(STATS, describe)


def heroic_skill_menu(build: Build, heroic: Container[str]) -> Menu[Entry]:
    def describe(skill: Entry) -> Option:
        closed = "It is Heroic already" if skill.id in heroic else ""
        text = build.library.meaning(f"skill:{skill.id}").short
        if level := build[f"skill:{skill.id}"]:
            return Option(skill.id, f"{skill.name} {level}", text, group="Your skills", closed=closed, entry=skill)
        return Option(skill.id, skill.name, text, group="Untrained", closed=closed, entry=skill, odd=True)

    return Menu(build.library["skill"], describe)


def new_entry_menu(build: Build, kind: str, held: Container[str]) -> Menu[Entry]:
    def describe(entry: Entry) -> Option:
        option = build.library.option(entry)
        if entry.id in held:
            option.closed = "You have it already"
            option.rule = ""  # No waiver opens it.
        return option

    return build.content(kind, describe)
