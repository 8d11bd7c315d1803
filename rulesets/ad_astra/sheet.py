"""The sections of the character sheet, on the web and on paper."""

from rulesets.ad_astra import options
from rulesets.ad_astra.data import CLASS_ABILITIES, SKILLS, STATS, TO_HIT
from rulesets.ad_astra.rules import Spacer
from rulesets.core.sheet import Line, Sheet

ROBOT = (
    ("Machine body", "You need no air and do not age. Poison, pain and mind influence cannot touch you."),
    ("EMP", "You shut down unless you pass STR + Physical, or DEX + Physical against an area effect."),
    ("Restarting", "Pass STR + Physical, or have a helper pass MND + Knowledge against 15."),
)


def lay_out(sheet: Sheet, spacer: Spacer) -> None:
    build = sheet.build
    race = spacer.race_name
    if spacer.robot:
        race = f"{race} (robot)" if race else "Robot"
    sheet.tags = [race, options.class_name(spacer.class_abilities), f"Level {build['level']}"]

    hp = sheet.number("hp", "HP", pool=True)
    ac = sheet.number("ac", "AC")
    sheet.headline(hp, ac, sheet.number("melee", "Melee", sign=True), sheet.number("ranged", "Ranged", sign=True))
    sheet.section("Stats", "scores", (sheet.number(stat, stat.upper(), sign=True) for stat in STATS))
    credits = sheet.number("credits_left", pool=True)
    sheet.section("Condition", "numbers", [hp, ac, sheet.number("heroism", pool=True), sheet.number("level"), credits])
    attacks = (*TO_HIT, "damage_bonus", "psionic_weapon_to_hit", "psionic_weapon_damage", "sneak_damage")
    sheet.section("Attacks", "numbers", (sheet.number(key, sign=True) for key in attacks))
    resists = {} if "psionic-abilities" in spacer.class_abilities else {"psionics": "to resist only"}
    sheet.section("Skills", "numbers", (sheet.number(key, sign=True, note=resists.get(key, "")) for key in SKILLS))
    sheet.section(
        "Affinity rerolls", "numbers", (sheet.number(key) for key in build.values if key.startswith("rerolls:"))
    )

    abilities = [CLASS_ABILITIES[key] for key in spacer.class_abilities if key in CLASS_ABILITIES]
    sheet.section(
        "Abilities",
        "list",
        [
            *(Line(name, note="Class", text=text) for name, text in abilities),
            *(sheet.entry(ability, "Race") for ability in spacer.race_abilities),
            Line("Drawback", note="Race", text=spacer.written_drawback) if spacer.written_drawback else None,
        ],
    )
    sheet.section("Psionic powers", "list", map(sheet.entry, spacer.powers))
    if spacer.robot:
        sheet.section("Robot", "list", (Line(name, text=text) for name, text in ROBOT))
    weapon = Line("Psionic weapon", note="2d8", carried=True) if "psionic-weapons" in spacer.class_abilities else None
    sheet.section("Equipment", "list", [weapon, *sheet.gear()])
    sheet.section("Details", "facts", sheet.facts("age"))
    sheet.reminders += [
        "A check is d20 + stat + skill. A Heroism point gives +10 on a d20 roll, or heals 2d6+2.",
        "At 0 HP or less you are down: each round, d20 + STR + level against 20 or die. "
        "An ally stabilises you with MND + Knowledge against 15.",
    ]
