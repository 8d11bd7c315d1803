"""Ad Astra, in the chapter's order. Races and classes have a file each."""

from dataclasses import dataclass

from rulesets.ad_astra import classes, race
from rulesets.ad_astra.race import Race
from rulesets.ad_astra.terms import SKILLS, STATS, TO_HIT
from rulesets.core.budget import Budget
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Option, menu_of
from rulesets.core.words import figure, signed


@dataclass
class Spacer:
    race: Race
    abilities: list[str]
    armor: Entry | None
    gear: dict[str, int]


def create(build: Build) -> Spacer:
    step = build.step("concept", "Concept", "A quick sketch is enough. It will guide your stats, race and class.")
    step.summary = build.identity(example="Deserter turned bodyguard")
    build.text("age", "Age", numeric=True, look="half")
    build.add("level", 1, "At creation")

    _stats(build)
    people = race.choose(build)
    abilities = classes.choose(build, people.robot)
    spacer = Spacer(people, abilities, *_equipment(build, abilities, people.robot))

    build.step("details", "Finishing touches", "All optional. Whatever you write goes on the sheet.")
    build.story()
    return spacer


def _stats(build: Build) -> None:
    step = build.step(
        "stats", "Stats", "Roll 4d8, drop the lowest and take 4 from the rest. Then place the three scores."
    )
    throw = build.dice("stats", "Stat dice", 4, 8, resets=("stats",))
    placed: dict[str, int] = {}
    if not throw.missing(throw.answer):
        throw.dropped = throw.answer.index(min(throw.answer))
        scores = [face - 4 for face in sorted(throw.answer, reverse=True)[:3]]
        throw.result = ", ".join(map(signed, scores))
        placed = build.place("stats", "Your scores", STATS, scores, signed=True)
        hints = ("Hit points and melee", "Armor Class and shooting", "Wits, charm and psionics")
        for option, hint in zip(build.options("stats"), hints, strict=True):
            option.text = hint
    build.add_each({stat: placed.get(stat, 0) for stat in STATS}, "Rolled")
    step.summary = ", ".join(f"{stat.upper()} {signed(score)}" for stat, score in placed.items())


def _equipment(build: Build, abilities: list[str], robot: bool) -> tuple[Entry | None, dict[str, int]]:
    step = build.step("equipment", "Equipment", "Optional. Roll your credits, then shop.")
    if build["rerolls:nobility"]:
        base, each, whose = 2000, 200, "Nobility"
    else:
        base, each, whose = (0, 100, "Psionic Weapons") if "psionic-weapons" in abilities else (1000, 100, "Base")
    formula = f"{f'{figure(base)} + ' if base else ''}3d4 × {each}"
    throw = build.dice("credits", "Starting credits", 3, 4, required=False, help=formula)
    rolled = not throw.missing(throw.answer)
    if rolled:
        build.add("credits_start", base, whose)
        build.add("credits_start", each * sum(throw.answer), f"3d4 × {each}")
        throw.result = f"{figure(build['credits_start'])} credits"
    purse = Budget(build["credits_start"], "credit|credits", rule="credits")

    unknown = "The book's armor figures are not known to us."
    armor = build.pick("armor", "Armor", build.content("armor"), required=False, budget=purse, help=unknown)
    if armor:
        build.add("credits_left", -purse.charges["armor"], armor.name)
    else:
        build.add(
            "ac", build.number("armor_bonus", "Armor bonus", help="Or give the bonus of your own armor."), "Armor"
        )
    gear = build.shop("gear", "Weapons and gear", "gear", purse, "credits_left")
    skip = "psionics" if robot else ""
    build.grant(armor, at="armor", skip=skip)
    for key, count in gear.items():
        build.grant(build.library["gear"][key], at="gear", times=count, skip=skip)

    if rolled:
        build.settle(purse)
        step.summary = f"{figure(purse.left)} credits left"
    else:
        step.budgets.clear()
        for option in (*build.options("armor"), *build.options("gear")):
            option.closed = option.closed or ("Roll your credits first" if option.cost else "")
        if purse.spent:
            build.todo("dice.credits", "Roll your credits to pay for your equipment.")
    return armor, gear


def advance(build: Build, spacer: Spacer) -> None:
    build.add("level", 1, "Gained in play")
    level, highest = build["level"], int(build.rulings["max_level"])
    step = build.advance_step("Hit points, attacks and skills rise by themselves.", title=f"Level {level}")
    if level == highest + 1:
        levels = len(build.character.advances) + 1
        build.error("level", f"You are level {levels}, and the highest is {highest}.", size=levels - highest)
        step.capped_by = "max_level"
    if level in (3, 6, 9) and not spacer.race.robot:
        menu = menu_of(
            STATS, lambda key: Option(key, STATS[key], facts=[f"{signed(build[key])} to {signed(build[key] + 1)}"])
        )
        if stat := build.pick("raise", "Stat to raise", menu):
            build.add(stat, 1, step.title)
            step.summary = f"{stat.upper()} +1"


def derive(build: Build, spacer: Spacer) -> None:
    level = build["level"]
    build.add("hp", 10, "Base")
    build.add_value("hp", "str")
    build.add("hp", 2 * (level - 1), "2 a level after the first")

    build.add("ac", 10, "Base")
    build.add_value("ac", "dex")
    from_level = {
        "full": (level, "Level"),
        "half": (level // 2, f"Half of level {level}"),
        "even": (1 + level // 2, f"1, and half of level {level}"),
    }
    build.add("ac", *from_level[str(build.rulings["ac_level"])], ruling="ac_level")

    for skill in SKILLS:
        if not (skill == "psionics" and spacer.race.robot) or skill in build.values:
            build.add_value(skill, "level")

    combat_step = 3 if level >= 8 else 2 if level >= 4 else 1
    build.add("damage_bonus", combat_step if "combat-bonus" in spacer.abilities else 0, "Combat Bonus")
    for key, stat in TO_HIT.items():
        build.add_value(key, "level")
        build.add_value(key, stat)
        build.add(key, build["damage_bonus"], "Combat Bonus")
    if "psionic-weapons" in spacer.abilities:
        build.add("psionic_weapon_damage", combat_step, "Psionic Weapons")
        build.add_value("psionic_weapon_to_hit", "level")
        build.add_value("psionic_weapon_to_hit", "str")
        build.add("psionic_weapon_to_hit", combat_step, "Psionic Weapons")
    if "sneak-attack" in spacer.abilities:
        build.add_value("sneak_damage", "subterfuge")
    build.add("heroism", 3, "Each game session")
    if "credits_start" in build.values:
        build.add_value("credits_left", "credits_start")
