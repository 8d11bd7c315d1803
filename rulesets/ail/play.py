"""AI:L at the table."""

from dataclasses import replace

from rulesets.ail.data import EDGE, POOL_OF, STATS, TRAINED, UNTRAINED
from rulesets.ail.rules import Hero
from rulesets.core.dice import Dice
from rulesets.core.entries import Entry
from rulesets.core.play.dice import Roll
from rulesets.core.play.fight import FightRules
from rulesets.core.play.kit import DAMAGE, Extra, Kit, Refund, Reset, Row, Tray
from rulesets.core.search import name_sort_key

HEROIC = "heroic"
ATTACK_SKILLS = ("firearms", "melee-weapons", "unarmed", "weapon-systems")
COLUMNS = [stat[:3].upper() for stat in STATS]
STRESS_SHED = 5
FIGHT = FightRules("stress", "Physical Stress", wounds_rise=True, dice=TRAINED, npc_tier="mook")


def play(kit: Kit, hero: Hero) -> None:
    for stat, pool in POOL_OF.items():
        kit.pool(pool, note=STATS[stat])
    kit.pool("stress", "Physical Stress").track = True
    help = "The four Exploit pools refill. Stress, and pools such as ammunition, stay as they are."
    kit.resets.append(Reset("scene", "End scene", help, tuple(POOL_OF.values())))
    if kit.total("hero_level"):
        kit.refunds += [Refund(pool, 1) for pool in POOL_OF.values()]
        kit.refunds.append(Refund("stress", -STRESS_SHED))

    skills = kit.evaluation.library["skill"]
    trained = {key.removeprefix("skill:") for key in kit.family("skill:") if sum(n for _, n in kit.terms(key))}
    known = sorted(skills.keys() & (trained | set(hero.heroic)), key=lambda key: name_sort_key(skills[key].name))
    rows = {key: skill_row(kit, skills[key], is_heroic=key in hero.heroic) for key in known}
    untrained = [
        Roll(stat, f"{name}, untrained", UNTRAINED, kit.terms(stat), is_check=True) for stat, name in STATS.items()
    ]
    add_attacks(kit, hero, [row for key, row in rows.items() if key in ATTACK_SKILLS])
    others = [row for key, row in rows.items() if key not in ATTACK_SKILLS]
    add_tray(kit, "skills", "Skills", [*others, Row("Untrained", untrained, "1d6")])


def add_attacks(kit: Kit, hero: Hero, skill_rows: list[Row]) -> None:
    """Add the weapons' rolls to hit above the fighting skills. Damage has no stat, and so a tray of its own."""
    to_hit = []
    damage = []
    for row in kit.weapon_rows(lambda weapon: weapon_attacks(kit, hero, weapon)):
        if rolls := [roll for roll in row.rolls if DAMAGE not in roll.tags]:
            to_hit.append(row._replace(rolls=rolls))
        if rolls := [roll for roll in row.rolls if DAMAGE in roll.tags]:
            damage.append(row._replace(rolls=rolls, values=()))
    add_tray(kit, "attacks", "Attacks", [*to_hit, *skill_rows])
    if damage:
        kit.trays.append(Tray("damage", "Damage", rows=damage))


def add_tray(kit: Kit, key: str, title: str, rows: list[Row]) -> None:
    extras = [Extra("edge", f"Edge +{EDGE}", lambda roll: add_edge(kit, roll), price="1 Exploit of the stat")]
    help = "Roll 1d10 and add the number. The edge is allowed once a round for each pool."
    if any(HEROIC in row.rolls[0].tags for row in rows):
        group = "Heroic Surge"
        extras += [
            Extra("surge", "Best of 2d10", lambda roll: add_surge(kit, roll, 1), group, "Surge, 1 Exploit", HEROIC),
            Extra("great-surge", "Add 2d10", lambda roll: add_surge(kit, roll, 3), group, "Surge, 3 Exploits", HEROIC),
        ]
        help += " An enemy Hero who survives your Surge gains an Exploit, or sheds 5 PS, for each one spent."
    if rows:
        kit.trays.append(Tray(key, title, [], COLUMNS, rows, extras, help))


def skill_row(kit: Kit, skill: Entry, *, is_heroic: bool) -> Row:
    """Return a roll of the skill with each stat, since the book names a usual one for only some skills."""
    key = f"skill:{skill.id}"
    dice = TRAINED if kit.total(key) > 0 else UNTRAINED
    rolls = [
        Roll(
            f"{stat}+{skill.id}",
            f"{name} + {skill.name}",
            dice,
            (*kit.terms(stat), *kit.terms(key)),
            tags=(HEROIC,) if is_heroic else (),
            usual=stat == skill.attribute,
            is_check=True,
        )
        for stat, name in STATS.items()
    ]
    notes = (f"level {kit.total(key)}", "Heroic" if is_heroic else "", "" if dice is TRAINED else "1d6")
    return Row(skill.name, rolls, " · ".join(filter(None, notes)), (key,))


def weapon_attacks(kit: Kit, hero: Hero, weapon: Entry) -> list[Roll]:
    """Return the roll of a weapon's skill with each stat."""
    skill = kit.evaluation.library.entry_of(weapon.attack)
    return skill_row(kit, skill, is_heroic=skill.id in hero.heroic).rolls if skill else []


def add_edge(kit: Kit, roll: Roll) -> Roll:
    pool = POOL_OF[roll.key.partition("+")[0]]
    return replace(roll.plus("Edge", EDGE).costing(pool, 1), once_a_round=f"The edge from {kit.label(pool)}")


def add_surge(kit: Kit, roll: Roll, exploits: int) -> Roll:
    """A Surge is paid from the skill's own pool, whichever stat is rolled. A skill without one uses the stat's."""
    stat, _, skill = roll.key.partition(":")[0].partition("+")
    pool = POOL_OF[kit.evaluation.library["skill"][skill].attribute or stat]
    surged = replace(roll, label=f"{roll.label}, Heroic Surge", dice=Dice(2, 10, keep=1 if exploits == 1 else 0))
    return replace(surged, refunds=exploits).costing(pool, exploits)
