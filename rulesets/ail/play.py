"""AI:L at the table."""

from dataclasses import replace

from rulesets.ail.data import POOL_OF, STATS
from rulesets.ail.rules import Hero
from rulesets.core.entries import Entry
from rulesets.core.play.dice import Dice, Roll
from rulesets.core.play.kit import Extra, Kit, Reset, Row, Tray
from rulesets.core.search import name_sort_key

TRAINED = Dice(1, 10)
UNTRAINED = Dice(1, 6)
COLUMNS = [stat[:3].upper() for stat in STATS]


def play(kit: Kit, hero: Hero) -> None:
    for stat, pool in POOL_OF.items():
        kit.pool(pool, note=STATS[stat])
    help = "The four Exploit pools refill. Pools such as ammunition do not."
    kit.resets.append(Reset("scene", "End scene", help, tuple(POOL_OF.values())))

    skills = sorted(kit.evaluation.library["skill"].values(), key=lambda skill: name_sort_key(skill.name))
    edge = Extra("edge", "Edge +2", add_edge, price="1 Exploit")
    if heroic := [skill_row(kit, skill) for skill in skills if skill.id in hero.heroic]:
        surges = [
            Extra("surge", "Best of 2d10", lambda roll: add_surge(kit, roll, 1), "Heroic Surge", "Surge, 1 Exploit"),
            Extra("great-surge", "Add 2d10", lambda roll: add_surge(kit, roll, 3), "Heroic Surge", "Surge, 3 Exploits"),
        ]
        help = "An enemy Hero who survives your Surge gains an Exploit, or sheds 5 PS, for each one spent."
        kit.trays.append(Tray("heroic", "Heroic skills", [], COLUMNS, heroic, [edge, *surges], help))
    rows = [skill_row(kit, skill) for skill in skills if kit.total(f"skill:{skill.id}") and skill.id not in hero.heroic]
    untrained = [Roll(stat, f"{name}, untrained", UNTRAINED, (kit.term(stat),)) for stat, name in STATS.items()]
    help = "The edge is paid from the pool of the stat that you roll, once a round for each pool."
    kit.trays.append(Tray("skills", "Skills", [], COLUMNS, [*rows, Row("Untrained", untrained, "1d6")], [edge], help))


def skill_row(kit: Kit, skill: Entry) -> Row:
    """Return a roll of the skill with each stat, since the book names a usual one for only some skills."""
    key = f"skill:{skill.id}"
    dice = TRAINED if kit.total(key) > 0 else UNTRAINED
    rolls = [
        Roll(
            f"{stat}+{skill.id}",
            f"{name} + {skill.name}",
            dice,
            (kit.term(stat), kit.term(key)),
            usual=stat == skill.attribute,
        )
        for stat, name in STATS.items()
    ]
    return Row(skill.name, rolls, "" if dice is TRAINED else "1d6")


def add_edge(roll: Roll) -> Roll:
    return roll.plus("Edge", 2).costing(POOL_OF[roll.key.partition("+")[0]], 1)


def add_surge(kit: Kit, roll: Roll, exploits: int) -> Roll:
    """A Surge is paid from the skill's own pool, whichever stat is rolled. A skill without one uses the stat's."""
    stat, _, skill = roll.key.partition("+")
    pool = POOL_OF[kit.evaluation.library["skill"][skill].attribute or stat]
    surged = replace(roll, label=f"{roll.label}, Heroic Surge", dice=Dice(2, 10, best=exploits == 1))
    return surged.costing(pool, exploits)
