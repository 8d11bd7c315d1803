"""The sections of the character sheet, on the web and on paper."""

from collections.abc import Iterator

from rulesets.core.inventory import collect_roll_bonuses
from rulesets.core.search import name_sort_key
from rulesets.core.sheet import Line, Sheet
from rulesets.core.words import signed
from rulesets.cradle.action_rolls import JAR_ARMOR, VESSEL_ARMOR, attribute_terms, find_armor_value
from rulesets.cradle.rules import Pirate

NEURO_CORE = (
    (
        "Light Scout Walker Mech",
        f"STR 15 [+5] · AGL 12 [+4] · AV {VESSEL_ARMOR}",
        "Use its scores for anything physical.",
    ),
    ("The jar", f"AV {JAR_ARMOR}", "You take no wound penalties, but the jar is fragile once ejected."),
    ("Monthly maintenance", "Engineering or Medicine against 15", "If it is missed or fails, all rolls take -2."),
)


def lay_out(sheet: Sheet, pirate: Pirate) -> None:
    build = sheet.build
    origin = "Living Neuro-Core" if pirate.neuro_core else pirate.gravity.name if pirate.gravity else ""
    age = f"Age {pirate.age}" if build.questions["age"].answer is not None else ""
    sheet.tags = [origin, "Psion" if "psi" in build.values else "", age]

    def modifier(key: str) -> str:
        return signed(build[f"{key}_modifier"]) if f"{key}_modifier" in build.values else ""

    sheet.section(
        "Attributes", "scores", (sheet.number(key, key.upper(), note=modifier(key)) for key in pirate.attributes)
    )
    hp = sheet.number("hp", "HP", pool=True, note="brain" if pirate.neuro_core else "")
    xp = sheet.number("xp_left", "XP left")
    gold = sheet.number("gold_left", "Gold", unit="oz", pool=True)
    armor = None if pirate.neuro_core else Line("Armor value", find_armor_value(build.holdings.values())[0])
    sheet.headline(hp, xp, gold)
    sheet.section(
        "Condition", "numbers", [hp, sheet.number("vessel_hp", pool=True), armor, gold, xp, sheet.number("xp_total")]
    )

    helps = collect_roll_bonuses((), build.holdings.values())

    def trained(family: str) -> Iterator[Line | None]:
        keys = [key for key in build.values if key.startswith(family)]
        for key in sorted(keys, key=lambda key: name_sort_key(build.library.label(key))):
            entry = build.library.entry_of(key)
            attribute = f" · {entry.attribute.upper()}" if entry and entry.attribute else ""
            added = (*attribute_terms(build.library, build.values, pirate, key), *helps.get(key, ()))
            roll = f" · roll {signed(build[key] + sum(amount for _, amount in added))}" if added else ""
            yield sheet.number(key, sign=True, note=f"rank {pirate.ranks.get(key, 0)}{attribute}{roll}")

    sheet.section("Skills", "numbers", trained("skill:"))
    sheet.section("Psionics", "numbers", [sheet.number("psi"), sheet.number("talent_limit"), *trained("talent:")])
    if pirate.neuro_core:
        sheet.section("Neuro-Core", "list", (Line(name, note=note, text=text) for name, note, text in NEURO_CORE))
    sheet.section("Gear", "list", sheet.gear())
    sheet.reminders.append("An Action Roll adds the skill's bonus and its attribute's modifier.")
    if modifier("int"):
        sheet.reminders.append("Modifiers in [brackets] are inferred: a third of the score, rounded down.")
