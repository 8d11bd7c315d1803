"""How the Cradle's choices look in the wizard."""

from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Menu, Option, menu_of
from rulesets.cradle.data import ATTRIBUTES, BASE_GOLD, GRAVITIES, PSIONIC_INT, RAISE_XP

USUAL_AGES = (18, 21, 25, 29, 35, 45)
BODIES = {"standard": "Flesh and bone", "neuro-core": "Living Neuro-Core"}


def body_menu(build: Build) -> Menu[str]:
    return menu_of(BODIES, lambda key: Option(key, BODIES[key], build.explain(key)))


def gravity_menu(build: Build) -> Menu[str]:
    def describe(key: str) -> Option:
        gravity = GRAVITIES[key]
        changes = dict.fromkeys(ATTRIBUTES, 0) | gravity.modifiers
        scores = [(name.upper(), build[name] + change, change) for name, change in changes.items()]
        return Option(key, gravity.name, build.explain(key), scores=scores)

    return Menu({key: key for key in GRAVITIES}, describe)


def describe_age(age: int, xp: int, income_years: range, debt_years: range) -> Option:
    income = f" + {len(income_years)}d4" if income_years else ""
    debt = f" - {len(debt_years)}d4" if debt_years else ""
    return Option(str(age), str(age), facts=[f"{xp} XP", f"{BASE_GOLD}{income}{debt} oz"])


def raise_menu(build: Build, own_attributes: dict[str, str]) -> Menu[str]:
    def describe(key: str) -> Option:
        closed = "" if key in own_attributes else "A Neuro-Core has only Intellect and Personality"
        facts = [] if closed else [f"{build[key]} to {build[key] + 1}"]
        if key == "int" and build[key] + 1 == PSIONIC_INT:
            facts.append("Opens the psionic check")
        return Option(key, ATTRIBUTES[key], build.explain(key), facts=facts, closed=closed, cost=RAISE_XP)

    return menu_of(ATTRIBUTES, describe)


def describe_skill(build: Build, skill: Entry) -> Option:
    option = build.library.option(skill)
    option.group = "Difficult skills" if skill.difficulty == "difficult" else "Average skills"
    option.facts = [skill.attribute.upper()] if skill.attribute else []
    return option


def advance_menu(build: Build, buyable: dict[str, str]) -> Menu[str]:
    def describe(key: str) -> Option:
        entry = build.library.entry_of(key)
        if entry is None:
            attribute = key.removeprefix("attribute:")
            facts = ["Needs your GM's consent"] if build.campaign_rules.has_gm else []
            return Option(key, ATTRIBUTES[attribute], build.explain(attribute), "Attributes", facts)
        option = describe_skill(build, entry) if entry.kind == "skill" else build.library.option(entry)
        option.id = key
        option.group = option.group or "Talents"
        return option

    return Menu(buyable, describe, (build.game.kind["skill"],), prefixed=True)
