"""The sections of the character sheet, on the web and on paper."""

from collections.abc import Iterator

from rulesets.ail.data import POOL_OF, STATS
from rulesets.ail.rules import Hero
from rulesets.core.search import name_sort_key
from rulesets.core.sheet import Line, Sheet


def lay_out(sheet: Sheet, hero: Hero) -> None:
    sheet.tags = [hero.tier.name, hero.ancestry.name if hero.ancestry else ""]
    stats = [sheet.number(stat, stat[:3].upper()) for stat in STATS]
    sheet.headline(*stats)
    sheet.section("Stats", "scores", stats)
    sheet.section(
        "Exploits", "numbers", (sheet.number(pool, note=STATS[stat], pool=True) for stat, pool in POOL_OF.items())
    )

    sheet.section("Skills", "numbers", skill_lines(sheet, hero))
    sheet.section(
        "Ascent",
        "numbers",
        [
            sheet.number("hero_level", note=hero.tier.name),
            sheet.number("cp_spent"),
            sheet.number("cp_left"),
            sheet.number("trait_points", note=f"{hero.trait_points_spent} spent"),
            sheet.number("quirk_points", note=f"{hero.quirk_points_spent} spent"),
        ],
    )
    ancestry = [sheet.entry(hero.ancestry, "Ancestry")] if hero.ancestry else []
    sheet.section("Ancestry and traits", "list", [*ancestry, *map(sheet.entry, hero.traits.values())])
    sheet.section("Quirks", "list", map(sheet.entry, hero.quirks.values()))
    sheet.section("Distinguishing features", "list", map(Line, hero.features))
    sheet.section("Themes", "list", (Line(row["theme"], text=row["stance"]) for row in hero.themes))
    sheet.reminders += [
        "Roll stat + skill + 1d10, or 1d6 untrained. One Exploit gives +2 on its stat, once a round for each pool.",
        "Heroic Surge: 1 Exploit keeps the better of 2d10, and 3 add both. Pools refill when a scene ends.",
    ]


def skill_lines(sheet: Sheet, hero: Hero) -> Iterator[Line | None]:
    for skill in sorted(sheet.build.library["skill"].values(), key=lambda skill: name_sort_key(skill.name)):
        key = f"skill:{skill.id}"
        heroic = "Heroic" if skill.id in hero.heroic else ""
        note = " · ".join(filter(None, (heroic, STATS.get(skill.attribute))))
        yield sheet.number(key, note=note) or (Line(skill.name, "0", note=note) if heroic else None)
