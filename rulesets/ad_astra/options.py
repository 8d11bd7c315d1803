"""How Ad Astra's choices look in the wizard, and which of them are closed."""

from collections import Counter
from collections.abc import Mapping

from rulesets.ad_astra import data
from rulesets.ad_astra.data import ANY_AFFINITY, CLASS_ABILITIES, NUMERIC_POINTS, STATS, SampleRace
from rulesets.core.build import Build
from rulesets.core.entries import Entry
from rulesets.core.questions import Menu, Option, menu_of
from rulesets.core.words import signed

SAMPLES_HELP = "The names and figures are the book's. The descriptions are ours."
NOTHING_PSIONIC = "Robots take nothing psionic"
THIRD_POINT_BANNED = "Your table bans a third race point"


def find_entry(build: Build, key: str) -> Entry | None:
    """Return the entry that a race point or class ability names, if it names one."""
    kind, _, name = key.partition(":")
    return build.library[kind].get(name) if kind in ("affinity", "ability") else None


def list_bonuses(bonuses: Mapping[str, int], sign: int = 1) -> list[str]:
    return [f"{signed(sign * amount)} {data.LABELS[key]}" for key, amount in bonuses.items()]


def describe_race_point(build: Build, point: str, robot: bool, sign: int = 1) -> Option:
    if entry := find_entry(build, point):
        option = build.library.option(entry, prefix=f"{entry.kind}:")
        option.group = "An affinity: reroll a check in its field" if entry.kind == "affinity" else "An ability"
        psionic = point == "affinity:psionics" or "psionics" in entry.bonuses
    else:
        group = "Skills" if point.startswith("skills:") else "A stat or natural armor"
        option = Option(point, ", ".join(list_bonuses(NUMERIC_POINTS[point], sign)), explain_point(build, point), group)
        psionic = "psionics" in NUMERIC_POINTS[point]
    if robot and psionic:
        build.forbid(option, "robot", NOTHING_PSIONIC)
    return option


def explain_point(build: Build, point: str) -> str:
    """Say what the values are that a race point changes."""
    keys = ["armor"] if point == "armor" else NUMERIC_POINTS[point]
    return " ".join(map(build.explain, keys))


def race_point_menu(build: Build, robot: bool) -> Menu[str]:
    kinds = (build.game.kind["ability"], build.game.kind["affinity"])
    keys = [*NUMERIC_POINTS, *(f"{kind.id}:{key}" for kind in kinds for key in build.library[kind.id])]
    return Menu({key: key for key in keys}, lambda key: describe_race_point(build, key, robot), kinds, prefixed=True)


def drawback_menu(build: Build, robot: bool) -> Menu[str]:
    return Menu({key: key for key in NUMERIC_POINTS}, lambda key: describe_race_point(build, key, robot, sign=-1))


def sample_races(build: Build, current: SampleRace) -> list[Option]:
    samples = []
    for key, sample in data.SAMPLE_RACES.items():
        name, points, drawback, robot = sample
        bonuses: Counter[str] = Counter()
        for point in points:
            bonuses.update(NUMERIC_POINTS.get(point, {}))
        bonuses.subtract(NUMERIC_POINTS.get(drawback or "", {}))
        entries = [entry for point in points if (entry := find_entry(build, point))]
        option = Option(key, name, build.explain(key), group="Robots" if robot else "Living")
        option.facts = list_bonuses(bonuses) + [name_entry(entry) for entry in entries]
        option.closed = THIRD_POINT_BANNED if drawback and build.rulings["third_race_point"] == "ban" else ""
        option.chosen = (sorted(points), drawback, robot) == (sorted(current.points), current.drawback, current.robot)
        option.fills = {
            "race_name": name,
            "race_traits": list(points),
            "race_drawback": drawback,
            "robot": robot or None,
        }
        samples.append(option)
    return samples


def name_entry(entry: Entry) -> str:
    return f"{entry.name} affinity" if entry.kind == "affinity" else entry.name


def class_ability_menu(build: Build, robot: bool) -> Menu[str]:
    def describe(key: str) -> Option:
        if entry := find_entry(build, key):
            option = build.library.option(entry, prefix="affinity:")
            option.group = "Affinities: reroll a check in the field"
        else:
            option = Option(key, *CLASS_ABILITIES[key])
            option.group = "Abilities"
            if key.startswith("skill:"):
                option.group = "Skill bonuses"
                option.text += f" {build.explain(key.removeprefix('skill:'))}"
        if robot and key in data.PSIONIC_ABILITIES:
            build.forbid(option, "robot", NOTHING_PSIONIC)
        elif key == "skill:psionics" and build.rulings["psionics_skill_bonus"] == "never":
            option.closed = "Your table allows no Skill Bonus in Psionics"
        return option

    keys = [*CLASS_ABILITIES, *(f"affinity:{key}" for key in build.library["affinity"])]
    return Menu({key: key for key in keys}, describe, (build.game.kind["affinity"],), prefixed=True)


def sample_classes(build: Build, menu: Menu[str], abilities: list[str]) -> list[Option]:
    samples = []
    for key, (name, pair) in data.SAMPLE_CLASSES.items():
        parts = [menu.describe(ability) for ability in pair if ability != ANY_AFFINITY]
        facts = [name_entry(part.entry) if part.entry else part.name for part in parts]
        if ANY_AFFINITY in pair:
            facts.append("An affinity of your choice")
        closed = next((part.closed for part in parts if part.closed), "")
        fills = {"class_abilities": [part.id for part in parts]}
        chosen = is_class(abilities, pair)
        samples.append(Option(key, name, build.explain(key), facts=facts, closed=closed, chosen=chosen, fills=fills))
    return samples


def is_class(abilities: list[str], pair: tuple[str, str]) -> bool:
    held = {*abilities, *(ANY_AFFINITY for ability in abilities if ability.startswith("affinity:"))}
    return len(abilities) == 2 and held.issuperset(pair)


def class_name(abilities: list[str]) -> str:
    """Return the name of the sample class that these abilities make, or ""."""
    return next((name for name, pair in data.SAMPLE_CLASSES.values() if is_class(abilities, pair)), "")


def close_shop(build: Build) -> None:
    """Hide the purse and close all that has a price, until the credits are rolled."""
    build.steps[-1].budgets.clear()
    for option in (*build.options("armor"), *build.options("gear")):
        if option.cost and not option.closed:
            option.closed = "Roll your credits first"


def stat_raise_menu(build: Build) -> Menu[str]:
    def describe(key: str) -> Option:
        return Option(key, STATS[key], build.explain(key), facts=[f"{signed(build[key])} to {signed(build[key] + 1)}"])

    return menu_of(STATS, describe)
